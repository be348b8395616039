/** The order in which an adjudicator meets a document's differences. */

import type { Difference, Review } from "../../../api/types";
import { overlaps } from "../../../editor/work/items";
import { IndexedText, type Span } from "../../../text/offsets";
import { type Filter, singlesOut } from "../../gold/filter";

/** What the keys act on. */
export type Cursor =
  | { kind: "difference"; id: string }
  /** Words, or an item on them, that are part of no difference. */
  | { kind: "place"; spans: readonly Span[]; item?: { author: string; id: string } }
  /** Past the last difference, where the document is finished. */
  | { kind: "end" };

export const END: Cursor = { kind: "end" };

export function cursorOn(difference: Difference | undefined): Cursor {
  return difference ? { kind: "difference", id: difference.id } : END;
}

export function isQuestion({ state }: Difference): boolean {
  return state === "open" || state === "waiting";
}

/**
 * An entity whose label a chosen relation needed has not been looked at in its own right. A
 * relation is settled once a person has left out its end.
 */
export function isToDecide({ decision, dropped_by }: Difference): boolean {
  return decision === null ? dropped_by === null : decision.option === "needed";
}

/** The next undecided one. Of those that were passed over, only a question comes up again. */
export function following(differences: Difference[], current: Difference): Cursor {
  const place = differences.findIndex(({ id }) => id === current.id);
  return cursorOn(
    differences.slice(place + 1).find(isToDecide) ?? differences.slice(0, place).find(isQuestion),
  );
}

/**
 * What the queue's filter asks for comes first, then questions, opposites, and the rest, each in
 * the order of the text. A difference keeps its place once it has one, whatever is decided.
 */
export class Agenda {
  private readonly places = new Map<string, number>();
  private last?: { given: Difference[]; ordered: Difference[] };

  constructor(private readonly filter: Filter) {}

  ordered(given: Difference[]): Difference[] {
    if (this.last?.given === given) return this.last.ordered;
    const { places } = this;
    const fresh = given.filter(({ id }) => !places.has(id));
    for (const { id } of fresh.sort((a, b) => this.urgency(a) - this.urgency(b))) {
      places.set(id, places.size);
    }
    const ordered = given.toSorted((a, b) => places.get(a.id)! - places.get(b.id)!);
    this.last = { given, ordered };
    return ordered;
  }

  /** Where the cursor starts: at the words that a link names, or else on the first thing to do. */
  start({ differences, document }: Review, at?: Span): Cursor {
    const ordered = this.ordered(differences);
    const isInText = at && at[1] <= new IndexedText(document.text).length;
    if (!isInText) return cursorOn(ordered.find(isToDecide));
    const reach = ({ spans }: Difference) =>
      Math.abs(spans[0]![0] - at[0]) + Math.abs(spans.at(-1)![1] - at[1]);
    const there = ordered.filter(({ spans }) => overlaps(spans, at));
    const [closest] = there.sort((a, b) => reach(a) - reach(b));
    return closest ? cursorOn(closest) : { kind: "place", spans: [at] };
  }

  private urgency(difference: Difference): number {
    const { state, opposite } = difference;
    const marks = [
      singlesOut(this.filter, difference),
      state === "open",
      state === "waiting",
      opposite,
    ];
    return [...marks, true].indexOf(true);
  }
}
