import type { CanvasEvents } from "../../canvas/scene";
import { merged } from "../../text/segments";
import { wordAt } from "../../text/words";
import type { Editor } from "../Editor";
import { isEntity } from "../work/items";
import { putCaret } from "./caret";
import { setSpans } from "./entities";
import { selectItem } from "./items";
import { choicesBetween, finishAim, link, moveEnd } from "./relations";

/** What the canvas's gestures do. */
export function pointerEvents(editor: Editor): CanvasEvents {
  return {
    onSelectText(span, { ctrl }, ends) {
      const { selection, selected, view } = editor;
      const grows = selection.kind === "fragment" ? view.item(selection.id) : ctrl && selected;
      if (grows && isEntity(grows)) return setSpans(editor, grows, [...grows.spans, span]);
      const spans = ctrl && selection.kind === "text" ? merged([...selection.spans, span]) : [span];
      const menu = editor.readOnly ? null : { query: null, active: 0 };
      const joinable = menu && !ctrl && ends && choicesBetween(editor, ends).length > 0;
      const caret = wordAt(editor.text, span[1] - 1);
      editor.select({ kind: "text", spans, ...(joinable && ends) }, { menu, caret });
    },
    onClickEntity(id, { shift, ctrl }) {
      const { selection, selected } = editor;
      // The first click of a double click that adds a fragment must keep what it adds to.
      if (ctrl || selection.kind === "fragment") return;
      if (selection.kind === "aim") finishAim(editor, selection, id);
      else if (shift && selected && isEntity(selected)) link(editor, selected.id, id);
      else selectItem(editor, id);
    },
    onClickRelation: (id) => selectItem(editor, id),
    onClickNothing(offset, { ctrl }) {
      if (!ctrl) putCaret(editor, wordAt(editor.text, offset));
    },
    onLink: (source, target) => link(editor, source, target),
    canLink: (source, target) => choicesBetween(editor, { source, target }).length > 0,
    onMoveBoundary: (id, spans) => setSpans(editor, editor.view.entity(id)!, spans),
    onMoveEnd: (id, end, entity) => moveEnd(editor, id, end, entity),
    onVisibleRange: (span) => editor.scrolledTo(span),
  };
}
