"""A model's layer as the editor offers it."""

from msgspec import structs

from annotator.layer import Layer


def as_suggestions(layer: Layer) -> Layer:
    """Ids come from content, so that a rejection still holds when another model says the same."""
    ids = {
        entity.id: f"{entity.label}@{';'.join(f'{start}-{end}' for start, end in entity.spans)}"
        for entity in layer.entities
    }
    entities = {
        ids[entity.id]: structs.replace(entity, id=ids[entity.id], origin="model")
        for entity in layer.entities
    }
    relations = {}
    for relation in layer.relations:
        source, target = ids[relation.source], ids[relation.target]
        id = f"{relation.label}({source},{target})"
        relations[id] = structs.replace(
            relation, id=id, source=source, target=target, origin="model"
        )
    return Layer(tuple(entities.values()), tuple(relations.values()))
