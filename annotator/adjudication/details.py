"""The attributes rule: what merged items carry is pooled, in a way that ignores their order."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TypeVar

from msgspec import structs

from annotator.adjudication.identity import SourceItem
from annotator.layer import Attributes, Concept, Entity, Relation

Item = TypeVar("Item", Entity, Relation)


def carry_details(items: Iterable[SourceItem]) -> bool:
    """Whether any of the items has more than a label and a place."""
    for _, item in items:
        if item.attributes or item.notes or item.flagged:
            return True
        if isinstance(item, Entity) and item.concepts:
            return True
    return False


def with_details(gold: Item, items: Sequence[Item]) -> Item:
    """`gold` with the union of the items' details, less any attribute that has several values."""
    attributes: Attributes = {
        name: values[0] for name, values in attribute_values(items).items() if len(values) == 1
    }
    concepts = {item.concepts for item in items if isinstance(item, Entity)}
    if concepts:
        gold = structs.replace(gold, concepts=_pooled_concepts(concepts))
    return structs.replace(
        gold,
        attributes=attributes,
        notes=_pooled_notes({item.notes for item in items}),
        flagged=any(item.flagged for item in items),
    )


def attribute_values(items: Iterable[Entity | Relation]) -> dict[str, list[str | bool]]:
    values: dict[str, set[str | bool]] = {}
    for item in items:
        for name, value in item.attributes.items():
            values.setdefault(name, set()).add(value)
    return {name: sorted(values[name], key=repr) for name in sorted(values)}


def _pooled_notes(lists: set[tuple[str, ...]]) -> tuple[str, ...]:
    if len(lists) == 1:
        return lists.pop()
    return tuple(dict.fromkeys(chain.from_iterable(sorted(lists))))


def _pooled_concepts(lists: set[tuple[Concept, ...]]) -> tuple[Concept, ...]:
    if len(lists) == 1:
        return lists.pop()
    # The last with an id wins, so a concept that has a name beats the bare id.
    return tuple({concept.id: concept for concept in sorted(chain.from_iterable(lists))}.values())
