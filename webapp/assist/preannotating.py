"""The pre-annotation job: a model's predictions become the layer that bears its name."""

from msgspec import Struct

from annotator.errors import InputError
from annotator.layer import Document, Layer
from annotator.schema import Schema
from ml import availability
from webapp.assist.models import TrainedModel
from webapp.corpus.queries import chunks
from webapp.jobs.lease import Lease
from webapp.layers.authors import check_kind, named_author
from webapp.layers.models import AuthorKind
from webapp.layers.writing import put_layers, withhold
from webapp.projects.models import Project
from webapp.projects.services import grow_schema

_CHUNK_DOCUMENTS = 128


class PreannotationOptions(Struct, forbid_unknown_fields=True):
    model: int


class PreannotationReport(Struct):
    layer: str
    documents: int
    entities: int
    missing_labels: dict[str, int]
    """The model's labels that the schema lacks, with how many predictions were left out."""
    trained_on: int
    """Documents that the model learned from. Annotators get no suggestions on these."""
    kept_imported: int
    """Documents on which the layer was imported, and so was left as it is."""


class _Cursor(Struct):
    report: PreannotationReport
    after: int = 0


def check_preannotation(project: Project, model: TrainedModel) -> None:
    availability.require()
    check_kind(project, model.name, AuthorKind.MODEL)
    labels, schema = model.manifest.labels, project.schema
    if not schema.inferred and schema.entity_labels.keys().isdisjoint(labels):
        raise InputError(
            f"The project's schema has none of the labels of {model.name}: {', '.join(labels)}."
        )


def preannotate(lease: Lease) -> None:
    project = lease.project
    model = TrainedModel.objects.filter(pk=lease.options(PreannotationOptions).model).first()
    if model is None:
        raise InputError("The model was replaced while this job waited. Start it again.")
    check_preannotation(project, model)
    lease.progress("Loading the model", 0, 0)
    # Only a process that runs this job pays for loading torch.
    from ml.inference import load_tagger

    tagger, labels = load_tagger(model.folder), model.manifest.labels
    with lease.writing():
        grow_schema(project=project, entities=labels)
        author = named_author(project=project, name=model.name, kind=AuthorKind.MODEL)
    missing = {label: 0 for label in labels if label not in project.schema.entity_labels}
    cursor = lease.cursor(_Cursor) or _Cursor(PreannotationReport(author.name, 0, 0, missing, 0, 0))
    report, total = cursor.report, project.documents.count()
    train_ids = set(model.manifest.split.train.document_ids)
    for documents in chunks(project.documents.all(), after=cursor.after, size=_CHUNK_DOCUMENTS):
        lease.progress("Tagging documents", report.documents, total)
        predicted = tagger.predict([document.text for document in documents.values()])
        layers = {
            pk: _within(project.schema, layer, report.missing_labels)
            for pk, layer in zip(documents, predicted, strict=True)
        }
        report.documents += len(layers)
        report.entities += sum(len(layer.entities) for layer in layers.values())
        learned = _learned(model, train_ids, documents)
        report.trained_on += len(learned)
        cursor.after = max(documents)
        with lease.writing():
            report.kept_imported += len(put_layers(author=author, layers=layers))
            withhold(author=author, documents=documents.keys(), learned=learned)
            lease.advance(cursor)
    lease.finish(report)


def _learned(model: TrainedModel, train_ids: set[str], documents: dict[int, Document]) -> list[int]:
    """Texts are compared too, as an id may mean another document in another project."""
    ids = train_ids.intersection(document.id for document in documents.values())
    texts = dict(model.project.documents.filter(name__in=ids).values_list("name", "text"))
    return [pk for pk, document in documents.items() if texts.get(document.id) == document.text]


def _within(schema: Schema, layer: Layer, left_out: dict[str, int]) -> Layer:
    kept = []
    for entity in layer.entities:
        if entity.label in schema.entity_labels:
            kept.append(entity)
        else:
            left_out[entity.label] += 1
    return Layer(tuple(kept))
