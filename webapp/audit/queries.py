"""Reading the audit log."""

from datetime import datetime

from django.db.models import QuerySet
from msgspec import Struct, convert

from webapp.audit.models import Action, AuditEntry
from webapp.projects.models import Project


class AuditQuery(Struct):
    person: str | None = None
    action: Action | None = None
    document: str | None = None
    account: str | None = None
    after: int | None = None


class AuditRow(Struct):
    id: int
    created: datetime
    person: str
    action: Action
    subject: str
    document: str
    account: str

    @classmethod
    def of(cls, entry: AuditEntry) -> "AuditRow":
        return convert(entry, cls, from_attributes=True)


def entries(project: Project | None, wanted: AuditQuery) -> QuerySet[AuditEntry]:
    """Newest first. Without a project, the changes to accounts."""
    conditions = {
        "person": wanted.person,
        "action": wanted.action,
        "document": wanted.document,
        "account": wanted.account,
        "pk__lt": wanted.after,
    }
    given = {name: value for name, value in conditions.items() if value is not None}
    return AuditEntry.objects.filter(project=project, **given).order_by("-pk")
