"""On PostgreSQL and Redis: deadlocks, servers that hang, and files that cannot be written."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from tests.faults import corpus
from tests.faults.jobs import Counting, Exporting, Importing, assert_resumed
from tests.faults.people import Saving
from tests.faults.site import (
    AWAY,
    FULL,
    assert_unavailable,
    full_disk,
    killed,
    site_on_servers,
)
from tests.servers import signal_all
from tests.site import wait_for


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with site_on_servers(tmp_path_factory.mktemp("site")) as running:
        yield running


def deadlock(site, project):
    """The held transaction has locked the project, and its commit needs an author."""
    with site.connect() as rival, ThreadPoolExecutor(1) as thread:
        # The one who looks for the deadlock first is its victim.
        rival.execute("SET deadlock_timeout = '1h'; SET lock_timeout = '1min'")
        waiting = f"pg_locks WHERE pid = {rival.info.backend_pid} AND NOT granted"
        rival.execute(f"SELECT 1 FROM layers_author WHERE project_id = {project} FOR UPDATE")
        thread.submit(
            rival.execute, f"SELECT FROM projects_project WHERE id = {project} FOR UPDATE"
        )
        wait_for(lambda: site.value(f"SELECT COUNT(*) FROM {waiting}"))
        site.release()


@contextmanager
def hanging(server):
    """It accepts connections and never answers."""
    process = [psutil.Process(server.process.pid)]
    signal_all(process, signal.SIGSTOP)
    try:
        yield
    finally:
        signal_all(process, signal.SIGCONT)


def test_a_save_that_loses_a_deadlock_is_told_to_try_again(site):
    saving = Saving(site)
    saving.submit_first()
    # No job may be a third party to the deadlock.
    wait_for(lambda: not site.value("SELECT COUNT(*) FROM jobs_job WHERE finished IS NULL"))
    saving.hold_others()

    deadlock(site, saving.project)

    assert_unavailable(saving.answers()[-1], "The database is busy")
    saving.check()


def test_a_job_that_loses_a_deadlock_is_tried_again(site):
    importing = Importing(site, in_transaction=True)
    importing.begin()

    deadlock(site, importing.project)

    importing.check()
    assert_resumed([importing])


def test_a_long_transaction_does_not_keep_the_sweeper_from_other_jobs(site):
    project = site.new_project()
    site.admin.add_documents(project, corpus.posts([[]]), layer="a")
    export = site.admin.post(f"/projects/{project}/exports", format="jsonl", layer="a")
    site.admin.finish(project, export)
    importing = Importing(site, in_transaction=True)
    importing.begin()
    wait_for(lambda: importing.field("due < now()"))

    with site.connect() as connection:
        as_if_abandoned = "state = 'running', finished = NULL, due = now()"
        connection.execute(f"UPDATE jobs_job SET {as_if_abandoned} WHERE id = {export['id']}")

    assert site.admin.finish(project, export)["documents"] == 1
    site.release()
    importing.check()


def test_totals_that_were_being_counted_when_postgresql_died_come_out_right(site):
    counting = Counting(site)
    counting.begin()

    with killed(site.postgres):
        site.release()
        counting.await_interruption()

    counting.check()


def test_requests_do_not_wait_for_servers_that_hang(site):
    project = site.new_project()
    site.admin.add_documents(project, corpus.posts([[]]), layer="a")
    others = "FROM pg_stat_activity WHERE datname = 'postgres' AND pid <> pg_backend_pid()"

    with hanging(site.redis):
        job = site.admin.post(f"/projects/{project}/exports", format="jsonl", layer="a")
    assert site.admin.finish(project, job)["documents"] == 1

    with site.connect() as connection, hanging(site.postgres):
        connection.autocommit = True
        terminate = f"SELECT pg_terminate_backend(pid) {others}"
        wait_for(lambda: not connection.execute(terminate).fetchall())
        assert_unavailable(site.admin.http.get("/projects"), AWAY)
    assert site.admin.get("/projects")["projects"]


def test_postgresql_with_no_room_loses_nothing_that_it_acknowledged(site):
    saving = Saving(site)
    saving.begin()

    site.postgres.leave_no_room()
    site.release()
    # It cannot write its log, so it ends. Another of its processes may have found that out first.
    assert_unavailable(saving.answers()[-1], (FULL, AWAY))
    assert site.postgres.process.wait(90) != 0
    assert site.health().status_code == 503
    site.postgres.start()

    saving.check()


def test_an_export_with_no_room_fails_visibly_and_offers_no_part(site):
    exporting = Exporting(site, corpus.imported(site))
    exporting.begin()

    with full_disk(site, 4096):
        site.release()
        wait_for(lambda: exporting.field("state") == "failed")

    error = exporting.get(f"jobs/{exporting.job['id']}")["error"]
    assert error == "export.jsonl cannot be written: File too large."
    assert exporting.download().status_code == 404
    wait_for(lambda: not exporting.folder.exists())
    exporting.begin()
    site.release()
    exporting.check()


def test_an_upload_with_no_room_is_refused_and_leaves_nothing(site):
    project = site.new_project()
    headers = {"X-CSRFToken": site.admin.http.cookies["csrftoken"]}
    files = {"files": ("large.txt", b"No room for this. " * 2**20)}

    with full_disk(site, 4096):
        answer = site.admin.http.post(f"/projects/{project}/imports", files=files, headers=headers)

    assert_unavailable(answer, FULL)
    assert [names for _, _, names in os.walk(site.home / "uploads") if names] == []
    assert site.admin.get(f"/projects/{project}/jobs")["jobs"] == []
