"""The annotators' items, read into the form that the rules compare."""

from collections.abc import Mapping
from operator import attrgetter

from msgspec import Struct

from annotator.adjudication.identity import EntityKey, SourceItem, entity_id, relation_id
from annotator.errors import InputError
from annotator.layer import Layer, Relation
from annotator.schema import Schema
from annotator.spans import Extent, Extents, Span, size


class Mark(Struct, eq=False, gc=False):
    """A label on an extent, with every annotator's entities that say just that."""

    id: str
    extent: Extent
    label: str
    size: int
    annotators: set[str]
    entities: list[SourceItem]
    key: EntityKey
    """What breaks ties: its extent, and its label's first name."""
    spans: tuple[Span, ...]
    """The plainest of the entities' spans, which can differ in the whitespace they take in."""


class Link(Struct, eq=False, gc=False):
    """One annotator's relation, between marks."""

    id: str
    """The same for every annotator who drew this relation between these marks."""
    annotator: str
    relation: Relation
    label: str
    source: Mark
    target: Mark
    valid_for_author: bool


def read_layers(
    extents: Extents, layers: Mapping[str, Layer], schema: Schema
) -> tuple[list[Mark], list[Link]]:
    """The marks, in the order of the text, and the links. Identical entities pair here."""
    marks: dict[EntityKey, Mark] = {}
    links = []
    for annotator, layer in layers.items():
        by_id = {}
        for entity in layer.entities:
            spans, label = entity.spans, entity.label
            key = (extent := extents[spans]), label
            if (mark := marks.get(key)) is None:
                if label not in schema.entity_labels:
                    raise InputError(
                        f"{annotator} used the entity label {label!r}, which the schema "
                        "lacks; add it to the schema or relabel those entities"
                    )
                first = schema.first_entities.get(label)
                order = key if first is None else (extent, first)
                mark = Mark(entity_id(key), extent, label, size(extent), set(), [], order, spans)
                marks[key] = mark
            elif spans != mark.spans:
                mark.spans = min(mark.spans, spans, key=lambda way: (len(way), size(way), way))
            mark.annotators.add(annotator)
            mark.entities.append((annotator, entity))
            by_id[entity.id] = mark
        for relation in layer.relations:
            source, label, target = by_id[relation.source], relation.label, by_id[relation.target]
            id = relation_id(source.id, label, target.id)
            valid = schema.allows(label, source.label, target.label)
            links.append(Link(id, annotator, relation, label, source, target, valid))
    return sorted(marks.values(), key=attrgetter("key")), links
