import { middle, overlap, type Stretch, widened } from "./segments";

/** A vertical wire through the rows from `low` to `high`. */
export interface Riser {
  x: number;
  low: number;
  high: number;
}

interface Row {
  chips: Stretch[];
  labels: Stretch[];
  wires: Stretch[];
  risers: number[];
}

const LABEL_GAP = 3;
const RISER_GAP = 6;
const EMPTY: Row = { chips: [], labels: [], wires: [], risers: [] };

/**
 * The room above one line of text, in rows that count upwards from 0. It remembers what is taken:
 * wires may cross, and nothing else may meet.
 */
export class Band {
  private readonly rows: Row[] = [];
  /** Risers that go on up to the line above, however many rows are added later. */
  private readonly drops: Riser[] = [];

  constructor(readonly bounds: Stretch) {}

  get height(): number {
    return this.rows.length;
  }

  private row(index: number): Row {
    while (this.rows.length <= index) {
      this.rows.push({ chips: [], labels: [], wires: [], risers: [] });
    }
    return this.rows[index]!;
  }

  private risersIn(row: number): number[] {
    const drops = this.drops.filter(({ low }) => low <= row).map(({ x }) => x);
    return drops.concat((this.rows[row] ?? EMPTY).risers);
  }

  fitsWire(row: number, wire: Stretch): boolean {
    const { labels, wires } = this.rows[row] ?? EMPTY;
    const meets = (taken: Stretch) => overlap(taken, wire);
    return !labels.some(meets) && !wires.some(meets);
  }

  fitsRiser({ x, low, high }: Riser): boolean {
    if (x < this.bounds.left || x > this.bounds.right) return false;
    const column = widened({ left: x, right: x }, LABEL_GAP);
    const isClose = (other: number) => Math.abs(other - x) < RISER_GAP;
    for (let row = low; row <= high && row < this.rows.length; row++) {
      const { labels, risers } = this.rows[row]!;
      if (labels.some((label) => overlap(label, column)) || risers.some(isClose)) return false;
    }
    return !this.drops.some((drop) => drop.low <= high && isClose(drop.x));
  }

  /**
   * The free place for a label inside `within` that is nearest to being centred on `wanted`.
   * With `sparing`, it also stays off the top of chips, where later wires may need to rise.
   */
  findSpot(row: number, width: number, within: Stretch, wanted: number, sparing = false) {
    const { labels, wires } = this.rows[row] ?? EMPTY;
    const taken = [...labels, ...wires, ...this.risersIn(row).map((x) => ({ left: x, right: x }))]
      .concat(sparing ? (this.rows[row - 1] ?? EMPTY).chips : [])
      .map((stretch) => widened(stretch, LABEL_GAP));
    const least = Math.max(within.left, this.bounds.left);
    const most = Math.min(within.right, this.bounds.right) - width;
    const ideal = Math.max(least, Math.min(most, Math.round(wanted - width / 2)));
    const spot = [ideal, ...taken.flatMap(({ left, right }) => [left - width, right])]
      .filter((left) => left >= least && left <= most)
      .map((left): Stretch => ({ left, right: left + width }))
      .sort((a, b) => Math.abs(middle(a) - wanted) - Math.abs(middle(b) - wanted))
      .find((candidate) => !taken.some((stretch) => overlap(stretch, candidate)));
    return spot ?? null;
  }

  takeChip(row: number, chip: Stretch): void {
    this.row(row).chips.push(chip);
    this.takeLabel(row, chip);
  }

  takeLabel(row: number, label: Stretch): void {
    this.row(row).labels.push(label);
  }

  takeWire(row: number, wire: Stretch): void {
    this.row(row).wires.push(wire);
  }

  takeRiser(riser: Riser): void {
    if (riser.high === Infinity) this.drops.push(riser);
    else for (let row = riser.low; row <= riser.high; row++) this.row(row).risers.push(riser.x);
  }
}
