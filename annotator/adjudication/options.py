"""What a person can do about a difference, and the decisions that each option comes to."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import TypeVar

from msgspec import structs

from annotator.adjudication import wording
from annotator.adjudication.cases import AttributeCase, Case, EntityCase, RelationCase, chosen_link
from annotator.adjudication.decisions import ChosenRelation, Decision
from annotator.adjudication.differences import Action, Option
from annotator.adjudication.draft import EntityNode
from annotator.adjudication.ends import Keeping, held, last_of_each, taking
from annotator.adjudication.identity import take_id, vague_id
from annotator.adjudication.marks import Link, Mark
from annotator.adjudication.outcome import Outcome
from annotator.errors import InputError

ACCEPT = "accept"

_Decisions = Callable[[], Iterable[Decision]]

Offer = tuple[Option, _Decisions]
"""An option, and how to make its decisions, which only the one that is chosen needs."""

_Side = TypeVar("_Side", bound=Hashable)


class GoneError(InputError):
    """The difference or the option is not there, or no longer."""


def decide(outcome: Outcome, difference: str, option: str) -> tuple[Decision, ...]:
    """The decision on the difference comes last, after those that it rests on."""
    if difference not in outcome.by_id:
        raise GoneError(
            f"this document has no difference {difference!r}; it may have changed, so load it again"
        )
    offered = {offer.id: make for offer, make in offers(outcome, outcome.by_id[difference])}
    if option not in offered:
        raise GoneError(
            f"difference {difference!r} has no option {option!r}; "
            f"choose one of {', '.join(offered)}"
        )
    return last_of_each(offered[option]())


def accept_all(outcome: Outcome) -> tuple[Decision, ...]:
    """Make what the rules decided a person's decision, without changing it."""
    ruled = [case for case in outcome.differing if case.state == "ruled"]
    made = [list(next(offers(outcome, case))[1]()) for case in ruled]
    return last_of_each(chain(*[each[:-1] for each in made], [each[-1] for each in made]))


def offers(outcome: Outcome, case: Case) -> Iterator[Offer]:
    """`accept` comes first, where there is something to accept."""
    if isinstance(case, EntityCase):
        return _for_entities(outcome, case)
    if isinstance(case, RelationCase):
        return _for_relations(outcome, case)
    assert isinstance(case, AttributeCase)
    return _for_attribute(outcome, case)


def _sides(outcome: Outcome, side: Callable[[str], _Side]) -> dict[_Side, tuple[str, ...]]:
    """Each version that some annotators have, with those who have it."""
    sides: dict[_Side, tuple[str, ...]] = {}
    for name in outcome.layers:
        own = side(name)
        sides[own] = (*sides.get(own, ()), name)
    return sides


def _for_entities(outcome: Outcome, case: EntityCase) -> Iterator[Offer]:
    text = outcome.text
    drops = tuple([each.id for each in outcome.resting_on.get(case, ())])
    ordered = sorted(case.marks, key=attrgetter("key"))
    words = {mark: wording.entity(text, mark.spans, mark.label) for mark in ordered}

    def offer(id: str, action: Action, marks: Sequence[Mark], who: tuple[str, ...] = ()) -> Offer:
        title = wording.listed(map(words.__getitem__, marks))
        option = Option(id, action, title, who, (), () if marks else drops)
        return option, lambda: [case.decision(id, title, entities=taking(case, marks))]

    ruled = case.ruled if case.state == "open" else case.chosen
    title = wording.listed([wording.entity(text, e.spans, e.label) for e in ruled])
    accept = Option(ACCEPT, "accept", title, (), (), () if ruled else drops)
    yield accept, lambda: [case.decision(ACCEPT, title, entities=ruled)]
    sides = _sides(outcome, lambda name: tuple([m for m in ordered if name in m.annotators]))
    for marks, who in sides.items():
        yield offer(take_id(sorted([mark.id for mark in marks])), "take", marks, who)
    if len(ordered) > 1:
        yield offer("both", "both", ordered)
    yield offer("reject", "reject", ())


