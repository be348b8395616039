"""Writing an import in short transactions, hidden until one last update shows all of it."""

from collections import defaultdict
from typing import Any, NamedTuple
from uuid import uuid4

from django.db import connection
from django.db.models import QuerySet

from annotator.errors import InputError
from annotator.formats import Record, Report
from annotator.layer import Layer
from webapp import stored
from webapp.corpus.fields import FieldCensus
from webapp.corpus.models import StoredDocument
from webapp.corpus.queries import CHUNK_DOCUMENTS
from webapp.jobs.lease import Lease
from webapp.jobs.models import JobKind, JobState
from webapp.layers.authors import forget_if_idle
from webapp.layers.models import Author, AuthorKind, Change, Edit, StoredLayer, WorkState


class _Target(NamedTuple):
    document: int
    is_new: bool


class Staging:
    def __init__(
        self, lease: Lease, author: Author, report: Report, *, replace: bool, named: bool
    ) -> None:
        """`named` says that the user chose the layer, so every document is part of it."""
        self.lease = lease
        self.author = author
        self.report = report
        self.replace = replace
        self.named = named
        self.new_documents = self.new_layers = 0
        # Changes to rows that people can see wait in memory for the last transaction.
        self.replacements: list[tuple[StoredLayer, str]] = []
        self.more_meta: list[StoredDocument] = []
        self._fields = FieldCensus()
        self._refusals: list[tuple[str, str]] = []
        self._bare: dict[str, list[_Target]] = defaultdict(list)
        self._annotated_files: set[str] = set()
        with lease.writing():
            self.batch = lease.project.batches.create()

    def add(self, records: list[Record]) -> None:
        project = self.lease.project
        names = [record.document.id for record in records]
        known = {row.name: row for row in project.documents.filter(name__in=names)}
        layers = StoredLayer.with_staged.filter(document__in=known.values(), author=self.author)
        current = {row.document_id: row for row in layers}
        new: dict[str, StoredDocument] = {}
        without_layer = []
        described = len(self.more_meta)
        for record in records:
            given = record.document
            if record.layer is not None:
                self._annotated_files.add(record.file)
            if given.id not in known:
                new[given.id] = StoredDocument(
                    project_id=project.pk,
                    batch_id=self.batch.pk,
                    name=given.id,
                    text=given.text,
                    meta=given.meta,
                )
                self._fields.add(given.meta)
                without_layer.append(record)
            elif self._matches(row := known[given.id], record):
                if row.pk in current:
                    self._plan_replacement(current[row.pk], record)
                else:
                    without_layer.append(record)
        with self.lease.writing():
            StoredDocument.with_staged.bulk_create(new.values())
            self.new_documents += len(new)
            self._add_layers(without_layer, known | new)
            # New metadata moves a document into other totals of agreement, and leaves gold alone.
            self._add_changes([row.pk for row in self.more_meta[described:]], adjudicated=True)

    def complete_layer(self) -> None:
        """Give an empty layer to each document that belongs to the layer and came without one."""
        for where, cause in self._refusals:
            self.report.error(where, cause)
        for file, targets in self._bare.items():
            if not self.named and file not in self._annotated_files:
                self.report.summarise(
                    file, f"has no annotations, so it is not in {self.author.name}"
                )
                continue
            self.report.summarise(file, "a document without annotations counts as submitted empty")
            for start in range(0, len(targets), CHUNK_DOCUMENTS):
                with self.lease.writing():
                    self._write(dict.fromkeys(targets[start : start + CHUNK_DOCUMENTS], Layer()))

    def drop_layer(self) -> None:
        _delete(StoredLayer.with_staged.filter(batch=self.batch))
        self.new_layers = 0
        self.replacements.clear()

    def publish(self) -> None:
        """Inside the job's last transaction."""
        for row, body in self.replacements:
            self._replace(row, body)
        self._notice([row.document_id for row, _ in self.replacements])
        _store_meta(self.more_meta)
        self._fields.store(self.lease.project)
        self.batch.staged = False
        self.batch.save()
        forget_if_idle(self.author)

    def _matches(self, row: StoredDocument, record: Record) -> bool:
        given = record.document
        if row.text != given.text:
            at = next(
                (i for i, (a, b) in enumerate(zip(row.text, given.text, strict=False)) if a != b),
                min(len(row.text), len(given.text)),
            )
            self.report.error(
                record.where,
                f"the project has another text under the id {given.id}; "
                f"they first differ at character {at}",
            )
            return False
        if differing := [
            key for key in given.meta.keys() & row.meta if given.meta[key] != row.meta[key]
        ]:
            self.report.note(record.where, f"the stored {', '.join(sorted(differing))} was kept")
        if given.meta.keys() - row.meta.keys():
            self.more_meta.append(StoredDocument(pk=row.pk, meta=given.meta | row.meta))
            self._fields.add(given.meta | row.meta)
        return True

    def _plan_replacement(self, row: StoredLayer, record: Record) -> None:
        if record.layer is None or record.layer == row.layer:
            return
        if row.imported or self.replace:
            self.replacements.append((row, stored.encode(record.layer)))
        else:
            cause = (
                f"the layer {self.author.name} has work on {record.document.id} that was done in "
                "Twinmark; choose another layer, or ask for it to be replaced"
            )
            self._refusals.append((record.where, cause))

    def _add_layers(self, records: list[Record], rows: dict[str, StoredDocument]) -> None:
        layers = {}
        for record in records:
            row = rows[record.document.id]
            target = _Target(row.pk, row.batch_id == self.batch.pk)
            if record.layer is None:
                self._bare[record.file].append(target)
            else:
                layers[target] = record.layer
        self._write(layers)

    def _write(self, layers: dict[_Target, Layer]) -> None:
        StoredLayer.with_staged.bulk_create(
            StoredLayer(
                document_id=target.document,
                author_id=self.author.pk,
                batch_id=self.batch.pk,
                imported=True,
                body=stored.encode(layer),
            )
            for target, layer in layers.items()
        )
        self._notice([target.document for target in layers if not target.is_new])
        self.new_layers += len(layers)

    def _notice(self, documents: list[int]) -> None:
        """A new document needs none: with one layer there is nothing to compare or merge."""
        if self.author.kind == AuthorKind.ANNOTATOR:
            self._add_changes(documents, adjudicated=False)

    def _add_changes(self, documents: list[int], *, adjudicated: bool) -> None:
        project, batch = self.author.project_id, self.batch.pk
        Change.with_staged.bulk_create(
            Change(project_id=project, document_id=pk, batch_id=batch, adjudicated=adjudicated)
            for pk in documents
        )

    def _replace(self, row: StoredLayer, body: str) -> None:
        version, state = row.version + 1, WorkState.SUBMITTED
        unchanged = StoredLayer.with_staged.filter(pk=row.pk, version=row.version)
        if not unchanged.update(
            body=body, version=version, state=state, skip_reason="", imported=True
        ):
            raise InputError(f"{row.document.name} was edited during the import. Import again.")
        Edit.objects.create(
            layer=row,
            request_id=uuid4(),
            version=version,
            state=state,
            user=self.lease.job.user,
            replaced_body=row.body,
        )


def _store_meta(documents: list[StoredDocument]) -> None:
    """`bulk_update` would hold the last transaction for seconds when a corpus gets its round."""
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {StoredDocument._meta.db_table} SET meta = %s WHERE id = %s",
            [(connection.ops.adapt_json_value(row.meta, None), row.pk) for row in documents],
        )


def discard_staged(lease: Lease) -> None:
    """Remove what an import that failed, died or was cancelled has left."""
    project = lease.project
    others = project.jobs.filter(kind=JobKind.IMPORT, state=JobState.RUNNING)
    staged = project.batches.filter(staged=True)
    batches = staged.filter(pk__in=list(staged.values_list("pk", flat=True)))
    # A cancelled job may have a successor. Its batch is too new to be listed, or its job is seen
    # to be running, or it is no longer staged.
    if others.exclude(pk=lease.job.pk, attempt=lease.job.attempt).exists():
        return
    for model in (Change, StoredLayer, StoredDocument):
        _delete(model.with_staged.filter(batch__in=batches))
    batches.delete()


def _delete(rows: QuerySet[Any]) -> None:
    while keys := list(rows.values_list("pk", flat=True)[:CHUNK_DOCUMENTS]):
        rows.filter(pk__in=keys).delete()
