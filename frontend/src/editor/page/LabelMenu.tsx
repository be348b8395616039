import { Fragment, type KeyboardEvent, useId, useLayoutEffect, useRef } from "react";
import type { Place } from "../../canvas/scene";
import { SearchIcon } from "../../ui/icons";
import { LabelName } from "../../ui/LabelName";
import { press } from "../actions/keys";
import { choose, offered } from "../actions/labelling";
import type { Editor, Menu, Snapshot } from "../Editor";
import type { Choice } from "../labels/choices";
import { wordsOf } from "../side/ItemName";
import { KeyCap } from "./Keys";
import styles from "./LabelMenu.module.css";

const GAP = 8;
const MAX_IN_ONE_COLUMN = 9;

function anchorOf({ selection, caret, view }: Snapshot): Place {
  if (selection.kind === "text") return selection.spans.at(-1)!;
  if (selection.kind === "item") return view.anchorOf(view.item(selection.id)!).id;
  return "target" in selection ? selection.target : caret!;
}

/** Below the anchor if it fits in the scrolling area, else above. It then scrolls with the text. */
function place(menu: HTMLElement, anchor: DOMRect): void {
  const area = menu.offsetParent!;
  const box = area.getBoundingClientRect();
  const below = anchor.bottom + GAP;
  const above = anchor.top - GAP - menu.offsetHeight;
  const top = below + menu.offsetHeight > box.bottom && above >= box.top ? above : below;
  const left = Math.min(anchor.left - box.left, area.clientWidth - menu.offsetWidth - GAP);
  menu.style.top = `${top - box.top + area.scrollTop}px`;
  menu.style.left = `${Math.max(GAP, left)}px`;
}

function headingOf(choice: Choice, previous: Choice | undefined): string | null {
  if (choice.reversed && !previous?.reversed) return "The other way round";
  return previous?.joins && !choice.joins ? "Or mark the words as" : null;
}

function Heading({ choice, previous }: { choice: Choice; previous: Choice | undefined }) {
  const heading = headingOf(choice, previous);
  return (
    heading && (
      <div className={styles.heading} aria-hidden="true">
        {heading}
      </div>
    )
  );
}

interface Props {
  editor: Editor;
  snapshot: Snapshot;
  menu: Menu;
}

/** The labels that the selection can take, beside it. */
export function LabelMenu({ editor, snapshot, menu }: Props) {
  const root = useRef<HTMLDivElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const id = useId();
  const choices = offered(editor);
  const searching = menu.query !== null;
  const anchor = anchorOf(snapshot);
  const ends = editor.selected ?? snapshot.selection;
  const wordsAt = (entity: string) => wordsOf(snapshot.view.entity(entity)!, editor.text);

  useLayoutEffect(() => {
    const rect = editor.canvas?.rectOf(anchor);
    if (rect) place(root.current!, rect);
  }, [editor, anchor, choices.length]);

  useLayoutEffect(() => {
    if (searching) input.current!.focus({ preventScroll: true });
    else input.current!.blur();
  }, [searching]);

  useLayoutEffect(() => {
    root.current!.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }, [menu.active]);

  function onKeyDown(event: KeyboardEvent) {
    const ours = ["ArrowUp", "ArrowDown", "Enter", "Escape"].includes(event.key);
    if (!ours || event.nativeEvent.isComposing) return;
    event.preventDefault();
    press(editor, event);
  }

  return (
    <div ref={root} className={styles.menu} data-wide={choices.length > MAX_IN_ONE_COLUMN}>
      {"source" in ends && (
        <p className={styles.pair}>
          <bdi>{wordsAt(ends.source)}</bdi> → <bdi>{wordsAt(ends.target)}</bdi>
        </p>
      )}
      <label className={styles.search}>
        <SearchIcon />
        <input
          ref={input}
          role="combobox"
          aria-label="Find a label"
          aria-expanded={choices.length > 0}
          aria-controls={id}
          aria-activedescendant={choices.length ? `${id}-${menu.active}` : undefined}
          placeholder={searching ? "Part of a name" : "Press a key, or / to search"}
          autoComplete="off"
          spellCheck={false}
          value={menu.query ?? ""}
          onFocus={() => searching || editor.set({ menu: { ...menu, query: "" } })}
          onChange={(event) => editor.set({ menu: { query: event.target.value, active: 0 } })}
          onKeyDown={onKeyDown}
        />
      </label>
      <div className={styles.scroller}>
        <div id={id} role="listbox" aria-label="Labels" hidden={!choices.length}>
          {choices.map((choice, index) => (
            <Fragment key={`${Boolean(choice.joins)} ${choice.name}`}>
              {!menu.query && <Heading choice={choice} previous={choices[index - 1]} />}
              <div
                id={`${id}-${index}`}
                role="option"
                aria-selected={index === menu.active}
                aria-label={choice.reversed ? `${choice.name}, reversed` : choice.name}
                onMouseMove={(event) => {
                  const moved = event.movementX !== 0 || event.movementY !== 0;
                  if (moved && index !== menu.active)
                    editor.set({ menu: { ...menu, active: index } });
                }}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => choose(editor, choice)}
              >
                <LabelName
                  name={`${choice.reversed ? "← " : ""}${choice.name}`}
                  colour={choice.colour}
                />
                {choice.key && !searching && <KeyCap of={choice.key} />}
              </div>
            </Fragment>
          ))}
        </div>
      </div>
      <p className={styles.description}>
        {choices.length ? choices[menu.active]?.description : "No label here has those letters."}
      </p>
    </div>
  );
}
