"""The state of a project's gold, and the order in which to review it."""

from collections import Counter

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Left

from annotator.adjudication import RULES
from annotator.errors import InputError
from webapp.corpus.queries import in_corpus
from webapp.layers.listing import EXCERPT_LENGTH
from webapp.layers.models import GOLD, AuthorKind, Change, StoredLayer, WorkState
from webapp.layers.plans import layers_needed
from webapp.layers.standings import corpus_size, standing_of
from webapp.projects.models import Project
from webapp.rest.paging import PAGE_SIZE
from webapp.review.facets import facet, kinds_in
from webapp.review.models import Adjudication, Stage
from webapp.review.payloads.gold import (
    GoldFilter,
    GoldPage,
    GoldQuery,
    GoldRow,
    GoldSummary,
    Neighbours,
    StageName,
)

MAX_READY_CHECKS = 10_000
"""How many of the newest changes are looked at for `ready`, so that it answers at any size."""

RULED = (Stage.DIFFERENCES, Stage.DECIDED)
"""The stages that accepting the rules finishes."""

_STAGES: dict[int, StageName] = {
    Stage.OPEN: "open",
    Stage.OPPOSITES: "opposites",
    Stage.FLAGGED: "flagged",
    Stage.DIFFERENCES: "differences",
    Stage.DECIDED: "decided",
    Stage.AGREED: "agreed",
    Stage.FINISHED: "finished",
}


def gold_layers(project: Project) -> QuerySet[StoredLayer]:
    return StoredLayer.objects.filter(author=_gold_author(project))


def adjudications(project: Project) -> QuerySet[Adjudication]:
    """Less those whose gold an import has since replaced."""
    replaced = StoredLayer.with_staged.filter(
        author=_gold_author(project), imported=True, version__gt=1
    )
    return Adjudication.objects.filter(project=project).exclude(pk__in=replaced.values("document"))


def unmerged(project: Project) -> QuerySet[Change]:
    """Changes that no run has seen. Where their document has gold, it is stale."""
    return Change.objects.filter(project=project, adjudicated=False)


def is_stale() -> Exists:
    return Exists(Change.objects.filter(document=OuterRef("document"), adjudicated=False))


def gold_summary(project: Project) -> GoldSummary:
    rows = adjudications(project)
    stages = _by_stage(rows)
    stale = _by_stage(rows.filter(_stale(project))) if stages else Counter()
    asking = rows.filter(stage=Stage.OPEN).aggregate(
        questions=Sum("open", default=0), opposed=Count("pk", filter=Q(opposites__gt=0))
    )
    gold = project.authors.filter(name=GOLD).first()
    with_gold = standing_of(gold).submitted if gold else 0
    ready, more_ready = ready_for_rules(project)
    return GoldSummary(
        documents=corpus_size(project),
        with_gold=with_gold,
        imported=max(0, with_gold - stages.total()),
        ready=ready,
        more_ready=more_ready,
        stale=stale.total(),
        finished=stages[Stage.FINISHED],
        unfinished=stages.total() - stages[Stage.FINISHED],
        agreed=stages[Stage.AGREED] - stale[Stage.AGREED],
        ruled=sum(stages[stage] - stale[stage] for stage in RULED),
        with_open_questions=stages[Stage.OPEN],
        open_questions=asking["questions"],
        with_opposites=stages[Stage.OPPOSITES] + asking["opposed"],
        rules=RULES,
    )


def gold_page(project: Project, wanted: GoldQuery) -> GoldPage:
    stage, document = map(int, wanted.after.split("-"))
    keys = _following(_shown(project, wanted), stage, document, PAGE_SIZE + 1)
    rows = Adjudication.objects.filter(pk__in=keys[:PAGE_SIZE]).order_by("stage", "pk")
    page = rows.values_list(
        "pk",
        "document__name",
        Left("document__text", EXCERPT_LENGTH),
        "stage",
        "differences",
        "undecided",
        "open",
        "opposites",
        "facets",
        is_stale(),
    )
    documents, last = [], ""
    for pk, name, excerpt, stage, total, undecided, asked, opposed, facets, stale in page:
        counts = total, undecided, asked, opposed
        documents.append(
            GoldRow(pk, name, excerpt, _STAGES[stage], *counts, kinds_in(facets), stale)
        )
        last = f"{stage}-{pk}"
    return GoldPage(documents, last if len(keys) > PAGE_SIZE else None)


def neighbours(project: Project, document: int, wanted: GoldFilter) -> Neighbours:
    others = _shown(project, wanted).exclude(pk=document)
    stage = Adjudication.objects.filter(pk=document).values_list("stage", flat=True).first() or 0
    backwards = others.order_by("-stage", "-pk").values_list("pk", flat=True)
    previous = backwards.filter(stage=stage, pk__lt=document).first()
    following = _following(others, stage, document, 1) or _following(others, 0, 0, 1)
    return Neighbours(
        previous or backwards.filter(stage__lt=stage).first(), next(iter(following), None)
    )


def _gold_author(project: Project) -> Subquery:
    return Subquery(project.authors.filter(name=GOLD).values("pk"))


def _stale(project: Project) -> Q:
    return Q(pk__in=unmerged(project).values("document"))


def _by_stage(rows: QuerySet[Adjudication]) -> Counter[int]:
    return Counter(dict(rows.values_list("stage").annotate(count=Count("*"))))


def ready_for_rules(project: Project) -> tuple[int, bool]:
    """A document's last layer always leaves a change, so only changes need looking at."""
    newest = unmerged(project).order_by("-pk").values_list("pk", flat=True)
    beyond = newest[MAX_READY_CHECKS : MAX_READY_CHECKS + 1].first()
    changed = in_corpus(unmerged(project).filter(pk__gt=beyond or 0), "document").values("document")
    authors = project.authors.filter(kind=AuthorKind.ANNOTATOR).values("pk")
    counts = (
        StoredLayer.objects.filter(document__in=changed)
        .values("document")
        .annotate(
            submitted=Count("pk", filter=Q(author__in=authors, state=WorkState.SUBMITTED)),
            gold=Count("pk", filter=Q(author=_gold_author(project))),
        )
    )
    layers = dict(counts.filter(submitted__gt=0, gold=0).values_list("document", "submitted"))
    needed = layers_needed(project, layers)
    return sum([count >= needed[pk] for pk, count in layers.items()]), beyond is not None


def _shown(project: Project, wanted: GoldFilter) -> QuerySet[Adjudication]:
    if wanted.rule is not None and wanted.rule not in RULES:
        raise InputError(f"There is no rule {wanted.rule!r}. The rules are: {', '.join(RULES)}.")
    rows = adjudications(project).filter(
        {
            "unfinished": Q(stage__in=range(Stage.FINISHED)),
            "open": Q(stage=Stage.OPEN),
            "opposites": Q(stage__lte=Stage.OPPOSITES, opposites__gt=0),
            "agreed": Q(stage=Stage.AGREED),
            "stale": _stale(project),
            "finished": Q(stage=Stage.FINISHED),
            "all": Q(),
        }[wanted.show]
    )
    if code := facet(wanted.kind, wanted.label, wanted.rule):
        rows = rows.filter(facets__contains=code)
    return wanted.narrow(rows, through="document")


def _following(rows: QuerySet[Adjudication], stage: int, document: int, count: int) -> list[int]:
    """Two ranges of the index, so that a page costs the same wherever it is."""
    keys = rows.order_by("stage", "pk").values_list("pk", flat=True)
    found = list(keys.filter(stage=stage, pk__gt=document)[:count])
    return found + list(keys.filter(stage__gt=stage)[: count - len(found)])
