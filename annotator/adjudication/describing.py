"""An outcome as an adjudicator reads it."""

from collections.abc import Iterable
from operator import itemgetter

from msgspec import structs

from annotator.adjudication import wording
from annotator.adjudication.cases import AttributeCase, Case, EntityCase, RelationCase
from annotator.adjudication.differences import Decided, Difference, Option, Provenance
from annotator.adjudication.draft import EntityNode, RelationNode
from annotator.adjudication.identity import SourceItem
from annotator.adjudication.marks import Mark
from annotator.adjudication.options import offers
from annotator.adjudication.outcome import Outcome, explained
from annotator.adjudication.undoing import may_undo, undone
from annotator.collector import collector_paused
from annotator.spans import Span, merged


@collector_paused()
def differences(outcome: Outcome) -> list[Difference]:
    """In the order of the text, with a relation after both its ends."""
    placed = []
    for case in outcome.by_id.values():
        places = _places(outcome, case)
        placed.append((_position(case, places), _described(outcome, case, places)))
    return [difference for _, difference in sorted(placed, key=itemgetter(0))]


@collector_paused()
def provenance(outcome: Outcome) -> dict[str, Provenance]:
    """By gold id."""
    return {
        id: Provenance(
            *explained(node.rulings), node.entry.step if node.entry else None, _sides(node.items)
        )
        for id, node in outcome.draft.by_id.items()
    }


def describe(outcome: Outcome, case: Case) -> Difference:
    return _described(outcome, case, _places(outcome, case))


def _described(outcome: Outcome, case: Case, places: list[Mark | EntityNode]) -> Difference:
    rules, reason = explained(case.rulings)
    decided = None
    if case.state == "decided" and (entry := outcome.in_force(case)):
        decided = Decided(entry.step, entry.decision.option, entry.decision.title)
    return Difference(
        id=case.id,
        subject="relation" if _is_relation(case) else "entity",
        kinds=case.kinds,
        labels=tuple(sorted(case.labels)),
        spans=merged([span for end in places for span in end.spans]),
        sides={name: [] for name in outcome.layers} | _sides(case.items),
        gold=tuple(dict.fromkeys([node.id for node in case.nodes])),
        state=case.state,
        opposite=case.opposite,
        rules=rules,
        reason=reason,
        prompt=_prompt(outcome.text, case, places),
        options=_options(outcome, case),
        decision=decided,
        dropped_by=None if decided else _dropped_by(outcome, case),
    )


def _options(outcome: Outcome, case: Case) -> tuple[Option, ...]:
    offered = offers(outcome, case)
    if not may_undo(outcome, case):
        return tuple([option for option, _ in offered])
    return tuple(
        structs.replace(option, undoes=undone(outcome, list(make()), besides=case.id))
        for option, make in offered
    )


def _dropped_by(outcome: Outcome, case: Case) -> str | None:
    if not isinstance(case, RelationCase) or case.state == "open":
        return None
    step = None
    for link in case.links:
        missing = [end for end in (link.source, link.target) if end.id not in outcome.draft.named]
        entries = [entry for end in missing if (entry := outcome.case_of[end].entry)]
        if not entries:
            return None
        step = entries[0].step
    return step


def _is_relation(case: Case) -> bool:
    if isinstance(case, AttributeCase):
        return isinstance(case.node, RelationNode)
    return isinstance(case, RelationCase)


def _sides(items: Iterable[SourceItem]) -> dict[str, list[str]]:
    sides: dict[str, list[str]] = {}
    for annotator, item in items:
        sides.setdefault(annotator, []).append(item.id)
    return sides


def _places(outcome: Outcome, case: Case) -> list[Mark | EntityNode]:
    """The entities that it is about. For a relation they come as source, then target."""
    if isinstance(case, EntityCase):
        return [*sorted(case.marks, key=lambda mark: (-mark.size, mark.key))]
    if isinstance(case, AttributeCase):
        return [*case.node.ends]
    assert isinstance(case, RelationCase)
    if case.links or case.entry is None:
        ends = [end for link in case.links for end in (link.source, link.target)]
        return [outcome.draft.named.get(end.id, end) for end in ends]
    names = [end for r in case.entry.decision.relations for end in (r.source, r.target)]
    return [found for end in names if (found := outcome.draft.find(end))]


def _position(case: Case, places: list[Mark | EntityNode]) -> tuple[int, bool, bool, Span, str]:
    starts = [end.extent[0] for end in places]
    relation = _is_relation(case)
    first = max(starts) if relation else min(starts)
    return first[0], relation, isinstance(case, AttributeCase), min(starts), case.id


def _prompt(text: str, case: Case, places: list[Mark | EntityNode]) -> str:
    first = wording.quoted(text, places[0].spans)
    if isinstance(case, EntityCase):
        return f"What should gold have at {first}?"
    others = [wording.quoted(text, end.spans) for end in places[1:2]]
    if isinstance(case, AttributeCase):
        subject = f"{case.node.label} from {first} to {others[0]}" if others else first
        return f"Which value of {case.name} is right for {subject}?"
    if "direction" in case.kinds:
        return f"Which way does the relation between {first} and {others[0]} lead?"
    return f"Which relation leads from {first} to {others[0]}?"
