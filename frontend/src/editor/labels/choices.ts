/** Choosing a label by its key, or by a few of its letters. */

import type { EntityLabel } from "../../api/types";
import { labelColours } from "../../canvas/colours";

export interface Choice {
  name: string;
  colour: string;
  description: string;
  /** Absent only when the letters and digits have run out. */
  key?: string;
  group?: string;
  /** A relation label that is valid only from the target to the source. */
  reversed?: boolean;
  /** On a relation label that is offered among entity labels: the entities that it would join. */
  joins?: { source: string; target: string };
}

const SPARE_KEYS = "1234567890abcdefghijklmnopqrstuvwxyz";

/** Letters and digits choose labels, so every command has some other key. */
export function isLabelKey(key: string): boolean {
  return /^[\p{L}\p{N}]$/u.test(key);
}

/** Lower-case words: "env_geo-climate" has three, and "medC" two. */
function wordsOf(name: string): string[] {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  return spaced.match(/[\p{L}\p{N}]+/gu) ?? [];
}

type Label = Pick<EntityLabel, "name" | "key" | "colour" | "description" | "group">;

/** The schema's keys first; then initials, so that an early label's second letter takes none. */
function keysOf(labels: readonly Label[]): Map<string, string> {
  const keys = new Map<string, string>();
  const taken = new Set<string>();
  const rounds: ((label: Label) => Iterable<string>)[] = [
    ({ key }) => (key ? [key.toLowerCase()] : []),
    ({ name }) => wordsOf(name).map((word) => [...word][0]!),
    ({ name }) => name.toLowerCase() + SPARE_KEYS,
  ];
  for (const candidates of rounds) {
    for (const label of labels.filter(({ name }) => !keys.has(name))) {
      const key = [...candidates(label)].find((key) => isLabelKey(key) && !taken.has(key));
      if (!key) continue;
      keys.set(label.name, key);
      taken.add(key);
    }
  }
  return keys;
}

/** With keys that the others leave free, digits first, so that both can share a menu. */
export function keyedBeside(choices: readonly Choice[], others: readonly Choice[]): Choice[] {
  const free = [...SPARE_KEYS].filter((spare) => !others.some(({ key }) => key === spare));
  return choices.map((choice, index) => ({ ...choice, key: free[index] }));
}

/** Runs of choices that share a group. */
export function grouped(choices: readonly Choice[]): Choice[][] {
  const runs: Choice[][] = [];
  for (const choice of choices) {
    const last = runs.at(-1);
    if (last && last[0]!.group === choice.group) last.push(choice);
    else runs.push([choice]);
  }
  return runs;
}

/** In the schema's order, except that a group's labels stand together. */
export function choicesOf(labels: readonly Label[] = []): Choice[] {
  const keys = keysOf(labels);
  const colourOf = labelColours(labels);
  const place = (label: Label) =>
    labels.findIndex((other) => (label.group ? other.group === label.group : other === label));
  return labels
    .toSorted((a, b) => place(a) - place(b))
    .map(({ name, group, description = "" }) => ({
      name,
      description,
      colour: colourOf(name),
      key: keys.get(name),
      group: group ?? undefined,
    }));
}

/** Best first: the whole name, its start, the start of a later word, then anywhere in it. */
export function search(choices: readonly Choice[], query: string, anywhere = true): Choice[] {
  const letters = wordsOf(query).join("");
  if (!letters) return [...choices];
  const tests: ((words: string[]) => boolean)[] = [
    (words) => words.join("") === letters,
    (words) => words.join("").startsWith(letters),
    (words) => words.some((_, index) => words.slice(index).join("").startsWith(letters)),
    (words) => anywhere && words.join("").includes(letters),
  ];
  return [...new Set(tests.flatMap((test) => choices.filter(({ name }) => test(wordsOf(name)))))];
}
