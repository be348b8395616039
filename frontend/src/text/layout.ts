/** Where everything in a block goes, given where its words are. No label or wire covers text. */

import { distance, type End, type Route, routeArc, routeStub, type Waypoint } from "./arcs";
import { Band } from "./band";
import { type Part, placeChips, type PlacedPart } from "./chips";
import type { Box, Stretch } from "./segments";

export const LABEL_HEIGHT = 14;
export const ROW_HEIGHT = 17;
/** How far chips and wires may reach past the text on either side. */
export const MARGIN = 12;

export interface EntityShape {
  id: string;
  /** The boxes of each fragment in this block. */
  fragments: Box[][];
  size: number;
  /** It started in an earlier block. */
  continued: boolean;
  chipWidth: (continued: boolean) => number;
}

/** One of its ends may be in another block. */
export interface RelationShape {
  id: string;
  source: string;
  target: string;
  labelWidth: (stub: EndName | null) => number;
}

export interface Page {
  width: number;
  lines: number;
  lineHeight: number;
  /** Height is no object, so a wire to the next line is worth any number of rows. */
  roomy: boolean;
}

export type EndName = "source" | "target";
export type Point = readonly [x: number, y: number];

export interface Label extends Stretch {
  top: number;
}

export interface PartLayout {
  id: string;
  line: number;
  words: Stretch[];
  size: number;
  continued: boolean;
  chip: (Label & { row: number }) | null;
}

export interface RelationLayout {
  id: string;
  /** From source to target. */
  points: Point[];
  label: Label;
  /** For a stub, the end that it is at. */
  stub: EndName | null;
}

export interface Layout {
  /** The top of each line's text, and last the height of the block. */
  tops: number[];
  parts: PartLayout[];
  relations: RelationLayout[];
}

type Placed = PlacedPart & { line: number };
type Routed = Route & { id: string; line: number; stub: EndName | null };

function partsByLine(entities: readonly EntityShape[], widest: number): Map<number, Part[]> {
  const lines = new Map<number, Part[]>();
  for (const { id, size, fragments, continued: startedEarlier, chipWidth } of entities) {
    const boxes = fragments.flat().sort((a, b) => a.line - b.line || a.left - b.left);
    const starts = new Set(fragments.map((fragment) => fragment[0]?.line));
    let part: Part | undefined;
    boxes.forEach(({ line, left, right }, index) => {
      if (line !== boxes[index - 1]?.line) {
        const continued = startedEarlier || index > 0;
        const width = Math.min(widest, chipWidth(continued));
        part = { id, size, continued, words: [], chipWidth: width, wrapped: !starts.has(line) };
        append(lines, line, part);
      }
      part!.words.push({ left, right });
    });
  }
  return lines;
}

function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** The band that can join two entities: one with both their chips, or the one between them. */
function meeting(sources: Placed[], targets: Placed[]) {
  const chipOn = (parts: Placed[], line: number) => parts.find((p) => p.line === line)?.chip;
  const hanging = (parts: Placed[], line: number) =>
    parts.find((part) => part.line === line - 1 && part.underside.length);
  const found = (line: number, ends: [End, End], drops: boolean) => ({ line, ends, drops });
  for (const { line, chip } of sources) {
    const other = chipOn(targets, line);
    if (chip && other) return found(line, [chip, other], false);
  }
  for (const { line, chip } of sources) {
    const above = hanging(targets, line);
    if (chip && above) return found(line, [chip, above], true);
  }
  for (const { line, chip } of targets) {
    const above = hanging(sources, line);
    if (chip && above) return found(line, [above, chip], true);
  }
  return null;
}

/** Short arcs go first and so lie lowest; stubs come last and fill what room is left. */
function route(
  relations: readonly RelationShape[],
  parts: Map<string, Placed[]>,
  bands: Map<number, Band>,
  page: Page,
): Routed[] {
  const routed: Routed[] = [];
  const unjoined = new Set(relations);
  const arcs = relations
    .flatMap((relation) => {
      const ends = [relation.source, relation.target].map((id) => parts.get(id) ?? []);
      const startHere = ends.every((end) => end[0]?.continued === false);
      const found = startHere && meeting(ends[0]!, ends[1]!);
      return found ? [{ relation, ...found, length: distance(...found.ends) }] : [];
    })
    .sort((a, b) => Number(a.drops) - Number(b.drops) || a.length - b.length);
  for (const { relation, line, ends, drops } of arcs) {
    const band = bands.get(line)!;
    const highest = drops && !page.roomy ? Math.max(1, band.height - 1) : Infinity;
    const arc = routeArc(band, ends, relation.labelWidth(null), highest);
    if (!arc) continue;
    routed.push({ ...arc, id: relation.id, line, stub: null });
    unjoined.delete(relation);
  }
  for (const relation of unjoined) {
    for (const stub of ["source", "target"] as const) {
      const first = parts.get(relation[stub])?.[0];
      if (!first?.chip || first.continued) continue;
      const width = Math.min(page.width, relation.labelWidth(stub));
      const way = routeStub(bands.get(first.line)!, first.chip, width);
      if (stub === "target") way.points.reverse();
      routed.push({ ...way, id: relation.id, line: first.line, stub });
    }
  }
  return routed;
}

export function layOut(
  entities: readonly EntityShape[],
  relations: readonly RelationShape[],
  page: Page,
): Layout {
  const bands = new Map<number, Band>();
  const parts = new Map<string, Placed[]>();
  for (const [line, onLine] of [...partsByLine(entities, page.width)].sort((a, b) => a[0] - b[0])) {
    const band = new Band({ left: -MARGIN, right: page.width + MARGIN });
    bands.set(line, band);
    for (const part of placeChips(band, onLine)) append(parts, part.id, { ...part, line });
  }
  const routed = route(relations, parts, bands, page);

  const tops: number[] = [];
  for (let line = 0, y = 0; line <= page.lines; line++, y += page.lineHeight) {
    y += (bands.get(line)?.height ?? 0) * ROW_HEIGHT;
    tops.push(y);
  }
  const label = (line: number, row: number, { left, right }: Stretch): Label => {
    return { left, right, top: tops[line]! - row * ROW_HEIGHT - LABEL_HEIGHT };
  };
  const point = (line: number, { x, row, on }: Waypoint): Point => {
    if (on === "line above") return [x, tops[line - 1]! + page.lineHeight - 1];
    return [x, tops[line]! - row * ROW_HEIGHT - LABEL_HEIGHT / (on === "chip top" ? 1 : 2)];
  };
  return {
    tops,
    parts: [...parts.values()].flat().map(({ id, line, words, size, continued, chip }) => {
      const placed = chip && { ...label(line, chip.row, chip), row: chip.row };
      return { id, line, words, size, continued, chip: placed };
    }),
    relations: routed.map(({ id, line, stub, points, row, label: stretch }) => ({
      id,
      stub,
      points: points.map((waypoint) => point(line, waypoint)),
      label: label(line, row, stretch),
    })),
  };
}
