"""Writing an import in short transactions, hidden until one last update shows all of it."""

from collections import defaultdict
from typing import Any, NamedTuple
from uuid import uuid4

from django.db import IntegrityError

from annotator.errors import InputError
from annotator.formats import Record, Report
from annotator.layer import Document, Layer
from webapp import bulk, stored
from webapp.corpus.fields import FieldCensus
from webapp.corpus.models import StoredDocument
from webapp.corpus.queries import CHUNK_DOCUMENTS
from webapp.jobs.lease import Lease
from webapp.layers.discarding import delete_in_chunks
from webapp.layers.models import Author, AuthorKind, Change, Edit, StoredLayer, WorkState

_EDITED = "Someone saved work in this layer during the import. Import again."


class _Target(NamedTuple):
    document: int
    is_new: bool


class Staging:
    def __init__(self, lease: Lease, author: Author, *, replace: bool, named: bool) -> None:
        """`named` says that the user chose the layer, so every document is part of it."""
        self.lease = lease
        self.author = author
        self.report = Report()
        self.replace = replace
        self.named = named
        self.new_documents = self.new_layers = 0
        # Changes to rows that people can see wait in memory for the last transaction.
        self.replacements: list[tuple[StoredLayer, str]] = []
        self.more_meta: dict[int, dict[str, Any]] = {}
        self._fields = FieldCensus()
        self._refusals: list[tuple[str, str]] = []
        self._bare: dict[str, list[_Target]] = defaultdict(list)
        self._annotated_files: set[str] = set()
        with lease.writing():
            self.batch = lease.project.batches.create(job=lease.job, attempt=lease.job.attempt)

    def add(self, records: list[Record]) -> None:
        project = self.lease.project
        names = [record.document.id for record in records]
        known = {row.name: row for row in project.documents.filter(name__in=names)}
        layers = StoredLayer.with_staged.filter(document__in=known.values(), author=self.author)
        current = {row.document_id: row for row in layers}
        new, without_layer, described = [], [], []
        for record in records:
            given = record.document
            if record.layer is not None:
                self._annotated_files.add(record.file)
            if given.id not in known:
                new.append(given)
                self._fields.add(given.meta)
                without_layer.append(record)
            elif self._matches(row := known[given.id], record):
                if given.meta.keys() - row.meta.keys():
                    self.more_meta[row.pk] = given.meta | row.meta
                    self._fields.add(self.more_meta[row.pk])
                    described.append(row.pk)
                if row.pk in current:
                    self._plan_replacement(current[row.pk], record)
                else:
                    without_layer.append(record)
        targets = {name: _Target(row.pk, False) for name, row in known.items()}
        with self.lease.writing():
            self._add_layers(without_layer, targets | self._add_documents(new))
            # New metadata moves a document into other totals of agreement, and leaves gold alone.
            self._add_changes(described, adjudicated=True)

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
        delete_in_chunks(StoredLayer.with_staged.filter(batch=self.batch))
        self.new_layers = 0
        self.replacements.clear()

    def publish(self) -> None:
        """Inside the job's last transaction."""
        for start in range(0, len(self.replacements), CHUNK_DOCUMENTS):
            self._replace(self.replacements[start : start + CHUNK_DOCUMENTS])
        self._notice([row.document_id for row, _ in self.replacements])
        metas = {pk: bulk.json(meta) for pk, meta in self.more_meta.items()}
        bulk.update(StoredDocument, "meta", metas)
        self._fields.store(self.lease.project)
        self.batch.staged = False
        self.batch.save()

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
        return True

    def _plan_replacement(self, row: StoredLayer, record: Record) -> None:
        is_same = record.layer == row.layer
        if record.layer is None or (is_same and row.state == WorkState.SUBMITTED):
            return
        if row.imported or is_same or self.replace:
            self.replacements.append((row, stored.encode(record.layer)))
        else:
            cause = (
                f"the layer {self.author.name} has work on {record.document.id} that was done in "
                "Twinmark; choose another layer, or ask for it to be replaced"
            )
            self._refusals.append((record.where, cause))

    def _add_documents(self, documents: list[Document]) -> dict[str, _Target]:
        rows = [(each.id, each.text, bulk.json(each.meta)) for each in documents]
        project = self.author.project_id
        bulk.insert(
            StoredDocument, "name, text, meta", rows, project_id=project, batch_id=self.batch.pk
        )
        self.new_documents += len(documents)
        added = StoredDocument.with_staged.filter(
            project=project, name__in=[row[0] for row in rows]
        )
        return {name: _Target(pk, True) for name, pk in added.values_list("name", "pk")}

    def _add_layers(self, records: list[Record], targets: dict[str, _Target]) -> None:
        layers = {}
        for record in records:
            target = targets[record.document.id]
            if record.layer is None:
                self._bare[record.file].append(target)
            else:
                layers[target] = record.layer
        self._write(layers)

    def _write(self, layers: dict[_Target, Layer]) -> None:
        try:
            bulk.insert(
                StoredLayer,
                "document_id, body",
                [(target.document, stored.encode(layer)) for target, layer in layers.items()],
                author_id=self.author.pk,
                batch_id=self.batch.pk,
                version=1,
                state=WorkState.SUBMITTED.value,
                skip_reason="",
                imported=True,
                withheld=False,
            )
        except IntegrityError:
            raise InputError(_EDITED) from None
        self._notice([target.document for target in layers if not target.is_new])
        self.new_layers += len(layers)

    def _notice(self, documents: list[int]) -> None:
        """A new document needs none: with one layer there is nothing to compare or merge."""
        if self.author.kind == AuthorKind.ANNOTATOR:
            self._add_changes(documents, adjudicated=False)

    def _add_changes(self, documents: list[int], *, adjudicated: bool) -> None:
        bulk.insert(
            Change,
            "document_id",
            [(pk,) for pk in documents],
            project_id=self.author.project_id,
            batch_id=self.batch.pk,
            counted=False,
            adjudicated=adjudicated,
        )

    def _replace(self, replacements: list[tuple[StoredLayer, str]]) -> None:
        rows = StoredLayer.with_staged.filter(pk__in=[row.pk for row, _ in replacements])
        versions = dict(rows.select_for_update().values_list("pk", "version"))
        log = []
        for row, body in replacements:
            if versions.get(row.pk) != row.version:
                raise InputError(_EDITED)
            row.version, row.state, row.skip_reason = row.version + 1, WorkState.SUBMITTED, ""
            log.append(
                Edit(
                    layer_id=row.pk,
                    request_id=uuid4(),
                    version=row.version,
                    state=row.state,
                    user_id=self.lease.job.user_id,
                    replaced_body=row.body,
                )
            )
            row.body, row.imported = body, True
        StoredLayer.with_staged.bulk_create(
            [row for row, _ in replacements],
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["body", "version", "state", "skip_reason", "imported"],
        )
        Edit.objects.bulk_create(log)
