import { expect, test } from "vitest";

import { IndexedText, type Span } from "../text/offsets";
import { Contents } from "./contents";
import type { SceneEntity } from "./scene";

const TEXT = new IndexedText("💊 aspirin\nno news\nvery severe shortness of breath");
const BLOCKS: Span[] = [
  [0, 10],
  [10, 18],
  [18, 49],
];
const drug: SceneEntity = { id: "drug", label: "Drug", spans: [[2, 9]] };
const ade: SceneEntity = { id: "ade", label: "ADE", spans: [[18, 49]] };
const link = { id: "link", label: "ADE-Drug", source: "ade", target: "drug" };

const contentsOf = (...entities: SceneEntity[]) =>
  new Contents(TEXT, BLOCKS, { entities, relations: [link] });

test("a relation is in the blocks of its two ends, and not in those between", () => {
  const contents = contentsOf(drug, ade);
  expect([0, 1, 2].map((block) => contents.of(block).relations.length)).toEqual([1, 0, 1]);
});

test("an entity is in every block that it touches", () => {
  const contents = contentsOf({ ...drug, spans: [[2, 18]] });
  expect([0, 1, 2].map((block) => contents.of(block).entities.length)).toEqual([1, 1, 0]);
});

test("a relation that lacks an end is left out", () => {
  expect(contentsOf(drug).of(0).relations).toEqual([]);
});

test("a change reaches the entity's own block and those at the far end of its relations", () => {
  const before = contentsOf(drug, ade);
  const unchanged = (now: Contents) => [0, 1, 2].map((block) => now.isUnchanged(block, before));
  const news: SceneEntity = { id: "news", label: "Drug", spans: [[13, 17]] };
  expect(unchanged(contentsOf(drug, news, ade))).toEqual([true, false, true]);
  expect(unchanged(contentsOf(drug, { ...ade, spans: [[23, 49]] }))).toEqual([false, true, false]);
});

test("a stub names the words at the far end, and which way they are", () => {
  expect(contentsOf(drug, ade).of(0).relations[0]!.stubs).toEqual({
    source: [{ name: "ADE-Drug" }, { icon: "up" }, { detail: "aspirin" }],
    target: [{ name: "ADE-Drug" }, { icon: "down" }, { detail: "very severe shor…" }],
  });
});

test("an entity is joined to its relations and their other ends", () => {
  expect(contentsOf(drug, ade).joinedTo("drug")).toEqual(new Set(["link", "ade"]));
});

test("past 40 relations, an entity counts the rest, which show at their other ends alone", () => {
  const reactions = Array.from({ length: 43 }, (_, n) => ({ ...ade, id: `ade${n}` }));
  const relations = reactions.map(({ id }) => ({ ...link, id: `from ${id}`, source: id }));
  const contents = new Contents(TEXT, BLOCKS, { entities: [drug, ...reactions], relations });
  const [atDrug, , atReactions] = [0, 1, 2].map((block) => contents.of(block));

  expect(atDrug!.relations).toHaveLength(40);
  expect(atDrug!.entities[0]!.caption).toEqual([{ name: "Drug" }, { detail: "+3" }]);
  expect(atReactions!.relations.slice(39).map(({ onlyAt }) => onlyAt)).toEqual([
    undefined,
    "source",
    "source",
    "source",
  ]);
  expect(contents.joinedTo("drug").size).toBe(86);
});
