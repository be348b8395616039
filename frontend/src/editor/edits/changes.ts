/**
 * An edit is kept as items before and after, not as operations. So its inverse is a swap, and it
 * can be replayed on a layer that has moved on without overwriting what moved.
 */

import type { Entity, Layer, Operation, Relation } from "../../api/types";
import { Draft } from "./draft";
import { fieldsToSet, type Item, sameItem } from "./merge";

/** Without `before` the item is added; without `after` it is removed. */
interface ItemChange<T extends Item> {
  before?: T;
  after?: T;
}

export type Change =
  | ({ kind: "entity" } & ItemChange<Entity>)
  | ({ kind: "relation" } & ItemChange<Relation>)
  | { kind: "rejection"; id: string; rejected: boolean };

export function inverse(changes: readonly Change[]): Change[] {
  return changes.toReversed().map((change) => {
    if (change.kind === "rejection") return { ...change, rejected: !change.rejected };
    return { kind: change.kind, before: change.after, after: change.before } as Change;
  });
}

export function idOf(change: Change): string {
  return change.kind === "rejection" ? change.id : (change.after ?? change.before)!.id;
}

/** Names labels and never the marked words, so that it may be shown on any page. */
export function describe(change: Change): string {
  if (change.kind === "rejection") return "rejecting a suggestion";
  const { before, after, kind } = change;
  const verb = !before ? "adding" : !after ? "deleting" : "changing";
  return `${verb} the ${kind} ${(before ?? after)!.label}`;
}

type Step<T> = { add: T } | { set: Partial<T> } | "remove" | "nothing" | "clash";

function stepFor<T extends Item>({ before, after }: ItemChange<T>, current?: T): Step<T> {
  if (!current) return !after ? "nothing" : before ? "clash" : { add: after };
  if (!after) return sameItem(before!, current) ? "remove" : "clash";
  if (!before) return sameItem(after, current) ? "nothing" : "clash";
  const set = fieldsToSet(before, after, current);
  if (!set) return "clash";
  return Object.keys(set).length ? { set } : "nothing";
}

type Outcome = Operation | "nothing" | "clash";

function entityOperation(draft: Draft, id: string, change: ItemChange<Entity>): Outcome {
  const step = stepFor(change, draft.entities.get(id));
  // An edit removes the relations that it knows of first, so any that are left are another tab's.
  if (step === "remove")
    return draft.relationsOf(id).length ? "clash" : { op: "remove_entity", id };
  if (typeof step === "string") return step;
  if ("add" in step) return { op: "add_entity", entity: step.add };
  return { op: "change_entity", id, ...step.set };
}

function relationOperation(draft: Draft, id: string, change: ItemChange<Relation>): Outcome {
  const current = draft.relations.get(id);
  const step = stepFor(change, current);
  if (step === "remove") return { op: "remove_relation", id };
  if (typeof step === "string") return step;
  const { source, target } = "add" in step ? step.add : { ...current!, ...step.set };
  if (source === target || !draft.entities.has(source) || !draft.entities.has(target)) {
    return "clash";
  }
  if ("add" in step) return { op: "add_relation", relation: step.add };
  return { op: "change_relation", id, ...step.set };
}

function operationFor(draft: Draft, change: Change): Outcome {
  if (change.kind === "entity") return entityOperation(draft, idOf(change), change);
  if (change.kind === "relation") return relationOperation(draft, idOf(change), change);
  const { id, rejected } = change;
  return draft.rejected.has(id) === rejected
    ? "nothing"
    : { op: "reject_suggestion", id, rejected };
}

export interface Replay {
  layer: Layer;
  /** What takes the server's copy of the layer to the same result. */
  operations: Operation[];
  /** The changes that no longer apply, and were left out. */
  lost: Change[];
}

export function replay(layer: Layer, changes: readonly Change[]): Replay {
  if (!changes.length) return { layer, operations: [], lost: [] };
  const draft = new Draft(layer);
  const operations: Operation[] = [];
  const lost: Change[] = [];
  for (const change of changes) {
    const outcome = operationFor(draft, change);
    if (outcome === "clash") lost.push(change);
    if (typeof outcome === "string") continue;
    draft.apply(outcome);
    operations.push(outcome);
  }
  return { layer: draft.layer(), operations, lost };
}
