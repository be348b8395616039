/** Stacking the chips that name the entities of one line. */

import type { Band } from "./band";
import type { Chip } from "./ports";
import { hull, middle, overlap, type Stretch } from "./segments";

/** What one entity has on one line. */
export interface Part {
  id: string;
  line: number;
  words: Stretch[];
  /** The whole entity's. Shorter ones go underneath, on every line alike. */
  size: number;
  chipWidth: number;
  /** The entity started on an earlier line. */
  continued: boolean;
  /** Whether the words wrap on from the line before, and on to the next. */
  open: { start: boolean; end: boolean };
}

export interface PlacedPart extends Part {
  /** Words that only wrap on from the line before need none, unless other entities share them. */
  chip: Chip | null;
  /** The chip is neither on its words nor on a chip for the same words, so its reach needs showing. */
  raised: boolean;
  /** The stretches of its words where a wire can mean no other entity. */
  underside: Stretch[];
}

/** How much of a chip stays over its own words, however it is pushed aside. */
const FOOTING = 22;

const widthOf = ({ left, right }: Stretch) => right - left;

function without(stretches: Stretch[], hole: Stretch): Stretch[] {
  return stretches
    .flatMap(({ left, right }) => [
      { left, right: Math.min(right, hole.left) },
      { left: Math.max(left, hole.right), right },
    ])
    .filter((stretch) => widthOf(stretch) >= 8);
}

function placeChip(band: Band, { words, chipWidth }: Part, lowest: number): Chip {
  const base = words.reduce((a, b) => (widthOf(b) > widthOf(a) + FOOTING ? b : a));
  const overhang = chipWidth - Math.min(FOOTING, chipWidth, widthOf(base));
  const within = { left: base.left - overhang, right: base.right + overhang };
  for (let row = lowest; ; row++) {
    const isNew = row >= band.height;
    const spot = band.findSpot(row, chipWidth, isNew ? band.bounds : within, middle(base));
    if (!spot) continue;
    band.takeChip(row, spot);
    return { ...spot, row };
  }
}

/** An entity's row is above that of every shorter one that it overlaps. Chips must fit the band. */
export function placeChips(band: Band, parts: readonly Part[]): PlacedPart[] {
  const sorted = parts.toSorted((a, b) => a.size - b.size);
  const extents = sorted.map(({ words }) => hull(words));
  const placed: PlacedPart[] = [];
  sorted.forEach((part, index) => {
    const meets = (_: unknown, other: number) =>
      other !== index && overlap(extents[other]!, extents[index]!);
    const others = sorted.filter(meets);
    const inner = placed.filter(meets);
    const lowest = inner.reduce((row, { chip }) => Math.max(row, (chip?.row ?? -1) + 1), 0);
    const chip = part.open.start && !others.length ? null : placeChip(band, part, lowest);
    const below = inner.find((other) => chip && other.chip?.row === chip.row - 1);
    const isStacked = JSON.stringify(below?.words) === JSON.stringify(part.words);
    const underside = others
      .flatMap((other) => (other.size <= part.size ? other.words : []))
      .reduce(without, part.words);
    placed.push({ ...part, chip, raised: !!chip?.row && !isStacked, underside });
  });
  return placed;
}
