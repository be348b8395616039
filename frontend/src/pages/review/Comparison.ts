import type { Difference, Entity, Layer, Remark, Review } from "../../api/types";
import type { Item } from "../../editor/edits/merge";
import type { Labels } from "../../editor/labels/labels";
import { isEntity } from "../../editor/work/items";
import type { IndexedText } from "../../text/offsets";
import { type Cursor, cursorOn } from "./desk/agenda";
import { letterAt, placeOf } from "./desk/options";

/** The author of the gold layer. No annotator can have this name. */
export const GOLD = "gold";

/** Names an item among all the layers of a document, since each layer has its own ids. */
export function keyOf(author: string, id: string): string {
  return JSON.stringify([author, id]);
}

/** On one line, and without the middle if it is long: differences are mostly at the ends. */
export function shortened(words: string, most = 60): string {
  const letters = [...words.replace(/\s+/g, " ")];
  if (letters.length <= most) return letters.join("");
  return `${letters.slice(0, most / 2).join("")}…${letters.slice(-most / 2).join("")}`;
}

/** A review's layers and gold, arranged for looking things up. It never changes. */
export class Comparison {
  /** The annotators' in their order, then gold if there is any. */
  readonly layers: Map<string, Layer>;
  private readonly items = new Map<string, Item>();
  private readonly differences = new Map<string, Difference>();
  private readonly homes = new Map<string, string>();

  constructor(
    readonly review: Review,
    readonly text: IndexedText,
    readonly labels: Labels,
    private readonly hidesNames: boolean,
  ) {
    this.layers = new Map(review.layers.map(({ author, body }) => [author, body]));
    if (review.gold) this.layers.set(GOLD, review.gold);
    for (const [author, { entities = [], relations = [] }] of this.layers) {
      for (const item of [...entities, ...relations]) this.items.set(keyOf(author, item.id), item);
    }
    for (const difference of review.differences) {
      for (const key of this.keysOf(difference)) {
        if (!this.differences.has(key)) this.differences.set(key, difference);
      }
    }
    for (const [gold, { sides }] of Object.entries(review.provenance)) {
      for (const [author, ids] of Object.entries(sides)) {
        for (const id of ids) this.homes.set(keyOf(author, id), gold);
      }
    }
  }

  item(author: string, id: string): Item | undefined {
    return this.items.get(keyOf(author, id));
  }

  differenceOf(author: string, id: string): Difference | undefined {
    return this.differences.get(keyOf(author, id));
  }

  /** The id of the gold item that this one is, or went into. */
  homeOf(author: string, id: string): string | undefined {
    return author === GOLD ? id : this.homes.get(keyOf(author, id));
  }

  /** What one layer has where the annotators differ. */
  side(difference: Difference, author: string): Item[] {
    const ids = author === GOLD ? difference.gold : (difference.sides[author] ?? []);
    return ids.flatMap((id) => this.item(author, id) ?? []);
  }

  keysOf({ sides, gold }: Pick<Difference, "sides" | "gold">): string[] {
    return Object.entries({ [GOLD]: gold, ...sides }).flatMap(([author, ids]) =>
      ids.map((id) => keyOf(author, id)),
    );
  }

  /** An entity itself, or a relation's source and target. */
  entitiesOf(author: string, item: Item): Entity[] {
    if (isEntity(item)) return [item];
    return [item.source, item.target].map((id) => this.item(author, id) as Entity);
  }

  wordsOf(author: string, item: Item): string {
    return this.entitiesOf(author, item)
      .map(({ spans }) => shortened(this.text.covered(spans), isEntity(item) ? 60 : 36))
      .join(" → ");
  }

  /** As gold has it, or else as the first annotator who marked it. */
  wordsAt(difference: Difference): string {
    for (const author of [GOLD, ...this.layers.keys()]) {
      const [item] = this.side(difference, author);
      if (item) return this.wordsOf(author, item);
    }
    return shortened(this.text.covered(difference.spans));
  }

  colourOf(item: Item): string {
    return (isEntity(item) ? this.labels.entityColour : this.labels.relationColour)(item.label);
  }

  isInvalid(author: string, item: Item): boolean {
    const [source, target] = this.entitiesOf(author, item);
    return target !== undefined && !this.labels.allows(item.label, source!.label, target.label);
  }

  remarksOn(keys: string[]): Remark[] {
    return this.review.remarks.filter(({ annotator, item }) =>
      keys.includes(keyOf(annotator, item)),
    );
  }

  /** Where picking an item leads. */
  cursorAt(author: string, id: string): Cursor {
    const difference = this.differenceOf(author, id);
    if (difference) return cursorOn(difference);
    const spans = this.entitiesOf(author, this.item(author, id)!).flatMap((end) => end.spans);
    return { kind: "place", spans, item: { author, id } };
  }

  /** The items that stand out for a cursor, gold's first. */
  keysAt(cursor: Cursor): string[] {
    if (cursor.kind === "difference") {
      return this.keysOf(this.review.differences.find(({ id }) => id === cursor.id)!);
    }
    if (cursor.kind === "end" || !cursor.item) return [];
    const { author, id } = cursor.item;
    const home = this.homeOf(author, id);
    const sides = home && this.review.provenance[home]?.sides;
    return sides ? this.keysOf({ sides, gold: [home] }) : [keyOf(author, id)];
  }

  letterOf(annotator: string): string {
    const place = placeOf(this.review, annotator);
    return place < 0 ? "" : letterAt(place);
  }

  /** Every annotator's name on the page comes from here, so that hiding them misses none. */
  nameOf(author: string, letter = this.letterOf(author)): string {
    if (author === GOLD) return "Gold";
    if (!this.hidesNames) return author;
    return letter ? `Annotator ${letter}` : "another annotator";
  }
}
