import { memo, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { countWhile } from "../../text/lists";
import type { Editor } from "../Editor";
import { isEntity } from "../work/items";
import type { View } from "../work/view";
import { colourOf, wordsOf } from "./ItemName";
import { ItemRow } from "./ItemRow";
import styles from "./List.module.css";

const ENTITY_HEIGHT = 46;
const RELATION_HEIGHT = 26;
/** Rows are rendered for whole stretches of this height, so most scrolling renders nothing. */
const STRETCH = 300;

/** Where each row starts, and last of all where the list ends. */
function topsOf(view: View): number[] {
  const tops = [0];
  for (const item of view.items) {
    tops.push(tops.at(-1)! + (isEntity(item) ? ENTITY_HEIGHT : RELATION_HEIGHT));
  }
  return tops;
}

function scrollToRow(list: HTMLElement, top: number, bottom: number): void {
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, bottom - list.clientHeight));
}

/** When the text has scrolled, brings its first entity to the top, unless the selected is on it. */
function follow(list: HTMLElement, editor: Editor, tops: number[]): void {
  const { view, selected, visible } = editor;
  const start = selected && view.anchorOf(selected).spans[0]![0];
  if (
    list.matches(":hover") ||
    (start !== undefined && start >= visible[0] && start < visible[1])
  ) {
    return;
  }
  const { entities } = view;
  const first =
    entities[countWhile(entities.length, (i) => entities[i]!.spans[0]![0] < visible[0])];
  list.scrollTop = tops.at(first ? view.placeOf(first.id) : -1) ?? 0;
}

interface Props {
  editor: Editor;
  view: View;
  selected: string | undefined;
}

/** Entities, each followed by its relations. Only the rows near the screen exist. */
export const ItemList = memo(function ItemList({ editor, view, selected }: Props) {
  const list = useRef<HTMLDivElement>(null);
  const [stretch, setStretch] = useState(0);
  const tops = useMemo(() => topsOf(view), [view]);

  const followed = useRef(0);
  useEffect(() => {
    function keepUp() {
      if (editor.visible[0] === followed.current || !list.current) return;
      followed.current = editor.visible[0];
      follow(list.current, editor, tops);
    }
    keepUp();
    return editor.subscribe(keepUp);
  }, [editor, tops]);

  const place = selected === undefined ? -1 : view.placeOf(selected);
  const [top, bottom] = [tops[place], tops[place + 1]!];
  useLayoutEffect(() => {
    if (top === undefined) return;
    // In the frame, where the page is laid out anyway and the inspector has taken its room.
    const frame = requestAnimationFrame(() => scrollToRow(list.current!, top, bottom));
    return () => cancelAnimationFrame(frame);
  }, [top, bottom]);

  const rowAt = (y: number) => countWhile(view.items.length, (index) => tops[index + 1]! <= y);
  const first = rowAt((stretch - 1) * STRETCH);
  const rows = view.items.slice(first, rowAt((stretch + 2) * STRETCH + innerHeight));

  return (
    <div
      ref={list}
      className={styles.list}
      role="group"
      aria-label="Annotations"
      tabIndex={0}
      data-scrolls
      onScroll={(event) => setStretch(Math.floor(event.currentTarget.scrollTop / STRETCH))}
    >
      {view.items.length === 0 && (
        <p className={styles.empty}>Entities and relations are listed here as you mark them.</p>
      )}
      <ul style={{ height: tops.at(-1), paddingTop: tops[first] }}>
        {rows.map((item) => (
          <ItemRow
            key={item.id}
            editor={editor}
            item={item}
            height={isEntity(item) ? ENTITY_HEIGHT : RELATION_HEIGHT}
            colour={colourOf(item, view)}
            words={wordsOf(isEntity(item) ? item : view.entity(item.target)!, editor.text)}
            problem={view.problems.get(item.id)}
            selected={item.id === selected}
            suggested={view.suggested.has(item.id)}
          />
        ))}
      </ul>
    </div>
  );
});
