"""Like cases: differences with the same versions in them, whichever annotator has which."""

from collections.abc import Iterator
from typing import Any

from annotator.adjudication import wording
from annotator.adjudication.cases import AttributeCase, Case, EntityCase, RelationCase
from annotator.adjudication.decisions import Decision, Step
from annotator.adjudication.differences import Option
from annotator.adjudication.options import decide, offers
from annotator.adjudication.outcome import Outcome
from annotator.adjudication.undoing import undone
from annotator.spans import Span

Side = tuple[tuple[Any, ...], ...]


class Pattern:
    """One option on one difference, to be found and chosen again elsewhere."""

    def __init__(self, outcome: Outcome, difference: str, option: str, *, words: bool) -> None:
        decide(outcome, difference, option)
        self.case = outcome.by_id[difference]
        self.words = words
        self.option = next(o for o, _ in offers(outcome, self.case) if o.id == option)
        sides = self._sides(outcome, self.case)
        self._shape = sorted(sides.values())
        self._taken = {sides[name] for name in self.option.annotators}
        self.said = {words for side in self._shape for part in side for words in part[-1]}
        """The words that a like case must have, in lower case."""

    @property
    def description(self) -> str:
        kinds, labels = " and ".join(self.case.kinds), " and ".join(sorted(self.case.labels))
        where = " and ".join([f"“{words}”" for words in sorted(self.said)]) or "any words"
        return f"Undecided {kinds} differences with {labels}, on {where}"

    def matches(self, outcome: Outcome) -> Iterator[tuple[Case, Option]]:
        """The like differences that no person has decided, each with its own such option."""
        for case in outcome.differing:
            if option := self._option(outcome, case):
                yield case, option

    def apply(self, outcome: Outcome, wanted: set[str]) -> tuple[int, tuple[Decision, ...]]:
        """How many of the wanted differences are still alike, and the decisions on them."""
        count, made = 0, list[Decision]()
        current = outcome
        for id in [case.id for case, _ in self.matches(outcome) if case.id in wanted]:
            if id in current.by_id and (option := self._option(current, current.by_id[id])):
                decisions = decide(current, id, option.id)
                count, made = count + 1, [*made, *decisions]
                # An end that was changed for this relation changes what the next one needs.
                if any(self._changes_an_end(current, decision) for decision in decisions[:-1]):
                    current = outcome.after(Step("", tuple(made)))
        return count, tuple(made)

    @staticmethod
    def _changes_an_end(outcome: Outcome, decision: Decision) -> bool:
        case = outcome.by_id.get(decision.case)
        return isinstance(case, EntityCase) and case.chosen != decision.entities

    def _option(self, outcome: Outcome, case: Case) -> Option | None:
        if case.state == "decided" or case.kinds != self.case.kinds or not case.items:
            return None
        if self.option.action != "accept" and _carries_a_decision(outcome, case):
            return None
        if type(case) is not type(self.case) or case.labels != self.case.labels:
            return None
        sides = self._sides(outcome, case)
        if sorted(sides.values()) != self._shape:
            return None
        for option, make in offers(outcome, case):
            if option.action == "take" and not isinstance(case, AttributeCase):
                is_same = {sides[name] for name in option.annotators} == self._taken
            else:
                is_same = option.id == self.option.id
            if is_same:
                return None if undone(outcome, list(make())) else option
        return None

    def _sides(self, outcome: Outcome, case: Case) -> dict[str, Side]:
        parts: dict[str, set[tuple[Any, ...]]] = {name: set() for name in outcome.layers}
        for name, part in self._parts(outcome.text, case):
            parts[name].add(part)
        return {name: tuple(sorted(own)) for name, own in parts.items()}

    def _parts(self, text: str, case: Case) -> Iterator[tuple[str, tuple[Any, ...]]]:
        def said(*places: tuple[Span, ...]) -> tuple[str, ...]:
            return tuple([wording.words(text, spans).lower() for spans in places if self.words])

        if isinstance(case, EntityCase):
            extents = sorted({(-mark.size, mark.extent) for mark in case.marks})
            ranks = {extent: rank for rank, (_, extent) in enumerate(extents)}
            for mark in case.marks:
                for name in mark.annotators:
                    yield name, (mark.label, ranks[mark.extent], said(mark.spans))
        elif isinstance(case, RelationCase):
            for link in case.links:
                source, target = link.source, link.target
                forward = "direction" in case.kinds and source.extent < target.extent
                labels = source.label, link.label, target.label
                yield link.annotator, (labels, forward, said(source.spans, target.spans))
        elif isinstance(case, AttributeCase):
            node = case.node
            for name, item in case.items:
                value = repr(item.attributes.get(case.name))
                yield name, (case.name, value, node.label, said(*[end.spans for end in node.ends]))


def _carries_a_decision(outcome: Outcome, case: Case) -> bool:
    """Whether it is an end of a relation that a person chose, which a change to it could undo."""
    return isinstance(case, EntityCase) and any(
        relation.entry for node in case.made for relation in outcome.touching[node]
    )
