/** Making and reshaping entities. */

import type { Entity } from "../../api/types";
import type { Span } from "../../text/offsets";
import { merged } from "../../text/segments";
import { otherOccurrences } from "../../text/words";
import { counted } from "../../ui/format";
import type { Editor } from "../Editor";
import { newItemId } from "../edits/ids";
import { overlaps } from "../work/items";
import { Plan } from "../work/plan";
import { repeats, selectItem, update } from "./items";

function newEntity(label: string, spans: readonly Span[]): Entity {
  return { id: newItemId("e"), label, spans: merged(spans), origin: "person" };
}

export function mark(editor: Editor, spans: readonly Span[], label: string): void {
  const entity = newEntity(label, spans);
  if (repeats(editor, entity)) return;
  const plan = new Plan(editor.view);
  plan.add(entity);
  if (editor.commit(plan.changes)) selectItem(editor, entity.id);
}

/** A relation that the new label makes invalid follows it, where just one label would be valid. */
export function relabelEntity(editor: Editor, entity: Entity, label: string): void {
  const { view, labels } = editor;
  const labelOf = (id: string) => (id === entity.id ? label : view.entity(id)!.label);
  update(editor, entity, { label }, (plan) => {
    for (const relation of view.relationsOf(entity.id)) {
      const only = labels.onlyBetween(labelOf(relation.source), labelOf(relation.target));
      if (only && only.name !== relation.label) plan.update(relation, { label: only.name });
    }
  });
}

export function setSpans(editor: Editor, entity: Entity, spans: readonly Span[]): void {
  update(editor, entity, { spans: merged(spans) });
}

export function startFragment(editor: Editor, entity: Entity): void {
  if (editor.mayEdit()) editor.select({ kind: "fragment", id: entity.id, spans: [] });
}

/** Concept ids are copied. Attributes are not: negation and the like depend on the sentence. */
export function markOccurrences(editor: Editor, entity: Entity): void {
  const { view, text } = editor;
  if (entity.spans.length > 1) return editor.say("This works for entities of one fragment.");
  const marked = view.layer.entities?.filter(({ label }) => label === entity.label) ?? [];
  const places = otherOccurrences(text, entity.spans[0]!).filter(
    (span) => !marked.some(({ spans }) => overlaps(spans, span)),
  );
  const words = `“${text.covered(entity.spans)}”`;
  if (!places.length) return editor.say(`No other ${words} is left to mark.`);
  const plan = new Plan(view);
  const { id } = plan.own(entity);
  for (const span of places) {
    plan.add({ ...newEntity(entity.label, [span]), concepts: entity.concepts });
  }
  const message = `Marked ${counted(places.length, "other occurrence")} of ${words}.`;
  if (editor.commit(plan.changes)) selectItem(editor, id, message);
}
