"""The adjudication job: run the rules on every document that has two or more submitted layers."""

from collections import Counter
from collections.abc import Collection
from itertools import chain

from msgspec import Struct

from annotator.adjudication import (
    Frequencies,
    Outcome,
    Proposal,
    count_frequencies,
    propose,
    settle,
    tally,
)
from annotator.errors import InputError
from annotator.layer import Document
from webapp import stored
from webapp.corpus.queries import chunks
from webapp.corpus.selection import Selection
from webapp.jobs.lease import Lease
from webapp.layers.authors import named_author
from webapp.layers.models import GOLD, AuthorKind, Change
from webapp.layers.queries import all_submitted, annotators, submitted_on
from webapp.layers.writing import put_layers
from webapp.projects.models import Project
from webapp.review.deciding import decisions_on
from webapp.review.models import Adjudication, Run
from webapp.review.queries import gold_layers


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
    """Documents with just one submitted layer."""
    imported_gold: int
    """Documents that were left alone, since their gold was imported."""
    finished: int
    """Documents that were left alone, since they are finished and their layers are unchanged."""
    not_merged: list[str]
    """Documents that the rules refused, each with the cause."""
    rules: dict[str, dict[str, int]]

    def count(self, outcomes: Collection[Outcome]) -> None:
        for outcome in outcomes:
            self.documents += 1
            self.entities += len(outcome.gold.entities)
            self.relations += len(outcome.gold.relations)
            self.open_questions += outcome.open
        for rule, fates in tally(chain.from_iterable(o.fates for o in outcomes)).items():
            self.rules[rule] = dict(Counter(self.rules.get(rule)) + Counter(fates))


class _Cursor(Struct):
    frequencies: Frequencies
    report: AdjudicationReport
    run: int | None = None
    after: int = 0
    seen: int = 0


def run_rules(lease: Lease) -> None:
    project = lease.project
    cursor = lease.cursor(_Cursor) or _begin(lease)
    total = project.documents.count()
    for documents in chunks(project, after=cursor.after):
        lease.progress("Applying the rules", cursor.seen, total)
        # Changes are read before layers: one that arrives in between leaves the gold stale.
        notices = list(
            Change.objects.filter(document__in=documents.keys(), adjudicated=False).values_list(
                "pk", "document"
            )
        )
        proposals = _propose(project, documents, cursor)
        with lease.writing():
            _store(project, documents, proposals, cursor)
            if not cursor.report.dry_run:
                seen = [pk for pk, document in notices if document in proposals]
                Change.with_staged.filter(pk__in=seen).update(adjudicated=True)
            cursor.after = max(documents)
            cursor.seen += len(documents)
            lease.advance(cursor)
    lease.finish(cursor.report)


def _begin(lease: Lease) -> _Cursor:
    lease.progress("Counting labels", 0, 0)
    authors = lease.project.authors.filter(kind=AuthorKind.ANNOTATOR)
    frequencies = count_frequencies(chain.from_iterable(map(all_submitted, authors)))
    dry_run = lease.options(AdjudicationOptions).dry_run
    return _Cursor(frequencies, AdjudicationReport(dry_run, 0, 0, 0, 0, 0, 0, 0, [], {}))


def _propose(
    project: Project, documents: dict[int, Document], cursor: _Cursor
) -> dict[int, Proposal]:
    names = annotators(project)
    gold = gold_layers(project).filter(document__in=documents.keys(), imported=True)
    imported = set(gold.values_list("document", flat=True))
    work = submitted_on(documents.keys(), names)
    # An import may have brought new labels since the job began.
    project.refresh_from_db(fields=["schema_json"])
    schema, report = project.schema, cursor.report
    proposals = {}
    for pk, layers in work.items():
        if pk in imported:
            report.imported_gold += 1
        elif len(layers) < 2:
            report.waiting += 1
        else:
            by_name = {names[author]: layer for author, layer in layers.items()}
            try:
                proposals[pk] = propose(documents[pk].text, by_name, schema, cursor.frequencies)
            except InputError as error:
                report.not_merged.append(f"{documents[pk].id}: {error}")
    return proposals


def _store(
    project: Project,
    documents: dict[int, Document],
    proposals: dict[int, Proposal],
    cursor: _Cursor,
) -> None:
    # Locked before the decisions are read, so that one made at this moment is not overwritten.
    earlier = Adjudication.objects.filter(document__in=proposals.keys())
    list(earlier.select_for_update().values_list("pk"))
    decisions = decisions_on(proposals.keys())
    outcomes = {
        pk: settle(documents[pk].text, proposal, decisions[pk])
        for pk, proposal in proposals.items()
    }
    cursor.report.count(outcomes.values())
    if cursor.report.dry_run or not outcomes:
        return
    if cursor.run is None:
        run = Run.objects.create(project=project, frequencies=stored.encode(cursor.frequencies))
        cursor.run = run.pk
    put_layers(
        author=named_author(project=project, name=GOLD),
        layers={pk: outcome.gold for pk, outcome in outcomes.items()},
    )
    Adjudication.objects.bulk_create(
        (
            Adjudication(
                document_id=pk,
                project_id=project.pk,
                run_id=cursor.run,
                questions=len(outcome.questions),
                open=outcome.open,
                opposites=len(outcome.opposites),
                proposal=stored.encode(proposals[pk]),
            )
            for pk, outcome in outcomes.items()
        ),
        update_conflicts=True,
        unique_fields=["document"],
        update_fields=["run", "questions", "open", "opposites", "proposal"],
    )
