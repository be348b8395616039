import { expect, test } from "vitest";

import { IndexedText, type Span } from "./offsets";
import {
  nextWord,
  otherOccurrences,
  previousWord,
  snapToGraphemes,
  snapToWords,
  type Step,
  wordAt,
} from "./words";

const DOCTOR = "\u{1F469}\u{1F3FD}\u200d\u2695\ufe0f";

/** Snaps the part of a text that is in brackets, and gives the words that result. */
function snapped(snap: typeof snapToWords, marked: string): string | null {
  const characters = [...marked];
  const text = new IndexedText(marked.replace(/[[\]]/g, ""));
  const span = snap(text, [characters.indexOf("["), characters.indexOf("]") - 1]);
  return span && text.slice(...span);
}

test.each([
  ["💊 Ly[ric]a made", "Lyrica"],
  ["took[ aspirin ]today", "aspirin"],
  ["che[st pa]in, then", "chest pain"],
  ["rash.[\r\nNo]w", "Now"],
  ["#[head]ache", "headache"],
  ["took 2.[5] mg", "2.5"],
  ["נטלה אק[מו]ל היום", "אקמול"],
  ["a[ \r\n]b", null],
])("%j snaps to the words %j", (marked, words) => {
  expect(snapped(snapToWords, marked)).toBe(words);
});

test.each([
  ["[40]mg", "40"],
  ["a[ b ]c", "b"],
  ["Caf[e]\u0301", "e\u0301"],
  ["\u{1F469}[\u{1F3FD}]\u200d\u2695\ufe0f gave", DOCTOR],
])("%j keeps the exact characters %j", (marked, words) => {
  expect(snapped(snapToGraphemes, marked)).toBe(words);
});

test("a selection made backwards snaps like one made forwards", () => {
  expect(snapToWords(new IndexedText("chest pain"), [8, 2])).toEqual([0, 10]);
});

test.each<[Step, string[]]>([
  ["word", [DOCTOR, "hi", "5", "mg"]],
  ["token", [DOCTOR, "hi", ",", "(", "5", "mg", ")"]],
  ["grapheme", [DOCTOR, "h", "i", ",", "(", "5", "m", "g", ")"]],
])("stepping by %s visits the same stops in both directions", (step, stops) => {
  const text = new IndexedText(`${DOCTOR} hi,\r\n(5 mg)`);
  const forwards: string[] = [];
  const backwards: string[] = [];
  let at: Span | null = [0, 0];
  while ((at = nextWord(text, at[1], step))) forwards.push(text.slice(...at));
  at = [text.length, text.length];
  while ((at = previousWord(text, at[0], step))) backwards.unshift(text.slice(...at));
  expect(forwards).toEqual(stops);
  expect(backwards).toEqual(stops);
});

test("the word at an offset is the one that holds it, or the nearest on its line", () => {
  const text = new IndexedText("mild rash...\nNow");
  expect(wordAt(text, 7)).toEqual([5, 9]);
  expect(wordAt(text, 12)).toEqual([5, 9]);
  expect(wordAt(text, 16)).toEqual([13, 16]);
  expect(wordAt(new IndexedText(" . "), 1)).toBeNull();
});

test("other occurrences are whole words, in any case and across line breaks", () => {
  const text = new IndexedText("💊 chest pain; Chest\npain; chest painful");
  expect(otherOccurrences(text, [2, 12])).toEqual([[14, 24]]);
});

test("other occurrences take punctuation literally", () => {
  expect(otherOccurrences(new IndexedText("2.5 (x) 215 x 2.5 (x)"), [0, 7])).toEqual([[14, 21]]);
});
