"""Where a model fails, alone or beside another, and the cases behind each number."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Literal

from msgspec import Struct

from annotator.agreement.alignment import Case, Items, align, items_of, span_of
from annotator.agreement.counts import Counts
from annotator.agreement.outcomes import MODES_OF, CaseFilter, Kind
from annotator.agreement.quoting import quotes
from annotator.agreement.summary import Confusion, confusions, summarise
from annotator.agreement.totals import Totals, measure
from annotator.errors import InputError
from annotator.scores import ModeIntervals, ModeScore
from annotator.spans import Extents
from webapp.agreement.cases import CASES_A_PAGE, SEARCHED, CasePage, CasePlace, QuotedCase
from webapp.assist.evidence import Evidence, Row, Scope
from webapp.assist.models import TrainedModel
from webapp.projects.models import Project

_PAIR = (0, 1)


class Performance(Struct):
    """Gold is A, and the model B."""

    model: str
    modes: dict[str, ModeScore]
    intervals: dict[str, ModeIntervals]
    confusions: list[Confusion]


class Finds(Struct):
    """Who finds the gold items of one label, in one mode."""

    mode: str
    label: str
    both: int
    only_model: int
    only_other: int
    neither: int


class Analysis(Struct):
    against: str
    documents: int
    learned: int
    """Documents left out because a model learned from their text."""
    unpredicted: int
    """Documents left out because a model has made no predictions for them."""
    not_compared: int
    """Documents left out because their entities overlap too densely to be matched."""
    models: list[Performance]
    finds: list[Finds]
    differences: dict[str, ModeIntervals]
    """Of the first model's F1 less the other's, with both resampled on the same documents."""


class Rivalry(Struct, frozen=True):
    """Whose cases are wanted, and what the model beside it must make of the same gold item."""

    of: Literal["model", "other"] = "model"
    rival: Literal["finds", "misses"] | None = None


def analyse(project: Project, models: Sequence[TrainedModel], scope: Scope) -> Analysis:
    evidence = Evidence(project, models, scope)
    totals = [Totals(Counts()) for _ in models]
    finds: Counter[tuple[str, str, bool, bool]] = Counter()
    refused = 0
    for row in evidence.rows():
        try:
            measures = [
                measure(row.document, [(0, row.gold), (1, p)], row.schema) for p in row.predictions
            ]
        except InputError:
            refused += 1
            continue
        for total, measured in zip(totals, measures, strict=True):
            total.add(measured, _PAIR)
        if len(models) > 1:
            finds.update(_finders(row))
    documents = totals[0].counts.documents
    return Analysis(
        against=evidence.reference.name,
        documents=documents,
        learned=evidence.learned,
        unpredicted=evidence.unpredicted,
        not_compared=refused,
        models=[_performance(*pair) for pair in zip(models, totals, strict=True)],
        finds=[
            Finds(*key, *(finds[*key, a, b] for a in (True, False) for b in (True, False)))
            for key in sorted({key[:2] for key in finds})
        ],
        differences=_differences(totals) if len(models) > 1 and documents > 1 else {},
    )


def _performance(model: TrainedModel, totals: Totals) -> Performance:
    if not totals.counts.documents:
        return Performance(model.name, {}, {}, [])
    summary = summarise([totals])
    return Performance(model.name, summary.modes, summary.intervals, confusions([totals.counts]))


def _differences(totals: list[Totals]) -> dict[str, ModeIntervals]:
    from annotator.agreement.bootstrap import differences

    return differences(totals[0].buckets, totals[1].buckets)


def _finders(row: Row) -> Iterator[tuple[str, str, bool, bool]]:
    """For each gold item and mode: its label, and whether each of the two models finds it."""
    extents = Extents(row.document.text)
    gold = items_of(extents, row.gold, row.schema)
    first, second = (_by_gold(gold, items_of(extents, p, row.schema)) for p in row.predictions)
    for key, case in first.items():
        for mode in MODES_OF[key[0]]:
            yield mode, case.outcome.a or "", _is_found(case, mode), _is_found(second[key], mode)


def _by_gold(gold: Items, predicted: Items) -> dict[tuple[Kind, int | None], Case]:
    return {(c.outcome.kind, c.a): c for c in align(gold, predicted) if c.a is not None}


def _is_found(case: Case, mode: str) -> bool:
    return bool(case.outcome.a_modes >> MODES_OF[case.outcome.kind].index(mode) & 1)


def error_page(
    project: Project,
    models: Sequence[TrainedModel],
    scope: Scope,
    wanted: CaseFilter,
    rivalry: Rivalry,
    at: CasePlace,
) -> CasePage:
    if (rivalry.of == "other" or rivalry.rival) and len(models) < 2:
        raise InputError("Name the other model.")
    if rivalry.rival and not (wanted.matched_in or wanted.unmatched_in):
        raise InputError("Name the mode in which the rival finds or misses an item.")
    evidence = Evidence(project, models, scope)
    names = evidence.reference.name, models[rivalry.of == "other"].name
    page: list[QuotedCase] = []
    for searched, row in enumerate(evidence.rows(at.start - 1)):
        if searched == SEARCHED:
            return CasePage(None, page, CasePlace(row.pk))
        first = max(at.skip, 0) if row.pk == at.start else 0
        # One that is too dense to compare is in no number, and so has no cases.
        with suppress(InputError):
            found = islice(_quoted(row, wanted, rivalry, names), first, None)
            for shown, case in enumerate(found, first):
                if len(page) == CASES_A_PAGE:
                    return CasePage(None, page, CasePlace(row.pk, shown))
                page.append(case)
    return CasePage(None, page, None)


def _quoted(
    row: Row, wanted: CaseFilter, rivalry: Rivalry, names: tuple[str, str]
) -> Iterator[QuotedCase]:
    text, own = row.document.text, int(rivalry.of == "other")
    layer, extents = row.predictions[own], Extents(text)
    gold, items = items_of(extents, row.gold, row.schema), items_of(extents, layer, row.schema)
    cases = [case for case in align(gold, items) if wanted.admits(case.outcome)]
    if rivalry.rival and cases:
        rivals = _by_gold(gold, items_of(extents, row.predictions[1 - own], row.schema))
        mode, finds = wanted.matched_in or wanted.unmatched_in or "", rivalry.rival == "finds"
        cases = [
            case
            for case in cases
            if case.a is not None and _is_found(rivals[case.outcome.kind, case.a], mode) == finds
        ]
    for case in sorted(cases, key=lambda case: span_of(case, gold, items)):
        place = row.pk, row.document.id, *span_of(case, gold, items)
        yield QuotedCase(*place, case.outcome.kind, *names, *quotes(text, row.gold, layer, case))
