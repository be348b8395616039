"""Keeping the log through a restore, which takes everything else back in time."""

import heapq
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from django.db import transaction

from webapp.audit.models import AuditEntry
from webapp.projects.models import Project

_FIELDS = "created", "person", "action", "subject", "document", "account"
_ROWS_AT_ONCE = 500

_Row = tuple[datetime, str, str, str, str, str]


def carry_log(source: str, target: str) -> None:
    """Give one database the entries that only another has, for accounts and shared projects.

    A project is told by when it was made, since on another site its number is another's.
    """
    keys = dict(Project.with_deleted.using(source).values_list("created", "pk"))
    own = Project.with_deleted.using(target).values_list("created", "pk")
    shared = [(keys[created], pk) for created, pk in own if created in keys]
    with transaction.atomic(using=target):
        for there, here in [(None, None), *shared]:
            entries = [
                AuditEntry(project_id=here, **dict(zip(_FIELDS, row, strict=True)))
                for row in _only_in(_log(source, there), _log(target, here))
            ]
            AuditEntry.objects.using(target).bulk_create(entries, _ROWS_AT_ONCE)


def _log(database: str, project: int | None) -> Iterator[_Row]:
    rows = AuditEntry.objects.using(database).filter(project=project).order_by("created", "pk")
    return rows.values_list(*_FIELDS).iterator(_ROWS_AT_ONCE)


def _only_in(log: Iterator[_Row], other: Iterator[_Row]) -> Iterator[_Row]:
    """Both are in the order of time, so neither is held in memory."""
    both = heapq.merge(((r, True) for r in log), ((r, False) for r in other), key=_time)
    for _, group in groupby(both, key=_time):
        rows = list(group)
        known = {row for row, is_own in rows if not is_own}
        yield from [row for row, _ in rows if row not in known]


def _time(tagged: tuple[_Row, bool]) -> datetime:
    return tagged[0][0]
