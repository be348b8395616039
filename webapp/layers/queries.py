"""Reading layers. Blindness is enforced here: pages read only through `visible_layers`."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from msgspec import Struct

from annotator.errors import InputError
from annotator.layer import Document, Layer
from annotator.statistics import Statistics, count_layers
from annotator.suggestions import as_suggestions
from webapp import stored
from webapp.corpus.models import StoredDocument
from webapp.corpus.queries import among, chunks
from webapp.corpus.selection import Selection
from webapp.layers.authors import layer_name
from webapp.layers.models import GOLD, Author, AuthorKind, Change, StoredLayer, WorkState
from webapp.projects.access import Access
from webapp.projects.models import Project


class Queue(Struct):
    """One person's progress. `next` is their first unfinished document."""

    next: int | None
    done: int
    skipped: int
    total: int


def visible_layers(access: Access) -> QuerySet[StoredLayer]:
    """Everyone sees their own work and models'. Reviewers also see what others have submitted."""
    visible = Q(author__kind=AuthorKind.MODEL, withheld=False)
    if access.user is not None:
        visible |= Q(author__user=access.user)
    if access.reviews:
        visible |= Q(state=WorkState.SUBMITTED)
    return StoredLayer.objects.filter(visible, author__project=access.project)


def own_layers(access: Access) -> QuerySet[StoredLayer]:
    return StoredLayer.objects.filter(author__project=access.project, author__user=access.person)


def documents_in_state(access: Access, *states: WorkState) -> QuerySet[StoredDocument]:
    """Those on which the person's own layer is in one of the states, in order."""
    own = own_layers(access).filter(document=OuterRef("pk"))
    documents = access.project.documents.order_by("pk")
    if WorkState.NEW in states:
        return documents.exclude(Exists(own.exclude(state__in=states)))
    return documents.filter(Exists(own.filter(state__in=states)))


def unfinished(access: Access) -> QuerySet[StoredDocument, int]:
    return documents_in_state(access, WorkState.NEW, WorkState.DRAFT).values_list("pk", flat=True)


def queue(access: Access) -> Queue:
    states = dict(own_layers(access).values_list("state").annotate(Count("pk")))
    return Queue(
        next=unfinished(access).first(),
        done=states.get(WorkState.SUBMITTED, 0),
        skipped=states.get(WorkState.SKIPPED, 0),
        total=access.project.documents.count(),
    )


def suggestions(access: Access, document: StoredDocument) -> Layer:
    """The output of the model that was added to the project last."""
    predicted = visible_layers(access).filter(document=document, author__kind=AuthorKind.MODEL)
    newest = predicted.order_by("author").last()
    return as_suggestions(newest.layer) if newest else Layer()


def find_author(project: Project, name: str) -> Author:
    if author := project.authors.filter(name=layer_name(name)).first():
        return author
    names = ", ".join(project.authors.order_by("name").values_list("name", flat=True))
    known = f"Its layers are {names}." if names else "It has no layers yet."
    advice = " Adjudicate, or import gold." if name == GOLD else ""
    raise InputError(f"The project {project.name} has no layer called {name}. {known}{advice}")


def submitted(author: Author) -> QuerySet[StoredLayer]:
    return author.layers.filter(state=WorkState.SUBMITTED)


def submitted_on(
    documents: Collection[int], authors: Collection[int]
) -> dict[int, dict[int, Layer]]:
    """Submitted layers by document, then by author."""
    rows = StoredLayer.objects.filter(document__in=among(documents))
    layers: dict[int, dict[int, Layer]] = defaultdict(dict)
    # Filtered here, so that the database uses its index of documents whatever its statistics.
    for document, author, state, body in rows.values_list("document", "author", "state", "body"):
        if author in authors and state == WorkState.SUBMITTED:
            layers[document][author] = stored.decode(body, Layer)
    return layers


def annotated(
    first: Author, *others: Author, selection: Selection | None = None
) -> Iterator[tuple[Document, list[Layer]]]:
    """Each document that all these authors submitted, with their layers, in order."""
    authors = [author.pk for author in (first, *others)]
    chosen = (selection or Selection()).narrow(first.project.documents.all())
    for documents in chunks(chosen):
        layers = submitted_on(documents.keys(), authors)
        for pk, document in documents.items():
            if len(layers[pk]) == len(set(authors)):
                yield document, [layers[pk][author] for author in authors]


def all_submitted(author: Author) -> Iterator[Layer]:
    for body in submitted(author).values_list("body", flat=True).iterator():
        yield stored.decode(body, Layer)


def revision(project: Project) -> int:
    """Grows whenever submitted work changes, which takes a notice or an import. Both are kept."""
    notices = Change.objects.filter(project=project).count()
    return notices + project.batches.filter(staged=False).count()


def annotators(project: Project) -> dict[int, str]:
    return dict(project.authors.filter(kind=AuthorKind.ANNOTATOR).values_list("pk", "name"))


def statistics(project: Project, layer: str = GOLD) -> Statistics:
    """Gold may be asked for before there is any; its counts are then zero."""
    no_gold = layer == GOLD and not project.authors.filter(name=GOLD).exists()
    layers = iter(()) if no_gold else all_submitted(find_author(project, layer))
    return count_layers(layers, project.schema, project.documents.count())
