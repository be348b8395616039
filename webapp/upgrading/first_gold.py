"""Turning the first stored layout's answers into steps, once its tables are migrated.

The rules run again on the layers that they had then, so gold that was stale stays as it was.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from uuid import uuid4

from django.db import connection, transaction
from msgspec import Struct

from annotator.adjudication import (
    Decision,
    Outcome,
    Rulebook,
    Settings,
    Step,
    adjudicate,
    decide,
    differences,
)
from annotator.adjudication.identity import digest
from annotator.layer import Layer
from annotator.spans import merged
from webapp import stored
from webapp.accounts.models import User
from webapp.corpus.fields import FieldCensus
from webapp.jobs.models import JobKind
from webapp.jobs.services import ensure_job
from webapp.layers.models import StoredLayer
from webapp.projects.access import Access
from webapp.projects.models import Project, Role
from webapp.review.casefiles import Casefile, describe
from webapp.review.deciding import record
from webapp.review.merging import label_frequencies, new_run
from webapp.review.models import Adjudication, Run, Sources, StoredStep
from webapp.review.queue import gold_layers
from webapp.review.storing import store


class _Question(Struct):
    id: str
    entities: list[str]


class _Dispute(Struct):
    question: _Question


class _Proposal(Struct):
    layers: dict[str, Layer]
    disputes: list[_Dispute]


class _Answer(Struct):
    dispute: _Dispute


@transaction.atomic
def take_up() -> None:
    for project in Project.objects.all():
        census = FieldCensus()
        for meta in project.documents.order_by("pk").values_list("meta", flat=True).iterator():
            census.add(meta)
        census.store(project)
        ensure_job(project=project, kind=JobKind.AGREEMENT, urgent=False)
        book, run = Rulebook(project.schema, label_frequencies(project), Settings()), None
        for document, proposal in _proposals(project):
            if gold := gold_layers(project).filter(document=document, imported=False).first():
                run = run or new_run(project, book, revision=0)
                _take_up_document(gold, proposal, book, run)
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE first_proposals")
        cursor.execute("DROP TABLE first_decisions")


def _take_up_document(gold: StoredLayer, proposal: _Proposal, book: Rulebook, run: Run) -> None:
    document, sources = gold.document, stored.encode(proposal.layers)
    row = Adjudication(document=document, project=run.project, run=run, version=0, merged_version=1)
    row.sources_digest = digest(sources)
    file = Casefile(row, adjudicate(document.text, proposal.layers, book, []))
    describe(row, file.outcome)
    row.save()
    Sources.objects.create(document=document, layers=sources)
    store(run.project, [file])
    asked = {dispute.question.id for dispute in proposal.disputes}
    for question, user, created in _answers(document.pk):
        if decisions := _same_answer(file.outcome, question, gold.layer, question.id in asked):
            step = uuid4()
            record(Access(run.project, Role.ADJUDICATOR, user), file, step, "decide", decisions)
            store(run.project, [file])
            StoredStep.objects.filter(document=document, request_id=step).update(created=created)


def _same_answer(
    outcome: Outcome, question: _Question, gold: Layer, is_asked: bool
) -> tuple[Decision, ...]:
    """Of the options at the question's place, the one that comes closest to the gold it made.

    An answer to a question that was no longer asked counts only if it had an effect.
    """
    ends = [entity for entity in gold.entities if entity.id in question.entities]
    place = merged([span for entity in ends for span in entity.spans])
    wanted = _content(gold)
    best: tuple[Decision, ...] = ()
    least = (len(_content(outcome.gold) ^ wanted), outcome.open if is_asked else 0)
    for difference in differences(outcome):
        if difference.spans == place and difference.state != "decided":
            for option in difference.options:
                decisions = decide(outcome, difference.id, option.id)
                tried = outcome.after(Step("", decisions))
                distance = (len(_content(tried.gold) ^ wanted), tried.open)
                if distance < least:
                    best, least = decisions, distance
    return best


def _content(layer: Layer) -> set[object]:
    """Its items and their attributes, without the ids."""
    items: dict[str, object] = {e.id: (e.label, e.spans) for e in layer.entities}
    items |= {r.id: (r.label, items[r.source], items[r.target]) for r in layer.relations}
    attributes = {
        (items[item.id], *attribute)
        for kind in (layer.entities, layer.relations)
        for item in kind
        for attribute in item.attributes.items()
    }
    return {*items.values(), *attributes}


def _proposals(project: Project) -> Iterator[tuple[int, _Proposal]]:
    query = "SELECT document_id, proposal FROM first_proposals WHERE project_id = %s"
    with connection.cursor() as cursor:
        cursor.execute(query, [project.pk])
        for document, proposal in cursor:
            yield document, stored.decode(proposal, _Proposal)


def _answers(document: int) -> Iterator[tuple[_Question, User, datetime]]:
    query = "SELECT decision, user_id, created FROM first_decisions WHERE document_id = %s"
    with connection.cursor() as cursor:
        cursor.execute(f"{query} ORDER BY id", [document])
        for answer, user, created in cursor.fetchall():
            question = stored.decode(answer, _Answer).dispute.question
            made = datetime.fromisoformat(str(created)).replace(tzinfo=UTC)
            yield question, User.objects.get(pk=user), made
