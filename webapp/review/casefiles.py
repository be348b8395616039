"""Working out a document's gold from what is stored."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.db.models.functions import Length

from annotator.adjudication import (
    Decision,
    Frequencies,
    Outcome,
    Rulebook,
    Settings,
    Step,
    adjudicate,
)
from annotator.adjudication.identity import digest
from annotator.layer import Layer
from webapp import stored
from webapp.corpus.models import StoredDocument
from webapp.corpus.queries import among
from webapp.projects.models import Project
from webapp.review.facets import facets_of
from webapp.review.models import Adjudication, Run, Sources, Stage, StoredStep

DERIVED = (
    "stage",
    "finished_by",
    "differences",
    "undecided",
    "open",
    "opposites",
    "gold_digest",
    "facets",
)
"""The fields that `describe` sets."""

_WRITE_AT_ONCE = 25
_WRITE_CHARACTERS = 30_000
"""Together these keep a write transaction short."""


@dataclass
class Casefile:
    row: Adjudication
    outcome: Outcome
    unsaved: list[StoredStep] = field(default_factory=list)
    """Steps that the outcome has, and the log has not yet."""


def rulebook(project: Project, run: Run) -> Rulebook:
    frequencies = stored.decode(run.frequencies, Frequencies).under(project.schema)
    return Rulebook(project.schema, frequencies, stored.decode(run.settings, Settings))


def standing_steps(documents: Collection[int]) -> QuerySet[StoredStep]:
    return StoredStep.objects.filter(document__in=documents, undone_by=None).order_by("pk")


def decisions_in(text: str) -> tuple[Decision, ...]:
    return stored.decode(text, tuple[Decision, ...])


def logs(documents: Collection[int]) -> defaultdict[int, list[Step]]:
    steps = defaultdict(list)
    rows = standing_steps(documents).values_list("document", "request_id", "decisions")
    for document, id, decisions in rows:
        steps[document].append(Step(str(id), decisions_in(decisions)))
    return steps


def open_files(project: Project, rows: Iterable[Adjudication]) -> Iterator[Casefile]:
    by_key = {row.pk: row for row in rows}
    runs = Run.objects.filter(pk__in={row.run_id for row in by_key.values()})
    books = {run.pk: rulebook(project, run) for run in runs}
    steps = logs(by_key.keys())
    sources = Sources.objects.filter(pk__in=by_key.keys()).order_by("pk")
    for pk, text, layers in sources.values_list("pk", "document__text", "layers"):
        row, by_name = by_key[pk], stored.decode(layers, dict[str, Layer])
        yield Casefile(row, adjudicate(text, by_name, books[row.run_id], steps[pk]))


def describe(row: Adjudication, outcome: Outcome) -> None:
    """Bring the row up to date with the outcome, as an unfinished document."""
    row.differences, row.undecided = len(outcome.differing), outcome.undecided
    row.open, row.opposites = outcome.open, outcome.opposites
    row.stage, row.finished_by_id = _stage(outcome), None
    row.facets = facets_of(outcome)
    row.gold_digest = digest(outcome.gold, row.facets, row.undecided, row.open, row.opposites)


def in_turn(project: Project, documents: Iterable[int]) -> Iterator[list[int]]:
    """Those that are the project's, in groups that one transaction may change."""
    rows = StoredDocument.objects.filter(pk__in=among(documents), project=project).order_by("pk")
    keys, characters = [], 0
    for pk, length in list(rows.values_list("pk", Length("text"))):
        keys.append(pk)
        characters += length
        if len(keys) == _WRITE_AT_ONCE or characters >= _WRITE_CHARACTERS:
            yield keys
            keys, characters = [], 0
    if keys:
        yield keys


def _stage(outcome: Outcome) -> Stage:
    if outcome.open:
        return Stage.OPEN
    if outcome.opposites:
        return Stage.OPPOSITES
    if outcome.flagged:
        return Stage.FLAGGED
    if outcome.undecided:
        return Stage.DIFFERENCES
    return Stage.DECIDED if outcome.differing or outcome.standing else Stage.AGREED
