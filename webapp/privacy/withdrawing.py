"""Taking documents out of a project for good, with all that was made from their text."""

from collections.abc import Collection

from django.db import connection, transaction
from django.db.models import Count, Max, QuerySet
from msgspec import Struct

from annotator.errors import InputError
from webapp.agreement import counting
from webapp.assist.models import TrainedModel
from webapp.assist.workshops import discard_using
from webapp.audit.models import Action
from webapp.audit.recording import record
from webapp.corpus.fields import forget_values
from webapp.corpus.models import StoredDocument, Withdrawn
from webapp.corpus.queries import among
from webapp.corpus.selection import Selection
from webapp.corpus.withdrawn import text_digest
from webapp.layers.models import Change, StoredLayer
from webapp.layers.standings import recount
from webapp.privacy import jobs, ledger
from webapp.projects.access import Access, operator_access
from webapp.projects.models import Project
from webapp.releases import keeping
from webapp.sampling import samples
from webapp.suggesting import forgetting

MAX_DOCUMENTS = 5000
"""They go in one transaction."""

_TEXTS_AT_ONCE = 200
_CHECKPOINT_MILLISECONDS = 2000


class Withdrawal(Struct, forbid_unknown_fields=True):
    """Documents by their ids, or all whose metadata `field` has this `value`."""

    documents: list[str] = []
    field: str | None = None
    value: str | None = None
    keep_copies: bool = False
    """Leave alone other documents with the same text, and let such ones be imported."""


class WithdrawalReport(Struct):
    documents: list[str]
    copies: list[str]
    """Other documents that go, since they have the text of one of those."""
    layers: int
    models: list[str]
    """They learned from some of the texts, and may repeat their words. Train them again."""
    releases: list[str]
    """They held some of the documents, and their files are deleted. Tell those who have a copy."""


def preview(project: Project, wanted: Withdrawal) -> WithdrawalReport:
    return _planned(project, wanted)[0]


def withdraw(*, access: Access, wanted: Withdrawal) -> WithdrawalReport:
    newest = StoredDocument.with_staged.aggregate(key=Max("pk", default=0))["key"]
    report, entry = _planned(access.project, wanted)
    # First, so that no withdrawal can be carried out and yet be undone by a restore.
    ledger.add(entry)
    _erase(access, entry, searched=newest)
    return report


def withdraw_again() -> None:
    """In a database that is older than the ledger."""
    for entry in ledger.entries():
        for project in Project.objects.filter(created=entry.project_created):
            if project.withdrawn.filter(name__in=entry.documents).count() < len(entry.documents):
                _erase(operator_access(project), entry, searched=0)


def _planned(project: Project, wanted: Withdrawal) -> tuple[WithdrawalReport, ledger.Entry]:
    chosen = _chosen(project, wanted)
    names = [row.name for row in chosen]
    digests = {} if wanted.keep_copies else {r.name: text_digest(project, r.text) for r in chosen}
    copies = {n: digest for n, digest in _having(project, digests.values()) if n not in digests}
    if len(names) + len(copies) > MAX_DOCUMENTS:
        raise InputError(
            f"With the {len(copies):,} copies of their texts, these are more than the "
            f"{MAX_DOCUMENTS:,} documents that can go at once. Name fewer, or keep the copies."
        )
    documents = [*chosen, *StoredDocument.with_staged.filter(project=project, name__in=copies)]
    keys = [row.pk for row in documents]
    models = TrainedModel.objects.filter(project=project).order_by("name")
    report = WithdrawalReport(
        documents=names,
        copies=list(copies),
        layers=StoredLayer.objects.filter(document__in=among(keys)).count(),
        models=[model.name for model in models if _may_have_learned(model, chosen)],
        releases=[each.name for each in keeping.holding(project, keys)],
    )
    return report, ledger.Entry(project.created, [*names, *copies], digests | copies)


def _having(project: Project, digests: Collection[str], after: int = 0) -> list[tuple[str, str]]:
    """The id and the digest of each document with one of these texts. It reads all texts."""
    if not (wanted := set(digests)):
        return []
    rows = StoredDocument.with_staged.filter(project=project, pk__gt=after).order_by("pk")
    texts = rows.values_list("name", "text").iterator(_TEXTS_AT_ONCE)
    return [(name, own) for name, text in texts if (own := text_digest(project, text)) in wanted]


def _chosen(project: Project, wanted: Withdrawal) -> list[StoredDocument]:
    selection = Selection(wanted.field, wanted.value)
    if bool(wanted.documents) == (selection.field is not None):
        raise InputError("Name either documents by their ids, or a metadata field and its value.")
    rows: QuerySet[StoredDocument] = selection.narrow(project.documents.order_by("pk"))
    if wanted.documents:
        rows = rows.filter(name__in=wanted.documents[: MAX_DOCUMENTS + 1])
    found = list(rows[: MAX_DOCUMENTS + 1])
    if max(len(found), len(wanted.documents)) > MAX_DOCUMENTS:
        raise InputError(f"At most {MAX_DOCUMENTS:,} documents can be withdrawn at once.")
    if missing := sorted(set(wanted.documents).difference(row.name for row in found)):
        raise InputError(f"The project has no document with the id {', '.join(missing[:10])}.")
    if not found:
        raise InputError(f"No document has the value “{wanted.value}” in “{wanted.field}”.")
    return found


def _may_have_learned(model: TrainedModel, documents: list[StoredDocument]) -> bool:
    """A model whose files are damaged must not stand in the way."""
    try:
        return any(model.has_learned(document.text) for document in documents)
    except InputError:
        return True


def _erase(access: Access, entry: ledger.Entry, *, searched: int) -> None:
    """The entry has the copies among the documents up to the key `searched`."""
    project = access.project
    named = StoredDocument.with_staged.filter(project=project, name__in=entry.documents)
    lessons = forgetting.lessons_on(list(named.values_list("pk", flat=True)))
    with transaction.atomic():
        # The first lock, as it is every writer's. While it is held, no job can be added.
        Project.objects.select_for_update().get(pk=project.pk)
        digests = entry.digests | dict(_having(project, entry.digests.values(), searched))
        names = list(dict.fromkeys([*entry.documents, *digests]))
        jobs.restart(project, but=discard_using(project, names))
        recount(project)
        rows = StoredDocument.with_staged.filter(project=project, name__in=names)
        metadata = dict(rows.values_list("pk", "meta"))
        changes = Change.objects.filter(document__in=metadata)
        notices = dict(changes.values_list("document__name").annotate(Count("pk")))
        StoredLayer.with_staged.filter(document__in=metadata).delete()
        counting.forget(project, metadata.keys())
        forgetting.forget(project, metadata.keys(), lessons)
        samples.forget(project)
        keeping.forget(project, metadata.keys())
        rows.delete()
        forget_values(project, metadata.values())
        tombstones = [
            Withdrawn(
                project=project,
                name=name,
                digest=digests.get(name, ""),
                notices=notices.get(name, 0) + 1,
            )
            for name in names
        ]
        Withdrawn.objects.bulk_create(tombstones, ignore_conflicts=True)
        jobs.end_those_naming(project, metadata.values())
        jobs.forget_results(project)
        for name in names:
            record(project.pk, access.user, Action.CHANGED, "withdrawal", name)
    if connection.vendor == "sqlite":
        _empty_write_ahead_log()


def _empty_write_ahead_log() -> None:
    """Until then the files hold the old pages. Saves wait for this, so it waits only briefly."""
    with connection.cursor() as cursor:
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {_CHECKPOINT_MILLISECONDS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience}")
