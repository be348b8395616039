"""The attributes rule: what merged items carry is pooled, in a way that ignores their order."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from msgspec import structs

from annotator.adjudication.cases import AttributeCase, attribute_sources, case_id
from annotator.adjudication.decisions import Log
from annotator.adjudication.differences import Settings
from annotator.adjudication.draft import Draft, Node
from annotator.adjudication.identity import SourceItem
from annotator.adjudication.rules import Ruling
from annotator.layer import Concept, Entity, Item, Layer, Relation

ATTRIBUTES = Ruling("attributes")


def attribute_cases(draft: Draft, log: Log, settings: Settings) -> dict[Node, list[AttributeCase]]:
    """A case for each attribute of each item that has any."""
    cases = {}
    for node in chain[Node](draft.entities.values(), draft.relations.values()):
        node.pooled = _carry_details(node.items)
        if (node.pooled or log.attributes) and (own := list(_cases_of(node, log, settings))):
            cases[node] = own
    return cases


def write_gold(draft: Draft, attributes: Mapping[Node, list[AttributeCase]]) -> Layer:
    def written(item: Item, node: Node) -> Item:
        if not (node.pooled or node.entry):
            return item
        fields = _pooled([item for _, item in node.items]) if node.pooled else {}
        if node.details is not None:
            fields |= {k: v for k, v in structs.asdict(node.details).items() if v is not None}
        values = {c.name: c.value for c in attributes.get(node, ()) if c.value is not None}
        origin = "person" if node.entry else "rule"
        return structs.replace(item, attributes=values, origin=origin, **fields)

    entities = [
        written(Entity(n.id, n.label, n.spans, origin="rule"), n) for n in draft.entities.values()
    ]
    relations = [
        written(Relation(n.id, n.label, n.source.id, n.target.id, origin="rule"), n)
        for n in draft.relations.values()
    ]
    return Layer(tuple(entities), tuple(relations))


def _cases_of(node: Node, log: Log, settings: Settings) -> Iterator[AttributeCase]:
    values: dict[str, set[str | bool]] = {name: set() for name in log.attributes}
    givers: dict[str, set[str]] = {}
    for annotator, item in node.items:
        for name, value in item.attributes.items():
            values.setdefault(name, set()).add(value)
            givers.setdefault(name, set()).add(annotator)
    annotators = len({annotator for annotator, _ in node.items})
    for name in sorted(values):
        sources = attribute_sources(node, name)
        entry = log.on_attribute(name, sources) if name in log.attributes else None
        if not (entry or values[name]):
            continue
        case = AttributeCase(
            id=case_id(sources),
            sources=sources,
            entry=entry,
            node=node,
            name=name,
            values=sorted(values[name], key=repr),
        )
        if len(case.values) > 1:
            case.kinds, case.state = ("attribute",), "open"
            case.rulings = (Ruling("attributes", f"{len(case.values)} values for {name}"),)
        elif case.values and len(givers[name]) < annotators:
            case.kinds = ("attribute",)
            case.rulings = (
                Ruling("attributes", f"{len(givers[name])} of {annotators} set {name}"),
            )
            case.state = "open" if "attributes" in settings.off else "ruled"
        if case.entry:
            case.state, case.value = "decided", case.entry.decision.value
            node.shaped(case.entry)
        elif case.state == "ruled":
            case.value = case.values[0]
        yield case


def _carry_details(items: Iterable[SourceItem]) -> bool:
    for _, item in items:
        if item.attributes or item.notes or item.flagged:
            return True
        if isinstance(item, Entity) and item.concepts:
            return True
    return False


def _pooled(items: list[Entity | Relation]) -> dict[str, Any]:
    pooled: dict[str, Any] = {
        "notes": _pooled_notes({item.notes for item in items}),
        "flagged": any(item.flagged for item in items),
    }
    if concepts := {item.concepts for item in items if isinstance(item, Entity)}:
        pooled["concepts"] = _pooled_concepts(concepts)
    return pooled


def _pooled_notes(lists: set[tuple[str, ...]]) -> tuple[str, ...]:
    if len(lists) == 1:
        return lists.pop()
    return tuple(dict.fromkeys(chain.from_iterable(sorted(lists))))


def _pooled_concepts(lists: set[tuple[Concept, ...]]) -> tuple[Concept, ...]:
    if len(lists) == 1:
        return lists.pop()
    # The last with an id wins, so a concept that has a name beats the bare id.
    return tuple({concept.id: concept for concept in sorted(chain.from_iterable(lists))}.values())
