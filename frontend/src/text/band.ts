import { middle, overlap, type Stretch, widened } from "./segments";

/** A vertical wire through the rows from `low` to `high`. */
export interface Riser {
  x: number;
  low: number;
  high: number;
  /** Names an entity and a direction. Wires of one trunk may run together and still be read. */
  trunk: string;
}

export interface Wire extends Stretch {
  trunk?: string;
}

interface Row {
  chips: Stretch[];
  /** Chips too. */
  labels: Stretch[];
  wires: Wire[];
  risers: Riser[];
}

const LABEL_GAP = 3;
const RISER_GAP = 6;
/** A riser is tracked this far up. Above that it may pass behind labels, and time stays linear. */
const TRACKED_ROWS = 64;
const EMPTY: Row = { chips: [], labels: [], wires: [], risers: [] };

/** What it costs a reader to follow a wire across another, or along it. In pixels of detour. */
const COST = { crossing: 40, sharing: 50 };

const contains = ({ left, right }: Stretch, x: number) => left < x && x < right;
const isAlike = (a: Riser, b: Riser) => a.x === b.x && a.trunk === b.trunk;

/**
 * The room above one line of text, in rows that count upwards from 0. It remembers what is taken:
 * wires may cross or share a trunk, and nothing else may meet.
 */
export class Band {
  private readonly rows: Row[] = [];
  /** Risers that go on up to the line above, however many rows are added later. */
  private readonly drops: Riser[] = [];

  constructor(readonly bounds: Stretch) {}

  get height(): number {
    return this.rows.length;
  }

  private grownTo(row: number): Row {
    while (this.rows.length <= row) {
      this.rows.push({ chips: [], labels: [], wires: [], risers: [] });
    }
    return this.rows[row]!;
  }

  private risersIn(row: number): Riser[] {
    return this.drops.filter(({ low }) => low <= row).concat((this.rows[row] ?? EMPTY).risers);
  }

  /** Infinite where it does not fit. */
  wireCost(row: number, wire: Wire): number {
    const { labels, wires } = this.rows[row] ?? EMPTY;
    const blocks = (taken: Wire) =>
      overlap(taken, wire) && (!wire.trunk || taken.trunk !== wire.trunk);
    if (labels.some(blocks) || wires.some(blocks)) return Infinity;
    return COST.crossing * this.risersIn(row).filter(({ x }) => contains(wire, x)).length;
  }

  /** Infinite where it does not fit. */
  riserCost(riser: Riser): number {
    const { x, low, high } = riser;
    if (x < this.bounds.left || x > this.bounds.right) return Infinity;
    const column = widened({ left: x, right: x }, LABEL_GAP);
    const isClose = (other: Riser) => Math.abs(other.x - x) < RISER_GAP;
    const close = this.drops.filter((drop) => drop.low <= high && isClose(drop));
    let cost = 0;
    for (let row = low; row <= Math.min(high, low + TRACKED_ROWS, this.height - 1); row++) {
      const { labels, wires, risers } = this.rows[row]!;
      if (labels.some((label) => overlap(label, column))) return Infinity;
      if (wires.some((wire) => contains(wire, x))) cost += COST.crossing;
      for (const other of risers) if (isClose(other)) close.push(other);
    }
    if (!close.every((other) => isAlike(other, riser))) return Infinity;
    return cost + (close.length ? COST.sharing : 0);
  }

  /**
   * The free place for a label inside `within` that is nearest to being centred on `wanted`.
   * With `sparing`, it also stays off the top of chips, where later wires may need to rise.
   */
  findSpot(row: number, width: number, within: Stretch, wanted: number, sparing = false) {
    const { labels, wires } = this.rows[row] ?? EMPTY;
    const taken = this.risersIn(row)
      .map(({ x }): Stretch => ({ left: x, right: x }))
      .concat(labels, wires, sparing ? (this.rows[row - 1] ?? EMPTY).chips : [])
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
    this.grownTo(row).chips.push(chip);
    this.takeLabel(row, chip);
  }

  takeLabel(row: number, label: Stretch): void {
    this.grownTo(row).labels.push(label);
  }

  takeWire(row: number, wire: Wire): void {
    this.grownTo(row).wires.push(wire);
  }

  takeRiser(riser: Riser): void {
    const add = (risers: Riser[]) => {
      const isKnown = risers.some((other) => isAlike(other, riser) && other.low <= riser.low);
      if (!isKnown) risers.push(riser);
    };
    const { low, high } = riser;
    if (high === Infinity) return add(this.drops);
    for (let row = low; row <= Math.min(high, low + TRACKED_ROWS); row++)
      add(this.grownTo(row).risers);
  }
}
