/** The pieces that spans are drawn in, and the boxes that those pieces take up on lines. */

import type { IndexedText, Span } from "./offsets";

/** A horizontal stretch, in pixels from the left edge of the text. */
export interface Stretch {
  left: number;
  right: number;
}

/** A stretch of one line of a block. Lines count from 0, as they wrap on screen. */
export interface Box extends Stretch {
  line: number;
}

export const middle = ({ left, right }: Stretch): number => (left + right) / 2;

export const overlap = (a: Stretch, b: Stretch): boolean => a.left < b.right && b.left < a.right;

export function between(a: number, b: number): Stretch {
  return { left: Math.min(a, b), right: Math.max(a, b) };
}

export function widened({ left, right }: Stretch, by: number): Stretch {
  return { left: left - by, right: right + by };
}

export function hull(stretches: readonly Stretch[]): Stretch {
  return stretches.reduce((a, b) => ({
    left: Math.min(a.left, b.left),
    right: Math.max(a.right, b.right),
  }));
}

/** The part of a span inside a block, cut at line breaks, without indentation or trailing space. */
export function segments(text: IndexedText, span: Span, block: Span): Span[] {
  const start = Math.max(span[0], block[0]);
  const piece = text.slice(start, Math.min(span[1], block[1]));
  const from = text.toUnits(start);
  return Array.from(piece.matchAll(/\S(?:[^\r\n]*\S)?/g), (match) => [
    text.toOffset(from + match.index),
    text.toOffset(from + match.index + match[0].length),
  ]);
}

/** The boxes in order, with those that touch joined. Mixed directions give several for one span. */
export function joinBoxes(boxes: readonly Box[]): Box[] {
  const joined: Box[] = [];
  for (const box of boxes.toSorted((a, b) => a.line - b.line || a.left - b.left)) {
    const last = joined.at(-1);
    if (last?.line === box.line && box.left <= last.right + 1) {
      last.right = Math.max(last.right, box.right);
    } else joined.push({ ...box });
  }
  return joined;
}

/** The same positions in order, with spans that overlap or touch joined. */
export function merged(spans: readonly Span[]): [number, number][] {
  const joined: [number, number][] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}
