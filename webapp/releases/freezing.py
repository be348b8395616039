"""The release job: read one state of the project, write its archive, and keep that for good."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from msgspec import structs

from annotator.errors import InputError
from annotator.releases.manifest import file_checksum
from annotator.releases.packing import pack
from webapp import stored
from webapp.database.snapshots import snapshot
from webapp.importing.revising import complete_published
from webapp.jobs.lease import Lease
from webapp.layers.standings import is_counted
from webapp.projects.models import Project
from webapp.projects.services import clean_name
from webapp.releases import choosing, keeping
from webapp.releases.gathering import Gathering, source_field
from webapp.releases.models import Release
from webapp.releases.payloads import NewRelease, ReleaseReport
from webapp.releases.readiness import check_ready


def checked(project: Project, wanted: NewRelease) -> NewRelease:
    """The choices tidied, or `InputError` if this release cannot be made now."""
    name = clean_name(wanted.name, "release")
    if project.releases.filter(name=name, withdrawn__isnull=False).exists():
        raise InputError(f"The release {name} was withdrawn. Give the new one another name.")
    check_ready(project)
    if wanted.split:
        choosing.check_split(project, wanted.split)
    # A field of lists or objects cannot choose documents, but it can be kept.
    having = project.documents.filter
    choosing.check_fields(
        project, [n for n in wanted.fields if not having(meta__has_key=n).exists()]
    )
    source_field(project, wanted)
    description, licence = _typed(wanted.description), _typed(wanted.licence)
    return structs.replace(wanted, name=name, description=description, licence=licence)


def freeze(lease: Lease) -> None:
    job = lease.job
    draft = job.folder / f"attempt-{job.attempt}.zip"
    # An attempt that was killed has left text there, which may since have been withdrawn.
    shutil.rmtree(job.folder, ignore_errors=True)
    try:
        with _settled_snapshot(lease.project):
            project = Project.objects.get(pk=job.project_id)
            wanted = checked(project, lease.options(NewRelease))
            gathering, stamp = Gathering(project, wanted), keeping.stamp(project)
            works = gathering.works(partial(lease.progress, "Writing the release"))
            contents = pack(gathering.study(), works, gathering.disclosure(), draft)
        release = Release(
            project=project,
            name=wanted.name,
            user=job.user,
            has_text=wanted.has_text,
            documents=contents.manifest.documents,
            size=draft.stat().st_size,
            sha256=_on_disk(draft),
            pseudonyms=gathering.pseudonyms,
            held=stored.encode(gathering.held),
            contents=stored.encode(contents),
            stamp=stamp,
        )
        with lease.writing():
            kept = _keep(release, draft)
            facts = kept.documents, kept.size, kept.sha256, contents.notes
            lease.finish(ReleaseReport(kept.pk, kept.name, kept is release, *facts))
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _settled_snapshot(project: Project) -> Iterator[None]:
    """A snapshot cannot write, so imports are completed and counts are stored before it."""
    while True:
        complete_published(project.batches.all())
        check_ready(project)
        with snapshot():
            if is_counted(project):
                yield
                return


def _on_disk(file: Path) -> str:
    """Its checksum, once a power cut can no longer take it."""
    with file.open("rb") as opened:
        os.fsync(opened.fileno())
        return file_checksum(opened)


def _keep(release: Release, draft: Path) -> Release:
    """A name stands for one sequence of bytes. Making those again mends a lost file."""
    earlier = release.project.releases.filter(name=release.name).first()
    if earlier is None:
        release.save()
    elif earlier.sha256 != release.sha256:
        raise InputError(
            f"There is a release called {release.name} already, and the project or the choices "
            "have changed since. A release never changes, so give this one another name."
        )
    else:
        earlier.stamp = release.stamp
        earlier.save(update_fields=["stamp"])
    kept = earlier or release
    kept.file.parent.mkdir(mode=0o700, exist_ok=True)
    kept.file.unlink(missing_ok=True)
    shutil.move(draft, kept.file)
    return kept


def _typed(text: str) -> str:
    """A browser, a file and a shell each have their own line ends."""
    return "\n".join(text.removeprefix("\ufeff").strip().splitlines())
