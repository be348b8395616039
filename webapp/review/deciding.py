"""A person's answers to open questions."""

from collections import defaultdict
from collections.abc import Collection

from django.db import transaction

from annotator.adjudication import Decision, Outcome, Proposal, decide, settle
from webapp import stored
from webapp.layers.authors import named_author
from webapp.layers.models import GOLD
from webapp.layers.writing import put_layers
from webapp.projects.access import Access
from webapp.review.models import Adjudication, StoredDecision
from webapp.review.queries import adjudications


class AnsweredError(Exception):
    """Someone else has answered the question."""


def decisions_on(documents: Collection[int]) -> defaultdict[int, list[Decision]]:
    decisions = defaultdict(list)
    rows = StoredDecision.objects.filter(document__in=documents).order_by("pk")
    for document, text in rows.values_list("document", "decision"):
        decisions[document].append(stored.decode(text, Decision))
    return decisions


def outcome_of(adjudication: Adjudication) -> Outcome:
    proposal = stored.decode(adjudication.proposal, Proposal)
    decisions = decisions_on([adjudication.pk])[adjudication.pk]
    return settle(adjudication.document.text, proposal, decisions)


@transaction.atomic
def answer(*, access: Access, document: int, question: str, option: str) -> None:
    """Another person's answer is never overwritten; it must be taken back first."""
    adjudication = _locked(access, document)
    rows = StoredDecision.objects.filter(document=document, question=question)
    theirs = rows.exclude(user=access.person).first()
    if theirs and question in outcome_of(adjudication).answers:
        raise AnsweredError(f"{theirs.user.username} has answered this. Undo that to change it.")
    proposal = stored.decode(adjudication.proposal, Proposal)
    decision = decide(proposal, question, option, decisions_on([document])[document])
    rows.delete()
    StoredDecision.objects.create(
        document_id=document,
        question=question,
        decision=stored.encode(decision),
        user=access.person,
    )
    _remake_gold(access, adjudication)


@transaction.atomic
def take_back(*, access: Access, document: int, question: str) -> None:
    adjudication = _locked(access, document)
    StoredDecision.objects.filter(document=document, question=question).delete()
    _remake_gold(access, adjudication)


def _locked(access: Access, document: int) -> Adjudication:
    return adjudications(access.project).select_for_update().get(document=document)


def _remake_gold(access: Access, adjudication: Adjudication) -> None:
    outcome = outcome_of(adjudication)
    gold = named_author(project=access.project, name=GOLD)
    put_layers(author=gold, layers={adjudication.pk: outcome.gold})
    adjudication.questions, adjudication.open = len(outcome.questions), outcome.open
    adjudication.opposites = len(outcome.opposites)
    adjudication.save(update_fields=["questions", "open", "opposites"])
