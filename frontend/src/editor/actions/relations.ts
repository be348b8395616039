/** Making relations, and changing their labels and ends. */

import type { Entity, Relation } from "../../api/types";
import type { Editor, End, Selection } from "../Editor";
import { newItemId } from "../edits/ids";
import type { Choice } from "../labels/choices";
import { Plan } from "../work/plan";
import { repeats, selectItem, update } from "./items";

type Ends = Record<End, string>;
type Aim = Extract<Selection, { kind: "aim" }>;

function labelsAt(editor: Editor, { source, target }: Ends): [string, string] {
  return [editor.view.entity(source)!.label, editor.view.entity(target)!.label];
}

export function choicesBetween(editor: Editor, ends: Ends): Choice[] {
  return ends.source === ends.target ? [] : editor.labels.between(...labelsAt(editor, ends));
}

function directed({ source, target }: Ends, reversed = false): Ends {
  return reversed ? { source: target, target: source } : { source, target };
}

export function addRelation(editor: Editor, ends: Ends, { name, reversed }: Choice): void {
  const id = newItemId("r");
  const relation: Relation = { id, label: name, ...directed(ends, reversed), origin: "person" };
  if (repeats(editor, relation)) return;
  const plan = new Plan(editor.view);
  plan.add(plan.withOwnEnds(relation));
  if (editor.commit(plan.changes)) selectItem(editor, id);
}

/** Asks for a label only where there is a choice. */
export function link(editor: Editor, source: string, target: string): void {
  if (source === target || !editor.mayEdit()) return;
  const ends = { source, target };
  const [from, to] = labelsAt(editor, ends);
  const only = editor.labels.onlyBetween(from, to);
  if (only) addRelation(editor, ends, only);
  else if (choicesBetween(editor, ends).length) {
    editor.select({ kind: "pair", ...ends }, { menu: { query: null, active: 0 } });
  } else editor.say(`No relation joins ${from} and ${to}.`);
}

export function relabelRelation(editor: Editor, relation: Relation, choice: Choice): void {
  update(editor, relation, { label: choice.name, ...directed(relation, choice.reversed) });
}

/** The label stays, unless it is invalid on the new ends and just one other is valid. */
function setEnds(editor: Editor, relation: Relation, ends: Ends): void {
  if (ends.source === ends.target) return editor.say("A relation needs two different entities.");
  const label = editor.labels.onlyBetween(...labelsAt(editor, ends))?.name ?? relation.label;
  update(editor, relation, { ...ends, label });
}

export function reverse(editor: Editor, relation: Relation): void {
  setEnds(editor, relation, directed(relation, true));
}

export function moveEnd(editor: Editor, id: string, end: End, entity: string): void {
  const relation = editor.view.item(id) as Relation;
  setEnds(editor, relation, { ...directed(relation), [end]: entity });
}

/** The entities that the end being chosen could be, in the order of the text. */
function candidates(editor: Editor, aim: Aim): Entity[] {
  const fixed = editor.view.entity(aim.end === "target" ? aim.source : aim.target)!;
  const fitting = editor.labels.entities
    .map(({ name }) => name)
    .filter((name) => editor.labels.between(fixed.label, name).length);
  return editor.view.entities.filter((e) => e !== fixed && fitting.includes(e.label));
}

function aimAt(editor: Editor, aim: Aim, entity: Entity): void {
  editor.select({ ...aim, [aim.end]: entity.id });
  editor.reveal(entity.id);
}

/** Starts a relation without a drag, aimed at the nearest entity that it could join. */
export function startRelation(editor: Editor, source: Entity): void {
  if (!editor.mayEdit()) return;
  const aim: Aim = { kind: "aim", end: "target", source: source.id, target: source.id };
  const distance = ({ spans }: Entity) => Math.abs(spans[0]![0] - source.spans[0]![0]);
  const [nearest] = candidates(editor, aim).sort((a, b) => distance(a) - distance(b));
  if (nearest) aimAt(editor, aim, nearest);
  else editor.say(`No entity here can be linked to ${source.label}. Mark the other end first.`);
}

export function startMovingEnd(editor: Editor, relation: Relation, end: End): void {
  if (editor.mayEdit()) editor.select({ kind: "aim", end, id: relation.id, ...directed(relation) });
}

export function moveAim(editor: Editor, aim: Aim, direction: -1 | 1): void {
  const { view } = editor;
  const all = direction > 0 ? candidates(editor, aim) : candidates(editor, aim).reverse();
  const here = view.placeOf(aim[aim.end]);
  const next = all.find(({ id }) => (view.placeOf(id) - here) * direction > 0) ?? all[0];
  if (next) aimAt(editor, aim, next);
}

export function finishAim(editor: Editor, aim: Aim, entity = aim[aim.end]): void {
  if (aim.id) moveEnd(editor, aim.id, aim.end, entity);
  else link(editor, aim.source, entity);
}
