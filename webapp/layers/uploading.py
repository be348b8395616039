"""Handing uploaded files to an import job."""

import shutil
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from django.db import transaction

from annotator.errors import InputError
from webapp import home
from webapp.jobs.models import Job, JobKind
from webapp.jobs.services import start_job
from webapp.layers.importing import ImportOptions
from webapp.projects.access import Access


def start_import(
    *, access: Access, files: Sequence[tuple[str, Path]], options: ImportOptions
) -> Job:
    """Each file comes with the relative path that it had on the sender's machine."""
    if not files:
        raise InputError("Choose at least one file.")
    with TemporaryDirectory(dir=home.folder("uploads")) as scratch:
        tree = Path(scratch, "files")
        for name, file in files:
            _place(file, tree, name)
        with transaction.atomic():
            job = start_job(access=access, kind=JobKind.IMPORT, options=options)
            shutil.rmtree(job.folder, ignore_errors=True)
            tree.rename(job.folder)
    return job


def _place(file: Path, tree: Path, name: str) -> None:
    parts = PurePosixPath(name.lstrip("/")).parts
    if not parts or ".." in parts or "\0" in name:
        raise InputError(f"{name!r} cannot be the name of an uploaded file.")
    target = tree.joinpath(*parts)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.touch(exist_ok=False)
        file.replace(target)
    except OSError as error:
        raise InputError(f"{name} could not be kept: {error.strerror}.") from None
