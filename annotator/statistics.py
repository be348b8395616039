"""What one author's layers hold, counted over a corpus."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from annotator.layer import Layer
from annotator.schema import Schema


class Statistics(Struct, frozen=True):
    """`entities` and `relations` list the labels in use, the most frequent first."""

    documents: int
    documents_with_entities: int
    documents_with_relations: int
    entities: dict[str, int]
    relations: dict[str, int]
    invalid_relations: int


def count_layers(layers: Iterable[Layer], schema: Schema, documents: int) -> Statistics:
    """`documents` is the size of the corpus, which includes documents that have no layer."""
    entities: Counter[str] = Counter()
    relations: Counter[str] = Counter()
    with_entities = with_relations = invalid = 0
    for layer in layers:
        for entity in layer.entities:
            entities[entity.label] += 1
        for relation in layer.relations:
            relations[relation.label] += 1
        with_entities += bool(layer.entities)
        with_relations += bool(layer.relations)
        invalid += len(schema.invalid_relations(layer))
    return Statistics(
        documents, with_entities, with_relations, _ranked(entities), _ranked(relations), invalid
    )


def _ranked(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
