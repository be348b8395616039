"""The import job: read files, check them against the project, and store all or nothing."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db import DatabaseError
from msgspec import Struct, structs

from annotator.errors import InputError
from annotator.formats import Record, Report, find_schema, read
from annotator.layer import Layer
from annotator.schema import INFERRED, Schema
from webapp import stored
from webapp.corpus.queries import CHUNK_CHARACTERS, CHUNK_DOCUMENTS
from webapp.corpus.selection import ROUND
from webapp.jobs.lease import Lease, LeaseLostError
from webapp.jobs.models import JobKind
from webapp.jobs.services import ensure_job
from webapp.layers.authors import forget_if_idle, layer_name, named_author
from webapp.layers.discarding import discard, discard_abandoned
from webapp.layers.models import GOLD, AuthorKind
from webapp.layers.staging import Staging
from webapp.projects.models import Project
from webapp.projects.services import clean_name, grow_schema


class ImportOptions(Struct):
    paths: list[str] = []
    """Without paths, the files are those that were uploaded to the job's folder."""
    layer: str | None = None
    format: str | None = None
    schema: Schema | None = None
    replace: bool = False
    """Whether work done in the app may be replaced."""
    suggestions: bool = False
    """Whether the layer is a model's output rather than an annotator's work."""
    documents_only: bool = False
    round: str | None = None
    """Becomes the metadata field `round` of every document that has none stored."""


class ImportReport(Struct):
    documents: int
    new_documents: int
    layer: str | None
    new_layers: int
    replaced_layers: int
    entities: int
    relations: int
    invalid_relations: int
    notes: list[str]
    note_count: int


@contextmanager
def project_on_trial(name: str) -> Iterator[Project]:
    """The project of that name, new if need be. A new one does not outlive a failed import."""
    project, is_new = Project.objects.get_or_create(
        name=clean_name(name, "project"), defaults={"schema_json": stored.encode(INFERRED)}
    )
    try:
        yield project
    except BaseException:
        if is_new and project.jobs.count() <= 1 and not project.documents.exists():
            project.delete()
        raise


def import_files(lease: Lease) -> None:
    options = lease.options(ImportOptions)
    if options.documents_only and options.layer is not None:
        raise InputError("Import documents only, or name a layer, but not both.")
    name = GOLD if options.layer is None else layer_name(options.layer)
    kind = AuthorKind.GOLD if name == GOLD else AuthorKind.ANNOTATOR
    if options.suggestions:
        kind = AuthorKind.MODEL
    discard_abandoned()
    older = set(lease.project.authors.values_list("pk", flat=True))
    author = named_author(project=lease.project, name=name, kind=kind)
    staging = Staging(lease, author, replace=options.replace, named=options.layer is not None)
    try:
        _import(lease, options, staging, older)
    except BaseException:
        # What cannot be removed now stays hidden until the sweeper removes it.
        with suppress(DatabaseError, LeaseLostError):
            discard(staging.batch)
            with lease.writing():
                forget_if_idle(author, older=older)
        raise


def _import(lease: Lease, options: ImportOptions, staging: Staging, older: set[int]) -> None:
    project, author, report = lease.project, staging.author, staging.report
    root = None if options.paths else lease.job.folder
    paths = [Path(path) for path in options.paths] or [lease.job.folder]
    schema = _starting_schema(project, options.schema, paths, root, report)
    census = _Census(schema, report)
    records = read(
        paths,
        report,
        options.format,
        root=root,
        on_progress=lambda done, total: lease.progress("Reading files", done, total),
    )
    if options.documents_only:
        records = _without_layers(records, report)
    if options.round is not None:
        records = _in_round(records, clean_name(options.round, ROUND))
    for chunk in _chunks(filter(census.admit, records)):
        staging.add(chunk)
    has_layer = staging.named or census.entities > 0
    if has_layer:
        staging.complete_layer()
    else:
        staging.drop_layer()
    report.raise_errors()

    with lease.writing():
        grow_schema(
            project=project,
            entities=census.entity_labels,
            relations=census.relation_labels,
            first=schema,
        )
        staging.publish()
        forget_if_idle(author, older=older)
        if author.kind == AuthorKind.ANNOTATOR or staging.more_meta:
            ensure_job(project=project, kind=JobKind.AGREEMENT, urgent=not lease.job.inline)
        lease.finish(
            ImportReport(
                documents=census.documents,
                new_documents=staging.new_documents,
                layer=author.name if has_layer else None,
                new_layers=staging.new_layers,
                replaced_layers=len(staging.replacements),
                entities=census.entities,
                relations=census.relations,
                invalid_relations=census.invalid_relations,
                notes=report.notes,
                note_count=report.note_count,
            )
        )


