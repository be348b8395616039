"""One decision for all like cases: finding them, applying it, and undoing that."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from annotator.adjudication.describing import describe
from annotator.adjudication.likeness import Pattern
from annotator.collector import collector_paused
from webapp import stored
from webapp.corpus.models import StoredDocument
from webapp.database.snapshots import snapshot
from webapp.projects.access import Access
from webapp.projects.models import Project
from webapp.review import imported
from webapp.review.casefiles import Casefile, in_turn, open_files
from webapp.review.deciding import record, take_back
from webapp.review.facets import facet
from webapp.review.models import Adjudication, Fix, Stage, StoredStep, Sweep
from webapp.review.payloads.sweeps import (
    MAX_LIKE_CASES,
    LikeCase,
    LikePreview,
    LikeQuery,
    NewSweep,
    SweepResult,
    SweepUndone,
)
from webapp.review.queue import adjudications
from webapp.review.storing import store, storing, until_stored

CONTEXT = 60
"""Characters shown on each side of a case."""

_READ_AT_ONCE = 500


def preview(project: Project, document: StoredDocument, like: LikeQuery) -> LikePreview:
    pattern = _pattern(project, document, like)
    description = pattern.description
    cases: list[LikeCase] = []
    for rows in _candidates(project, pattern):
        for file in open_files(project, rows):
            text = file.outcome.text
            for case, option in pattern.matches(file.outcome):
                if len(cases) == MAX_LIKE_CASES:
                    return LikePreview(description, cases, more=True)
                difference = describe(file.outcome, case)
                start, end = difference.spans[0][0], difference.spans[-1][1]
                words = text[start:end]
                if len(words) > 4 * CONTEXT:
                    words = f"{words[: 2 * CONTEXT]} … {words[-2 * CONTEXT :]}"
                cases.append(
                    LikeCase(
                        document=file.row.pk,
                        difference=difference.id,
                        name=file.row.document.name,
                        before=text[max(0, start - CONTEXT) : start],
                        words=words,
                        after=text[end : end + CONTEXT],
                        sides={n: o.title for o in difference.options for n in o.annotators},
                        outcome=option.title,
                    )
                )
    return LikePreview(description, cases, more=False)


def sweep(*, access: Access, document: StoredDocument, request: NewSweep) -> SweepResult:
    """A repeat of a request that was cut short finishes it."""
    project = access.project
    earlier = project.sweeps.filter(request_id=request.request_id).exclude(result="").first()
    if earlier is not None:
        return stored.decode(earlier.result, SweepResult)
    pattern = _pattern(project, document, request)
    row, _ = project.sweeps.get_or_create(request_id=request.request_id)
    wanted = defaultdict(set)
    for case in request.cases:
        wanted[case.document].add(case.difference)
    taken = StoredStep.objects.filter(document__in=wanted, request_id=row.request_id)
    done = set(taken.values_list("document", flat=True))
    decided = sum(
        _apply(access, row, pattern, {pk: wanted[pk] for pk in keys}, request.reason)
        for keys in in_turn(project, [pk for pk in wanted if pk not in done])
    )
    result = SweepResult(row.pk, decided, len(set(request.cases)) - decided, row.steps.count())
    row.result = stored.encode(result)
    row.save()
    return result


def undo(*, access: Access, sweep: int) -> SweepUndone:
    """What was decided since stays, and so does the sweep where some of that rests on it."""
    project = access.project
    row, fix = project.sweeps.get(pk=sweep), Fix.objects.filter(pk=sweep).first()
    steps = row.steps.filter(undone_by=None)
    undone = 0
    for keys in in_turn(project, list(steps.values_list("document", flat=True))):
        undone += _take_back(access, row, keys, stay_finished=fix is not None)
    kept = steps.filter(document__in=adjudications(project).values("pk")).count()
    if fix is not None:
        for keys in in_turn(project, fix.documents.values_list("document", flat=True)):
            undone += imported.undo(access, row.request_id, keys)
        fix.undone = not kept
        fix.save()
    return SweepUndone(undone, kept)


@until_stored
@collector_paused()
def _apply(
    access: Access, row: Sweep, pattern: Pattern, wanted: Mapping[int, set[str]], reason: str
) -> int:
    """Counts the differences that were decided."""
    decided, files = 0, []
    for file in _open(access.project, list(wanted)):
        count, decisions = pattern.apply(file.outcome, wanted[file.row.pk])
        if count:
            record(access, file, row.request_id, "decide", decisions, reason, row)
            files.append(file)
            decided += count
    store(access.project, files)
    return decided


@until_stored
@collector_paused()
def _take_back(access: Access, row: Sweep, documents: list[int], *, stay_finished: bool) -> int:
    """Counts the documents that changed."""
    files = [
        file
        for file in _open(access.project, documents)
        if any(step.id == str(row.request_id) for step in file.outcome.steps)
        and not take_back(file, row.request_id)
    ]
    with storing(access.project, files, stay_finished=stay_finished):
        steps = row.steps.filter(undone_by=None, document__in=[file.row.pk for file in files])
        return steps.update(undone_by=access.person)


@collector_paused()
def _pattern(project: Project, document: StoredDocument, like: LikeQuery) -> Pattern:
    (file,) = open_files(project, [adjudications(project).get(pk=document.pk)])
    return Pattern(file.outcome, like.difference, like.option, words=like.match == "words")


def _candidates(project: Project, pattern: Pattern) -> Iterator[list[Adjudication]]:
    """Documents that may have a like case, a few at a time."""
    rows = adjudications(project).filter(stage__lte=Stage.DIFFERENCES)
    for kind in pattern.case.kinds:
        for label in pattern.case.labels:
            rows = rows.filter(facets__contains=facet(kind, label))
    # Only for ASCII do the databases agree on what ignoring case means.
    if plain := re.findall(r"[a-z0-9]+", " ".join(pattern.said)):
        rows = rows.filter(document__text__icontains=max(plain, key=len))
    named = rows.select_related("document").defer("document__text", "document__meta")
    after = 0
    while batch := list(named.filter(pk__gt=after).order_by("pk")[:_READ_AT_ONCE]):
        yield batch
        after = batch[-1].pk


def _open(project: Project, documents: list[int]) -> list[Casefile]:
    with snapshot():
        return list(open_files(project, adjudications(project).filter(pk__in=documents)))
