import type { Entity, Layer, Relation } from "../../api/types";
import type { Change } from "../edits/changes";
import type { Item } from "../edits/merge";
import { isEntity } from "./items";
import { accepted, openSuggestions } from "./suggestions";
import type { View } from "./view";

/** Gathers the changes of one action, which is saved whole and undone in one step. */
export class Plan {
  readonly changes: Change[] = [];
  private readonly taken = new Map<string, Item>();

  constructor(private readonly view: View) {}

  add<T extends Item>(item: T): T {
    this.push(undefined, item);
    return item;
  }

  /** The item as part of the layer. A suggestion is accepted, and so are its ends. */
  own<T extends Item>(item: T): T {
    if (!this.view.suggested.has(item.id)) return item;
    return (this.taken.get(item.id) as T | undefined) ?? this.update(item, {});
  }

  /** Changing a suggestion accepts it as corrected. */
  update<T extends Item>(item: T, fields: Partial<T>): T {
    const after = this.withOwnEnds({ ...item, ...fields });
    if (!this.view.suggested.has(item.id)) {
      this.push(item, after);
      return after;
    }
    const added = this.add(accepted(after));
    this.taken.set(item.id, added);
    return added;
  }

  withOwnEnds<T extends Item>(item: T): T {
    if (isEntity(item)) return item;
    const end = (id: string) => this.own(this.view.entity(id)!).id;
    return { ...item, source: end(item.source), target: end(item.target) };
  }

  /** Removing a suggestion rejects it. */
  remove(item: Item): void {
    if (this.view.suggested.has(item.id)) {
      this.changes.push({ kind: "rejection", id: item.id, rejected: true });
      return;
    }
    for (const relation of this.view.relationsOf(item.id)) this.push(relation, undefined);
    this.push(item, undefined);
  }

  private push(before: Item | undefined, after: Item | undefined): void {
    this.changes.push(
      isEntity((before ?? after)!)
        ? { kind: "entity", before: before as Entity, after: after as Entity }
        : { kind: "relation", before: before as Relation, after: after as Relation },
    );
  }
}

/**
 * A suggestion is hidden while the layer has its twin. When the annotator changes or deletes that
 * twin, the suggestion is rejected, so that it does not come back in its place.
 */
export function rejectionsAfter(changes: Change[], after: Layer, before: View): Change[] {
  const altered = (kind: "entity" | "relation") => changes.some((c) => c.kind === kind && c.before);
  if (!altered("entity") && !altered("relation")) return [];
  const open = openSuggestions(before.suggestions, after);
  return [...open.entities, ...(altered("relation") ? open.relations : [])]
    .filter(({ id }) => !before.suggested.has(id))
    .map(({ id }) => ({ kind: "rejection", id, rejected: true }));
}
