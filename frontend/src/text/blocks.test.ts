import { expect, test } from "vitest";

import { hasColumns, splitIntoBlocks } from "./blocks";
import { IndexedText } from "./offsets";

function blocksOf(string: string): string[] {
  const text = new IndexedText(string);
  return splitIntoBlocks(text).map((span) => text.slice(...span));
}

test.each([
  ["a line break", "Took 💊 today. Felt fine.\r\n", /\r\n$/],
  ["a sentence, in a text without line breaks", "Took 💊 today. ", /\. $/],
  ["a space, in a text without sentences", "aspirin ", / $/],
  ["a whole emoji, in a text without spaces", "x👩🏽‍⚕️", /(x|\ufe0f)$/u],
])("a long text is cut after %s, and nothing is lost", (_, piece, ending) => {
  const blocks = blocksOf(piece.repeat(3_000));
  expect(blocks.join("")).toBe(piece.repeat(3_000));
  expect(blocks.length).toBeGreaterThan(5);
  for (const block of blocks) {
    expect(block).toMatch(ending);
    expect(block.length).toBeLessThanOrEqual(6_000);
  }
});

test("a paragraph of ordinary length is not cut, and an empty text is one block", () => {
  expect(blocksOf("Felt fine. ".repeat(400))).toHaveLength(1);
  expect(blocksOf("")).toEqual([""]);
});

test.each([
  ["Drug      Dose\r\nwarfarin  5 mg", true],
  ["Drug      Dose\n--------------\naspirin   81 mg", true],
  ["Na\t139\nCreatinine\t0.9", true],
  ["Platelets    139\nPotassium      4", true],
  ["He came.  She left.\nHe went.  She came.", false],
  ["so  tired today\nand very very   dizzy", false],
  ["  - one\n  - two", false],
])("%j has columns: %s", (text, expected) => {
  expect(hasColumns(text)).toBe(expected);
});
