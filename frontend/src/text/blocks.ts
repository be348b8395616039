/** Cutting a text into blocks, each of which is measured and drawn by itself. */

import type { IndexedText, Span } from "./offsets";
import { snapToGraphemes } from "./words";

const USUAL_UNITS = 2_000;
const MOST_UNITS = 6_000;

/** In order of preference. Any but the first ends a line where the text itself does not. */
const BREAKS = [/\r\n|[\r\n]/, /[.!?]\s+|[。！？]/, /\s+/];

function blockEnd(text: IndexedText, start: number): number {
  const from = text.toUnits(start);
  const ahead = text.string.slice(from + USUAL_UNITS, from + MOST_UNITS);
  const isLast = from + MOST_UNITS >= text.string.length;
  for (const pattern of BREAKS) {
    const match = pattern.exec(ahead);
    if (match) return wholeGrapheme(text, from + USUAL_UNITS + match.index + match[0].length);
    if (isLast) return text.length;
  }
  return wholeGrapheme(text, from + USUAL_UNITS);
}

/** The offset at these units, or the end of the grapheme that they fall inside. */
function wholeGrapheme(text: IndexedText, units: number): number {
  const offset = text.toOffset(units);
  if (text.slice(offset - 1, offset + 1) === "\r\n") return offset + 1;
  return snapToGraphemes(text, [offset - 1, offset])?.[1] ?? offset;
}

/** Consecutive spans that cover the text. An empty text is one empty block. */
export function splitIntoBlocks(text: IndexedText): Span[] {
  const blocks: Span[] = [];
  let start = 0;
  do {
    const end = blockEnd(text, start);
    blocks.push([start, end]);
    start = end;
  } while (start < text.length);
  return blocks;
}

/**
 * Whether the text has a table made of spaces or tabs, which only a fixed-width font keeps aligned:
 * two lines close together in which something starts or ends at the same column after a gap.
 */
export function hasColumns(text: string): boolean {
  const recent: Set<number>[] = [];
  for (const line of text.split(/\r\n|[\r\n]/)) {
    const columns = new Set<number>();
    for (const gap of line.matchAll(/(?<=\S)(?:[ \t]{2,}|\t)(?=(\S+))/g)) {
      if (gap[0] === "  " && /[.!?]/.test(line[gap.index - 1]!)) continue;
      // Tabs align whatever came before them, so they all count as one column.
      const start = gap.index + gap[0].length;
      for (const column of gap[0].includes("\t") ? [-1] : [start, start + gap[1]!.length]) {
        if (recent.some((earlier) => earlier.has(column))) return true;
        columns.add(column);
      }
    }
    if (recent.push(columns) > 3) recent.shift();
  }
  return false;
}
