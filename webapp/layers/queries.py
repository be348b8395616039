"""Reading layers. Blindness is enforced here: pages read only through `visible_layers`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum

from annotator.errors import InputError
from annotator.layer import Document, Layer
from annotator.statistics import Statistics, count_layers
from webapp import stored
from webapp.corpus.models import StoredDocument
from webapp.corpus.queries import CHUNK_DOCUMENTS, among, by_authors, chunks, in_corpus
from webapp.corpus.selection import ROUND, Selection
from webapp.layers.authors import layer_name
from webapp.layers.models import (
    GOLD,
    Author,
    AuthorKind,
    Change,
    RoundDocument,
    StoredLayer,
    WorkState,
)
from webapp.projects.access import Access
from webapp.projects.models import Project


def visible_layers(access: Access) -> QuerySet[StoredLayer]:
    """Everyone sees their own work and models'. Reviewers also see what others have submitted.

    So does an annotator, on a document of an opened training round that they have submitted.
    """
    audible = Q(author__private=False)
    if access.user is not None:
        audible |= Q(author__private_to=access.user)
    visible = Q(audible, author__kind=AuthorKind.MODEL, withheld=False)
    if access.user is not None:
        visible |= Q(author__user=access.user)
    if access.reviews:
        visible |= Q(state=WorkState.SUBMITTED)
    elif discussed := list(discussed_documents(access)):
        kind = AuthorKind.ANNOTATOR
        visible |= Q(state=WorkState.SUBMITTED, author__kind=kind, document__in=among(discussed))
    return StoredLayer.objects.filter(visible, author__project=access.project)


def discussed_documents(access: Access) -> QuerySet[RoundDocument, int]:
    opened = RoundDocument.objects.filter(
        round__project=access.project, round__opened__isnull=False
    )
    own = own_layers(access).filter(document=OuterRef("pk"), state=WorkState.SUBMITTED)
    return opened.filter(Exists(own)).values_list("pk", flat=True)


def own_layers(access: Access) -> QuerySet[StoredLayer]:
    return StoredLayer.objects.filter(author__project=access.project, author__user=access.person)


def models_in_turn(access: Access) -> QuerySet[Author]:
    """The models that may suggest to this person, the one in use first."""
    models = access.project.authors.filter(kind=AuthorKind.MODEL)
    audible = models.filter(Q(private=False) | Q(private_to=access.person))
    return audible.order_by(F("preannotated").desc(nulls_last=True), "-pk")


def predictions(access: Access, document: StoredDocument) -> Layer:
    """The output of the model in use, or of the latest that has one for this document.

    Reviewers annotate too, so even they get none where a model would recite gold.
    """
    turn = list(models_in_turn(access).values_list("pk", flat=True))
    if not turn:
        return Layer()
    rows = visible_layers(access).filter(document=document, author__in=turn, withheld=False)
    bodies = dict(rows.values_list("author", "body"))
    return next((stored.decode(bodies[pk], Layer) for pk in turn if pk in bodies), Layer())


def find_author(project: Project, name: str) -> Author:
    if author := project.authors.filter(name=layer_name(name)).first():
        return author
    names = ", ".join(project.authors.order_by("name").values_list("name", flat=True))
    known = f"Its layers are {names}." if names else "It has no layers yet."
    advice = " Adjudicate, or import gold." if name == GOLD else ""
    raise InputError(f"The project {project.name} has no layer called {name}. {known}{advice}")


def submitted(author: Author) -> QuerySet[StoredLayer]:
    """On the corpus."""
    return in_corpus(author.layers.filter(state=WorkState.SUBMITTED), "document")


def selected(project: Project, selection: Selection) -> QuerySet[StoredDocument]:
    """Training documents are among them only where their round is asked for by name."""
    documents = selection.narrow(project.documents.all())
    return documents if selection.field == ROUND else in_corpus(documents)


def submitted_on(
    documents: Collection[int], authors: Collection[int]
) -> dict[int, dict[int, Layer]]:
    """Submitted layers by document, then by author. Those that were not done blind are left out."""
    rows = by_authors(StoredLayer.objects.filter(document__in=among(documents)), authors)
    opened = RoundDocument.objects.filter(pk__in=among(documents), round__opened__isnull=False)
    if discussed := list(opened.values_list("pk", flat=True)):
        late = rows.filter(document__in=discussed, author__kind=AuthorKind.ANNOTATOR, blind=None)
        rows = rows.exclude(pk__in=among(late.values_list("pk", flat=True)))
    layers: dict[int, dict[int, Layer]] = defaultdict(dict)
    done = rows.filter(state=WorkState.SUBMITTED)
    for document, author, body in done.values_list("document", "author", "body"):
        layers[document][author] = stored.decode(body, Layer)
    return layers


def annotated(
    first: Author,
    *others: Author,
    selection: Selection | None = None,
    training: bool = False,
    progress: Callable[[int], None] | None = None,
) -> Iterator[tuple[Document, list[Layer]]]:
    """Each document that all these authors submitted, with their layers, in order."""
    authors = [author.pk for author in (first, *others)]
    project, selection = first.project, selection or Selection()
    chosen = selection.narrow(project.documents.all()) if training else selected(project, selection)
    done = 0
    for documents in chunks(chosen):
        if progress:
            progress(done)
        done += len(documents)
        layers = submitted_on(documents.keys(), authors)
        for pk, document in documents.items():
            if len(layers[pk]) == len(set(authors)):
                yield document, [layers[pk][author] for author in authors]


def all_submitted(author: Author, progress: Callable[[int], None] | None = None) -> Iterator[Layer]:
    for done, body in enumerate(submitted(author).values_list("body", flat=True).iterator()):
        if progress and not done % CHUNK_DOCUMENTS:
            progress(done)
        yield stored.decode(body, Layer)


def revision(project: Project) -> int:
    """Grows whenever submitted work changes, which takes a notice, a withdrawal or an import."""
    notices = Change.objects.filter(project=project).count()
    withdrawn: int = project.withdrawn.aggregate(total=Sum("notices", default=0))["total"]
    return notices + withdrawn + project.batches.filter(staged=False).count()


def annotators(project: Project) -> dict[int, str]:
    return dict(project.authors.filter(kind=AuthorKind.ANNOTATOR).values_list("pk", "name"))


def statistics(
    project: Project, layer: str = GOLD, progress: Callable[[int], None] | None = None
) -> Statistics:
    """Gold may be asked for before there is any; its counts are then zero."""
    no_gold = layer == GOLD and not project.authors.filter(name=GOLD).exists()
    layers = iter(()) if no_gold else all_submitted(find_author(project, layer), progress)
    return count_layers(layers, project.schema, in_corpus(project.documents.all()).count())
