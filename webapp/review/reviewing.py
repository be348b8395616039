"""What the review page shows of one document."""

from msgspec import Struct

from annotator.adjudication import RULES, Fate, Question
from annotator.layer import Layer
from webapp.layers.models import AuthorKind, WorkState
from webapp.layers.payloads import DocumentDetail
from webapp.layers.queries import visible_layers
from webapp.projects.access import Access
from webapp.review.deciding import outcome_of
from webapp.review.models import StoredDecision
from webapp.review.queries import adjudications, is_stale, next_open


class AuthoredLayer(Struct):
    author: str
    body: Layer


class Answer(Struct):
    option: str
    by: str


class Review(Struct):
    """Where `stale`, the questions and fates are about earlier versions of the layers."""

    document: DocumentDetail
    layers: list[AuthoredLayer]
    gold: Layer | None
    gold_imported: bool
    stale: bool
    questions: list[Question]
    answers: dict[str, Answer]
    fates: list[Fate]
    opposites: list[str]
    rules: dict[str, str]
    next_open: int | None


def review(access: Access, pk: int) -> Review:
    document = access.project.documents.get(pk=pk)
    rows = visible_layers(access).filter(document=document, state=WorkState.SUBMITTED)
    layers = list(rows.select_related("author").order_by("author__name"))
    gold = next((row for row in layers if row.author.kind == AuthorKind.GOLD), None)
    page = Review(
        document=DocumentDetail.of(document),
        layers=[
            AuthoredLayer(row.author.name, row.layer)
            for row in layers
            if row.author.kind == AuthorKind.ANNOTATOR
        ],
        gold=gold.layer if gold else None,
        gold_imported=gold is not None and gold.imported,
        stale=False,
        questions=[],
        answers={},
        fates=[],
        opposites=[],
        rules=RULES,
        next_open=next_open(access.project, pk),
    )
    made = adjudications(access.project).filter(document=document).annotate(stale=is_stale())
    if adjudication := made.first():
        outcome = outcome_of(adjudication)
        decisions = StoredDecision.objects.filter(document=document)
        page.answers = {
            question: Answer(outcome.answers[question], username)
            for question, username in decisions.values_list("question", "user__username")
            if question in outcome.answers
        }
        page.stale = adjudication.stale
        page.questions = list(outcome.questions)
        page.fates = list(outcome.fates)
        page.opposites = list(outcome.opposites)
    return page
