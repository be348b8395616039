"""Storing changes to gold that were worked out without a lock.

The rules take seconds on a large document, and on SQLite every save would wait for them.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from typing import ParamSpec, TypeVar

from django.db import transaction

from webapp.accounts.models import User
from webapp.layers.authors import named_author
from webapp.layers.models import GOLD
from webapp.layers.writing import put_layers
from webapp.projects.models import Project
from webapp.projects.services import RelabellingError, hold_schema
from webapp.review.casefiles import DERIVED, Casefile, describe
from webapp.review.models import Stage, StoredStep
from webapp.review.queue import adjudications

_P = ParamSpec("_P")
_T = TypeVar("_T")


class OutrunError(Exception):
    """Someone else has stored a change since this one was worked out."""


def until_stored(work: Callable[_P, _T]) -> Callable[_P, _T]:
    """Do the work again, from the reading on, whenever it is outrun."""

    @wraps(work)
    def repeated(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        while True:
            with suppress(OutrunError):
                return work(*args, **kwargs)

    return repeated


@contextmanager
def storing(
    project: Project,
    files: Collection[Casefile],
    *,
    finished_by: User | None = None,
    stay_finished: bool = False,
) -> Iterator[None]:
    """One transaction for the files and for whatever the block writes.

    With `stay_finished`, a finished document goes back to the queue only if it has a question.
    """
    rows = [file.row for file in files]
    read = {(row.pk, row.version, row.run_id, row.sources_digest) for row in rows}
    for file in files:
        row, was = file.row, (file.row.stage, file.row.finished_by_id)
        row.version += 1
        describe(row, file.outcome)
        if finished_by is not None:
            row.stage, row.finished_by = Stage.FINISHED, finished_by
        elif stay_finished and was[0] == Stage.FINISHED and not row.open:
            row.stage, row.finished_by_id = was
    with transaction.atomic():
        if hold_schema(project):
            raise RelabellingError
        locked = adjudications(project).filter(pk__in=[row.pk for row in rows]).select_for_update()
        if read != set(locked.order_by("pk").values_list("pk", "version", "run", "sources_digest")):
            raise OutrunError
        yield
        if files:
            gold = named_author(project=project, name=GOLD)
            put_layers(author=gold, layers={file.row.pk: file.outcome.gold for file in files})
        for file in files:
            StoredStep.objects.bulk_create(file.unsaved)
            file.unsaved = []
            file.row.save(update_fields=["version", *DERIVED])


def store(project: Project, files: Collection[Casefile], finished_by: User | None = None) -> None:
    with storing(project, files, finished_by=finished_by):
        pass
