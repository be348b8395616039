/** Finding a way through a band for a relation's wire, and a place for its label. */

import type { Band } from "./band";
import { type Chip, type End, INSET, type Port, portsOf, takePort, type Waypoint } from "./ports";
import { between, hull, middle, type Stretch, widened } from "./segments";

export interface Route {
  points: Waypoint[];
  row: number;
  label: Stretch;
}

type ChipEnd = End & { chip: Chip };

const SHORTEST_WIRE = 12;
/** Kept clear between a label and the end of its wire. */
const ARROW = 9;
/** Kept clear past a stub, so that it does not seem to belong to the next chip. */
const STUB_GAP = 8;
const STUB_REACH = 70;
const LABEL_BESIDE_COST = 130;

const stretchOf = (end: End) => ("chip" in end ? end.chip : hull(end.underside));
const rowOf = (end: End) => ("chip" in end ? end.chip.row : 0);

/** Negative when the second end is on the left. */
export const offset = ([a, b]: [End, End]): number => middle(stretchOf(b)) - middle(stretchOf(a));

function take(band: Band, ports: Port[], wire: Stretch, route: Route): Route {
  for (const port of ports) takePort(band, port);
  band.takeWire(route.row, wire);
  band.takeLabel(route.row, route.label);
  return route;
}

/** Up to a new row on top. In a tall band the middle rows are full, and skipping them is faster. */
function rowsToTry(band: Band, lowest: number): number[] {
  const count = band.height + 1 - lowest;
  const skipped = Math.max(0, count - 8);
  return Array.from({ length: count - skipped }, (_, i) => lowest + i + (i < 5 ? 0 : skipped));
}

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
  const right = { left: wire.right + 3, right: wire.right + 3 + width };
  const left = { left: wire.left - 3 - width, right: wire.left - 3 };
  for (const sparing of [true, false]) {
    for (const side of [right, left]) {
      const spot = band.findSpot(row, width, side, middle(side), sparing);
      if (spot) return spot;
    }
  }
  return null;
}

/** Where a wire can go straight from words to a chip below them. */
function plumbLine(ends: [End, End]): number | undefined {
  const [a, b] = ends.map(stretchOf) as [Stretch, Stretch];
  const shared = { left: Math.max(a.left, b.left), right: Math.min(a.right, b.right) };
  const hangs = ends.some((end) => "underside" in end);
  return hangs && shared.right - shared.left > INSET ? Math.round(middle(shared)) : undefined;
}

function arcInRow(band: Band, ends: [End, End], width: number, row: number, insist: boolean) {
  const towards = Math.sign(offset(ends)) || 1;
  const plumb = plumbLine(ends);
  const targets = portsOf(band, ends[1], { row, towards: -towards, plumb, insist });
  const options = portsOf(band, ends[0], { row, towards, plumb, insist })
    .flatMap((from) => targets.map((to) => ({ from, to, wire: between(from.x, to.x) })))
    .filter(({ from, to }) => {
      const isPlumb = from.x === plumb && to.x === plumb && from.riser && to.riser;
      return isPlumb || Math.abs(from.x - to.x) >= SHORTEST_WIRE;
    })
    .flatMap(({ from, to, wire }) => {
      const cost = from.cost + to.cost + band.wireCost(row, wire);
      if (cost === Infinity) return [];
      return [
        { from, to, wire, cost, place: labelOn },
        { from, to, wire, cost: cost + LABEL_BESIDE_COST, place: labelBeside },
      ];
    })
    .sort((a, b) => a.cost - b.cost);
  for (const { from, to, wire, place } of options) {
    const label = place(band, row, wire, width);
    if (!label) continue;
    const corners = from.x === to.x ? [] : [from, to].map(({ x }) => ({ x, row }));
    const points = [...from.lead, ...corners, ...to.lead.toReversed()];
    return take(band, [from, to], wire, { points, row, label });
  }
  return null;
}

/**
 * A wire from the first end to the second, in the lowest row that has room. Null if there is none up
 * to `highest`. Only a wire between two chips insists: any other reads better as stubs.
 */
export function routeArc(band: Band, ends: [End, End], width: number, highest: number) {
  const mayInsist = ends.every((end) => "chip" in end);
  for (const row of rowsToTry(band, Math.max(...ends.map(rowOf)))) {
    if (row > highest) break;
    const route = arcInRow(band, ends, width, row, mayInsist && row === band.height);
    if (route) return route;
  }
  return null;
}

function stubInRow(band: Band, end: ChipEnd, width: number, row: number): Route | null {
  const options = [1, -1].flatMap((towards) =>
    portsOf(band, end, { row, towards, insist: row === band.height }).flatMap((port) => {
      const room = ARROW + width + STUB_GAP;
      const within = between(port.x + towards * 4, port.x + towards * (STUB_REACH + room));
      const spot = band.findSpot(row, room, within, port.x);
      if (!spot) return [];
      const near = towards < 0 ? spot.right - ARROW : spot.left + ARROW;
      const wire = between(port.x, near);
      const cost = port.cost + band.wireCost(row, wire) + wire.right - wire.left;
      const label = between(near, near + towards * width);
      return cost === Infinity ? [] : [{ port, near, wire, label, cost }];
    }),
  );
  const best = options.sort((a, b) => a.cost - b.cost)[0];
  if (!best) return null;
  const { port, near, wire, label } = best;
  const points = [...port.lead, { x: port.x, row }, { x: near, row }];
  return take(band, [port], wire, { points, row, label });
}

/** A short wire from a chip to a label, which stands for the rest of a relation. */
export function routeStub(band: Band, end: ChipEnd, width: number): Route {
  for (const row of rowsToTry(band, end.chip.row)) {
    const route = stubInRow(band, end, width, row);
    if (route) return route;
  }
  // Neither side has room, so the label goes on top, where the wire meets it from below.
  const row = band.height + 1;
  const port = portsOf(band, end, { row, towards: 1, insist: true })[0]!;
  const left = Math.max(band.bounds.left, Math.min(band.bounds.right - width, port.x - width / 2));
  const label = { left, right: left + width };
  const points: Waypoint[] = [...port.lead, { x: port.x, row: row - 1, on: "chip top" }];
  return take(band, [port], label, { points, row, label });
}
