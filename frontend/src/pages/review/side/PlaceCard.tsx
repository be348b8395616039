import { KeyCap } from "../../../editor/page/Keys";
import { isEntity } from "../../../editor/work/items";
import { Button } from "../../../ui/Button";
import { listed } from "../../../ui/format";
import { type Comparison, GOLD, shortened } from "../Comparison";
import type { Cursor } from "../desk/agenda";
import { edit } from "../desk/commands";
import type { Desk } from "../desk/Desk";
import { stepOf } from "../desk/options";
import styles from "./Card.module.css";
import { ByPerson, ByRules, Remarks } from "./Grounds";
import { Version } from "./Version";

interface Props {
  desk: Desk;
  comparison: Comparison;
  place: Extract<Cursor, { kind: "place" }>;
}

/** An item that is part of no difference: who marked it, and who or what put it into gold. */
export function PlaceCard({ desk, comparison, place }: Props) {
  const { review, text } = comparison;
  const home = place.item && comparison.homeOf(place.item.author, place.item.id);
  const { author = GOLD, id = "" } = home ? { id: home } : (place.item ?? {});
  const item = comparison.item(author, id);
  const provenance = home ? review.provenance[home] : undefined;
  const step = stepOf(review, provenance?.step);
  const marked = Object.entries(provenance?.sides ?? {}).filter(([, ids]) => ids.length > 0);
  const owner = author === GOLD ? "Gold" : `${comparison.nameOf(author)}’s`;
  return (
    <section className={styles.card} aria-label="Selected item">
      <header>
        <h2>{item ? `${owner} ${isEntity(item) ? "entity" : "relation"}` : "Selected words"}</h2>
      </header>
      {item ? (
        <Version comparison={comparison} author={author} items={[item]} withAttributes />
      ) : (
        <p dir="auto">{shortened(text.covered(place.spans), 200)}</p>
      )}
      {marked.length > 0 && (
        <p>Marked by {listed(marked.map(([name]) => comparison.nameOf(name)))}.</p>
      )}
      {item && author === GOLD && review.gold_imported && <p>It was imported.</p>}
      {item && author !== GOLD && review.version > 0 && <p>Gold does not have it.</p>}
      <Remarks comparison={comparison} keys={comparison.keysAt(place)} />
      {provenance && <ByRules review={review} {...provenance} />}
      {step && <ByPerson step={step} />}
      {review.version > 0 && (
        <div className={styles.line}>
          <Button size="small" onClick={() => desk.run(edit)}>
            Edit gold here <KeyCap of="E" />
          </Button>
        </div>
      )}
    </section>
  );
}
