"""The folders of a site's unfinished trainings. One goes only when its job has ended well."""

import hashlib
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress

import msgspec
from filelock import Timeout

from ml.splits import SplitRule
from ml.workshop import Workshop
from webapp import home
from webapp.assist.models import TrainedModel
from webapp.jobs.lease import Lease, LeaseLostError
from webapp.jobs.models import Job, JobState
from webapp.projects.models import Project

KEEP_CHECKPOINT_DAYS = 7


@contextmanager
def workshop_for(lease: Lease, model: TrainedModel, rule: SplitRule) -> Iterator[Workshop]:
    """A command that is run again finds it. A training on another's layer never does."""
    # Where only commands are used, no sweeper does this.
    discard_stale()
    key = hashlib.sha256(msgspec.json.encode([model.name, model.layer, rule])).hexdigest()[:32]
    workshop = Workshop(home.folder("training") / f"{model.project_id}-{key}", _owner(lease.job))
    with _turn(lease):
        _take_back(workshop)
        try:
            yield workshop
        except LeaseLostError:
            if Job.objects.filter(pk=lease.job.pk, state=JobState.CANCELLED).exists():
                _discard(workshop)
            raise
        _discard(workshop)


def discard_stale() -> None:
    """Remove those that nobody came back for."""
    oldest = time.time() - KEEP_CHECKPOINT_DAYS * 24 * 3600
    for folder in home.folder("training").iterdir():
        workshop = Workshop(folder)
        with suppress(FileNotFoundError):
            if max(folder.stat().st_mtime, (workshop.saved_at() or 0) / 1e9) < oldest:
                _discard(workshop)


def discard_workshops(project: Project) -> None:
    for workshop in _workshops(project):
        _discard(workshop)


def discard_using(project: Project, documents: Collection[str]) -> list[int]:
    """Those that may have learned one of these documents. Gives the jobs at work in the others."""
    owners = set()
    for workshop in _workshops(project):
        if (owner := workshop.owner_without(documents)) is None:
            _discard(workshop)
        owners.add(owner)
    return [job.pk for job in project.jobs.filter(state=JobState.RUNNING) if _owner(job) in owners]


def _workshops(project: Project) -> Iterator[Workshop]:
    return map(Workshop, home.folder("training").glob(f"{project.pk}-*"))


def _owner(job: Job) -> str:
    """Each attempt reads the documents anew, and has chosen its own once it prepares the folder."""
    return f"{job.pk}.{job.attempt}"


@contextmanager
def _turn(lease: Lease) -> Iterator[None]:
    """A worker that has lost this job needs a moment to notice."""
    lock = home.lock(f"training-{lease.project.pk}")
    while not lock.is_locked:
        with suppress(Timeout):
            lock.acquire(timeout=0.5)
        if not lock.is_locked:
            lease.progress("Waiting for an earlier training to stop", 0, 0)
    try:
        yield
    finally:
        lock.release()


def _take_back(workshop: Workshop) -> None:
    """A model that was stored and never recorded returns, to be used or discarded."""
    name = workshop.delivered_as()
    if name and not TrainedModel.objects.filter(key=name).exists():
        workshop.take_back(home.folder("models") / name)


def _discard(workshop: Workshop) -> None:
    _take_back(workshop)
    workshop.remove()
