"""The agreement job: count the documents that changed again, and adjust the totals."""

from collections.abc import Iterator
from itertools import combinations

from msgspec import Struct

from annotator.agreement import Counts, compare
from annotator.errors import InputError
from annotator.layer import Document
from webapp import stored
from webapp.agreement.models import DocumentCounts, Pair
from webapp.agreement.queries import uncounted
from webapp.corpus.queries import CHUNK_DOCUMENTS, chunks_of
from webapp.jobs.lease import Lease
from webapp.jobs.models import JobKind, JobState
from webapp.layers.models import Change
from webapp.layers.queries import annotators, submitted_on
from webapp.projects.models import Project

Authors = tuple[int, int]


class AgreementReport(Struct):
    documents: int


def count_agreement(lease: Lease) -> None:
    project = lease.project
    pending = uncounted(project).order_by("document")
    total, done = pending.values("document").distinct().count(), 0
    # Changes are read before layers: one that arrives in between stays pending.
    while notices := list(pending.values_list("pk", "document")[:CHUNK_DOCUMENTS]):
        for documents in chunks_of([document for _, document in notices]):
            lease.progress("Comparing layers", done, max(done, total))
            fresh = list(_compare(project, documents))
            with lease.writing():
                _replace_counts(project, list(documents), fresh)
                seen = [pk for pk, document in notices if document in documents]
                Change.with_staged.filter(pk__in=seen).update(counted=True)
            done += len(documents)
    with lease.writing():
        # Every submit starts one of these jobs, and they would bury the others in the list.
        project.jobs.filter(kind=JobKind.AGREEMENT, state=JobState.DONE).delete()
        lease.finish(AgreementReport(done))


def _compare(
    project: Project, documents: dict[int, Document]
) -> Iterator[tuple[int, Authors, Counts | None]]:
    for pk, layers in submitted_on(documents.keys(), annotators(project)).items():
        for a, b in combinations(sorted(layers), 2):
            try:
                yield pk, (a, b), compare(documents[pk].text, layers[a], layers[b])
            except InputError:
                yield pk, (a, b), None


def _replace_counts(
    project: Project, documents: list[int], fresh: list[tuple[int, Authors, Counts | None]]
) -> None:
    pairs = {(pair.a_id, pair.b_id): pair for pair in project.pairs.all()}
    for a, b in {authors for _, authors, _ in fresh} - pairs.keys():
        pairs[a, b] = project.pairs.create(a_id=a, b_id=b, totals=stored.encode(Counts()))
    totals = {pair.pk: stored.decode(pair.totals, Counts) for pair in pairs.values()}

    old = DocumentCounts.objects.filter(document__in=documents)
    for pair_id, text in old.values_list("pair", "counts"):
        totals[pair_id].subtract(stored.decode(text, Counts))
    old.delete()

    rows = []
    for document, authors, counts in fresh:
        pair_id = pairs[authors].pk
        totals[pair_id].add(counts or Counts())
        rows.append(
            DocumentCounts(
                document_id=document,
                pair_id=pair_id,
                counts=stored.encode(counts or Counts()),
                refused=counts is None,
            )
        )
    DocumentCounts.objects.bulk_create(rows)
    for pair in pairs.values():
        pair.totals = stored.encode(totals[pair.pk])
    Pair.objects.bulk_update(pairs.values(), ["totals"])
