"""How often the annotators used each label. A run freezes these counts when it starts."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from annotator.layer import Layer


class Frequencies(Struct, frozen=True):
    entities: dict[str, int] = {}
    relations: dict[str, int] = {}


def count_frequencies(layers: Iterable[Layer]) -> Frequencies:
    entities: Counter[str] = Counter()
    relations: Counter[str] = Counter()
    for layer in layers:
        for entity in layer.entities:
            entities[entity.label] += 1
        for relation in layer.relations:
            relations[relation.label] += 1
    return Frequencies(dict(entities), dict(relations))
