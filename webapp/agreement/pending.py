"""The documents that have changed since they were counted."""

from django.db.models import Exists, OuterRef, QuerySet
from msgspec import Struct

from webapp.corpus.queries import CHUNK_DOCUMENTS, among
from webapp.jobs.models import JobKind
from webapp.layers.models import AuthorKind, Change, StoredLayer, WorkState
from webapp.projects.models import Project

MAX_PENDING = 10_000
"""A reply stops counting here, so that a large import does not slow it."""


class ComparableLayer(Struct):
    name: str
    kind: AuthorKind


class AgreementStatus(Struct):
    """`revision` changes when the totals may have, so a page can ask often and fetch seldom."""

    pending: int
    revision: str
    layers: list[ComparableLayer]


def status(project: Project) -> AgreementStatus:
    waiting = pending(project)
    started = project.jobs.filter(kind=JobKind.AGREEMENT, attempt__gt=0).order_by("-due")
    latest = started.values_list("pk", "state", "done").first() or ()
    work = StoredLayer.objects.filter(author=OuterRef("pk"), state=WorkState.SUBMITTED)
    authors = sorted(project.authors.filter(Exists(work)).values_list("name", "kind"))
    layers = [ComparableLayer(name, AuthorKind(kind)) for name, kind in authors]
    return AgreementStatus(waiting, "-".join(map(str, (waiting, *latest))), layers)


def pending(project: Project, limit: int | None = MAX_PENDING) -> int:
    if limit is None:
        first, second = (notices.order_by().values("document") for notices in _notices(project))
        return first.union(second).count()
    submitted, imported = _first_documents(project, limit)
    if limit in (len(submitted), len(imported)):
        return limit
    return min(limit, len({*submitted, *imported}))


def next_to_count(project: Project) -> dict[int, list[int]]:
    """Some documents, each with its notices. What people submit goes ahead of imports."""
    submitted, imported = _first_documents(project, CHUNK_DOCUMENTS)
    notices = Change.objects.filter(document__in=among(submitted or imported), counted=False)
    found: dict[int, list[int]] = {}
    for pk, document in notices.values_list("pk", "document"):
        found.setdefault(document, []).append(pk)
    return found


def _first_documents(project: Project, limit: int) -> list[list[int]]:
    return [list(rows.values_list("document", flat=True)[:limit]) for rows in _notices(project)]


def _notices(project: Project) -> tuple[QuerySet[Change], QuerySet[Change]]:
    """Asked for apart, each walks the index, and neither meets an unfinished import's rows."""
    uncounted = Change.with_staged.filter(project=project, counted=False)
    in_order = uncounted.order_by("batch_id", "document_id")
    published = project.batches.filter(staged=False).values("pk")
    return in_order.filter(batch=None), in_order.filter(batch__in=published)
