"""The pre-annotation job: a model's predictions become the layer that bears its name."""

from typing import NamedTuple

from django.utils import timezone
from msgspec import Struct

from annotator.errors import InputError
from annotator.layer import Document, Layer
from ml.recipes.taggers import LookAhead, looks_ahead
from webapp import stored
from webapp.assist.models import ModelLayer, TrainedModel
from webapp.assist.predicting import predictor
from webapp.assist.readiness import require_models
from webapp.assist.reciting import Recited
from webapp.assist.reports import PreannotationReport, Tally
from webapp.corpus.queries import among, chunks
from webapp.jobs.lease import Lease
from webapp.jobs.models import Job
from webapp.jobs.sharing import SharedJob
from webapp.layers.authors import check_kind, named_author
from webapp.layers.models import Author, AuthorKind
from webapp.layers.writing import mark_predictions, put_layers
from webapp.projects.models import Project
from webapp.projects.services import grow_schema

PIECE_DOCUMENTS = 256


class PreannotationOptions(Struct, forbid_unknown_fields=True):
    model: int
    look_ahead: LookAhead = 0
    """How many more sentences each is read with. With 0, it is read as in training."""


def check_preannotation(project: Project, model: TrainedModel, look_ahead: LookAhead) -> None:
    require_models()
    check_kind(project, model.name, AuthorKind.MODEL)
    labels, schema = model.labels, project.schema
    if not labels:
        raise InputError(
            f"{model.name} is a language model, and finds no entities. "
            "Name its folder under language_models in a tagger's recipe."
        )
    if not schema.inferred and schema.entity_labels.keys().isdisjoint(model.labels_in(schema)):
        raise InputError(
            f"The project's schema has none of the labels of {model.name}: {', '.join(labels)}."
        )
    if look_ahead and not can_look_ahead(model):
        raise InputError(
            f"Look-ahead is for recipes of the kind “tagger”, and {model.name} has none."
        )


def can_look_ahead(model: TrainedModel) -> bool:
    return any(looks_ahead(network.manifest.recipe) for network in model.networks)


def preannotate(lease: Lease) -> None:
    project, options = lease.project, lease.options(PreannotationOptions)
    model = _model(options)
    check_preannotation(project, model, options.look_ahead)
    lease.progress("Loading the model", 0, 0)
    # A model that cannot be loaded must not displace the one in use.
    predictor(model, project.schema)
    with lease.writing():
        grow_schema(project=project, entities=model.labels, relations=model.relation_labels)
        author = _open_layer(project, model, options.look_ahead)
    total, schema = project.documents.count(), project.schema
    known, relations = schema.entity_labels, model.relation_labels_in(schema)
    report = PreannotationReport(
        layer=author.name,
        missing_labels={name: 0 for name in model.labels_in(schema) if name not in known},
        missing_relations=sorted(set(relations).difference(schema.relation_labels)),
        private=model.private,
    )
    shared = SharedJob(lease.job, _Tagging(author, model, options.look_ahead))
    for tally in shared.lead(lambda done: lease.progress("Tagging documents", done, total), Tally):
        report.add(tally)
    with lease.writing():
        ModelLayer.objects.filter(author=author, model=model).update(finished=True)
        _restrict(author, model.private, model.private_to_id)
        lease.finish(report)


def join(job: Job) -> None:
    """Share the job with the worker that holds it."""
    options = stored.decode(job.options, PreannotationOptions)
    model = _model(options)
    author = job.project.authors.get(name=model.name)
    SharedJob(job, _Tagging(author, model, options.look_ahead)).join()


def _model(options: PreannotationOptions) -> TrainedModel:
    if model := TrainedModel.objects.filter(pk=options.model).first():
        return model
    raise InputError("The model was replaced or deleted while this job waited. Start it again.")


def _open_layer(project: Project, model: TrainedModel, look_ahead: LookAhead) -> Author:
    author = named_author(project=project, name=model.name, kind=AuthorKind.MODEL)
    Author.objects.filter(pk=author.pk).update(preannotated=timezone.now())
    fields = {"model": model, "look_ahead": look_ahead, "finished": False}
    ModelLayer.objects.update_or_create(author=author, defaults=fields)
    # Until the job ends the layer mixes two models, so it is only for those who may hear both.
    if model.private:
        is_another = author.private and author.private_to_id != model.private_to_id
        _restrict(author, True, None if is_another else model.private_to_id)
    return author


def _restrict(author: Author, private: bool, user: int | None) -> None:
    Author.objects.filter(pk=author.pk).update(private=private, private_to=user)


class _Tagged(NamedTuple):
    layers: dict[int, Layer]
    learned: set[int]
    withheld: set[int]
    tally: Tally


class _Tagging:
    def __init__(self, author: Author, model: TrainedModel, look_ahead: LookAhead) -> None:
        self._author, self._model = author, model
        self._documents = author.project.documents.all()
        self._predict = predictor(model, author.project.schema, look_ahead)
        self._recited = Recited(model)

    def read(self, after: int, last: int | None) -> dict[int, Document]:
        if last is None:
            return next(chunks(self._documents, after=after, size=PIECE_DOCUMENTS), {})
        found = chunks(self._documents.filter(pk__lte=last), after=after)
        return {pk: document for chunk in found for pk, document in chunk.items()}

    def compute(self, items: dict[int, Document]) -> _Tagged:
        tally = Tally(documents=len(items))
        texts = {pk: document.text for pk, document in items.items()}
        layers = self._predict(list(texts.values()), tally)
        learned, withheld = self._recited.among(texts)
        tally.entities = sum(len(layer.entities) for layer in layers)
        tally.relations = sum(len(layer.relations) for layer in layers)
        tally.trained_on = len(withheld)
        return _Tagged(dict(zip(items, layers, strict=True)), learned, withheld, tally)

    def write(self, output: _Tagged) -> Tally:
        layers, learned, withheld, tally = output
        # A document may have been withdrawn since it was read.
        left = self._documents.filter(pk__in=among(layers)).values_list("pk", flat=True)
        layers = {pk: layers[pk] for pk in left}
        tally.kept_imported = len(put_layers(author=self._author, layers=layers))
        mark_predictions(
            author=self._author, documents=layers.keys(), trained_on=learned, withheld=withheld
        )
        return tally
