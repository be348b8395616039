import type { Entity, Layer, Operation, Relation } from "../../api/types";

/**
 * A layer while operations are applied to it, as `annotator/edits.py` applies them on the server.
 * An item that no operation touches stays the same object, so that it is not rendered again.
 */
export class Draft {
  readonly entities: Map<string, Entity>;
  readonly relations: Map<string, Relation>;
  readonly rejected: Set<string>;
  /** Made when first needed, so that removing many entities does not scan the relations for each. */
  private ends?: Map<string, string[]>;

  constructor(layer: Layer) {
    this.entities = new Map(layer.entities?.map((entity) => [entity.id, entity]));
    this.relations = new Map(layer.relations?.map((relation) => [relation.id, relation]));
    this.rejected = new Set(layer.rejected);
  }

  layer(): Layer {
    return {
      entities: [...this.entities.values()],
      relations: [...this.relations.values()],
      rejected: [...this.rejected].sort(),
    };
  }

  /** The ids of the relations that an entity is an end of. */
  relationsOf(entity: string): string[] {
    if (!this.ends) {
      this.ends = new Map();
      for (const { id, source, target } of this.relations.values()) {
        for (const end of [source, target]) {
          if (!this.ends.get(end)?.push(id)) this.ends.set(end, [id]);
        }
      }
    }
    return this.ends.get(entity)?.filter((id) => this.relations.has(id)) ?? [];
  }

  /** The operation must fit the layer; `replay` makes only such operations. */
  apply(operation: Operation): void {
    switch (operation.op) {
      case "add_entity":
        this.entities.set(operation.entity.id, operation.entity);
        break;
      case "change_entity":
        change(this.entities, operation);
        break;
      case "remove_entity":
        for (const id of this.relationsOf(operation.id)) this.relations.delete(id);
        this.entities.delete(operation.id);
        break;
      case "add_relation":
        this.relations.set(operation.relation.id, operation.relation);
        this.ends = undefined;
        break;
      case "change_relation":
        change(this.relations, operation);
        this.ends = undefined;
        break;
      case "remove_relation":
        this.relations.delete(operation.id);
        break;
      case "reject_suggestion":
        if (operation.rejected) this.rejected.add(operation.id);
        else this.rejected.delete(operation.id);
    }
  }
}

function change<Item>(items: Map<string, Item>, operation: { op: string; id: string }): void {
  const fields = Object.entries(operation).filter(([name]) => name !== "op");
  items.set(operation.id, { ...items.get(operation.id)!, ...Object.fromEntries(fields) });
}

export function applyOperations(layer: Layer, operations: readonly Operation[]): Layer {
  const draft = new Draft(layer);
  for (const operation of operations) draft.apply(operation);
  return draft.layer();
}
