"""Layers written by their words, so that a test shows no offsets."""

from annotator.layer import Entity, Layer, Relation
from annotator.spans import covered


def sketch(text, *items):
    """An entity is `(words, label)` and a relation `(source, label, target)`.

    The words are the entity's id. In them " … " parts fragments, and "#2" tells apart entities on
    one span. A dict at the end of an item holds its other fields.
    """
    entities, relations = [], []
    for item in items:
        *parts, fields = item if isinstance(item[-1], dict) else (*item, {})
        if len(parts) == 2:
            entities.append(Entity(parts[0], parts[1], _spans(text, parts[0]), **fields))
        else:
            source, label, target = parts
            relations.append(Relation(f"r{len(relations) + 1}", label, source, target, **fields))
    return Layer(tuple(entities), tuple(relations))


def worded(text, layer):
    """A layer's items in the form that `sketch` takes, sorted."""
    words = {entity.id: covered(text, entity.spans) for entity in layer.entities}
    return sorted(
        [(words[entity.id], entity.label) for entity in layer.entities]
        + [(words[r.source], r.label, words[r.target]) for r in layer.relations]
    )


def _spans(text, words):
    spans, end = [], 0
    for fragment in words.partition("#")[0].split(" … "):
        start = text.index(fragment, end)
        end = start + len(fragment)
        spans.append((start, end))
    return tuple(spans)
