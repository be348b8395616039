"""A person's steps on a document: each is taken once, and never over work they have not seen."""

from textwrap import shorten
from typing import Literal
from uuid import UUID

from annotator import adjudication
from annotator.adjudication import Decision, Step
from annotator.adjudication.decisions import NEEDED
from annotator.adjudication.differences import Undone
from annotator.adjudication.options import GoneError
from annotator.adjudication.undoing import built_on
from annotator.errors import InputError
from webapp import stored
from webapp.corpus.models import StoredDocument
from webapp.database.snapshots import snapshot
from webapp.projects.access import Access
from webapp.review.casefiles import Casefile, decisions_in, open_files, standing_steps
from webapp.review.models import Stage, StoredStep, Sweep
from webapp.review.payloads.reviews import GoldEdit, NewDecision, NewStep
from webapp.review.queue import adjudications, unmerged
from webapp.review.storing import store, storing, until_stored

_TITLE_LENGTH = 400
_CHANGED = "This document's gold has changed since you loaded it. Look at it again."


class ConflictError(Exception):
    """The person has not seen what they would change."""


@until_stored
def decide(*, access: Access, document: StoredDocument, request: NewDecision) -> Casefile:
    """Two people can work on one document, as long as they keep to different differences."""
    with snapshot():
        file = _open(access, document)
        if _is_repeat(file, request):
            return file
        if not file.row.merged_version <= request.base_version <= file.row.version:
            raise ConflictError(_CHANGED)
        try:
            decisions = adjudication.decide(file.outcome, request.difference, request.option)
        except GoneError:
            if request.base_version < file.row.version:
                raise ConflictError(_CHANGED) from None
            raise
        _check_unseen(access, file, request.base_version, decisions)
        _check_overruled(access, file, request, decisions)
    record(access, file, request.request_id, "decide", decisions, request.reason)
    store(access.project, [file])
    return file


@until_stored
def edit(*, access: Access, document: StoredDocument, request: GoldEdit) -> Casefile:
    with snapshot():
        file = _open(access, document)
        if _is_repeat(file, request):
            return file
        _check_current(file, request)
        if not (decisions := adjudication.edit(file.outcome, request.operations)):
            return file
        _check_overruled(access, file, request, decisions)
    record(access, file, request.request_id, "edit", decisions, request.reason)
    store(access.project, [file])
    return file


@until_stored
def finish(*, access: Access, document: StoredDocument, request: NewStep) -> Casefile:
    with snapshot():
        file = _open(access, document)
        if _is_repeat(file, request):
            return file
        _check_current(file, request)
        if unmerged(access.project).filter(document=document).exists():
            raise InputError(
                "A layer has changed since this gold was made. Run the rules on it first."
            )
    if file.outcome.open:
        raise InputError(f"Answer the open questions first: {file.outcome.open} to go.")
    record(access, file, request.request_id, "finish", adjudication.accept_all(file.outcome))
    store(access.project, [file], finished_by=access.person)
    return file


@until_stored
def reopen(*, access: Access, document: StoredDocument) -> Casefile:
    file = _open(access, document)
    if file.row.stage == Stage.FINISHED:
        store(access.project, [file])
    return file


@until_stored
def undo(*, access: Access, document: StoredDocument, step: UUID) -> Casefile:
    """Undoing a step twice, or one that was never stored, changes nothing."""
    steps = standing_steps([document.pk])
    with snapshot():
        file = _open(access, document)
        if not steps.filter(request_id=step).exists():
            return file
        if lost := take_back(file, step):
            later = steps.get(request_id=lost.step)
            raise ConflictError(
                f"A later step by {later.user.username} rests on this one, so undoing it "
                f"{lost.effect}. Undo that step first, or remove what it made."
            )
    with storing(access.project, [file]):
        steps.filter(request_id=step).update(undone_by=access.person)
    return file


def take_back(file: Casefile, step: UUID) -> Undone | None:
    """Take a step out of the file, unless that would lose later work, which is then returned."""
    was, id = file.outcome, str(step)
    without = was.under([each for each in was.steps if each.id != id])
    lost = next(built_on(id, was, without), None)
    if lost is None:
        file.outcome = without
    return lost


def record(
    access: Access,
    file: Casefile,
    request_id: UUID,
    action: Literal["decide", "edit", "finish"],
    decisions: tuple[Decision, ...],
    reason: str = "",
    sweep: Sweep | None = None,
) -> None:
    """Add a step to the file, which the caller then stores."""
    step = StoredStep(
        document_id=file.row.pk,
        request_id=request_id,
        version=file.row.version + 1,
        action=action,
        user=access.person,
        sweep=sweep,
        title="Finish the document" if action == "finish" else _title(decisions),
        reason=reason,
        decisions=stored.encode(decisions),
    )
    file.unsaved.append(step)
    file.outcome = file.outcome.after(Step(str(request_id), decisions))


def _title(decisions: tuple[Decision, ...]) -> str:
    titles = dict.fromkeys([decision.title for decision in decisions if decision.option != NEEDED])
    return shorten("; ".join(titles), _TITLE_LENGTH)


def _open(access: Access, document: StoredDocument) -> Casefile:
    project = access.project
    if file := next(open_files(project, adjudications(project).filter(pk=document.pk)), None):
        return file
    raise InputError(
        f"{document.name} has no gold that the rules made. Run them first; imported gold is "
        "changed in the consistency view, or by importing it again."
    )


def _is_repeat(file: Casefile, request: NewStep) -> bool:
    return StoredStep.objects.filter(document=file.row.pk, request_id=request.request_id).exists()


def _check_current(file: Casefile, request: NewStep) -> None:
    if request.base_version != file.row.version:
        raise ConflictError(_CHANGED)


def _check_overruled(
    access: Access, file: Casefile, request: NewDecision | GoldEdit, mine: tuple[Decision, ...]
) -> None:
    if isinstance(request, NewDecision):
        besides, way_out = request.difference, "go back to it and press O"
    else:
        besides, way_out = "", "leave the editor and press O, then E"
    effects = {u.step: u.effect for u in adjudication.undone(file.outcome, mine, besides)}
    theirs = standing_steps([file.row.pk]).filter(request_id__in=effects)
    if step := theirs.exclude(user=access.person).exclude(request_id__in=request.overrules).first():
        raise ConflictError(
            f"{step.user.username} decided otherwise: this {effects[str(step.request_id)]}. "
            f"To overrule them, {way_out}."
        )


def _check_unseen(access: Access, file: Casefile, seen: int, mine: tuple[Decision, ...]) -> None:
    options = {decision.case: decision.option for decision in mine}
    unseen = standing_steps([file.row.pk]).filter(version__gt=seen).exclude(user=access.person)
    for username, text in unseen.values_list("user__username", "decisions"):
        for theirs in decisions_in(text):
            if theirs.case in options and {theirs.option, options[theirs.case]} != {NEEDED}:
                raise ConflictError(f"{username} has just decided this. Look at it again.")
