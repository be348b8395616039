import { expect, test } from "vitest";
import type { Entity, Fate, Review } from "../../api/types";
import { IndexedText } from "../../text/offsets";
import { casesOf, itemsBehind, itemsOf, subjectOf } from "./cases";

const text = new IndexedText("💊 Ativan gave me a bad rash");
const drug = (id: string): Entity => ({ id, label: "drug", spans: [[2, 8]] });
const rash = (id: string, start: number): Entity => ({ id, label: "medC", spans: [[start, 27]] });
const fate = (annotator: string, item: string, rule: string, gold?: string): Fate => ({
  annotator,
  item,
  rules: [rule],
  gold,
  outcome: gold ? "merged" : "open",
});

// The annotators use the same ids for different things.
const review: Review = {
  document: { id: 1, name: "t", text: text.string, meta: {} },
  layers: [
    {
      author: "ada",
      body: {
        entities: [drug("1"), rash("2", 23)],
        relations: [{ id: "r", label: "causes", source: "1", target: "2" }],
      },
    },
    {
      author: "ben",
      body: {
        entities: [drug("2"), rash("1", 19)],
        relations: [
          { id: "r", label: "other", source: "2", target: "1" },
          { id: "back", label: "other", source: "1", target: "2" },
        ],
      },
    },
  ],
  gold: { entities: [drug("d"), rash("c", 19)] },
  fates: [
    fate("ada", "2", "longest span", "c"),
    fate("ben", "1", "longest span", "c"),
    fate("ada", "1", "pair", "d"),
    fate("ben", "2", "pair", "d"),
    fate("ada", "r", "vague relation"),
    fate("ben", "r", "vague relation"),
    fate("ben", "removed since", "one-sided entity"),
  ],
  questions: [{ id: "q", rule: "vague relation", prompt: "", entities: ["d", "c"], options: [] }],
  answers: {},
  opposites: [],
  rules: {},
  gold_imported: false,
  stale: true,
  next_open: null,
};
const items = itemsOf(review, text);
const cases = casesOf(review, items);

test("items that went into one gold item are one case, in the order of the text", () => {
  expect(cases.map((each) => [subjectOf(each).words, each.sources.length, each.agreed])).toEqual([
    ["Ativan", 2, true],
    ["bad rash", 2, false],
    ["Ativan → bad rash", 1, false],
    ["Ativan → rash", 1, false],
  ]);
});

test("a question points at each annotator's relation in its direction, and not the reverse", () => {
  const relations = itemsBehind(review.questions[0]!, cases, items).filter(
    ({ kind }) => kind === "relations",
  );
  expect(relations.map(({ author, id }) => `${author} ${id}`)).toEqual(["ada r", "ben r"]);
});
