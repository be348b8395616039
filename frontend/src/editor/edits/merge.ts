/** Carrying one tab's change to an item over to that item as another tab has left it. */

import type { Entity, Relation } from "../../api/types";

export type Item = Entity | Relation;

type Fields = Record<string, unknown>;

/** What an edit can set. The server omits a field that has its default. */
function editable(item: Item): Fields {
  const { label, attributes = {}, notes = [], flagged = false } = item;
  const own =
    "spans" in item
      ? { spans: item.spans, concepts: item.concepts ?? [] }
      : { source: item.source, target: item.target };
  return { label, attributes, notes, flagged, ...own };
}

function same(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => same((a as Fields)[key], (b as Fields)[key]))
  );
}

export function sameItem(a: Item, b: Item): boolean {
  return same(editable(a), editable(b));
}

const CLASH = Symbol("both sides changed one value, differently");

function mergeValue(before: unknown, after: unknown, current: unknown): unknown {
  if (same(before, after)) return current;
  return same(before, current) || same(after, current) ? after : CLASH;
}

function mergeList(before: unknown[], after: unknown[], current: unknown[]): unknown[] {
  if (same(before, current)) return after;
  const lacks = (list: unknown[], value: unknown) => !list.some((other) => same(other, value));
  return [
    ...current.filter((value) => lacks(before, value) || !lacks(after, value)),
    ...after.filter((value) => lacks(before, value) && lacks(current, value)),
  ];
}

function mergeAttributes(before: Fields, after: Fields, current: Fields): unknown {
  const merged = Object.keys({ ...before, ...after, ...current })
    .map((name) => [name, mergeValue(before[name], after[name], current[name])] as const)
    .filter(([, value]) => value !== undefined);
  return merged.some(([, value]) => value === CLASH) ? CLASH : Object.fromEntries(merged);
}

function mergeField(name: string, before: unknown, after: unknown, current: unknown): unknown {
  if (name === "attributes") {
    return mergeAttributes(before as Fields, after as Fields, current as Fields);
  }
  if (name === "notes" || name === "concepts") {
    return mergeList(before as unknown[], after as unknown[], current as unknown[]);
  }
  return mergeValue(before, after, current);
}

/**
 * The fields to set on `current` so that it gains what changed from `before` to `after`. Null if
 * that would overwrite a value that was changed in the meantime.
 */
export function fieldsToSet<T extends Item>(before: T, after: T, current: T): Partial<T> | null {
  const [was, wanted, is] = [editable(before), editable(after), editable(current)];
  const fields: Fields = {};
  for (const name of Object.keys(is)) {
    const value = mergeField(name, was[name], wanted[name], is[name]);
    if (value === CLASH) return null;
    if (!same(value, is[name])) fields[name] = value;
  }
  return fields as Partial<T>;
}
