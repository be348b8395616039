import { countWhile } from "./lists";

/** Code points, end exclusive. Every offset outside this module is one of these. */
export type Span = readonly [start: number, end: number];

/**
 * A document's text, addressed in code points. JavaScript and the DOM count UTF-16 units, and this
 * is the only place that converts. Make one for each document and keep it.
 */
export class IndexedText {
  /** In code points. */
  readonly length: number;
  /** The unit at which each surrogate pair starts. */
  private readonly pairs: number[];

  constructor(readonly string: string) {
    this.pairs = Array.from(string.matchAll(/[\u{10000}-\u{10ffff}]/gu), (match) => match.index);
    this.length = string.length - this.pairs.length;
  }

  toUnits(offset: number): number {
    return offset + countWhile(this.pairs.length, (index) => this.pairs[index]! - index < offset);
  }

  /** A position inside a surrogate pair counts as the start of the pair. */
  toOffset(units: number): number {
    return units - countWhile(this.pairs.length, (index) => this.pairs[index]! < units);
  }

  /** Offsets outside the text are moved to its ends. */
  slice(start: number, end: number): string {
    return this.string.slice(this.toUnits(Math.max(0, start)), this.toUnits(Math.max(0, end)));
  }

  /** The marked words, for showing to a person. */
  covered(spans: readonly Span[]): string {
    return spans.map(([start, end]) => this.slice(start, end)).join(" … ");
  }
}
