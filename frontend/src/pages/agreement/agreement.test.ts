import { expect, test } from "vitest";
import { verdict } from "./causes";
import { csv } from "./csv";

function entityVerdict(...losses: (number | null)[]) {
  const causes = ["boundaries", "labels", "omissions"] as const;
  return verdict(
    "entities",
    causes.map((cause, index) => ({ kind: "entities", cause, cases: 1, f1: losses[index]! })),
  );
}

test.each([
  [[0.05, 0.2, 0.1], "Labels cost the most"],
  [[0.125, 0.05, 0.13], "Omissions and boundaries cost the most"],
  [[0.1, 0.1, 0.1], "Boundaries, labels and omissions cost about the same"],
  [[0, 0, 0], "The annotators agree on all entities"],
  [[null, null, null], "Nobody marked any entities"],
])("losses of %j are put into words", (losses, words) => {
  expect(entityVerdict(...losses)).toBe(words);
});

test("text stays text in a spreadsheet, and numbers stay numbers", () => {
  expect(csv([["=1+1", " @x", "-2", 'a "b",\nc', -0.5, null]])).toBe(
    `\ufeff"'=1+1","' @x","'-2","a ""b"",\nc",-0.5,\r\n`,
  );
});
