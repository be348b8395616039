"""Reading agreement: from the stored totals, or straight from any two layers."""

from django.db.models import QuerySet
from msgspec import Struct

from annotator.agreement import Counts, ModeScore, compare, mean_scores, score
from annotator.errors import InputError
from webapp import stored
from webapp.agreement.models import DocumentCounts, Pair
from webapp.layers.models import Change
from webapp.layers.queries import annotated, find_author
from webapp.projects.models import Project


class PairAgreement(Struct):
    a: str
    b: str
    documents: int
    modes: dict[str, ModeScore]

    @classmethod
    def of(cls, a: str, b: str, counts: Counts) -> "PairAgreement":
        return cls(a, b, counts.documents, score(counts).modes)


class Agreement(Struct):
    """`modes` is the mean over the pairs. `pending` documents have changed since being counted."""

    documents: int
    modes: dict[str, ModeScore]
    pairs: list[PairAgreement]
    pending: int
    not_compared: list[str]
    """Documents whose entities overlap too densely to be matched."""


def uncounted(project: Project) -> QuerySet[Change]:
    return Change.objects.filter(project=project, counted=False)


def between_annotators(project: Project) -> Agreement:
    pending = uncounted(project).values("document").distinct().count()
    shared = sorted(
        filter(
            lambda pair: pair[2].documents, map(_by_name, project.pairs.select_related("a", "b"))
        ),
        key=lambda pair: pair[:2],
    )
    scores = mean_scores([score(counts) for _, _, counts in shared])
    rows = DocumentCounts.objects.filter(pair__project=project)
    documents = scores.documents
    if len(shared) > 1:
        documents = rows.filter(refused=False).values("document").distinct().count()
    refused = rows.filter(refused=True).values_list("document__name", flat=True).distinct()
    pairs = [PairAgreement.of(*pair) for pair in shared]
    return Agreement(documents, scores.modes, pairs, pending, sorted(refused))


def between(project: Project, a: str, b: str) -> Agreement:
    first, second = find_author(project, a), find_author(project, b)
    counts, refused = Counts(), []
    for document, layers in annotated(first, second):
        try:
            counts.add(compare(document.text, *layers))
        except InputError:
            refused.append(document.id)
    pair = PairAgreement.of(first.name, second.name, counts)
    return Agreement(pair.documents, pair.modes, [pair] if pair.documents else [], 0, refused)


def _by_name(pair: Pair) -> tuple[str, str, Counts]:
    counts = stored.decode(pair.totals, Counts)
    if pair.a.name <= pair.b.name:
        return pair.a.name, pair.b.name, counts
    return pair.b.name, pair.a.name, counts.swapped()
