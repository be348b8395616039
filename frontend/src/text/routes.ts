/** Choosing, for each relation of a block, between an arc and stubs, and the order to route them. */

import { offset, type Route, routeArc, routeStub } from "./arcs";
import type { Band } from "./band";
import type { PlacedPart } from "./chips";
import { groupBy } from "./lists";
import type { End } from "./ports";

export type EndName = "source" | "target";

/** One of its ends may be in another block. */
export interface RelationShape extends Record<EndName, string> {
  id: string;
  /** It gets a stub at this end, and nothing at the other. */
  onlyAt?: EndName;
  /** Of the arc's label, or of the stub at one end. */
  labelWidth: (stub: EndName | null) => number;
}

export interface Routed extends Route {
  id: string;
  line: number;
  stub: EndName | null;
}

interface Arc {
  relation: RelationShape;
  /** The line whose band it runs in. */
  line: number;
  ends: [End, End];
}

type PartsById = ReadonlyMap<string, readonly PlacedPart[]>;

const END_NAMES = ["source", "target"] as const;

const trunkOf = (relation: RelationShape, end: EndName) => `${end} ${relation[end]}`;
const hangs = ({ ends }: Arc) => ends.some((end) => "underside" in end);

/** In a band that has both chips, or else one chip and the other's words right above. */
function arcFor(relation: RelationShape, parts: PartsById): Arc | null {
  const [sources = [], targets = []] = END_NAMES.map((end) => parts.get(relation[end]));
  // An entity that started in an earlier block has its stub there, so this end needs one too.
  if (sources[0]?.continued !== false || targets[0]?.continued !== false) return null;
  const endIn = (line: number, end: EndName): End | null => {
    const own = end === "source" ? sources : targets;
    const trunk = trunkOf(relation, end);
    const chip = own.find((part) => part.line === line)?.chip;
    const underside = own.find((part) => part.line === line - 1)?.underside;
    return chip ? { trunk, chip } : underside?.length ? { trunk, underside } : null;
  };
  const arcs = [...sources, ...targets].flatMap(({ line, chip }): Arc[] => {
    const [source, target] = END_NAMES.map((end) => chip && endIn(line, end));
    return source && target ? [{ relation, line, ends: [source, target] }] : [];
  });
  return arcs.find((arc) => !hangs(arc)) ?? arcs[0] ?? null;
}

/**
 * The first routed lie lowest. Short ones first avoids crossings, but for wires that come down from
 * several places to one chip, where it is the other way round.
 */
function inOrder(arcs: Arc[]): Arc[] {
  const placeOf = (end: End) => ("chip" in end ? end.chip : end.underside);
  const hanging = arcs.filter(hangs).flatMap(({ ends }) => ends);
  const uses = groupBy(hanging, placeOf);
  const isShared = (end: End) => uses.get(placeOf(end))!.length > 1;
  for (const end of hanging) if ("underside" in end) end.fans = isShared(end);
  const gathers = (arc: Arc) =>
    hangs(arc) && arc.ends.some((end) => "chip" in end && isShared(end));
  const rank = (arc: Arc) => Math.abs(offset(arc.ends)) * (gathers(arc) ? -1 : 1);
  return arcs.sort((a, b) => Number(hangs(a)) - Number(hangs(b)) || rank(a) - rank(b));
}

/** Stubs come last and fill what room is left. `roomy` and `width` are the page's. */
export function routeRelations(
  relations: readonly RelationShape[],
  parts: PartsById,
  bands: ReadonlyMap<number, Band>,
  { roomy, width }: { roomy: boolean; width: number },
): Routed[] {
  const routed: Routed[] = [];
  const unjoined = new Set(relations);
  const whole = relations.filter(({ onlyAt }) => !onlyAt);
  for (const arc of inOrder(whole.flatMap((relation) => arcFor(relation, parts) ?? []))) {
    const { relation, line, ends } = arc;
    const band = bands.get(line)!;
    const highest = hangs(arc) && !roomy ? Math.max(1, band.height - 1) : Infinity;
    const route = routeArc(band, ends, relation.labelWidth(null), highest);
    if (!route) continue;
    routed.push({ ...route, id: relation.id, line, stub: null });
    unjoined.delete(relation);
  }
  for (const relation of unjoined) {
    for (const stub of relation.onlyAt ? [relation.onlyAt] : END_NAMES) {
      const { line, chip, continued } = parts.get(relation[stub])?.[0] ?? {};
      if (line === undefined || !chip || continued) continue;
      const end = { chip, trunk: trunkOf(relation, stub) };
      const route = routeStub(bands.get(line)!, end, Math.min(width, relation.labelWidth(stub)));
      if (stub === "target") route.points.reverse();
      routed.push({ ...route, id: relation.id, line, stub });
    }
  }
  return routed;
}
