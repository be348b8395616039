"""Counts that requests read instead of counting.

A save adjusts them. Whatever changes many rows at once calls `recount`, and the next reader counts.
That holds no lock, since it reads the whole corpus.
"""

from collections.abc import Collection, Mapping
from itertools import zip_longest

from django.db import transaction
from django.db.models import F, Func, IntegerField, Q, QuerySet, Subquery
from django.utils import timezone

from webapp.corpus.models import StoredDocument
from webapp.corpus.queries import among, in_corpus
from webapp.layers.models import (
    AS_IMPORTED,
    GOLD,
    Author,
    ProjectQueue,
    Standing,
    StoredLayer,
    Workday,
    WorkState,
)
from webapp.layers.plans import Plan, lock_queue
from webapp.projects.models import Project

COUNTED = {
    "submitted": Q(state=WorkState.SUBMITTED),
    "skipped": Q(state=WorkState.SKIPPED),
    "imported": AS_IMPORTED,
}


def corpus_size(project: Project) -> int:
    size, recounts = _queue_row(project.pk)
    if size is None:
        size = in_corpus(project.documents.all()).count()
        with transaction.atomic():
            if lock_queue(project).recounts == recounts:
                ProjectQueue.objects.filter(pk=project.pk).update(documents=size)
    return size


def standing_of(author: Author) -> Standing:
    own = Standing.objects.filter(pk=author.pk)
    if row := next(iter(own.filter(counted=True)), None):
        return row
    _, recounts = _queue_row(author.project_id)
    Standing.objects.get_or_create(author=author)
    layers, training = author.layers.all(), training_layers(author.project_id).filter(author=author)
    # One statement sees one moment, so what the row is off by stays so, whatever is saved later.
    row = own.annotate(
        **{
            f"missing_{name}": _count(layers.filter(kind)) - _count(training.filter(kind)) - F(name)
            for name, kind in COUNTED.items()
        }
    ).get()
    missing = {name: getattr(row, f"missing_{name}") for name in COUNTED}
    with transaction.atomic():
        if lock_queue(author.project).recounts == recounts:
            corrected = {name: F(name) + count for name, count in missing.items()}
            own.filter(counted=False).update(counted=True, **corrected)
    for name, count in missing.items():
        setattr(row, name, getattr(row, name) + count)
    return row


def training_layers(project: int) -> QuerySet[StoredLayer]:
    """They are in no standing, and few enough to count."""
    documents = StoredDocument.with_staged.filter(training=True).values_list("pk", "project")
    layers = StoredLayer.with_staged.filter(
        document__in=among(pk for pk, owner in documents if owner == project)
    )
    return StoredLayer.objects.filter(pk__in=layers.values("pk"))


def _queue_row(project: int) -> tuple[int | None, int]:
    row = ProjectQueue.objects.filter(pk=project).values_list("documents", "recounts")
    return next(iter(row), (None, 0))


def _count(layers: QuerySet[StoredLayer]) -> Subquery:
    return Subquery(layers.values(count=Func("pk", function="COUNT", output_field=IntegerField())))


def stamp(project: Project, authors: Collection[int]) -> object:
    """Different after any change to what these authors have submitted, but a relabelling."""
    changes = dict(Standing.objects.filter(pk__in=authors).values_list("pk", "changes"))
    return _queue_row(project.pk)[1], [(author, changes.get(author, 0)) for author in authors]


def is_counted(project: Project) -> bool:
    """Whether the corpus's size and gold's standing can be read without storing them first."""
    gold = project.authors.filter(name=GOLD).exclude(standing__counted=True)
    size = ProjectQueue.objects.filter(pk=project.pk, documents__isnull=False)
    return size.exists() and not gold.exists()


def layers_asked(project: Project, plan: Plan | None, held: Mapping[int, int] = {}) -> int:
    """On the documents without imported gold. Without a plan, the two that the rules need.

    `held` counts documents by how many layers they have. A layer beyond the plan is added, since
    it fills no other document's place.
    """
    gold = next(iter(project.authors.filter(name=GOLD)), None)
    documents = corpus_size(project) - (standing_of(gold).imported if gold else 0)
    plan = plan or Plan()
    wanted = [documents, *[round(documents * plan.overlap / 100)] * (plan.annotators - 1)]
    found = [sum(held[n] for n in held if n > place) for place in range(max(held, default=0))]
    return sum(map(max, zip_longest(wanted, found, fillvalue=0)))


def adjust(author: int, *, submitted: int = 0, skipped: int = 0, imported: int = 0) -> None:
    """In the transaction that changes finished layers, even if their numbers stay."""
    steps = {"submitted": submitted, "skipped": skipped, "imported": imported, "changes": 1}
    change = {name: F(name) + step for name, step in steps.items() if step}
    while not Standing.objects.filter(pk=author).update(**change):
        Standing.objects.get_or_create(author_id=author)


def note_submission(author: int, milliseconds: int) -> None:
    day, _ = Workday.objects.get_or_create(author_id=author, date=timezone.localdate())
    Workday.objects.filter(pk=day.pk).update(
        submitted=F("submitted") + 1, milliseconds=F("milliseconds") + milliseconds
    )


def recount(project: Project, *, authors: Collection[int] | None = None) -> None:
    """In the transaction that adds or removes documents or layers, before it does.

    With `authors`, the documents stay as they are, and so do the layers of all others.
    """
    lock_queue(project)
    size = {"documents": None} if authors is None else {}
    ProjectQueue.objects.filter(pk=project.pk).update(recounts=F("recounts") + 1, **size)
    changing = project.authors.all() if authors is None else authors
    Standing.objects.filter(author__in=changing).update(counted=False)


def rewind(project: Project) -> None:
    """Search every queue from its start again, since documents that it passed may be wanted."""
    rows = Standing.objects.filter(author__in=project.authors.all())
    rows.update(bookmarks="{}", rewound=F("rewound") + 1)
