"""Adding to the audit log."""

import time
from functools import partial

from django.db import connection, transaction
from django.utils import timezone

from webapp import bulk
from webapp.accounts.models import User
from webapp.audit.models import Action, AuditEntry

OPERATOR = "(command line)"
"""No username has brackets."""

SITTING_SECONDS = 600

_COLUMNS = "project_id, created, person, action, subject, document, account"
_MAX_REMEMBERED = 10_000
_recorded: dict[tuple[object, ...], float] = {}


def record(
    project: int | None,
    user: User | None,
    action: Action,
    subject: str,
    document: str = "",
    account: str = "",
) -> None:
    """In the caller's transaction, if there is one."""
    person = user.username if user else OPERATOR
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    row = (project, now, person, action.value, subject, document, account)
    bulk.insert(AuditEntry, _COLUMNS, [row])


def record_sitting(
    project: int, user: User, action: Action, subject: str, document: str = ""
) -> None:
    """For what repeats, such as saving and paging: this process records it once in ten minutes."""
    key = (project, user.pk, user.date_joined, action, subject, document)
    now = time.monotonic()
    if key in _recorded and now - _recorded[key] < SITTING_SECONDS:
        return
    if len(_recorded) >= _MAX_REMEMBERED:
        _recorded.clear()
    record(project, user, action, subject, document)
    transaction.on_commit(partial(_recorded.__setitem__, key, now))
