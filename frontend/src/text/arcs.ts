/** Finding a way through a band for a relation's wire, and a place for its label. */

import type { Band, Riser } from "./band";
import { between, hull, middle, type Stretch, widened } from "./segments";

export interface Chip extends Stretch {
  row: number;
}

/** What a wire ends on: a chip in this band, or the underside of words on the line above. */
export type End = Chip | { underside: Stretch[] };

/** `row` is the middle of a row, unless `on` says that the point is on the edge of an end. */
export interface Waypoint {
  x: number;
  row: number;
  on?: "chip top" | "line above";
}

export interface Route {
  points: Waypoint[];
  row: number;
  label: Stretch;
}

/** One way of getting from an end to `x` in the row that a wire runs along. */
interface Port {
  x: number;
  lead: Waypoint[];
  cost: number;
  riser?: Riser;
  /** The stretch of the chip's own row that a wire takes when it leaves by the side. */
  run?: Stretch;
}

const SLOT = 7;
const MOST_SLOTS = 8;
const SIDE_RUNS = [10, 17, 24];
const SHORTEST_WIRE = 12;
const ARROW = 9;
const STUB = 13;
const STUB_REACH = 70;
const COST = { sideExit: 60, backwards: 25, labelBeside: 100 };

/** Places along a stretch, from the side that faces `towards`. */
function slots({ left, right }: Stretch, towards: number): number[] {
  const room = Math.max(0, right - left - 2 * SLOT);
  const count = Math.min(MOST_SLOTS, Math.floor(room / SLOT) + 1);
  const step = count > 1 ? Math.floor(room / (count - 1)) : 0;
  const first = count > 1 ? (towards < 0 ? left + SLOT : right - SLOT) : (left + right) / 2;
  return Array.from({ length: count }, (_, index) => Math.round(first - towards * step * index));
}

function allPorts(end: End, row: number, towards: number): Port[] {
  if ("underside" in end) {
    return end.underside.flatMap((words) =>
      slots(words, towards).map((x, index) => ({
        x,
        lead: [{ x, row, on: "line above" as const }],
        cost: index * SLOT,
        riser: { x, low: row, high: Infinity },
      })),
    );
  }
  const sides = [towards, -towards].map((side, index) => ({
    side,
    edge: side < 0 ? end.left : end.right,
    cost: index * COST.backwards,
  }));
  if (row === end.row) return sides.map(({ edge, cost }) => ({ x: edge, lead: [], cost }));
  const top = slots(end, towards).map((x, index): Port => {
    const lead = [{ x, row: end.row, on: "chip top" as const }];
    return { x, lead, cost: index * SLOT, riser: { x, low: end.row + 1, high: row } };
  });
  const aside = sides.flatMap(({ side, edge, cost }) =>
    SIDE_RUNS.map((length): Port => {
      const x = edge + side * length;
      const lead = [edge, x].map((at) => ({ x: at, row: end.row }));
      const riser = { x, low: end.row, high: row };
      return { x, lead, cost: COST.sideExit + cost + length, riser, run: between(edge, x) };
    }),
  );
  return [...top, ...aside];
}

/**
 * With `crowded`, an end that has no free way up gets one anyway. The wire then shares another's
 * riser or passes behind a label, which hides nothing.
 */
function freePorts(band: Band, end: End, row: number, towards: number, crowded: boolean): Port[] {
  const all = allPorts(end, row, towards);
  const free = all.filter(
    ({ riser, run }) =>
      !riser || (band.fitsRiser(riser) && (!run || band.fitsWire(riser.low, run))),
  );
  return free.length || !crowded ? free : all.filter(({ run }) => !run);
}

function take(band: Band, ports: Port[], route: Route, wire: Stretch): Route {
  for (const { riser, run } of ports) {
    if (riser) band.takeRiser(riser);
    if (riser && run) band.takeWire(riser.low, run);
  }
  band.takeWire(route.row, wire);
  band.takeLabel(route.row, route.label);
  return route;
}

/** Up to a new row on top. In a tall band the middle rows are full, and skipping them is faster. */
function rowsToTry(band: Band, lowest: number): number[] {
  const rows = Array.from({ length: band.height + 1 - lowest }, (_, index) => lowest + index);
  return rows.length > 10 ? [...rows.slice(0, 6), ...rows.slice(-4)] : rows;
}

