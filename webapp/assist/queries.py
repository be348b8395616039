"""Finding models, and scoring one layer against another."""

from typing import Literal

from django.db.models import Q, QuerySet
from msgspec import Struct

from annotator.agreement import ModeScore
from annotator.errors import InputError
from annotator.n2c2_scorer import score_n2c2
from webapp.agreement.queries import between
from webapp.assist.models import TrainedModel
from webapp.layers.models import GOLD
from webapp.layers.queries import annotated, find_author, submitted
from webapp.projects.access import Access
from webapp.projects.models import Project, Role

Scorer = Literal["twinmark", "n2c2"]


class EvaluationQuery(Struct):
    layer: str
    against: str = GOLD
    scorer: Scorer = "twinmark"


class Evaluation(Struct):
    """In each mode, `a` counts the reference and `b` the predictions."""

    documents: int
    modes: dict[str, ModeScore]
    trained_on: int
    """How many of these documents the model learned from. They flatter its scores."""
    not_compared: list[str]


def usable_models(access: Access) -> QuerySet[TrainedModel]:
    """A model carries traces of its data, so only a manager of its project may take it along."""
    models = TrainedModel.objects.select_related("project").order_by("-pk")
    if access.user is None or access.user.is_superuser:
        return models
    managed = access.user.memberships.filter(role=Role.MANAGER).values("project")
    return models.filter(Q(project=access.project) | Q(project__in=managed))


def find_model(access: Access, name: str) -> TrainedModel:
    """The project's own model of that name, or else the only one. `PROJECT/MODEL` is exact."""
    models = {f"{model.project.name}/{model.name}": model for model in usable_models(access)}
    if found := models.get(f"{access.project.name}/{name}") or models.get(name):
        return found
    namesakes = [path for path, model in models.items() if model.name == name]
    if len(namesakes) == 1:
        return models[namesakes[0]]
    if namesakes:
        raise InputError(f"Several projects have that model. Name one: {', '.join(namesakes)}.")
    known = f"The models are {', '.join(models)}." if models else "Train one first."
    raise InputError(f"There is no model called {name}. {known}")


def evaluate(project: Project, wanted: EvaluationQuery) -> Evaluation:
    reference, predicted = find_author(project, wanted.against), find_author(project, wanted.layer)
    trained_on = 0
    if model := project.trained_models.filter(name=predicted.name).first():
        scored = submitted(reference).filter(document__layers__author=predicted)
        learned = set(model.manifest.split.train.document_ids)
        trained_on = len(learned.intersection(scored.values_list("document__name", flat=True)))
    if wanted.scorer == "n2c2":
        scores = score_n2c2(
            (document.text, gold, guess)
            for document, (gold, guess) in annotated(reference, predicted)
        )
        return Evaluation(scores.documents, scores.modes, trained_on, [])
    found = between(project, reference.name, predicted.name)
    return Evaluation(found.documents, found.modes, trained_on, found.not_compared)
