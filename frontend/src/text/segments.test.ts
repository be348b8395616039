import { expect, test } from "vitest";

import { IndexedText, type Span } from "./offsets";
import { joinBoxes, merged, segments } from "./segments";

test("a span is cut at line breaks and at its block, without the white space there", () => {
  const text = new IndexedText("💊 chest \r\n   pain at rest");
  const pieces = segments(text, [2, 25], [0, 21]).map((span) => text.slice(...span));
  expect(pieces).toEqual(["chest", "pain at"]);
  expect(segments(text, [2, 7], [21, 25])).toEqual([]);
});

test("boxes that touch on one line are joined", () => {
  const box = (line: number, left: number, right: number) => ({ line, left, right });
  const boxes = [box(1, 0, 9), box(0, 20, 30), box(0, 5, 20), box(0, 50, 60)];
  expect(joinBoxes(boxes)).toEqual([box(0, 5, 30), box(0, 50, 60), box(1, 0, 9)]);
});

test("fragments are put in order, and those that overlap are joined", () => {
  const [muscle, pain]: [Span, Span] = [
    [0, 6],
    [17, 21],
  ];
  expect(merged([pain, muscle])).toEqual([muscle, pain]);
  expect(merged([muscle, pain, [5, 19]])).toEqual([[0, 21]]);
});
