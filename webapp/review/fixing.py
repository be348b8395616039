"""Giving many places of gold one label, or none. It is a sweep, with a step in each document."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, Min, Sum

from annotator import adjudication
from annotator.adjudication import wording
from annotator.collector import collector_paused
from annotator.edits import apply_edits
from annotator.errors import InputError
from annotator.fixes import Fixer, Place
from annotator.layer import Layer
from webapp import stored
from webapp.database.snapshots import snapshot
from webapp.layers.models import GOLD, StoredLayer
from webapp.projects.access import Access
from webapp.projects.models import Project
from webapp.review import imported
from webapp.review.casefiles import Casefile, in_turn, open_files, standing_steps
from webapp.review.deciding import record
from webapp.review.models import Fix, FixedDocument, Sweep
from webapp.review.payloads.sweeps import FixSummary, NewFix, SweepResult
from webapp.review.queue import adjudications
from webapp.review.storing import storing, until_stored

LISTED_FIXES = 20


class Forecast(NamedTuple):
    """For a document. `losses` has a list for each place."""

    version: str
    losses: list[list[str]]
    overrules: list[str]


@dataclass
class _Gold:
    """Without a `file`, it is imported."""

    row: StoredLayer
    file: Casefile | None
    amendment: imported.Amendment | None = None

    @property
    def version(self) -> str:
        return f"merged {self.file.row.version}" if self.file else f"imported {self.row.version}"

    @property
    def text(self) -> str:
        return self.row.document.text

    @property
    def layer(self) -> Layer:
        return self.file.outcome.gold if self.file else self.row.layer


def check_label(project: Project, label: str | None) -> None:
    offered = project.schema.offered.entity_labels
    if label is not None and label not in offered:
        raise InputError(f"{label} is not an entity label. Choose from {', '.join(offered)}.")


def forecasts(
    access: Access, places: Mapping[int, list[Place]], label: str | None
) -> dict[int, Forecast]:
    found = {}
    for gold in _open(access.project, places):
        key = gold.row.document_id
        fixer = Fixer(gold.text, access.project.schema, gold.layer, label)
        overrules = []
        if gold.file and gold.file.outcome.steps:
            outcome = gold.file.outcome
            decisions = adjudication.edit(outcome, fixer.plan(places[key]).operations)
            effects = {u.step: u.effect for u in adjudication.undone(outcome, decisions)}
            theirs = standing_steps([key]).filter(request_id__in=effects).exclude(user=access.user)
            for id, name in theirs.values_list("request_id", "user__username"):
                overrules.append(f"{name} decided otherwise: this {effects[str(id)]}")
        found[key] = Forecast(gold.version, fixer.losses(places[key]), overrules)
    return found


def fix(*, access: Access, request: NewFix) -> SweepResult:
    """Documents that have changed since the preview are skipped. A repeat finishes the request."""
    project = access.project
    check_label(project, request.to)
    sweep, _ = project.sweeps.get_or_create(request_id=request.request_id)
    if sweep.result:
        return stored.decode(sweep.result, SweepResult)
    row, _ = Fix.objects.get_or_create(sweep=sweep, defaults={"user": access.person})
    wanted: dict[int, dict[str, list[Place]]] = defaultdict(lambda: defaultdict(list))
    for case in request.cases:
        wanted[case.document][case.version].append(case.place)
    # A document that is fixed has another version, so a repeat passes over it.
    for keys in in_turn(project, wanted):
        _fix_some(access, {pk: wanted[pk] for pk in keys}, request, sweep)
    done = row.documents.aggregate(total=Sum("places", default=0), documents=Count("pk"))
    skipped = len(set(request.cases)) - done["total"]
    result = SweepResult(sweep.pk, done["total"], skipped, done["documents"])
    sweep.result = stored.encode(result)
    sweep.save()
    return result


def recent_fixes(project: Project) -> list[FixSummary]:
    rows = Fix.objects.filter(sweep__project=project).annotate(
        title=Min("documents__title"), total=Sum("documents__places"), count=Count("documents")
    )
    newest = rows.filter(count__gt=0).select_related("user").order_by("-pk")[:LISTED_FIXES]
    return [
        FixSummary(r.pk, r.title, r.total, r.count, r.user.username, r.created, r.undone)
        for r in newest
    ]


def _open(project: Project, documents: Collection[int]) -> Iterator[_Gold]:
    by_key = {row.pk: row for row in adjudications(project).filter(pk__in=documents)}
    layers = StoredLayer.objects.filter(document__in=documents, author__name=GOLD).order_by("pk")
    rows = [
        row for row in layers.select_related("document") if row.document.project_id == project.pk
    ]
    made = [by_key[r.document_id] for r in rows if not r.imported and r.document_id in by_key]
    files = {file.row.pk: file for file in open_files(project, made)}
    for row in rows:
        if row.imported or row.document_id in files:
            yield _Gold(row, files.get(row.document_id))


@until_stored
@collector_paused()
def _fix_some(
    access: Access, wanted: Mapping[int, dict[str, list[Place]]], request: NewFix, sweep: Sweep
) -> None:
    """`wanted` has each document's places, by the version that they were seen in."""
    with snapshot():
        opened = list(_open(access.project, wanted))
    fixed = [
        (gold, note)
        for gold in opened
        if (note := _fix(access, gold, wanted[gold.row.document_id][gold.version], request, sweep))
    ]
    with storing(access.project, [gold.file for gold, _ in fixed if gold.file], stay_finished=True):
        imported.hold([gold.row for gold, _ in fixed])
        for gold, note in fixed:
            if gold.amendment:
                imported.change(access, sweep.request_id, gold.amendment)
            note.save()


def _fix(
    access: Access, gold: _Gold, places: list[Place], request: NewFix, sweep: Sweep
) -> FixedDocument | None:
    """Nothing is stored yet."""
    schema, text = access.project.schema, gold.text
    places = [
        p for p in places if 0 <= p.start < p.end <= len(text) and text[p.start : p.end].strip()
    ]
    layer = gold.layer
    plan = Fixer(text, schema, layer, request.to).plan(places)
    if not plan.operations:
        return None
    if gold.file:
        decisions = adjudication.edit(gold.file.outcome, plan.operations)
        record(access, gold.file, sweep.request_id, "edit", decisions, request.reason, sweep)
    else:
        after = apply_edits(text, schema, layer, plan.operations)
        gold.amendment = imported.Amendment(gold.row, plan.operations, after)
    first = places[0]
    was = next((entity.label for entity in layer.entities if entity.id == first.entity), None)
    words = wording.quoted(text, [(first.start, first.end)])
    title = f"{words}: {was or 'unmarked'} → {request.to or 'unmarked'}"
    return FixedDocument(
        fix_id=sweep.pk,
        document_id=gold.row.document_id,
        title=f"{title} ({request.reason})" if request.reason else title,
        places=plan.places,
    )
