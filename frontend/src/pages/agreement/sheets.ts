/** The rows of the downloads. They hold every mode, unrounded, whatever the page is showing. */

import type { Cell } from "./csv";
import { MODES } from "./modes";
import type { Interval, Summary } from "./queries";

export type Scored = Pick<Summary, "modes"> & Partial<Summary>;

const ends = (interval?: Interval | null) => [interval?.low, interval?.high];

const MODE_HEADINGS = ["documents", "mode", "a", "b", "matched"].concat(
  ["micro", "macro"].flatMap((name) => [`${name}_f1`, `${name}_low`, `${name}_high`]),
);

/** One row for each mode of each part. The parts' own `headings` come first. */
export function modeSheet(headings: string[], parts: [Cell[], Scored][]): Cell[][] {
  const rows = parts.flatMap(([names, { documents, modes, intervals }]) =>
    Object.entries(modes).map(([name, mode]) => [
      ...[...names, documents, name, mode.a, mode.b, mode.matched],
      ...[mode.micro_f1, ...ends(intervals?.[name]?.micro_f1)],
      ...[mode.macro_f1, ...ends(intervals?.[name]?.macro_f1)],
    ]),
  );
  return [[...headings, ...MODE_HEADINGS], ...rows];
}

export function classSheet({ modes, intervals }: Scored): Cell[][] {
  const rows = MODES.flatMap(({ name }) =>
    Object.entries(modes[name]?.labels ?? {}).map(([label, row]) => [
      ...[name, label, row.a, row.b, row.matched_a, row.matched_b, row.f1],
      ...ends(intervals?.[name]?.labels[label]),
    ]),
  );
  return [["mode", "class", "a", "b", "matched_a", "matched_b", "f1", "low", "high"], ...rows];
}
