"""Carrying out a job, on a worker or in a command's own process."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone
from django.utils.module_loading import import_string
from msgspec import Struct

from annotator.errors import InputError
from webapp import stored
from webapp.jobs import lease as leases
from webapp.jobs.lease import Lease, LeaseLostError, Watcher
from webapp.jobs.models import Job, JobKind, JobState
from webapp.jobs.services import PUBLISH_AGAIN_AFTER, cancel_job, ensure_job, publish_next
from webapp.jobs.sweeper import MAX_RETRIES, release_expired
from webapp.outages import Outage, code_of, log_failure, outage_of
from webapp.projects.models import Project

_Result = TypeVar("_Result")

logger = logging.getLogger(__name__)


def run_queued(job_id: int) -> None:
    """A message may come twice or late; it does nothing unless the job is there to claim."""
    try:
        if lease := Lease.claim(job_id):
            _carry_out(lease)
    except (InputError, LeaseLostError):
        pass
    except Exception as error:
        log_failure(logger, f"Job {job_id} stopped", error)


def join_running(job_id: int) -> None:
    """A piece that fails here is left to the job's holder, who reports the cause if it recurs."""
    try:
        if job := Job.objects.filter(pk=job_id, state=JobState.RUNNING).first():
            import_string(settings.JOB_HELPERS[job.kind])(job)
    except LeaseLostError:
        pass
    except Exception as error:
        log_failure(logger, f"Could not help with job {job_id}", error)


def run_inline(
    *,
    project: Project,
    kind: JobKind,
    options: Struct | None = None,
    result: type[_Result],
    watcher: Watcher | None = None,
    handler: Callable[[Lease], None] | None = None,
) -> _Result:
    """Run a job here and now. It shows in the project's list like any other.

    A `handler` runs in place of the kind's own, and so has that kind's turn.
    """
    # With no server there is no sweeper, and an earlier command may have been killed.
    release_expired()
    job = Job.objects.create(
        project=project,
        kind=kind,
        options=stored.encode(options),
        inline=True,
        due=timezone.now() + leases.DURATION,
    )
    try:
        _carry_out(_claim_in_turn(job, watcher), handler)
    except LeaseLostError:
        raise InputError(f"The {kind} job was cancelled.") from None
    except KeyboardInterrupt:
        cancel_job(job=job)
        raise
    job.refresh_from_db()
    return stored.decode(job.result, result)


def _claim_in_turn(job: Job, watcher: Watcher | None) -> Lease:
    while (lease := Lease.claim(job.pk, watcher)) is None:
        waiting = Job.objects.filter(pk=job.pk, state=JobState.QUEUED)
        if not waiting.update(due=timezone.now() + leases.DURATION):
            raise LeaseLostError
        if watcher:
            watcher(f"Waiting for another {job.kind} job", 0, 0)
        release_expired()
        time.sleep(0.2)
    return lease


def _carry_out(lease: Lease, handler: Callable[[Lease], None] | None = None) -> None:
    """Run the job's handler, which ends by calling `lease.finish`."""
    try:
        with lease.renewed():
            (handler or import_string(settings.JOB_HANDLERS[lease.job.kind]))(lease)
    except Exception as error:
        # If the database cannot take this either, the lease runs out and the sweeper steps in.
        with suppress(Error):
            _stop(lease, error)
        raise
    with suppress(Error):
        publish_next(lease.job)


def _stop(lease: Lease, error: Exception) -> None:
    """A job that the database let down is tried again. Any other fails."""
    job, outage = lease.job, outage_of(error) if isinstance(error, Error) else None
    if outage:
        connection.close()
    with suppress(LeaseLostError):
        if outage and not job.inline and job.attempt <= MAX_RETRIES:
            lease.give_back(PUBLISH_AGAIN_AFTER, outage.value)
        else:
            lease.fail(_explain(error))
            # The site started it, to catch up with changes, so no person will start it again.
            if outage and not job.options:
                ensure_job(project=job.project, kind=JobKind(job.kind), urgent=False)
    # Room is not made in an instant, so what waits for it is left to the sweeper.
    if outage is not Outage.FULL:
        publish_next(job)


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if outage := outage_of(error):
        return outage.value
    if isinstance(error, Error) and (code := code_of(error)):
        return f"The database failed with the code {code}. `twinmark doctor` checks it."
    if isinstance(error, OSError) and error.strerror:
        return f"A file could not be read or written: {error.strerror}."
    return f"The job failed with {type(error).__name__}. The server's log has the cause."
