"""The import job: read files, check them against the project, and store all or nothing."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path

from django.db import DatabaseError

from annotator.errors import InputError
from annotator.formats import Files, Report
from annotator.formats.release import Release
from annotator.schema import INFERRED, Schema
from webapp import stored
from webapp.database.flushing import flushed_behind
from webapp.importing import revising
from webapp.importing.attribution import SeveralAuthorsError
from webapp.importing.clearing import discard, settle_abandoned, upload_folder
from webapp.importing.intake import Intake
from webapp.importing.payloads import ImportOptions, ImportReport
from webapp.importing.planning import Plan
from webapp.importing.staging import Staging
from webapp.jobs.lease import Lease, LeaseLostError
from webapp.jobs.models import UNFINISHED, JobKind
from webapp.jobs.services import ensure_job
from webapp.layers.standings import recount
from webapp.outages import outage_of
from webapp.projects.models import Project
from webapp.projects.services import clean_name, grow_schema


@contextmanager
def project_on_trial(name: str, *, keep: bool = True) -> Iterator[Project]:
    """The project of that name, new if need be. A new one does not outlive a failed import."""
    project, is_new = Project.objects.get_or_create(
        name=clean_name(name, "project"), defaults={"schema_json": stored.encode(INFERRED)}
    )
    try:
        yield project
    except BaseException:
        keep = False
        raise
    finally:
        if is_new and not keep and project.jobs.count() <= 1 and not project.documents.exists():
            project.delete()


def import_files(lease: Lease) -> None:
    options = lease.options(ImportOptions)
    folder = upload_folder(options.upload) if options.upload else None
    settle_abandoned()
    try:
        # An attempt that left a cursor was published, and has just been finished.
        if not lease.job.cursor:
            _import(lease, options, folder)
    except Exception as error:
        # A job may be started again after an outage, or after a withdrawal took its lease.
        unfinished = lease.project.jobs.filter(pk=lease.job.pk, state__in=UNFINISHED)
        goes_on = outage_of(error) or (isinstance(error, LeaseLostError) and unfinished.exists())
        if folder and not (options.previewed or goes_on):
            shutil.rmtree(folder, ignore_errors=True)
        raise
    if folder and not options.dry_run:
        shutil.rmtree(folder, ignore_errors=True)


def check_choices(options: ImportOptions) -> None:
    if options.documents_only and (options.layer is not None or options.layer_per_author):
        raise InputError("Import documents only, or name a layer, but not both.")
    if options.layer is not None and options.layer_per_author:
        raise InputError("Name one layer, or ask for one for each author, but not both.")
    if options.layer is not None:
        clean_name(options.layer, "layer")


def _import(lease: Lease, options: ImportOptions, folder: Path | None) -> None:
    check_choices(options)
    opening = Report()
    paths = [folder] if folder else list(map(Path, options.paths))
    lease.progress("Opening files", 0, 0)
    with Files(paths, opening, options, folder) as files:
        schema = _starting_schema(lease.project, options.schema, files, opening)

        def read(depth: int | None, write: Callable[[Plan], None]) -> tuple[ImportReport, Report]:
            report = deepcopy(opening)
            intake = Intake(lease.project, schema, options, depth, report)
            records = files.records(report, lambda *done: lease.progress("Reading files", *done))
            intake.take(records, write)
            return intake.result(), report

        def attempt(depth: int | None) -> None:
            if options.dry_run:
                lease.finish(read(depth, lambda _: None)[0])
                return
            with _staged(lease) as staging:
                with flushed_behind(staging.write) as write:
                    result, report = read(depth, write)
                if not (options.skip_errors and result.documents):
                    report.raise_errors()
                _publish(lease, staging, schema, result, files.release)

        try:
            attempt(files.shared_depth if options.layer_per_author else None)
        except SeveralAuthorsError as found:
            depth = files.shared_depth if found.depth is None else found.depth
        else:
            return
        attempt(depth)


@contextmanager
def _staged(lease: Lease) -> Iterator[Staging]:
    staging = Staging(lease)
    try:
        yield staging
    except BaseException:
        # What cannot be removed now stays hidden until the sweeper removes it.
        with suppress(DatabaseError, LeaseLostError):
            discard(staging.batch)
            with lease.writing():
                staging.forget_authors()
        raise


def _publish(
    lease: Lease, staging: Staging, schema: Schema, result: ImportReport, release: Release | None
) -> None:
    project, batch = lease.project, staging.batch
    staging.survey.finish()
    revising.check_unedited(batch)
    with lease.writing():
        recount(project)
        labels = {"entities": result.entity_labels, "relations": result.relation_labels}
        grow_schema(project=project, first=schema, **labels)
        staging.fields.store(project)
        if release:
            _adopt_guidelines(project, release)
        batch.staged = False
        batch.save()
        if staging.affects_agreement:
            ensure_job(project=project, kind=JobKind.AGREEMENT, urgent=not lease.job.inline)
        if revising.apply_some(batch):
            raise InputError(revising.EDITED)
        if not batch.revisions.exists():
            lease.finish(result)
            return
        lease.advance(result)
    try:
        revising.apply_rest(batch)
    except KeyboardInterrupt:
        # Behind a command there may be no sweeper to finish it, so it takes a second Ctrl+C.
        revising.apply_rest(batch)


def _adopt_guidelines(project: Project, release: Release) -> None:
    """A project that has a guideline of its own keeps it."""
    without = Project.objects.filter(pk=project.pk, guideline_version=0)
    if without.update(guideline_version=len(release.guidelines)):
        for version, (text, note) in enumerate(release.guidelines, 1):
            project.guidelines.create(version=version, text=text, note=note)


def _starting_schema(
    project: Project, chosen: Schema | None, files: Files, report: Report
) -> Schema:
    current = project.schema
    if current == INFERRED:
        return chosen or files.schema(report) or INFERRED
    if chosen is None or chosen == current or (chosen == INFERRED and current.inferred):
        return current
    raise InputError(
        f"The project {project.name} has another schema already. "
        "Import without a schema, or into a new project."
    )
