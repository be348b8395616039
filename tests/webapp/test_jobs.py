import errno
import logging
import os
from datetime import timedelta

import psycopg
import pytest
from django.db import InternalError, OperationalError
from django.utils import timezone

from tests.webapp.cast import ATIVAN, POST, sweep, work_off
from webapp.jobs.lease import Lease, LeaseLostError
from webapp.jobs.models import Job, JobKind
from webapp.jobs.running import run_queued
from webapp.jobs.services import cancel_job, ensure_job
from webapp.review.adjudicating import run_rules


@pytest.fixture
def job(manager):
    return Job.objects.get(pk=manager.ok("post", "adjudications", {})["id"])


def let_leases_run_out():
    Job.objects.update(due=timezone.now() - timedelta(seconds=1))
    sweep()


def state(job):
    job.refresh_from_db()
    return job.state


def test_a_job_is_claimed_once(job):
    assert Lease.claim(job.pk)
    assert Lease.claim(job.pk) is None


def test_jobs_of_one_kind_take_turns(manager, job):
    second = manager.ok("post", "adjudications", {})["id"]
    lease = Lease.claim(job.pk)
    assert Lease.claim(second) is None
    run_rules(lease)
    assert Lease.claim(second)


def test_changes_share_a_job_that_is_still_waiting(project):
    for _ in range(3):
        ensure_job(project=project, kind=JobKind.AGREEMENT)
    Lease.claim(project.jobs.get().pk)
    ensure_job(project=project, kind=JobKind.AGREEMENT)
    assert sorted(project.jobs.values_list("state", flat=True)) == ["queued", "running"]


def test_a_worker_that_lost_its_lease_cannot_write(job):
    lost = Lease.claim(job.pk)
    let_leases_run_out()
    current = Lease.claim(job.pk)

    with pytest.raises(LeaseLostError), lost.writing():
        pytest.fail("the transaction began")
    run_rules(current)
    assert state(job) == "done"


def test_a_cancelled_job_cannot_write_or_start(manager, job):
    waiting = manager.ok("post", "adjudications", {})["id"]
    lease = Lease.claim(job.pk)
    cancel_job(job=job)
    manager.ok("post", f"jobs/{waiting}/cancel")

    with pytest.raises(LeaseLostError):
        run_rules(lease)
    assert Lease.claim(waiting) is None
    assert state(job) == "cancelled"


def test_a_job_that_kills_its_workers_is_tried_again_three_times(job):
    states = []
    for _ in range(4):
        Lease.claim(job.pk)
        let_leases_run_out()
        states.append(state(job))
    assert states == ["queued", "queued", "queued", "failed"]
    assert "worker died" in job.error


@pytest.fixture(params=["disk", "quota"])
def no_room(request, monkeypatch):
    """PostgreSQL takes a job's own row, and none of its results."""

    def refuse(*_):
        if request.param == "quota":
            words = f'could not extend file "base/5/16384": {os.strerror(errno.EDQUOT)}'
            raise InternalError(f"{words}\nHINT:  Check free disk space.")
        raise OperationalError from psycopg.errors.DiskFull()

    monkeypatch.setattr(Lease, "finish", refuse)


def test_a_job_that_the_database_keeps_refusing_fails_with_the_cause(job, no_room):
    states = []
    for _ in range(4):
        run_queued(job.pk)
        states.append(state(job))
    assert states == ["queued", "queued", "queued", "failed"]
    assert job.error.startswith("The disk is full")
    assert Job.objects.count() == 1


def test_a_job_that_the_site_started_has_a_successor_while_there_is_no_room(project, no_room):
    ensure_job(project=project, kind=JobKind.AGREEMENT)
    first = project.jobs.get()
    for _ in range(4):
        run_queued(first.pk)
    assert list(project.jobs.order_by("pk").values_list("kind", "state")) == [
        ("agreement", "failed"),
        ("agreement", "queued"),
    ]


def test_no_worker_takes_over_from_a_killed_command(job):
    Job.objects.update(inline=True)
    Lease.claim(job.pk)
    let_leases_run_out()
    assert state(job) == "failed"


def test_a_job_resumes_from_its_cursor(manager):
    records = [{"id": f"d{n}", "text": POST, "entities": [ATIVAN]} for n in range(700)]
    manager.add(*records, layer="a")
    manager.add(*records, layer="b")
    job = manager.ok("post", "adjudications", {})["id"]
    starts = []

    def die_in_the_second_chunk(step, done, total):
        starts.append(done)
        if done:
            raise SystemExit

    with pytest.raises(SystemExit):
        run_rules(Lease.claim(job, die_in_the_second_chunk))
    let_leases_run_out()
    run_rules(Lease.claim(job, lambda step, done, total: starts.append(done)))

    assert starts == [0, 0, 500, 500]
    assert manager.get(f"jobs/{job}")["result"]["documents"] == 700
    assert manager.get("stats")["entities"] == {"treat_drug": 700}


def test_a_crash_fails_the_job_where_people_can_see_it(job, caplog):
    Job.objects.update(options="not JSON")
    with caplog.at_level(logging.ERROR):
        run_queued(job.pk)
    assert state(job) == "failed"
    assert "The server's log has the cause" in job.error
    assert "Traceback" in caplog.text


def test_uploads_go_at_once_and_downloads_after_a_week(manager, project):
    manager.add({"id": "t1", "text": POST, "entities": [ATIVAN]})
    export = manager.job("exports", {"format": "jsonl"})["id"]
    work_off()
    sweep()
    assert [job.kind for job in project.jobs.all() if job.folder.exists()] == ["export"]

    Job.objects.update(finished=timezone.now() - timedelta(days=8))
    sweep()
    assert "Export again" in manager.send("get", f"exports/{export}").json()["detail"]
