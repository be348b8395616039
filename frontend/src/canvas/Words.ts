import { countWhile } from "../text/lists";
import type { IndexedText, Span } from "../text/offsets";
import { type Box, joinBoxes, segments } from "../text/segments";
import { isRightToLeft } from "../text/words";
import styles from "./canvas.module.css";
import { html } from "./elements";

/** A grapheme on a line. */
export interface Glyph extends Box {
  span: Span;
  rightToLeft: boolean;
}

/** Slack above a shim, so that rounding at odd zoom levels cannot push down the line before. */
const SLACK = 4;

/**
 * A block's text: one text node that never changes, so that selections and find-in-page last.
 * Room above a line is made by a float as wide as the block, which pushes the line down and changes
 * no wrapping. So what is measured holds until the width changes.
 */
export class Words {
  readonly element = html(styles.text);
  readonly node: Text;
  /** The top of each line, and last the height of the text. Empty until it is measured. */
  tops: number[] = [];
  private readonly shims = html();
  private readonly range = new Range();
  private readonly boxesBySpan = new Map<string, Box[]>();
  private readonly glyphsByOffset = new Map<number, Glyph>();
  private lastLine: Glyph[] = [];
  private width = 0;
  private lineHeight = 0;

  constructor(
    private readonly text: IndexedText,
    readonly span: Span,
  ) {
    // Browsers draw a lone carriage return as nothing, though it ends a line.
    this.node = new Text(text.slice(...span).replace(/\r(?!\n)/g, "\n"));
    this.element.dataset.text = "";
    this.element.dataset.start = String(span[0]);
    this.element.append(this.shims, this.node);
  }

  get lines(): number {
    return this.tops.length - 1;
  }

  /** Writes. Forgets every measurement. */
  reset(width: number, lineHeight: number): void {
    this.width = width;
    this.lineHeight = lineHeight;
    this.tops = [];
    this.lastLine = [];
    this.boxesBySpan.clear();
    this.glyphsByOffset.clear();
    this.shims.replaceChildren();
  }

  /** Reads. */
  countLines(): void {
    if (this.tops.length) return;
    const lines = Math.max(1, Math.round(this.element.offsetHeight / this.lineHeight));
    this.tops = Array.from({ length: lines + 1 }, (_, line) => line * this.lineHeight);
  }

  /** Writes. Moves each line down to its top. */
  spread(tops: number[]): void {
    if (tops.every((top, line) => top === this.tops[line])) return;
    this.tops = tops;
    const shims = new DocumentFragment();
    let filled = 0;
    const fillTo = (y: number, className: string | undefined) => {
      shims.appendChild(html(className)).style.height = `${y - filled}px`;
      filled = y;
    };
    tops.forEach((top, line) => {
      const natural = line ? tops[line - 1]! + this.lineHeight : 0;
      if (top === natural) return;
      fillTo(natural + SLACK, styles.strut);
      fillTo(top, styles.shim);
    });
    this.shims.replaceChildren(shims);
  }

  /** The room above a line counts as that line's. */
  lineAt(y: number): number {
    return countWhile(this.lines - 1, (line) => this.tops[line]! + this.lineHeight <= y);
  }

  private measure([start, end]: Span): Box[] {
    const base = this.text.toUnits(this.span[0]);
    this.range.setStart(this.node, this.text.toUnits(start) - base);
    this.range.setEnd(this.node, this.text.toUnits(end) - base);
    const origin = this.element.getBoundingClientRect();
    const rects = Array.from(this.range.getClientRects());
    const visible = rects.filter(({ width }) => width > 0);
    const x = (clientX: number) => Math.max(0, Math.min(this.width, clientX - origin.left));
    return (visible.length ? visible : rects.slice(0, 1)).map((rect) => ({
      line: this.lineAt(rect.top + rect.height / 2 - origin.top),
      left: Math.round(x(rect.left)),
      right: Math.round(x(rect.right)),
    }));
  }

  /** Reads, the first time. The boxes of as much of the span as is in this block. */
  boxes(span: Span): Box[] {
    let boxes = this.boxesBySpan.get(span.join());
    if (!boxes) {
      boxes = joinBoxes(segments(this.text, span, this.span).flatMap((part) => this.measure(part)));
      this.boxesBySpan.set(span.join(), boxes);
    }
    return boxes;
  }

  /** Reads, the first time. The character at an offset, or the block's last. */
  glyphAt(offset: number): Glyph {
    const start = Math.max(this.span[0], Math.min(offset, this.span[1] - 1));
    const glyph =
      this.glyphsByOffset.get(start) ?? this.glyph([start, Math.min(start + 1, this.span[1])]);
    this.glyphsByOffset.set(start, glyph);
    return glyph;
  }

  private glyph(span: Span): Glyph {
    const box = this.measure(span)[0] ?? { line: 0, left: 0, right: 0 };
    return { ...box, span, rightToLeft: isRightToLeft(this.text, span[0]) };
  }

  /** Reads. The offset at which a line starts; past the last line, the end of the block. */
  lineStart(line: number): number {
    const [start, end] = this.span;
    return start + countWhile(end - start, (index) => this.glyphAt(start + index).line < line);
  }

  /** Reads. The visible grapheme of a line that is nearest to `x`; null on a blank line. */
  glyphNear(line: number, x: number): Glyph | null {
    if (this.lastLine[0]?.line !== line) {
      let start = this.lineStart(line);
      this.lastLine = [];
      const words = this.text.slice(start, this.lineStart(line + 1));
      const graphemes = new Intl.Segmenter("en", { granularity: "grapheme" });
      for (const { segment } of graphemes.segment(words)) {
        const end = start + Array.from(segment).length;
        if (segment.trim()) this.lastLine.push(this.glyph([start, end]));
        start = end;
      }
    }
    const gap = ({ left, right }: Glyph) => Math.max(left - x, x - right);
    return this.lastLine.reduce<Glyph | null>((a, b) => (a && gap(a) <= gap(b) ? a : b), null);
  }
}
