import type { Entity } from "../../../api/types";
import type { Item } from "../../../editor/edits/merge";
import { isEntity, reach } from "../../../editor/work/items";
import type { IndexedText, Span } from "../../../text/offsets";
import { LabelName } from "../../../ui/LabelName";
import { type Comparison, shortened } from "../Comparison";
import styles from "./Card.module.css";

interface Props {
  comparison: Comparison;
  author: string;
  items: Item[];
  /** All the words in dispute. Those that an entity leaves out are shown beside its own. */
  within?: readonly Span[];
  withAttributes?: boolean;
}

function Extent({ entity, within, text }: { entity: Entity; within: Span; text: IndexedText }) {
  const [start, end] = reach(entity.spans);
  const edges = [Math.min(within[0], start), ...entity.spans.flat(), Math.max(within[1], end)];
  return edges.slice(1).map((edge, index) => {
    const words = text.slice(edges[index]!, edge);
    if (index % 2) return <mark key={index}>{shortened(words, 70)}</mark>;
    return words && <s key={index}>{shortened(words, 36)}</s>;
  });
}

/** What one layer has at a place, in words. */
export function Version({ comparison, author, items, within, withAttributes }: Props) {
  return items.map((item) => (
    <span key={item.id} className={styles.version}>
      <bdi>
        {isEntity(item) ? (
          <Extent entity={item} within={reach(within ?? item.spans)} text={comparison.text} />
        ) : (
          comparison.wordsOf(author, item)
        )}
      </bdi>{" "}
      <LabelName name={item.label} colour={comparison.colourOf(item)} />
      {comparison.isInvalid(author, item) && <em> invalid</em>}
      {withAttributes &&
        Object.entries(item.attributes ?? {}).map(([name, value]) => (
          <small key={name}> · {value === true ? name : `${name}: ${value}`}</small>
        ))}
    </span>
  ));
}
