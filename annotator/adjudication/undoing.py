"""What new decisions would undo of those that people have already made.

It looks only around the items that change, so that every option of a long document can say it.
"""

from collections.abc import Iterator, Sequence
from itertools import dropwhile

from annotator.adjudication import wording
from annotator.adjudication.cases import AttributeCase, Case, EntityCase, RelationCase
from annotator.adjudication.decisions import NEEDED, ChosenEntity, ChosenRelation, Decision, End
from annotator.adjudication.differences import Undone
from annotator.adjudication.draft import EntityNode, Node, RelationNode
from annotator.adjudication.outcome import Outcome


def undone(
    outcome: Outcome, decisions: Sequence[Decision], besides: str = ""
) -> tuple[Undone, ...]:
    """`besides` is the difference that is being decided, whose decision is plainly replaced."""
    if not outcome.steps:
        return ()
    found = [
        Undone(entry.step, effect)
        for case, effect in _Change(outcome, decisions).effects()
        if (entry := outcome.in_force(case))
        and entry.decision.option != NEEDED
        and case.id != besides
    ]
    return tuple(dict.fromkeys(found))


def may_undo(outcome: Outcome, case: Case) -> bool:
    """False where no other decision is within reach of the case's options."""
    if not outcome.steps or isinstance(case, AttributeCase):
        return False
    if not case.sources or not outcome.relied_on.isdisjoint(case.nodes):
        return True
    links = case.links if isinstance(case, RelationCase) else ()
    ends = [outcome.case_of[end] for link in links for end in (link.source, link.target)]
    return any(end.entry or not outcome.relied_on.isdisjoint(end.made) for end in ends)


def built_on(step: str, outcome: Outcome, without: Outcome) -> Iterator[Undone]:
    """What gold would lose of later steps' work `without` this step."""
    later = set(dropwhile(lambda id: id != step, [each.id for each in outcome.steps])) - {step}
    valued = {
        (case.entry.step, case.entry.decision.case)
        for case in without.cases
        if isinstance(case, AttributeCase) and case.entry
    }
    for case in outcome.cases:
        if case.entry is None or case.entry.step not in later:
            continue
        if isinstance(case, RelationCase):
            then = without.every_case.get(case.id)
            left = then.chosen if isinstance(then, RelationCase) else {}
            for chosen, node in case.chosen.items():
                if chosen not in left:
                    yield Undone(case.entry.step, _drops(outcome, node))
        elif (
            isinstance(case, AttributeCase)
            and case.value is not None
            and (case.entry.step, case.entry.decision.case) not in valued
        ):
            yield Undone(case.entry.step, f"drops {wording.attribute(case.name, case.value)}")


class _Change:
    def __init__(self, outcome: Outcome, decisions: Sequence[Decision]) -> None:
        self.outcome, self.decisions = outcome, decisions
        known = outcome.every_case
        self.cases = {known[d.case]: d for d in decisions if d.case in known}
        self.named: dict[str, ChosenEntity | None] = {}
        self.changed: list[EntityNode] = []
        for case, decision in self.cases.items():
            if isinstance(case, EntityCase) and decision.entities != case.chosen:
                if not _only_adds(outcome, case, decision):
                    self.changed += case.made
                self.named |= {name: None for old in case.chosen for name in old.names}
                self.named |= {name: new for new in decision.entities for name in new.names}

    def effects(self) -> Iterator[tuple[Case, str]]:
        for case, decision in self.cases.items():
            yield from self._replaced(case, decision)
        for decision in self.decisions:
            if not decision.sources:
                yield from self._drawn_again(decision)
        for node in self.changed:
            if self._find(node.names) is None:
                for lost in (node, *self.outcome.touching[node]):
                    yield from self._attributes(lost)
            yield from self._relations(node)

    def _replaced(self, case: Case, decision: Decision) -> Iterator[tuple[Case, str]]:
        if isinstance(case, RelationCase):
            labels = {relation.label for relation in decision.relations}
            for node in case.made.values():
                if node.label not in labels:
                    yield from self._attributes(node)
        if case.entry is None:
            return
        was = case.entry.decision
        if _meaning(was) == _meaning(decision):
            if _details(was) != _details(decision):
                yield case, f"changes the notes, flag or concepts of {was.title}"
        elif isinstance(case, EntityCase) and decision.option == NEEDED:
            for new in decision.entities:
                if new not in case.chosen:
                    yield case, self._brought_back(new)
        else:
            yield case, f"changes {was.title}"

    def _drawn_again(self, decision: Decision) -> Iterator[tuple[Case, str]]:
        extents, rejected = self.outcome.extents, self.outcome.rejected
        for entity in decision.entities:
            if case := rejected.get((extents[entity.spans], entity.label)):
                yield case, self._brought_back(entity)
        for relation in decision.relations:
            source, target = map(self.outcome.draft.find, (relation.source, relation.target))
            if source and target and (case := rejected.get((source, relation.label, target))):
                yield case, f"brings back {decision.title}"

    def _brought_back(self, entity: ChosenEntity) -> str:
        return f"brings back {wording.entity(self.outcome.text, entity.spans, entity.label)}"

    def _relations(self, end: EntityNode) -> Iterator[tuple[Case, str]]:
        outcome = self.outcome
        makers = [case for node in outcome.touching[end] for case in outcome.makers[node]]
        for case in makers:
            if not isinstance(case, RelationCase) or case.entry is None or case in self.cases:
                continue
            for chosen, node in case.chosen.items():
                source, target = self._find(chosen.source), self._find(chosen.target)
                if not (
                    source
                    and target
                    and source is not target
                    and outcome.book.schema.allows(chosen.label, source.label, target.label)
                ):
                    yield case, _drops(outcome, node)

    def _attributes(self, node: Node) -> Iterator[tuple[AttributeCase, str]]:
        for case in self.outcome.attributes_of.get(node, ()):
            if case.value is not None:
                yield case, f"drops {wording.attribute(case.name, case.value)}"

    def _find(self, end: End) -> ChosenEntity | EntityNode | None:
        """The entity that it will be."""
        now = self.outcome.draft.named
        return next(filter(None, [self.named.get(name, now.get(name)) for name in end]), None)


def _only_adds(outcome: Outcome, case: EntityCase, decision: Decision) -> bool:
    """Then its entities keep their relations, however many they have."""
    kept, added = decision.entities[: len(case.chosen)], decision.entities[len(case.chosen) :]
    return kept == case.chosen and all(outcome.named_as_ends.isdisjoint(e.names) for e in added)


def _drops(outcome: Outcome, node: RelationNode) -> str:
    words = wording.relation(outcome.text, node.source.spans, node.label, node.target.spans)
    return f"drops {words}"


def _details(decision: Decision) -> object:
    """Changing them replaces the decision, which then counts as that of whoever did."""
    items: list[ChosenEntity | ChosenRelation] = [*decision.entities, *decision.relations]
    return {item.details for item in items if item.details}


def _meaning(decision: Decision) -> object:
    return (
        {(entity.label, entity.spans) for entity in decision.entities},
        {(relation.label, relation.source, relation.target) for relation in decision.relations},
        decision.value,
    )
