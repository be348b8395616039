"""The adjudication job: run the rules on every document that has all the layers that it needs."""

from collections import Counter
from itertools import chain

from django.db import transaction
from msgspec import Struct

from annotator.adjudication import Frequencies, Rulebook, Settings, tally
from annotator.collector import collector_paused
from annotator.errors import InputError
from annotator.layer import Document
from webapp import bulk
from webapp.corpus.models import StoredDocument
from webapp.corpus.queries import chunks, in_corpus
from webapp.corpus.selection import Selection
from webapp.jobs.lease import Lease
from webapp.layers.models import Change, StoredLayer
from webapp.layers.plans import layers_needed
from webapp.layers.queries import revision
from webapp.layers.standings import corpus_size
from webapp.projects.access import Access
from webapp.projects.services import RelabellingError, hold_schema
from webapp.review.casefiles import rulebook
from webapp.review.configuring import settings_of
from webapp.review.merging import Merge, label_frequencies, new_run
from webapp.review.models import Adjudication, Sources
from webapp.review.storing import until_stored

MAX_RECOUNTED = 20_000
"""In a larger corpus, merging one document does not count the labels of all the others again."""


class AdjudicationOptions(Selection, frozen=True, forbid_unknown_fields=True):
    dry_run: bool = False


class AdjudicationReport(Struct):
    """`rules` counts the annotators' items by the rule that decided them, then by their fate."""

    dry_run: bool
    documents: int
    entities: int
    relations: int
    open_questions: int
    waiting: int
    """Documents with fewer submitted layers than they need."""
    imported_gold: int
    """Documents that were left alone, since their gold was imported."""
    finished: int
    """Documents that were left alone, since they are finished and their layers are unchanged."""
    not_merged: list[str]
    """Documents that the rules refused, each with the cause."""
    rules: dict[str, dict[str, int]]

    def count(self, merge: Merge) -> None:
        outcomes = merge.outcomes.values()
        for outcome in outcomes:
            self.documents += 1
            self.entities += len(outcome.gold.entities)
            self.relations += len(outcome.gold.relations)
            self.open_questions += outcome.open
        self.waiting += len(merge.waiting)
        self.imported_gold += len(merge.imported)
        self.finished += len(merge.finished)
        self.not_merged += merge.refused.values()
        for rule, fates in tally(chain.from_iterable(o.fates for o in outcomes)).items():
            self.rules[rule] = dict(Counter(self.rules.get(rule)) + Counter(fates))


class _Cursor(Struct):
    revision: int
    frequencies: Frequencies
    settings: Settings
    report: AdjudicationReport
    run: int | None = None
    after: int = 0
    seen: int = 0


def run_rules(lease: Lease) -> None:
    project, options = lease.project, lease.options(AdjudicationOptions)
    cursor = lease.cursor(_Cursor) or _begin(lease, options)
    book = Rulebook(project.schema, cursor.frequencies, cursor.settings)
    chosen = options.narrow(in_corpus(project.documents.all()))
    total = chosen.count()
    if options.field is not None and not total:
        raise InputError(f"No document has {options.value!r} as its {options.field}.")
    survey = bulk.Survey(Adjudication, Sources, StoredLayer, Change)
    for documents in chunks(chosen, after=cursor.after):
        lease.progress("Applying the rules", cursor.seen, total)
        _run_on(documents, lease, book, cursor)
        survey.add(len(documents))
    survey.finish()
    lease.finish(cursor.report)


@collector_paused()
def _run_on(documents: dict[int, Document], lease: Lease, book: Rulebook, cursor: _Cursor) -> None:
    merge = Merge(lease.project, documents, book)
    cursor.report.count(merge)
    _store_chunk(merge, documents, lease, book, cursor)


@until_stored
def _store_chunk(
    merge: Merge, documents: dict[int, Document], lease: Lease, book: Rulebook, cursor: _Cursor
) -> None:
    merge.catch_up()
    with lease.writing():
        if not cursor.report.dry_run:
            run = cursor.run or new_run(lease.project, book, cursor.revision).pk
            merge.store(run)
            cursor.run = run
        cursor.after = max(documents)
        cursor.seen += len(documents)
        lease.advance(cursor)


@until_stored
@collector_paused()
def merge_one(*, access: Access, document: StoredDocument) -> None:
    """With the project's settings, and the last run's frequencies if no layer has changed."""
    project = access.project
    if document.training:
        raise InputError(f"{document.name} is a training document, so it gets no gold.")
    run = project.runs.order_by("pk").last() if corpus_size(project) > MAX_RECOUNTED else None
    now = run.revision if run else revision(project)
    run = run or project.runs.filter(revision=now).order_by("pk").last()
    last = run and rulebook(project, run)
    frequencies = last.frequencies if last else label_frequencies(project)
    book = Rulebook(project.schema, frequencies, settings_of(project))
    merge = Merge(project, {document.pk: document.document}, book)
    if merge.imported:
        raise InputError(f"The gold of {document.name} was imported, so the rules leave it alone.")
    if not (merge.outcomes or merge.finished or merge.orphaned):
        needed = layers_needed(project, [document.pk])[document.pk]
        layers = {1: "a submitted layer", 2: "two submitted layers"}.get(
            needed, f"{needed} submitted layers"
        )
        waiting = f"{document.name} needs {layers} before the rules can make its gold."
        raise InputError(merge.refused.get(document.pk, waiting))
    with transaction.atomic():
        if hold_schema(project) or project.schema != book.schema:
            raise RelabellingError
        merge.store((run if run and last == book else new_run(project, book, now)).pk)


def _begin(lease: Lease, options: AdjudicationOptions) -> _Cursor:
    lease.progress("Counting labels", 0, 0)
    report = AdjudicationReport(options.dry_run, 0, 0, 0, 0, 0, 0, 0, [], {})
    now = revision(lease.project)
    return _Cursor(now, label_frequencies(lease.project), settings_of(lease.project), report)