def _starting_schema(
    project: Project, chosen: Schema | None, paths: list[Path], root: Path | None, report: Report
) -> Schema:
    current = project.schema
    if current == INFERRED:
        return chosen or find_schema(paths, report, root=root) or INFERRED
    if chosen is None or chosen == current or (chosen == INFERRED and current.inferred):
        return current
    raise InputError(
        f"The project {project.name} has another schema already. "
        "Import without a schema, or into a new project."
    )


class _Census:
    """Counts what the files hold, and turns away repeated ids and labels that the schema lacks."""

    def __init__(self, schema: Schema, report: Report) -> None:
        self.schema = schema
        self.report = report
        self.entities = self.relations = self.invalid_relations = 0
        self.entity_labels: set[str] = set()
        self.relation_labels: set[str] = set()
        self._seen: dict[str, tuple[str, int]] = {}

    @property
    def documents(self) -> int:
        return len(self._seen)

    def admit(self, record: Record) -> bool:
        if not self._is_first(record):
            return False
        if layer := record.layer:
            self._check_labels(record, layer)
            self.entities += len(layer.entities)
            self.relations += len(layer.relations)
            if not self.schema.inferred:
                self.invalid_relations += len(self.schema.invalid_relations(layer))
        return True

    def _is_first(self, record: Record) -> bool:
        id = record.document.id
        content = hash(stored.encode((record.document, record.layer)))
        if id not in self._seen:
            self._seen[id] = (record.where, content)
            return True
        where, first_content = self._seen[id]
        if content == first_content:
            self.report.note(record.where, f"document {id} repeats {where} and was read once")
        else:
            self.report.error(
                record.where,
                f"the id {id} is also at {where}, with other content; "
                "import each annotator's files separately, as a layer of their own",
            )
        return False

    def _check_labels(self, record: Record, layer: Layer) -> None:
        for kind, items, seen, known in (
            ("entity", layer.entities, self.entity_labels, self.schema.entity_labels),
            ("relation", layer.relations, self.relation_labels, self.schema.relation_labels),
        ):
            for item in items:
                if item.label in seen:
                    continue
                seen.add(item.label)
                if item.label not in known and not self.schema.inferred:
                    self.report.error(
                        record.locate(item.id),
                        f"the schema has no {kind} label {item.label!r}; correct it, or import "
                        "into a project whose schema has it or is inferred",
                    )


def _without_layers(records: Iterable[Record], report: Report) -> Iterator[Record]:
    for record in records:
        if record.layer and record.layer.entities:
            report.summarise(record.where, "its annotations were left out, as asked")
        yield structs.replace(record, layer=None)


def _in_round(records: Iterable[Record], name: str) -> Iterator[Record]:
    for record in records:
        document = structs.replace(record.document, meta=record.document.meta | {ROUND: name})
        yield structs.replace(record, document=document)


def _chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    chunk: list[Record] = []
    characters = 0
    for record in records:
        chunk.append(record)
        characters += len(record.document.text)
        if len(chunk) >= CHUNK_DOCUMENTS or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
