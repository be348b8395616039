from datetime import datetime

from drf_spectacular.utils import extend_schema
from msgspec import Struct, structs
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from ml import availability, recipes
from webapp.assist import queries
from webapp.assist.models import TrainedModel
from webapp.assist.preannotating import PreannotationOptions, check_preannotation
from webapp.assist.training import TrainingOptions, TrainingReport, check_training
from webapp.jobs.api import JobDetail, accepted
from webapp.jobs.models import JobKind
from webapp.jobs.services import start_job
from webapp.layers.models import GOLD
from webapp.projects.models import Role
from webapp.projects.views import ProjectView
from webapp.rest.openapi import parameters
from webapp.rest.payloads import body, query


class ModelDetail(Struct):
    id: int
    name: str
    project: int
    project_name: str
    layer: str
    created: datetime
    recipe: recipes.Recipe
    labels: list[str]
    report: TrainingReport

    @classmethod
    def of(cls, model: TrainedModel) -> "ModelDetail":
        manifest = model.manifest
        return cls(
            id=model.pk,
            name=model.name,
            project=model.project_id,
            project_name=model.project.name,
            layer=model.layer,
            created=model.created,
            recipe=manifest.recipe,
            labels=list(manifest.labels),
            report=TrainingReport.of(model.name, manifest),
        )


class ModelList(Struct):
    """This project's models and those of others that the caller manages, newest first."""

    models: list[ModelDetail]
    recipes: list[recipes.Recipe]
    default_recipe: str
    install_command: str | None
    """Given where the libraries for neural models are missing."""


class NewModel(Struct, forbid_unknown_fields=True):
    """`toml` is a recipe of one's own. It and `encoder` are for administrators."""

    name: str
    recipe: str = recipes.DEFAULT
    toml: str | None = None
    encoder: str | None = None
    layer: str = GOLD
    split_field: str | None = None
    replace: bool = False


class ModelsView(ProjectView):
    read_role = Role.ADJUDICATOR

    @extend_schema(responses=ModelList)
    def get(self, request: Request) -> Response:
        listed = ModelList(
            models=[ModelDetail.of(model) for model in queries.usable_models(self.access)],
            recipes=[recipes.load_recipe(name) for name in recipes.BUILT_IN],
            default_recipe=recipes.DEFAULT,
            install_command=None if availability.is_installed() else availability.INSTALL_COMMAND,
        )
        return Response(listed)

    @extend_schema(request=NewModel, responses={202: JobDetail})
    def post(self, request: Request) -> Response:
        """Start training."""
        new = body(request, NewModel)
        if (new.toml or new.encoder) and not self.access.person.is_superuser:
            raise PermissionDenied(
                "An encoder is read from the server's disk or downloaded to it, "
                "so only an administrator may choose one. Use a built-in recipe."
            )
        if new.toml:
            recipe = recipes.parse_recipe(new.toml.encode(), "recipe")
        else:
            recipe = recipes.load_recipe(new.recipe)
        recipe = structs.replace(recipe, encoder=new.encoder or recipe.encoder)
        options = TrainingOptions(new.name, recipe, new.layer, new.split_field, new.replace)
        check_training(self.access.project, options)
        return accepted(start_job(access=self.access, kind=JobKind.TRAINING, options=options))


class PreannotationsView(ProjectView):
    @extend_schema(request=PreannotationOptions, responses={202: JobDetail})
    def post(self, request: Request) -> Response:
        """Start tagging every document with a model."""
        options = body(request, PreannotationOptions)
        model = queries.usable_models(self.access).get(pk=options.model)
        check_preannotation(self.access.project, model)
        return accepted(start_job(access=self.access, kind=JobKind.PREANNOTATION, options=options))


class EvaluationView(ProjectView):
    read_role = Role.ADJUDICATOR

    @extend_schema(parameters=parameters(queries.EvaluationQuery), responses=queries.Evaluation)
    def get(self, request: Request) -> Response:
        wanted = query(request, queries.EvaluationQuery)
        return Response(queries.evaluate(self.access.project, wanted))
