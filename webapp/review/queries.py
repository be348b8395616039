"""The state of a project's gold."""

from typing import Literal

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Left
from msgspec import Struct

from annotator.adjudication import RULES
from webapp.layers.listing import EXCERPT_LENGTH
from webapp.layers.models import AuthorKind, Change, StoredLayer, WorkState
from webapp.projects.models import Project
from webapp.rest.paging import first_page
from webapp.review.models import Adjudication

GoldFilter = Literal["open", "opposites", "stale", "all"]


class GoldSummary(Struct):
    """Counts of documents, but for `open_questions`.

    `ready` have two or more submitted layers and no gold yet. `stale` have gold that was made
    before one of their layers changed.
    """

    documents: int
    with_gold: int
    imported: int
    ready: int
    stale: int
    with_open_questions: int
    open_questions: int
    with_opposites: int
    rules: dict[str, str]
    """What each rule does, in the order in which they apply."""


class GoldQuery(Struct):
    show: GoldFilter = "all"
    after: int = 0


class GoldRow(Struct):
    id: int
    name: str
    excerpt: str
    questions: int
    open: int
    opposites: int
    stale: bool


class GoldPage(Struct):
    documents: list[GoldRow]
    next: int | None


def gold_layers(project: Project) -> QuerySet[StoredLayer]:
    return StoredLayer.objects.filter(author__project=project, author__kind=AuthorKind.GOLD)


def adjudications(project: Project) -> QuerySet[Adjudication]:
    """Less those whose gold an import has since replaced."""
    imported = gold_layers(project).filter(document=OuterRef("document"), imported=True)
    return Adjudication.objects.filter(~Exists(imported), project=project).order_by("document")


def is_stale() -> Exists:
    return Exists(Change.objects.filter(document=OuterRef("document"), adjudicated=False))


def gold_summary(project: Project) -> GoldSummary:
    gold = gold_layers(project)
    made = adjudications(project).aggregate(
        stale=Count("pk", filter=Q(is_stale())),
        with_open_questions=Count("pk", filter=Q(open__gt=0)),
        open_questions=Sum("open", default=0),
        with_opposites=Count("pk", filter=Q(opposites__gt=0)),
    )
    submitted = StoredLayer.objects.filter(
        author__project=project, author__kind=AuthorKind.ANNOTATOR, state=WorkState.SUBMITTED
    )
    without_gold = submitted.exclude(Exists(gold.filter(document=OuterRef("document"))))
    return GoldSummary(
        documents=project.documents.count(),
        with_gold=gold.count(),
        imported=gold.filter(imported=True).count(),
        ready=without_gold.values("document").annotate(n=Count("pk")).filter(n__gt=1).count(),
        rules=RULES,
        **made,
    )


def gold_page(project: Project, wanted: GoldQuery) -> GoldPage:
    shown = {
        "open": Q(open__gt=0),
        "opposites": Q(opposites__gt=0),
        "stale": Q(is_stale()),
        "all": Q(),
    }[wanted.show]
    rows = adjudications(project).filter(shown, document__gt=wanted.after)
    page, more = first_page(
        rows.values_list(
            "document",
            "document__name",
            Left("document__text", EXCERPT_LENGTH),
            "questions",
            "open",
            "opposites",
            is_stale(),
        )
    )
    return GoldPage([GoldRow(*row) for row in page], page[-1][0] if more else None)


def next_open(project: Project, after: int) -> int | None:
    """The next other document with an open question, wrapping round."""
    others = adjudications(project).filter(open__gt=0).exclude(document=after)
    keys = others.values_list("document", flat=True)
    return keys.filter(document__gt=after).first() or keys.first()
