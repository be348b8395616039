"""The training job."""

import shutil
from uuid import uuid4

from msgspec import Struct

from annotator.agreement import Scores
from annotator.errors import InputError
from ml import availability
from ml.launch import train_model
from ml.recipes import Recipe
from ml.splits import Example
from ml.store import Manifest
from webapp import stored
from webapp.assist.models import TrainedModel
from webapp.jobs.lease import Lease
from webapp.layers.authors import check_kind, layer_name
from webapp.layers.models import GOLD, AuthorKind
from webapp.layers.queries import annotated, find_author
from webapp.projects.models import Project


class TrainingOptions(Struct):
    name: str
    recipe: Recipe
    layer: str = GOLD
    split_field: str | None = None
    replace: bool = False


class TrainingReport(Struct):
    model: str
    documents: dict[str, int]
    dev: Scores
    test: Scores
    notes: list[str]

    @classmethod
    def of(cls, model: str, manifest: Manifest) -> "TrainingReport":
        split = manifest.split
        parts = {"train": split.train, "dev": split.dev, "test": split.test}
        sizes = {name: part.documents for name, part in parts.items()}
        return cls(model, sizes, manifest.dev, manifest.test, list(manifest.notes))


def check_training(project: Project, options: TrainingOptions) -> None:
    """Refuse at once what would otherwise fail on a worker, perhaps after hours."""
    availability.require()
    name = layer_name(options.name)
    check_kind(project, name, AuthorKind.MODEL)
    find_author(project, options.layer)
    if not options.replace and project.trained_models.filter(name=name).exists():
        raise InputError(
            f"The project has a model called {name}. Choose another name, or ask to replace it."
        )


def train(lease: Lease) -> None:
    project, options = lease.project, lease.options(TrainingOptions)
    check_training(project, options)
    source = find_author(project, options.layer)
    model = TrainedModel(
        project=project, name=layer_name(options.name), layer=source.name, key=uuid4()
    )
    manifest = train_model(
        (Example(document, layer) for document, (layer,) in annotated(source)),
        options.recipe,
        model.folder,
        split_field=options.split_field,
        on_progress=lease.progress,
    )
    model.manifest_json = stored.encode(manifest)
    try:
        with lease.writing():
            namesakes = project.trained_models.filter(name=model.name)
            replaced = [old.folder for old in namesakes]
            namesakes.delete()
            model.save()
            lease.finish(TrainingReport.of(model.name, manifest))
    except Exception:
        shutil.rmtree(model.folder, ignore_errors=True)
        raise
    for folder in replaced:
        shutil.rmtree(folder, ignore_errors=True)
