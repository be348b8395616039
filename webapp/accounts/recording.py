"""The audit log's entries about accounts. It is the one import here of an app above."""

from webapp.accounts.models import User
from webapp.audit.models import Action
from webapp.audit.recording import record


def record_change(user: User, what: str, *, by: User | None) -> None:
    """In the change's own transaction. `by` is nobody on the command line."""
    record(None, by, Action.CHANGED, what, account=user.username)
