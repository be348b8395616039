"""Documents, and the layers of entities and relations that authors put on them."""

from typing import Any, Literal, TypeVar

from msgspec import Struct

from annotator.errors import InputError
from annotator.limits import MAX_ITEMS_PER_LAYER, MAX_MARKED_LENGTH
from annotator.spans import Span

GOLD = "gold"
"""The name of the adjudicated layer."""

Origin = Literal["person", "suggestion", "import", "rule", "model"]

Attributes = dict[str, str | bool]
"""A switch that is on is `True`; one that is off is absent."""


class Document(Struct, frozen=True):
    id: str
    text: str
    meta: dict[str, Any] = {}


class Concept(Struct, frozen=True, order=True, omit_defaults=True):
    """An entry of a terminology, such as `UMLS:C0015230`."""

    id: str
    name: str = ""


class Entity(Struct, frozen=True, omit_defaults=True, gc=False):
    """A label on one or more fragments of the text. It may nest in or overlap others."""

    id: str
    label: str
    spans: tuple[Span, ...]
    attributes: Attributes = {}
    concepts: tuple[Concept, ...] = ()
    notes: tuple[str, ...] = ()
    flagged: bool = False
    origin: Origin = "import"
    confidence: float | None = None


class Relation(Struct, frozen=True, omit_defaults=True, gc=False):
    """A directed, labelled link. `source` and `target` are ids of entities in the same layer."""

    id: str
    label: str
    source: str
    target: str
    attributes: Attributes = {}
    notes: tuple[str, ...] = ()
    flagged: bool = False
    origin: Origin = "import"
    confidence: float | None = None


Item = TypeVar("Item", Entity, Relation)


class Layer(Struct, frozen=True, omit_defaults=True, gc=False):
    """One author's work on one document."""

    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()
    rejected: tuple[str, ...] = ()
    """Ids of the suggestions that the author turned down."""

    @property
    def items(self) -> tuple[Entity | Relation, ...]:
        return self.entities + self.relations


class BrokenLayerError(InputError):
    """A layer that cannot be stored. `item` is the id of the entity or relation at fault."""

    def __init__(self, message: str, item: str = "") -> None:
        super().__init__(message)
        self.item = item


def check_spans(text: str, entity: Entity) -> None:
    """Refuse spans that are missing, reversed or outside the text."""
    if not entity.spans:
        raise BrokenLayerError(f"entity {entity.id} has no span", entity.id)
    for start, end in entity.spans:
        if start >= end:
            raise BrokenLayerError(
                f"entity {entity.id} starts at {start}, which is not before its end at {end}",
                entity.id,
            )
        if start < 0 or end > len(text):
            raise BrokenLayerError(
                f"entity {entity.id} spans {start}–{end}, "
                f"outside the text of {len(text)} characters",
                entity.id,
            )


def check_size(count: int) -> None:
    if count > MAX_ITEMS_PER_LAYER:
        raise BrokenLayerError(
            f"a layer may hold {MAX_ITEMS_PER_LAYER:,} entities and relations, not {count:,}"
        )


def check_marked_length(spans: list[Span], text: str) -> None:
    """Bound the work of everything that looks at the text under each entity."""
    if len(spans) * len(text) <= MAX_MARKED_LENGTH:
        return
    length = sum([len(range(len(text))[start:end]) for start, end in spans])
    if length > MAX_MARKED_LENGTH:
        raise BrokenLayerError(
            f"a layer's entities may cover {MAX_MARKED_LENGTH:,} characters in all, not {length:,}"
        )


def check_structure(text: str, layer: Layer) -> None:
    """Refuse a broken layer.

    Duplicates, self-loops and relations that a schema forbids are not broken: real corpora have
    them, and adjudication deals with them.
    """
    check_size(len(layer.items))
    entities: set[str] = set()
    for entity in layer.entities:
        if entity.id in entities:
            raise BrokenLayerError(f"two entities have the id {entity.id}", entity.id)
        entities.add(entity.id)
        check_spans(text, entity)
        if all(text[start:end].isspace() for start, end in entity.spans):
            raise BrokenLayerError(f"entity {entity.id} covers only whitespace", entity.id)
    relations: set[str] = set()
    for relation in layer.relations:
        if relation.id in relations or relation.id in entities:
            raise BrokenLayerError(f"two items have the id {relation.id}", relation.id)
        relations.add(relation.id)
        for end_id in (relation.source, relation.target):
            if end_id not in entities:
                raise BrokenLayerError(
                    f"relation {relation.id} points at {end_id}, which is not an entity here",
                    relation.id,
                )
