/** The annotators' items of one document, gathered by what became of them. */

import type { Entity, Fate, Layer, Question, Relation, Review } from "../../api/types";
import type { IndexedText } from "../../text/offsets";

/** The author of the gold layer. No annotator can have this name. */
export const GOLD = "gold";

/** An entity or a relation, in words. */
export interface Item {
  author: string;
  id: string;
  kind: "entities" | "relations";
  label: string;
  words: string;
  start: number;
  /** A relation's source and target. */
  ends: string[];
  notes: string[];
  flagged: boolean;
}

/** One item of gold with all that went into it, or one item that gold lacks. */
export interface Case {
  key: string;
  gold?: Item;
  sources: Item[];
  outcome: Fate["outcome"];
  rules: string[];
  reasons: string[];
  /** Every annotator marked it alike. */
  agreed: boolean;
  /** It is a relation that won against its opposite. */
  opposite: boolean;
}

/** Names an item among all the layers of a document. */
export function keyOf(author: string, id: string): string {
  return JSON.stringify([author, id]);
}

export function layersOf(review: Review): Review["layers"] {
  return review.gold ? [...review.layers, { author: GOLD, body: review.gold }] : review.layers;
}

export function itemsOf(review: Review, text: IndexedText): Map<string, Item> {
  const items = layersOf(review).flatMap(({ author, body }) => inWords(author, body, text));
  return new Map(items.map((item) => [keyOf(item.author, item.id), item]));
}

function inWords(author: string, layer: Layer, text: IndexedText): Item[] {
  const basics = ({ id, label, notes = [], flagged = false }: Entity | Relation) => ({
    author,
    id,
    label,
    notes,
    flagged,
  });
  const entities = new Map<string, Item>();
  for (const entity of layer.entities ?? []) {
    const place = { words: text.covered(entity.spans), start: entity.spans[0]![0] };
    entities.set(entity.id, { ...basics(entity), ...place, kind: "entities", ends: [] });
  }
  const relations = (layer.relations ?? []).map((relation): Item => {
    const [source, target] = [entities.get(relation.source)!, entities.get(relation.target)!];
    const place = {
      words: `${source.words} → ${target.words}`,
      start: Math.max(source.start, target.start),
    };
    return { ...basics(relation), ...place, kind: "relations", ends: [source.id, target.id] };
  });
  return [...entities.values(), ...relations];
}

/** In the order of the text. Where gold is stale, an item that has since been removed is left out. */
export function casesOf(review: Review, items: Map<string, Item>): Case[] {
  const cases = new Map<string, Case>();
  for (const { annotator, item, gold, outcome, rules, reason } of review.fates) {
    const source = items.get(keyOf(annotator, item));
    const made = gold ? items.get(keyOf(GOLD, gold)) : undefined;
    if (!source && !made) continue;
    const key = made ? keyOf(GOLD, made.id) : keyOf(annotator, item);
    const opposite = made !== undefined && review.opposites.includes(made.id);
    const found = cases.get(key) ?? {
      key,
      gold: made,
      sources: [],
      outcome,
      rules: [],
      reasons: [],
      agreed: false,
      opposite,
    };
    cases.set(key, found);
    if (source) found.sources.push(source);
    if (outcome === "open") found.outcome = outcome;
    found.rules = [...new Set([...found.rules, ...rules])];
    if (reason && !found.reasons.includes(reason)) found.reasons.push(reason);
    found.agreed =
      found.sources.length === review.layers.length &&
      found.outcome === "merged" &&
      found.rules.every((rule) => rule === "pair");
  }
  return [...cases.values()].sort((a, b) => subjectOf(a).start - subjectOf(b).start);
}

export function subjectOf({ gold, sources }: Case): Item {
  return gold ?? sources[0]!;
}

export function membersOf({ gold, sources }: Case): Item[] {
  return gold ? [gold, ...sources] : sources;
}

/** In every layer: the entities that a question is about, and the relations from one to the other. */
export function itemsBehind(question: Question, cases: Case[], items: Map<string, Item>): Item[] {
  const [sources = [], targets = []] = question.entities.map((id) => {
    const found = cases.find(({ key }) => key === keyOf(GOLD, id));
    return found ? membersOf(found) : [];
  });
  const isAmong = (ends: Item[], author: string, id?: string) =>
    ends.some((end) => end.author === author && end.id === id);
  const links = [...items.values()].filter(
    ({ author, ends }) => isAmong(sources, author, ends[0]) && isAmong(targets, author, ends[1]),
  );
  return [...links, ...sources, ...targets];
}
