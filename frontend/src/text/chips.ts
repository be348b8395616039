/** Stacking the chips that name the entities of one line. */

import type { Chip } from "./arcs";
import type { Band } from "./band";
import { hull, middle, overlap, type Stretch } from "./segments";

/** What one entity has on one line. */
export interface Part {
  id: string;
  words: Stretch[];
  /** The entity's size in characters. Shorter ones go underneath, on every line alike. */
  size: number;
  chipWidth: number;
  /** The entity started on an earlier line. */
  continued: boolean;
  /** The part only wraps on from the line before, so it needs a chip only among other entities. */
  wrapped: boolean;
}

export interface PlacedPart extends Part {
  chip: Chip | null;
  /** The stretches of its words that are no shorter entity's too. */
  underside: Stretch[];
}

/** How much of a chip stays over its own words, however it is pushed aside. */
const FOOTING = 22;

function without(stretches: Stretch[], hole: Stretch): Stretch[] {
  return stretches
    .flatMap(({ left, right }) => [
      { left, right: Math.min(right, hole.left) },
      { left: Math.max(left, hole.right), right },
    ])
    .filter(({ left, right }) => right - left >= 4);
}

function placeChip(band: Band, part: Part, lowest: number): Chip {
  const words = part.words.reduce((a, b) =>
    b.right - b.left > a.right - a.left + FOOTING ? b : a,
  );
  const overhang = part.chipWidth - Math.min(FOOTING, part.chipWidth, words.right - words.left);
  const within = { left: words.left - overhang, right: words.right + overhang };
  for (let row = lowest; ; row++) {
    const fresh = row >= band.height;
    const spot = band.findSpot(row, part.chipWidth, fresh ? band.bounds : within, middle(words));
    if (!spot) continue;
    band.takeChip(row, spot);
    return { ...spot, row };
  }
}

/** An entity's row is above that of every shorter one that it overlaps. Chips must fit the band. */
export function placeChips(band: Band, parts: readonly Part[]): PlacedPart[] {
  const placed: (PlacedPart & { extent: Stretch })[] = [];
  const extents = parts.map((part) => ({ ...part, extent: hull(part.words) }));
  for (const part of extents.sort((a, b) => a.size - b.size)) {
    const meets = (other: typeof part) => other !== part && overlap(other.extent, part.extent);
    const inner = placed.filter(meets);
    const lowest = inner.reduce((row, { chip }) => Math.max(row, (chip?.row ?? -1) + 1), 0);
    const chip = part.wrapped && !extents.some(meets) ? null : placeChip(band, part, lowest);
    // Words that two entities of one size share would not tell which of them a wire means.
    const rivals = extents.filter((other) => other.size <= part.size && meets(other));
    const underside = rivals.flatMap(({ words }) => words).reduce(without, part.words);
    placed.push({ ...part, chip, underside });
  }
  return placed;
}
