/** Snapping selections, and stepping through the text by word or by grapheme. */

import type { IndexedText, Span } from "./offsets";

type Granularity = "word" | "grapheme";

const segmented = {
  word: new WeakMap<IndexedText, Intl.Segments>(),
  grapheme: new WeakMap<IndexedText, Intl.Segments>(),
};

function segmentAt(text: IndexedText, offset: number, granularity: Granularity): Span | null {
  let segments = segmented[granularity].get(text);
  if (!segments) {
    // A fixed locale, so that two annotators' browsers cut the same words.
    segments = new Intl.Segmenter("en", { granularity }).segment(text.string);
    segmented[granularity].set(text, segments);
  }
  const found = segments.containing(text.toUnits(offset));
  if (!found) return null;
  return [text.toOffset(found.index), text.toOffset(found.index + found.segment.length)];
}

function trimmed(text: IndexedText, [start, end]: Span): Span | null {
  const piece = text.slice(start, end);
  const length = piece.trim().length;
  if (!length) return null;
  const first = text.toUnits(start) + piece.length - piece.trimStart().length;
  return [text.toOffset(first), text.toOffset(first + length)];
}

function snap(text: IndexedText, span: Span, granularity: Granularity): Span | null {
  const inner = trimmed(text, [Math.max(0, Math.min(...span)), Math.max(...span)]);
  if (!inner) return null;
  const first = segmentAt(text, inner[0], granularity) ?? inner;
  const last = segmentAt(text, inner[1] - 1, granularity) ?? inner;
  return trimmed(text, [first[0], last[1]]);
}

/** The span, in either order, trimmed and grown to whole words; null if it is blank. */
export function snapToWords(text: IndexedText, span: Span): Span | null {
  return snap(text, span, "word");
}

/** The span, in either order, trimmed and grown so as to split no emoji or accented letter. */
export function snapToGraphemes(text: IndexedText, span: Span): Span | null {
  return snap(text, span, "grapheme");
}

/** What stepping stops at: words and emoji; those and punctuation; or every visible character. */
export type Step = "word" | "token" | "grapheme";

function walk(text: IndexedText, from: number, forward: boolean, step: Step): Span | null {
  const wanted = step === "word" ? /[^\s\p{P}\p{Cf}]/u : /[^\s\p{Cf}]/u;
  let offset = from;
  for (;;) {
    const span = segmentAt(text, forward ? offset : offset - 1, step === "token" ? "word" : step);
    if (!span) return null;
    const beyond = forward ? span[0] >= from : span[1] <= from;
    if (beyond && wanted.test(text.slice(...span))) return span;
    offset = forward ? span[1] : span[0];
  }
}

/** The first word that starts at or after the offset. */
export function nextWord(text: IndexedText, offset: number, step: Step = "word"): Span | null {
  return walk(text, offset, true, step);
}

/** The last word that ends at or before the offset. */
export function previousWord(text: IndexedText, offset: number, step: Step = "word"): Span | null {
  return walk(text, offset, false, step);
}

/** The word that holds the offset, else the nearest; null only in a text without words. */
export function wordAt(text: IndexedText, offset: number): Span | null {
  const start = segmentAt(text, offset, "word")?.[0] ?? offset;
  const after = nextWord(text, start);
  const before = previousWord(text, start);
  if (!after || !before) return after ?? before;
  const endsLine = /[\r\n]/.test(text.slice(offset, after[0]));
  return endsLine || offset - before[1] < after[0] - offset ? before : after;
}

/** Every other place where the span's text stands as whole words, in any case. */
export function otherOccurrences(text: IndexedText, span: Span): Span[] {
  const literal = text.slice(...span).replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const found: Span[] = [];
  for (const match of text.string.matchAll(new RegExp(literal.replace(/\s+/g, "\\s+"), "giu"))) {
    const start = text.toOffset(match.index);
    const end = text.toOffset(match.index + match[0].length);
    const whole = snapToWords(text, [start, end]);
    if (start !== span[0] && whole?.[0] === start && whole[1] === end) found.push(whole);
  }
  return found;
}

/** Whether the character at an offset is of a script that runs leftwards. Its digits do not. */
export function isRightToLeft(text: IndexedText, offset: number): boolean {
  const character = text.slice(offset, offset + 1);
  return /(?!\p{N})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{1e800}-\u{1efff}]/u.test(character);
}
