"""Writing an import in short transactions, hidden until one last update shows all of it."""

from typing import Any
from uuid import uuid4

from django.db.models import QuerySet

from annotator.errors import InputError
from annotator.formats import Record, Report
from annotator.layer import Layer
from webapp import stored
from webapp.corpus.models import StoredDocument
from webapp.corpus.queries import CHUNK_DOCUMENTS
from webapp.jobs.lease import Lease
from webapp.jobs.models import JobKind, JobState
from webapp.layers.authors import forget_if_idle
from webapp.layers.models import Author, AuthorKind, Change, Edit, StoredLayer, WorkState


class Staging:
    def __init__(
        self, lease: Lease, author: Author, report: Report, *, replace: bool, named: bool
    ) -> None:
        """Where the layer is `named`, a document that comes without one gets an empty one."""
        self.lease = lease
        self.author = author
        self.report = report
        self.replace = replace
        self.absent = Layer() if named else None
        self.new_documents = self.new_layers = 0
        # Changes to rows that people can see wait in memory for the last transaction.
        self.replacements: list[tuple[StoredLayer, str]] = []
        self._more_meta: list[StoredDocument] = []
        with lease.writing():
            self.batch = lease.project.batches.create()

    def add(self, records: list[Record]) -> None:
        project = self.lease.project
        names = [record.document.id for record in records]
        known = {row.name: row for row in project.documents.filter(name__in=names)}
        current = {
            row.document_id: row
            for row in StoredLayer.with_staged.filter(
                document__in=known.values(), author=self.author
            )
        }
        documents: list[StoredDocument] = []
        layers: list[tuple[StoredDocument, Layer]] = []
        for record in records:
            given = record.document
            row = known.get(given.id)
            if row is None:
                row = StoredDocument(
                    project_id=project.pk,
                    batch_id=self.batch.pk,
                    name=given.id,
                    text=given.text,
                    meta=given.meta,
                )
                documents.append(row)
            elif not self._matches(row, record):
                continue
            if row.pk in current:
                self._plan_replacement(current[row.pk], record)
            elif (layer := record.layer or self.absent) is not None:
                layers.append((row, layer))
        self._write(documents, layers)

    def drop_layers(self) -> None:
        _delete(StoredLayer.with_staged.filter(batch=self.batch))
        self.new_layers = 0
        self.replacements.clear()

    def publish(self) -> None:
        """Inside the job's last transaction."""
        for row, body in self.replacements:
            self._replace(row, body)
        self._notice([row.document_id for row, _ in self.replacements])
        StoredDocument.with_staged.bulk_update(self._more_meta, ["meta"], batch_size=100)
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
            self._more_meta.append(StoredDocument(pk=row.pk, meta=given.meta | row.meta))
        return True

    def _plan_replacement(self, row: StoredLayer, record: Record) -> None:
        if record.layer is None or record.layer == row.layer:
            return
        if row.imported or self.replace:
            self.replacements.append((row, stored.encode(record.layer)))
        else:
            self.report.error(
                record.where,
                f"the layer {self.author.name} has work on {record.document.id} that was done in "
                "Twinmark; choose another layer, or ask for it to be replaced",
            )

    def _write(
        self, documents: list[StoredDocument], layers: list[tuple[StoredDocument, Layer]]
    ) -> None:
        with self.lease.writing():
            StoredDocument.with_staged.bulk_create(documents)
            StoredLayer.with_staged.bulk_create(
                StoredLayer(
                    document_id=document.pk,
                    author_id=self.author.pk,
                    batch_id=self.batch.pk,
                    imported=True,
                    body=stored.encode(layer),
                )
                for document, layer in layers
            )
            self._notice(
                [document.pk for document, _ in layers if document.batch_id != self.batch.pk]
            )
        self.new_documents += len(documents)
        self.new_layers += len(layers)

    def _notice(self, documents: list[int]) -> None:
        """A new document needs none: with one layer there is nothing to compare or merge."""
        if self.author.kind == AuthorKind.ANNOTATOR:
            Change.with_staged.bulk_create(
                Change(project_id=self.author.project_id, document_id=pk, batch_id=self.batch.pk)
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


def discard_staged(lease: Lease) -> None:
    """Remove what an import that failed, died or was cancelled has left."""
    project = lease.project
    others = project.jobs.filter(kind=JobKind.IMPORT, state=JobState.RUNNING)
    batches = list(project.batches.filter(staged=True))
    # Asked after the batches are listed: a successor's batch is then either absent or noticed.
    if others.exclude(pk=lease.job.pk, attempt=lease.job.attempt).exists():
        return
    for batch in batches:
        for model in (Change, StoredLayer, StoredDocument):
            _delete(model.with_staged.filter(batch=batch))
        batch.delete()


def _delete(rows: QuerySet[Any]) -> None:
    while keys := list(rows.values_list("pk", flat=True)[:CHUNK_DOCUMENTS]):
        rows.filter(pk__in=keys).delete()
