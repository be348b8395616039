"""What becomes of a decision once an annotator has changed the items that it names.

Their ids have changed with them, so they are found again by where they lie.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from annotator.adjudication.cases import Case, EntityCase, RelationCase, chosen_link
from annotator.adjudication.comparing import Comparison
from annotator.adjudication.decisions import NEEDED, ChosenEntity, Decision, Entry, Log
from annotator.adjudication.marks import Mark
from annotator.matching import overlaps
from annotator.spans import Extents, Span


def revised_cases(
    cases: Sequence[EntityCase | RelationCase], log: Log, extents: Extents
) -> dict[Case, Decision]:
    """The cases to ask about again, each with the lapsed decision whose place it has taken.

    A case with a decision of its own is asked only if a later one has nowhere else to go.
    """
    if not (log.latest and cases):
        return {}
    own = {case: log.latest[case.id] for case in cases if case.id in log.latest}
    # A decision can stand on one annotator's item while another's copy has moved off.
    whole = {case.id for case in own if len(case.items) >= len(own[case].decision.places)}
    ends = len(cases[0].places[0])
    lapsed = [
        entry
        for id, entry in log.latest.items()
        if id not in whole and any(len(place) == ends for place in entry.decision.places)
    ]
    revised: dict[Case, Decision] = {}
    for entry, heirs in _heirs(lapsed, cases, extents):
        unseen = [case for case in heirs if case not in own or own[case].order < entry.order]
        free = [case for case in unseen if case not in own or own[case].decision.option == NEEDED]
        if not free and len(unseen) == len(heirs) and entry.decision.option != NEEDED:
            free = unseen
        revised |= {case: entry.decision for case in free if _contradicts(case, entry.decision)}
    return revised


def successors(comparison: Comparison, gone: Collection[ChosenEntity]) -> Iterator[Mark | None]:
    """The mark that each entity has become, by a change of its boundary or of its label."""
    marks, extents = comparison.marks, [comparison.extents[was.spans] for was in gone]
    shared = overlaps(extents, [mark.extent for mark in marks])
    for was, extent, near in zip(gone, extents, shared, strict=True):
        ranked = [
            (marks[j].label != was.label, -overlap, marks[j].size, j)
            for j, overlap in near.items()
            if marks[j].label == was.label or marks[j].extent == extent
        ]
        yield marks[min(ranked)[-1]] if ranked else None


def _heirs(
    lapsed: list[Entry], cases: Sequence[EntityCase | RelationCase], extents: Extents
) -> Iterator[tuple[Entry, set[EntityCase | RelationCase]]]:
    """For each decision, the cases with an item that overlaps one of its own at every end."""
    if not lapsed:
        return
    # Ends are compared once each, however many relations share them.
    new: dict[tuple[Span, ...], int] = {}
    joining: defaultdict[int, defaultdict[int, list[EntityCase | RelationCase]]]
    joining = defaultdict(lambda: defaultdict(list))
    for case in cases:
        for place in case.places:
            first, last = new.setdefault(place[0], len(new)), new.setdefault(place[-1], len(new))
            joining[first][last].append(case)
    old = list({end for entry in lapsed for place in entry.decision.places for end in place})
    shared = overlaps([extents[end] for end in old], [extents[end] for end in new])
    near = dict(zip(old, shared, strict=True))
    for entry in lapsed:
        heirs = {
            case
            for place in entry.decision.places
            for first in near[place[0]]
            for last in joining[first].keys() & near[place[-1]].keys()
            for case in joining[first][last]
        }
        yield entry, heirs


def _contradicts(case: EntityCase | RelationCase, decision: Decision) -> bool:
    """Annotators who have come to agree on just what was decided leave nothing to ask."""
    if decision.option == NEEDED:
        return isinstance(case, EntityCase) and bool(decision.entities) and not case.ruled
    if case.kinds:
        return True
    if isinstance(case, EntityCase):
        return _unnamed(decision.entities) != _unnamed(case.ruled)
    return set(decision.relations) != set(map(chosen_link, case.ruled))


def _unnamed(entities: Iterable[ChosenEntity]) -> set[object]:
    return {(entity.label, entity.spans, entity.details) for entity in entities}
