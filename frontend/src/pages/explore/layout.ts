/**
 * Where a journey's parts go. It reads from left to right, as a relation does: what points at the
 * phrase, the phrase, and what it points at. Each stop has a row, so no words ever overlap.
 */

import type { Branch, Stop } from "./queries";

export const ROW = 36;
export const MIN_ROWS = 6;
export const MAX_ROWS = 13;

const GAP = 12;
const MAX_BRANCHES = 8;

export interface PlacedBranch {
  branch: Branch;
  y: number;
  stops: { stop: Stop; y: number }[];
}

export interface Layout {
  height: number;
  branches: PlacedBranch[];
  /** How many links there was no room for. */
  hidden: number;
}

/** It is no higher than `room`, unless that would leave a side too few rows to be of use. */
export function layOut(branches: Branch[], room: number): Layout {
  const sides = [false, true].map((side) =>
    stack(
      branches.filter((b) => b.outgoing === side),
      room,
    ),
  );
  const height = Math.max(3 * ROW, ...sides.map((side) => side.height));
  const placed = sides.flatMap((side) => {
    const top = (height - side.height) / 2;
    return side.branches.map(({ branch, y, stops }) => ({
      branch,
      y: y + top,
      stops: stops.map((each) => ({ ...each, y: each.y + top })),
    }));
  });
  const all = branches.reduce((sum, { total }) => sum + total, 0);
  return { height, branches: placed, hidden: all - placed.flatMap(({ stops }) => stops).length };
}

/** Every branch shows its first stop. The other rows go to the stops with the most documents. */
function stack(all: Branch[], room: number): Omit<Layout, "hidden"> {
  const fitting = (count: number, most: number) =>
    Math.min(most, Math.max(MIN_ROWS, Math.floor(count)));
  const shown = all.slice(0, fitting((room + GAP) / (ROW + GAP), MAX_BRANCHES));
  const rows = fitting((room - GAP * (shown.length - 1)) / ROW, MAX_ROWS);
  const others = shown
    .flatMap(({ stops }) => stops.map((stop, rank) => ({ stop, rank })).slice(1))
    .sort((a, b) => b.stop.documents - a.stop.documents || a.rank - b.rank);
  const chosen = new Set(others.slice(0, rows - shown.length).map(({ stop }) => stop));
  let top = 0;
  const branches = shown.map((branch) => {
    const stops = branch.stops
      .filter((stop, rank) => rank === 0 || chosen.has(stop))
      .map((stop, row) => ({ stop, y: top + (row + 0.5) * ROW }));
    const y = top + (stops.length * ROW) / 2;
    top += stops.length * ROW + GAP;
    return { branch, y, stops };
  });
  return { height: Math.max(0, top - GAP), branches };
}

export function cut(text: string, length: number): string {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

/** One line or two, broken at a space or hyphen where there is one. Capitals take more room. */
export function inLines(text: string, room: number): string[] {
  const letters = [...text];
  const length = text === text.toUpperCase() ? Math.floor(0.75 * room) : room;
  if (letters.length <= length) return [text];
  const gap = letters.slice(0, length).findLastIndex((letter) => " -".includes(letter));
  const end = gap > 0 ? gap + 1 : length;
  return [letters.slice(0, end).join(""), cut(letters.slice(end).join(""), length)];
}
