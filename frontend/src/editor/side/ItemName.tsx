import type { Entity } from "../../api/types";
import type { IndexedText } from "../../text/offsets";
import { LabelName } from "../../ui/LabelName";
import type { Item } from "../edits/merge";
import { isEntity } from "../work/items";
import type { View } from "../work/view";
import styles from "./Side.module.css";

const MAX_SHOWN = 80;

/** An entity's words on one line, cut short if they are many. */
export function wordsOf(entity: Entity, text: IndexedText): string {
  const letters = [...text.covered(entity.spans).replace(/\s+/g, " ")];
  return letters.slice(0, MAX_SHOWN).join("") + (letters.length > MAX_SHOWN ? "…" : "");
}

export function colourOf(item: Item, { labels }: View): string {
  return (isEntity(item) ? labels.entityColour : labels.relationColour)(item.label);
}

/** An item's label and words, to tell it from the others. */
export function ItemName({ item, view, text }: { item: Item; view: View; text: IndexedText }) {
  const words = (id: string) => <bdi>{wordsOf(view.entity(id)!, text)}</bdi>;
  return (
    <span className={styles.itemName}>
      <LabelName name={item.label} colour={colourOf(item, view)} />
      <strong>
        {isEntity(item) ? (
          words(item.id)
        ) : (
          <>
            {words(item.source)} → {words(item.target)}
          </>
        )}
      </strong>
    </span>
  );
}