const centre = (end: End) => middle("underside" in end ? hull(end.underside) : end);
const rowOf = (end: End) => ("underside" in end ? 0 : end.row);

export const distance = (a: End, b: End): number => Math.abs(centre(a) - centre(b));

function labelOn(band: Band, row: number, wire: Stretch, width: number): Stretch | null {
  const within = widened(wire, -ARROW);
  if (within.right - within.left < width) return null;
  return (
    band.findSpot(row, width, within, middle(wire), true) ??
    band.findSpot(row, width, within, middle(wire))
  );
}

/** For a wire that is shorter than its label: hard against one of its corners. */
function labelBeside(band: Band, row: number, wire: Stretch, width: number): Stretch | null {
  const right = { left: wire.right + 2, right: wire.right + 4 + width };
  const left = { left: wire.left - 4 - width, right: wire.left - 2 };
  return (
    band.findSpot(row, width, right, wire.right, true) ??
    band.findSpot(row, width, left, wire.left, true) ??
    band.findSpot(row, width, right, wire.right) ??
    band.findSpot(row, width, left, wire.left)
  );
}

function arcInRow(band: Band, ends: [End, End], width: number, row: number, crowded: boolean) {
  const towards = Math.sign(centre(ends[1]) - centre(ends[0])) || 1;
  const targets = freePorts(band, ends[1], row, -towards, crowded);
  const options = freePorts(band, ends[0], row, towards, crowded)
    .flatMap((from) => targets.map((to) => ({ from, to, wire: between(from.x, to.x) })))
    .filter(({ wire }) => wire.right - wire.left >= SHORTEST_WIRE && band.fitsWire(row, wire))
    .flatMap((option) => [
      { ...option, cost: option.from.cost + option.to.cost, place: labelOn },
      { ...option, cost: option.from.cost + option.to.cost + COST.labelBeside, place: labelBeside },
    ])
    .sort((a, b) => a.cost - b.cost);
  for (const { from, to, wire, place } of options) {
    const label = place(band, row, wire, width);
    if (!label) continue;
    const points = [...from.lead, { x: from.x, row }, { x: to.x, row }, ...to.lead.toReversed()];
    return take(band, [from, to], { points, row, label }, wire);
  }
  return null;
}

/** A wire from the first end to the second, in the lowest row that has room, up to `highest`. */
export function routeArc(band: Band, ends: [End, End], width: number, highest: number) {
  for (const row of rowsToTry(band, Math.max(...ends.map(rowOf)))) {
    if (row > highest) return null;
    const route = arcInRow(band, ends, width, row, row === band.height);
    if (route) return route;
  }
  return null;
}

function stubInRow(band: Band, chip: Chip, width: number, row: number, crowded: boolean) {
  const options = [1, -1]
    .flatMap((side) => freePorts(band, chip, row, side, crowded).map((port) => ({ side, port })))
    .sort((a, b) => a.port.cost - b.port.cost);
  for (const { side, port } of options) {
    // The wider margin keeps a stub from seeming to belong to a neighbouring chip.
    const within = between(port.x + side * STUB, port.x + side * (STUB_REACH + width));
    const spot = band.findSpot(row, width + SLOT, within, port.x);
    if (!spot) continue;
    const near = side < 0 ? spot.right : spot.left;
    const wire = between(port.x, near);
    if (!band.fitsWire(row, wire)) continue;
    const points = [...port.lead, { x: port.x, row }, { x: near, row }];
    return take(band, [port], { points, row, label: between(near, near + side * width) }, wire);
  }
  return null;
}

/** A short wire from a chip to a label, which stands for the rest of a relation. */
export function routeStub(band: Band, chip: Chip, width: number): Route {
  for (const row of rowsToTry(band, chip.row)) {
    const route = stubInRow(band, chip, width, row, row === band.height);
    if (route) return route;
  }
  // Neither side has room, so the label goes on top, where the wire meets it from below.
  const row = band.height + 1;
  const port = freePorts(band, chip, row, 1, true)[0]!;
  const left = Math.max(band.bounds.left, Math.min(band.bounds.right - width, port.x - width / 2));
  const label = { left, right: left + width };
  return take(band, [port], { points: [...port.lead, { x: port.x, row }], row, label }, label);
}
