"""A claim on a job, which its holder must keep renewing."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.db import Error, IntegrityError, connection, transaction
from django.db.models import F, Q
from django.utils import timezone
from msgspec import Struct

from webapp import stored
from webapp.jobs.models import RUN_WHILE_RELABELLING, Job, JobState
from webapp.projects.models import Project
from webapp.projects.services import hold_project

DURATION = timedelta(seconds=settings.LEASE_SECONDS)

_RENEW_SECONDS = settings.LEASE_SECONDS / 9
_REPORT_SECONDS = 0.4

_T = TypeVar("_T")
Watcher = Callable[[str, int, int], None]

logger = logging.getLogger(__name__)


class LeaseLostError(Exception):
    """The job was cancelled, or given to another worker."""


class Lease:
    """What a job's code gets: its options, a way to show progress, and the right to write."""

    def __init__(self, job: Job, watcher: Watcher | None) -> None:
        self.job = job
        self.project = job.project
        self._watcher = watcher
        self._progress = (job.step, job.done, job.total)
        self._lost = False
        self._ended = threading.Event()

    @classmethod
    def claim(cls, job_id: int, watcher: Watcher | None = None) -> "Lease | None":
        """None if the job is not waiting, or must wait for another of its kind or a relabelling."""
        settled = Project.with_deleted.filter(relabelling="")
        free = Job.objects.filter(Q(kind__in=RUN_WHILE_RELABELLING) | Q(project__in=settled))
        try:
            with transaction.atomic():
                claimed = free.filter(pk=job_id, state=JobState.QUEUED).update(
                    state=JobState.RUNNING, attempt=F("attempt") + 1, due=timezone.now() + DURATION
                )
                return cls(Job.objects.get(pk=job_id), watcher) if claimed else None
        except IntegrityError:
            return None

    def options(self, type: type[_T]) -> _T:
        return stored.decode(self.job.options, type)

    def cursor(self, type: type[_T]) -> _T | None:
        """Where an earlier attempt had got to."""
        return stored.decode(self.job.cursor, type) if self.job.cursor else None

    def progress(self, step: str, done: int, total: int) -> None:
        if self._lost:
            raise LeaseLostError
        self._progress = (step, done, total)
        if self._watcher:
            self._watcher(step, done, total)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that runs only while the lease is held. All results go through one."""
        with transaction.atomic():
            hold_project(self.project)
            self._update()
            yield

    def advance(self, cursor: Struct) -> None:
        """Inside `writing`, so that a chunk and the record of it are stored together."""
        self._update(cursor=stored.encode(cursor))

    def finish(self, result: Struct) -> None:
        """Inside `writing` where the last write and the job's end must be one."""
        self._ended.set()
        step, _, total = self._progress
        self._progress = (step, total, total)
        report = stored.encode(result)
        self._update(state=JobState.DONE, result=report, error="", finished=timezone.now())

    def fail(self, error: str) -> None:
        self._update(state=JobState.FAILED, error=error, finished=timezone.now())

    def give_back(self, pause: timedelta, error: str) -> None:
        """Queue the job again. The sweeper publishes it after the pause."""
        self._update(pause, state=JobState.QUEUED, error=error)

    @contextmanager
    def renewed(self) -> Iterator[None]:
        """Keep the lease and store progress from a thread, however long the job's steps take."""
        thread = threading.Thread(target=self._renew, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._ended.set()
            thread.join()

    def _renew(self) -> None:
        reported, renewed_at = self._progress, time.monotonic()
        while not self._lost and not self._ended.wait(_REPORT_SECONDS):
            if self._progress == reported and time.monotonic() - renewed_at < _RENEW_SECONDS:
                continue
            reported, renewed_at = self._progress, time.monotonic()
            try:
                self._update()
            except LeaseLostError:
                self._lost = True
            except Error as error:
                logger.warning("Job %s could not renew its lease: %s", self.job.pk, error)
                connection.close()
        connection.close()

    def _update(self, due_in: timedelta = DURATION, **fields: Any) -> None:
        step, done, total = self._progress
        held = Job.objects.filter(pk=self.job.pk, state=JobState.RUNNING, attempt=self.job.attempt)
        due = timezone.now() + due_in
        if not held.update(step=step[:200], done=done, total=total, due=due, **fields):
            raise LeaseLostError
