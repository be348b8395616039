"""The export job."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from annotator.errors import InputError
from annotator.formats import WRITERS, Report, write
from annotator.layer import Document, Layer
from webapp.jobs.lease import Lease
from webapp.jobs.models import Job
from webapp.layers.models import GOLD, Author, AuthorKind
from webapp.layers.queries import annotated, find_author, submitted
from webapp.projects.models import Project
from webapp.review.queue import gold_summary


class ExportOptions(Struct):
    format: str
    layer: str = GOLD
    out: str | None = None
    """Without a path, the export is kept with the job, for download."""


class ExportReport(Struct):
    format: str
    layer: str
    documents: int
    without_layer: int
    """Documents that were left out, since the layer is not submitted on them."""
    open_questions: int
    """What they ask about was left out."""
    stale: int
    notes: list[str]
    note_count: int


def check_export(project: Project, options: ExportOptions) -> Author:
    if options.format not in WRITERS:
        raise InputError(f"The formats are {', '.join(WRITERS)}, not {options.format!r}.")
    return find_author(project, options.layer)


def download_path(job: Job, format: str) -> Path:
    return job.folder / f"export{WRITERS[format].suffix or '.zip'}"


def export(lease: Lease) -> None:
    project, options = lease.project, lease.options(ExportOptions)
    author, report = check_export(project, options), Report()
    gold = gold_summary(project) if author.kind == AuthorKind.GOLD else None
    zipped = options.out is None and WRITERS[options.format].suffix is None
    if options.out is None:
        shutil.rmtree(lease.job.folder, ignore_errors=True)
        lease.job.folder.mkdir()
    download = download_path(lease.job, options.format)
    out = download.with_suffix("") if zipped else Path(options.out or download)

    documents = write(options.format, _records(lease, author), out, project.schema, report)
    if zipped:
        lease.progress("Packing the files", documents, documents)
        shutil.make_archive(str(out), "zip", root_dir=out)
        shutil.rmtree(out)
    lease.finish(
        ExportReport(
            format=options.format,
            layer=author.name,
            documents=documents,
            without_layer=project.documents.count() - documents,
            open_questions=gold.open_questions if gold else 0,
            stale=gold.stale if gold else 0,
            notes=report.notes,
            note_count=report.note_count,
        )
    )


def _records(lease: Lease, author: Author) -> Iterator[tuple[Document, Layer]]:
    total = submitted(author).count()
    for done, (document, (layer,)) in enumerate(annotated(author)):
        lease.progress("Writing documents", done, total)
        yield document, layer
