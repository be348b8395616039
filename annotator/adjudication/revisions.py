"""What becomes of a decision once an annotator has changed the items that it names.

Their ids have changed with them, so they are found again by where they lie.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from annotator.adjudication.cases import Case, EntityCase, RelationCase, chosen_link
from annotator.adjudication.decisions import NEEDED, ChosenEntity, Decision, Entry, Log
from annotator.adjudication.marks import Mark
from annotator.matching import overlaps
from annotator.spans import Extent, overlap


def revised_cases(cases: Sequence[EntityCase | RelationCase], log: Log) -> dict[Case, Decision]:
    """The cases to ask about again, each with the lapsed decision whose place it has taken.

    A case with a decision of its own is asked only if a later one has nowhere else to go.
    """
    if not log.latest:
        return {}
    ids = {case: case.id for case in cases}
    own = {case: log.latest[id] for case, id in ids.items() if id in log.latest}
    # A decision can stand on one annotator's item while another's copy has moved off.
    whole = {ids[case] for case in own if len(case.items) >= len(own[case].decision.places)}
    lapsed = [entry for id, entry in log.latest.items() if id not in whole]
    revised: dict[Case, Decision] = {}
    for entry, heirs in _heirs(lapsed, cases):
        unseen = [case for case in heirs if case not in own or own[case].order < entry.order]
        free = [case for case in unseen if case not in own or own[case].decision.option == NEEDED]
        if not free and len(unseen) == len(heirs) and entry.decision.option != NEEDED:
            free = unseen
        revised |= {case: entry.decision for case in free if _contradicts(case, entry.decision)}
    return revised


def successor(marks: Iterable[Mark], extent: Extent, label: str) -> Mark | None:
    """The mark that such an entity has become, by a change of its boundary or of its label."""
    near = [
        mark
        for mark in marks
        if mark.extent == extent or (mark.label == label and overlap(mark.extent, extent))
    ]
    return min(
        near,
        key=lambda mark: (mark.label != label, -overlap(mark.extent, extent), mark.size, mark.key),
        default=None,
    )


def _heirs(
    lapsed: list[Entry], cases: Sequence[EntityCase | RelationCase]
) -> list[tuple[Entry, list[EntityCase | RelationCase]]]:
    """For each decision, the cases with an item that overlaps one of its own at every end."""
    old = [(n, place) for n, entry in enumerate(lapsed) for place in entry.decision.places]
    if not old:
        return []
    new = [(case, place) for case in cases for place in case.places]
    heirs: defaultdict[int, dict[EntityCase | RelationCase, None]] = defaultdict(dict)
    near = overlaps([place[0] for _, place in old], [place[0] for _, place in new])
    for (n, was), others in zip(old, near, strict=True):
        for case, now in map(new.__getitem__, others):
            if len(was) == len(now) and overlap(was[-1], now[-1]):
                heirs[n][case] = None
    return [(lapsed[n], list(found)) for n, found in heirs.items()]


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
