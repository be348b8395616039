/** What the canvas is given to draw. */

import type { Scene } from "../../canvas/scene";
import type { Snapshot } from "../Editor";
import type { Item } from "../edits/merge";
import type { View } from "../work/view";

export function badgeOf({ attributes }: Item): string | undefined {
  if (!attributes) return undefined;
  const values = Object.entries(attributes).map(([name, value]) => (value === true ? name : value));
  return values.join(", ") || undefined;
}

export function sceneItems(view: View): Pick<Scene, "entities" | "relations"> {
  const drawn = <T extends Item>(item: T, colourOf: (label: string) => string) => ({
    ...item,
    colour: colourOf(item.label),
    badge: badgeOf(item),
    suggested: view.suggested.has(item.id),
    invalid: view.problems.has(item.id),
  });
  return {
    entities: view.entities.map((entity) => drawn(entity, view.labels.entityColour)),
    relations: view.relations.map((relation) => drawn(relation, view.labels.relationColour)),
  };
}

export function sceneMarks({ selection, caret, state }: Snapshot): Partial<Scene> {
  const { kind } = selection;
  const roaming = kind === "none" || (kind === "fragment" && !selection.spans.length);
  return {
    selected: "id" in selection ? selection.id : null,
    pending: "spans" in selection ? selection.spans : undefined,
    linking: "source" in selection ? { source: selection.source, target: selection.target } : null,
    caret: roaming ? caret : null,
    editable: state !== "submitted",
  };
}
