import { describe, expect, test } from "vitest";

import cases from "../../../tests/fixtures/offsets.json";
import { IndexedText } from "./offsets";

describe.each(cases)("$name", ({ text, marked, span, units }) => {
  const indexed = new IndexedText(text);

  test("the DOM's units become the offsets that the server stores, and back", () => {
    expect(units.map((unit) => indexed.toOffset(unit))).toEqual(span);
    expect(span.map((offset) => indexed.toUnits(offset))).toEqual(units);
  });

  test("the stored offsets cover the marked words", () => {
    expect(indexed.slice(span[0]!, span[1]!)).toBe(marked);
    expect(indexed.length).toBe([...text].length);
  });
});

test("a position inside a surrogate pair counts as the pair's start", () => {
  expect(new IndexedText("a💊b").toOffset(2)).toBe(1);
});

test("a slice stops at the ends of the text", () => {
  expect(new IndexedText("a💊b").slice(-5, 9)).toBe("a💊b");
});
