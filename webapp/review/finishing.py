"""Finishing many documents in one go.

It takes no step in any of them, so gold stays as it is, and the rules keep the credit for what they
settled. A repeat of a request that was cut short does the rest.
"""

from django.db import transaction
from django.db.models import F, Q

from webapp.corpus.selection import Selection
from webapp.projects.access import Access
from webapp.projects.services import hold_project
from webapp.review.models import Adjudication, Stage
from webapp.review.queue import RULED, adjudications, is_stale

ROWS_AT_ONCE = 2000
"""In one write transaction."""

UNCHECKED = Q(stage=Stage.FINISHED, undecided__gt=0)
"""Finishing a document on its page leaves nothing undecided."""


def finish_agreed(*, access: Access, selection: Selection) -> int:
    """Finish the documents without a difference or a flag. They hold nothing to decide."""
    return _finish(access, selection, Stage.AGREED)


def accept_rules(*, access: Access, selection: Selection) -> int:
    """Finish the documents with differences, but no question, opposite relations or flag."""
    return sum(_finish(access, selection, stage) for stage in RULED)


def reopen_unchecked(*, access: Access, selection: Selection) -> int:
    """Put back the finished documents that have a difference which only the rules decided."""
    return _move(access, selection, UNCHECKED & Q(opposites=0), Stage.DIFFERENCES)


def _finish(access: Access, selection: Selection, stage: Stage) -> int:
    return _move(access, selection, Q(~is_stale(), stage=stage), Stage.FINISHED)


def _move(access: Access, selection: Selection, wanted: Q, to: Stage) -> int:
    """`wanted` names one stage, so that each batch is the next range of the queue's index."""
    rows = selection.narrow(adjudications(access.project).filter(wanted), through="document")
    keys = rows.order_by("pk").values_list("pk", flat=True)
    by = access.user if to == Stage.FINISHED else None
    moved = after = 0
    while batch := list(keys.filter(pk__gt=after)[:ROWS_AT_ONCE]):
        with transaction.atomic():
            hold_project(access.project)
            still = Adjudication.objects.filter(wanted, pk__in=batch)
            moved += still.update(stage=to, finished_by=by, version=F("version") + 1)
        after = batch[-1]
    return moved
