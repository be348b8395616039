import { expect, test } from "vitest";
import { PROJECT } from "../fixtures";
import { choicesOf, search } from "./choices";
import { Labels } from "./labels";

const names = (choices: { name: string }[]) => choices.map(({ name }) => name);
const named = (...all: string[]) => choicesOf(all.map((name) => ({ name })));

test("the schema's keys come first, then initials, then other letters", () => {
  const choices = choicesOf([
    { name: "Dose" },
    { name: "Disease" },
    { name: "Drug", key: "D" },
    { name: "Organ" },
    { name: "drug_class" },
  ]);
  expect(choices.map(({ key }) => key)).toEqual(["s", "i", "d", "o", "c"]);
});

test("a key that a command has is replaced", () => {
  expect(choicesOf([{ name: "Unsure", key: "?" }])[0]!.key).toBe("u");
});

test("no two of forty labels share a key, and those without one can be searched", () => {
  const choices = named(...Array.from({ length: 40 }, (_, index) => `type${index}`));
  const keys = choices.flatMap(({ key }) => key ?? []);
  expect([keys.length, new Set(keys).size]).toEqual([36, 36]);
  expect(names(search(choices, "39"))).toEqual(["type39"]);
});

test("a group's labels stand together", () => {
  const expected = ["Drug", "Surgery", "Strength", "Dosage", "Disease"];
  expect(names(new Labels(PROJECT).entities)).toEqual(expected);
});

test("search puts the start of a name before the start of a word, before the middle", () => {
  const choices = named("indication", "env_dietary", "diag", "medC");
  expect(names(search(choices, "Di"))).toEqual(["diag", "env_dietary", "indication"]);
  expect(names(search(choices, "env d"))).toEqual(["env_dietary"]);
});

test("a pair is offered its valid relations, then those valid only the other way round", () => {
  const labels = new Labels(PROJECT);
  const offered = (source: string, target: string) =>
    labels.between(source, target).map(({ name, reversed }) => (reversed ? `← ${name}` : name));
  expect(offered("Drug", "Disease")).toEqual(["treats", "causes"]);
  expect(offered("Disease", "Disease")).toEqual(["causes"]);
  expect(offered("Drug", "Strength")).toEqual(["← Strength-Drug"]);
  expect(offered("Strength", "Dosage")).toEqual([]);
});

test("an attribute applies to its labels, to its groups' labels, or to all", () => {
  const labels = new Labels(PROJECT);
  expect(names(labels.attributesOf("Surgery"))).toEqual(["stopped", "negated"]);
  expect(names(labels.attributesOf("Disease"))).toEqual(["negated"]);
});
