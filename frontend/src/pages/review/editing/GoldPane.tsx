import { useEffect, useLayoutEffect, useMemo, useRef, useSyncExternalStore } from "react";
import { CanvasView } from "../../../canvas/CanvasView";
import { putCaret } from "../../../editor/actions/caret";
import { goToItem } from "../../../editor/actions/items";
import { chordOf, SHORTCUTS } from "../../../editor/actions/keys";
import { pointerEvents } from "../../../editor/actions/pointer";
import type { Editor } from "../../../editor/Editor";
import { Hint } from "../../../editor/page/Hint";
import { LabelMenu } from "../../../editor/page/LabelMenu";
import { sceneItems, sceneMarks } from "../../../editor/page/scene";
import { GESTURES, ShortcutSheet } from "../../../editor/page/ShortcutSheet";
import { useKeyboard } from "../../../editor/page/useKeyboard";
import { wordAt } from "../../../text/words";
import { type Comparison, GOLD } from "../Comparison";
import { redo, undo } from "../desk/commands";
import type { Command, Desk } from "../desk/Desk";
import { PaneFrame } from "../panes/LayerPane";
import styles from "../panes/LayerPane.module.css";
import { Heading } from "../panes/Panes";

/** A note is saved when its field loses the focus, so that comes first. */
export const stopEditing: Command = (desk) => {
  (document.activeElement as HTMLElement | null)?.blur();
  desk.set({ mode: "deciding", overruling: false });
};

/** These take the place of the editor's keys for a document, which submit and skip. */
const GOLD_KEYS = [
  { keys: ["Ctrl+Z"], does: "Undo", command: undo },
  { keys: ["Ctrl+Shift+Z"], does: "Redo", command: redo },
  { keys: ["Ctrl+Enter", "Ctrl+Shift+Enter"], does: "Back to deciding", command: stopEditing },
];

const SHEET = {
  ...SHORTCUTS,
  Document: [
    ...GOLD_KEYS.map(({ keys, does }) => ({ keys: keys.slice(0, 1), does })),
    ...SHORTCUTS.Document!.filter(({ keys }) => ["<", "F1", "?"].includes(keys[0]!)),
  ],
};

function useGoldKeys(desk: Desk, editor: Editor): void {
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const chord = chordOf(event);
      const { selection, menu, dialog } = editor.snapshot();
      const inField = (event.target as Element).matches("input:not([type=checkbox]), textarea");
      if (dialog || (inField && !chord.endsWith("+Enter"))) return;
      const leaves = chord === "Esc" && selection.kind === "none" && !menu;
      const command = leaves
        ? stopEditing
        : GOLD_KEYS.find(({ keys }) => keys.includes(chord))?.command;
      if (!command) return;
      event.preventDefault();
      desk.run(command);
      editor.say("");
    }
    addEventListener("keydown", onKeyDown, { capture: true });
    return () => removeEventListener("keydown", onKeyDown, { capture: true });
  }, [desk, editor]);
}

/** Editing starts on what the cursor was on. */
function startAtCursor(desk: Desk, editor: Editor): void {
  const { cursor, current } = desk.snapshot();
  const place = cursor.kind === "place" ? cursor : undefined;
  const id = current?.gold[0] ?? (place?.item?.author === GOLD ? place.item.id : undefined);
  const span = (current ?? place)?.spans[0];
  if (id) return goToItem(editor, id);
  if (!span) return;
  putCaret(editor, wordAt(editor.text, span[0]));
  editor.reveal(span);
}

interface Props {
  desk: Desk;
  editor: Editor;
  comparison: Comparison;
}

/** Gold, with the editor's own gestures, keys and label menu. */
export function GoldPane({ desk, editor, comparison }: Props) {
  const snapshot = useSyncExternalStore(editor.subscribe, editor.snapshot);
  const { view, menu, dialog } = snapshot;
  const items = useMemo(() => sceneItems(view), [view]);
  const events = useMemo(() => pointerEvents(editor), [editor]);
  const text = useRef<HTMLDivElement>(null);
  useKeyboard(editor, text);
  useGoldKeys(desk, editor);
  useEffect(() => {
    text.current!.focus({ preventScroll: true });
    startAtCursor(desk, editor);
  }, [desk, editor]);

  return (
    <PaneFrame
      name="Editing gold"
      isGold
      fills
      heading={<Heading comparison={comparison} author={GOLD} />}
    >
      <div>
        <Hint snapshot={snapshot} text={editor.text} />
      </div>
      <div ref={text} className={styles.text} tabIndex={0} data-document={editor.document}>
        <CanvasView
          ref={(canvas) => editor.attach(canvas)}
          text={editor.text}
          scene={{ ...items, ...sceneMarks(snapshot) }}
          {...events}
        />
        {menu && <LabelMenu editor={editor} snapshot={snapshot} menu={menu} />}
      </div>
      {dialog && (
        <ShortcutSheet
          groups={SHEET}
          gestures={GESTURES}
          close={() => editor.set({ dialog: null })}
        >
          While you edit gold, letters and digits choose labels, as they do for annotators.
        </ShortcutSheet>
      )}
    </PaneFrame>
  );
}
