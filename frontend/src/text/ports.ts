/** The ways by which a wire can get from an entity to the row that it runs along. */

import type { Band, Riser, Wire } from "./band";
import { between, type Stretch } from "./segments";

export interface Chip extends Stretch {
  row: number;
}

/** What a wire ends on: a chip in this band, or the underside of words on the line above. */
export type End = { trunk: string } & ({ chip: Chip } | { underside: Stretch[]; fans?: boolean });

/** In the middle of `row`, unless `on` puts it on the edge of an end. */
export interface Waypoint {
  x: number;
  row: number;
  on?: "chip top" | "line above";
}

export interface Port {
  /** Where it arrives in the row. */
  x: number;
  /** From the entity up to that point, and without it. */
  lead: Waypoint[];
  cost: number;
  riser?: Riser;
  /** The stretch of the chip's own row that a wire takes when it leaves by the side. */
  run?: Wire;
}

export interface Heading {
  row: number;
  /** The side that the wire is going to: -1 for left, 1 for right. */
  towards: number;
  /** A place that would make the wire straight. */
  plumb?: number;
  /**
   * An end with no free way gets one anyway. The wire then runs along another or behind a label,
   * which hides nothing that is written.
   */
  insist: boolean;
}

export const INSET = 6;
const SLOT = 7;
const MOST_SLOTS = 8;
const SIDE_RUNS = [11, 18, 25, 46, 80];
const COST = { sideExit: 80, backwards: 25 };

/** Places along a stretch, starting at one side. */
function slots({ left, right }: Stretch, side: number, plumb: number | undefined): number[] {
  const room = right - left - 2 * INSET;
  const count = Math.min(MOST_SLOTS, Math.floor(room / SLOT) + 1);
  const first = side < 0 ? left + INSET : right - INSET;
  const spread =
    count > 1
      ? Array.from({ length: count }, (_, index) => first - (side * room * index) / (count - 1))
      : [(left + right) / 2];
  const isAbove = plumb !== undefined && left < plumb && plumb < right;
  return [...spread, ...(isAbove ? [plumb] : [])].map(Math.round);
}

/**
 * Short wires are routed first and lie lowest. They take the nearest place, but the farthest where
 * several fan out from an underside, so that the longer ones above need not cross them.
 */
function allPorts(end: End, { row, towards, plumb }: Heading): Port[] {
  const { trunk } = end;
  const costOf = (x: number, index: number) => (x === plumb ? -1 : index * 4);
  if ("underside" in end) {
    return end.underside.slice(0, 4).flatMap((words) =>
      slots(words, end.fans ? -towards : towards, plumb).map((x, index): Port => {
        const riser = { x, low: row, high: Infinity, trunk };
        return { x, lead: [{ x, row, on: "line above" }], cost: costOf(x, index), riser };
      }),
    );
  }
  const { chip } = end;
  const sides = [towards, -towards].map((side, index) => ({
    side,
    edge: side < 0 ? chip.left : chip.right,
    cost: index * COST.backwards,
  }));
  if (row === chip.row) return sides.map(({ edge, cost }) => ({ x: edge, lead: [], cost }));
  const top = slots(chip, towards, plumb).map((x, index): Port => {
    const riser = { x, low: chip.row + 1, high: row, trunk };
    return { x, lead: [{ x, row: chip.row, on: "chip top" }], cost: costOf(x, index), riser };
  });
  const aside = sides.flatMap(({ side, edge, cost }) =>
    SIDE_RUNS.map((length): Port => {
      const x = edge + side * length;
      return {
        x,
        lead: [edge, x].map((at) => ({ x: at, row: chip.row })),
        cost: COST.sideExit + cost + length,
        riser: { x, low: chip.row, high: row, trunk },
        run: { ...between(edge, x), trunk },
      };
    }),
  );
  return [...top, ...aside];
}

export function portsOf(band: Band, end: End, heading: Heading): Port[] {
  const all = allPorts(end, heading);
  const free: Port[] = [];
  for (const port of all) {
    const { riser, run } = port;
    const cost =
      (riser ? band.riserCost(riser) : 0) + (riser && run ? band.wireCost(riser.low, run) : 0);
    if (cost === Infinity) continue;
    port.cost += cost;
    free.push(port);
  }
  return free.length || !heading.insist ? free : all.filter(({ run }) => !run);
}

export function takePort(band: Band, { riser, run }: Port): void {
  if (riser) band.takeRiser(riser);
  if (riser && run) band.takeWire(riser.low, run);
}