def _for_relations(outcome: Outcome, case: RelationCase) -> Iterator[Offer]:
    if case.state in ("ruled", "decided"):
        nodes = list(case.made.values())
        title = wording.listed(
            wording.relation(outcome.text, n.source.spans, n.label, n.target.spans) for n in nodes
        )
        ends = [end for node in nodes for end in node.ends]
        accept = Option(ACCEPT, "accept", title)
        yield _offer(case, accept, case.chosen, partial(held, outcome, ends))
    elif case.state == "open" and not case.undecidable:
        yield _keeping(case, ACCEPT, "accept", Keeping(outcome, case.ruled, ()))

    sides = _sides(
        outcome, lambda name: frozenset([k.id for k in case.links if k.annotator == name])
    )
    versions = set()
    for side, who in sides.items() if case.links else ():
        own = [link for link in case.links if link.annotator == who[0]]
        kept = Keeping(outcome, own, case.links)
        if kept.relations:
            versions.add(frozenset(kept.relations.values()))
        if kept.relations or not side:
            yield _keeping(case, take_id(sorted(side)), "take", kept, who)
    if len(versions) > 1:
        yield _keeping(case, "both", "both", Keeping(outcome, case.links, ()))

    vague = outcome.book.schema.vague_relation
    if vague is not None:
        for label, broken in _broken(outcome, case, vague).items():
            option = Option(vague_id(label), "other", f"Change {label} to {vague}")
            changed = [structs.replace(chosen_link(link), label=vague) for link in broken]
            ends = list(chain(*broken.values()))
            yield _offer(case, option, dict.fromkeys(changed), partial(held, outcome, ends))
    yield _offer(case, Option("reject", "reject", wording.NOTHING), (), tuple)


def _offer(
    case: RelationCase, option: Option, relations: Iterable[ChosenRelation], needs: _Decisions
) -> Offer:
    chosen = tuple(relations)
    return option, lambda: [*needs(), case.decision(option.id, option.title, relations=chosen)]


def _keeping(
    case: RelationCase, id: str, action: Action, kept: Keeping, who: tuple[str, ...] = ()
) -> Offer:
    return _offer(case, Option(id, action, kept.title, who), kept.relations, kept.needs)


def _broken(
    outcome: Outcome, case: RelationCase, vague: str
) -> dict[str, dict[Link, tuple[EntityNode, EntityNode]]]:
    """By label, the links that gold's entities do not allow, though they allow the vague one."""
    allows = outcome.book.schema.allows
    broken: dict[str, dict[Link, tuple[EntityNode, EntityNode]]] = {}
    for link in case.links:
        if (ends := outcome.draft.ends_of(link)) and ends[0] is not ends[1]:
            labels = ends[0].label, ends[1].label
            if not allows(link.label, *labels) and allows(vague, *labels):
                broken.setdefault(link.label, {})[link] = ends
    return broken


def _for_attribute(outcome: Outcome, case: AttributeCase) -> Iterator[Offer]:
    def offer(
        id: str, action: Action, value: str | bool | None, who: tuple[str, ...] = ()
    ) -> Offer:
        title = wording.attribute(case.name, value)
        return Option(id, action, title, who), lambda: [
            *held(outcome, [case.node]),
            structs.replace(case.decision(id, title), attribute=case.name, value=value),
        ]

    if case.state != "open":
        yield offer(ACCEPT, "accept", case.value)
    elif len(case.values) == 1:
        yield offer(ACCEPT, "accept", case.values[0])
    given = {(name, item.attributes.get(case.name)) for name, item in case.items}
    silent = dict.fromkeys(outcome.layers)
    for value in case.values:
        who = tuple([name for name in outcome.layers if (name, value) in given])
        yield offer(take_id(value), "take", value, who)
        silent = {name: None for name in silent if name not in who}
    if silent:
        yield offer(take_id(None), "take", None, tuple(silent))
    yield offer("reject", "reject", None)
