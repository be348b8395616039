"""Sites that early commits wrote. Each comes with what that commit itself exported and counted.

`first` is of the first commit that stored data, and `steps` of the first whose tables need only
migrations. On PostgreSQL, each is also moved there from SQLite.
"""

import fcntl
import hashlib
import json
import sqlite3
from contextlib import closing

import pytest
from django.db import connection
from django.utils import timezone
from msgspec import convert
from rest_framework.test import APIClient

from tests.requirements import ROOT
from tests.services import POSTGRES
from tests.site import PASSWORD
from tests.webapp.cast import Person, entity, work_off
from tests.webapp.reviewing import Desk
from webapp import home, stored
from webapp.accounts.models import User
from webapp.audit.carrying import carry_log
from webapp.backups import folders
from webapp.backups.restoring import restore
from webapp.doctor.data import examine_data
from webapp.projects.models import Project
from webapp.reports import REPORTS

FIXTURES = ROOT / "tests" / "fixtures"


def lay_out(name, folder):
    """Gives what the commit that wrote the site said of it."""
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / folders.DATABASE)) as database:
        database.executescript((FIXTURES / "sites" / f"{name}.sql").read_text("utf-8"))
    said = json.loads((FIXTURES / "sites" / f"{name}.json").read_bytes())
    for path, content in said["files"].items():
        (folder / path).parent.mkdir(parents=True)
        (folder / path).write_text(json.dumps(content))
    return said


class Member(Person):
    """Someone whose account the site has already."""

    def __init__(self, username, project):
        self.project, self.client = project, APIClient()
        self.client.force_login(User.objects.get(username=username))


def exported(manager, layer):
    job = manager.job("exports", {"format": "jsonl", "layer": layer})
    content = b"".join(manager.send("get", f"exports/{job['id']}").streaming_content)
    return [json.loads(line) for line in content.splitlines()]


def without_ids(record):
    """The rules name gold's items by digests, which are theirs to choose."""
    ends = {item.pop("id"): item for item in record.get("entities", [])}
    for item in record.get("relations", []):
        item.update(id=None, source=ends[item["source"]], target=ends[item["target"]])
    return record


@pytest.mark.parametrize("name", ["first", "steps"])
def test_an_early_site_opens_whole_and_work_goes_on(name, database, tmp_path, settings):
    said = lay_out(name, tmp_path)
    manifest = folders.Manifest(1, timezone.now(), "0.1.0", folders.checksum(tmp_path))
    (tmp_path / folders.MANIFEST).write_text(stored.encode(manifest))
    restore(tmp_path, replace=False, carry=carry_log)
    work_off()

    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    assert User.objects.get(username="alice").check_password(PASSWORD)
    posts, notes = (Project.objects.get(name=name) for name in ("posts", "notes"))
    mia, alice = Member("mia", posts), Member("alice", posts)
    reports = {report.__name__.lower(): report for report in REPORTS}
    for project in posts, notes:
        for job in Member("mia", project).get("jobs")["jobs"]:
            assert job["state"] == "done"
            convert(job["result"], reports[f"{job['kind']}report"])

    for path, records in said["exports"].items():
        project, layer = path.split("/")
        now = exported(Member("mia", Project.objects.get(name=project)), layer)
        if layer == "gold":
            now, records = ([*map(without_ids, each)] for each in (now, records))
        assert now == records, path
    assert mia.get("gold").items() >= said["gold"].items()
    modes = mia.get("agreement")["modes"]
    for mode, counts in said["agreement"]["modes"].items():
        assert modes[mode].items() >= counts.items()
    assert "without the dose" in mia.get("guideline")["text"]
    assert "condition" in json.dumps(mia.get("fields"))
    assert mia.ok("post", "search", {"text": "warfarin"})["total"] == 1

    documents = list(posts.documents.order_by("name"))
    assert alice.layer(documents[6].pk)["state"] == "draft"
    assert Member("ben", posts).layer(documents[7].pk)["skip_reason"] == "Not about a drug"
    history = json.dumps(mia.get(f"documents/{documents[5].pk}/history"))
    assert all(who in history for who in ("alice", "ben", "mia"))
    assert [step["by"] for step in Desk(mia, documents[2].pk).review["steps"]] == ["mia"]

    # The decisions outlast a new run, and the one question that was open is the only one.
    alice.submit(documents[6].pk, entity("e1", "treat_drug", "ibuprofen", documents[6].text))
    assert mia.job("adjudications")["result"]["open_questions"] == 1
    assert Desk(mia, documents[3].pk).choose("label", "alice").status_code == 200
    assert mia.get("stats")["relations"] == {"treats": 4, "other": 1}
    mia.add({"id": "new", "text": "One more"})

    faults = [finding for finding in examine_data() if finding.level != "ok"]
    if not said["files"]:
        assert faults == []
        return
    assert [(f.level, "tagger has an earlier format" in f.message) for f in faults] == [
        ("warning", True)
    ]
    keeper = Member("mia", notes)
    (model,) = keeper.get("models")["models"]
    assert model["report"]["test"]["modes"]["S1T1"]["matched"] == 2
    assert "Train it again" in model["report"]["notes"][0]
    assert keeper.get(f"models/{model['id']}")["manifest"]["recipe"]["lstm_size"] == 8
    assert "Train the model again" in keeper.send("get", f"models/{model['id']}/analysis").text
    assert all((home.HOME / path).exists() for path in said["files"])


def layout(file):
    """Every table's columns and every index, whatever their order."""
    with closing(sqlite3.connect(file)) as database:
        columns = database.execute(
            """SELECT t.name, c.name, c."notnull" FROM sqlite_master t, pragma_table_info(t.name) c
               WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'"""
        )
        indexes = database.execute("SELECT sql FROM sqlite_master WHERE type = 'index'")
        return {*columns, *indexes}


@pytest.mark.skipif(bool(POSTGRES), reason="PostgreSQL is not backed up unasked")
def test_the_first_site_is_backed_up_and_gets_todays_tables_once_nothing_uses_it(site, database):
    lay_out("first", site.home)
    file = site.home / folders.DATABASE
    before = layout(file)
    (site.home / "locks").mkdir()
    with (site.home / "locks" / "in-use").open("w") as earlier_version:
        fcntl.flock(earlier_version, fcntl.LOCK_SH)
        assert "the site is in use" in site.run("stats", "posts", check=False).stderr
    assert layout(file) == before

    assert site.json("agreement", "posts")["documents"] == 6
    (backup,) = site.home.glob(f"backups/*/{folders.DATABASE}")
    assert layout(backup) == before
    assert layout(file) == layout(connection.settings_dict["NAME"])


@pytest.mark.skipif(bool(POSTGRES), reason="The dump is SQLite's")
@pytest.mark.parametrize(
    "difference",
    [
        "ALTER TABLE review_run DROP COLUMN revision",
        "INSERT INTO django_migrations VALUES (NULL, 'live', '0001_initial', '2027-01-02')",
    ],
    ids=["a first migration since edited", "a migration since removed"],
)
def test_a_site_that_cannot_be_upgraded_is_refused_and_left_as_it_is(site, difference):
    lay_out("steps", site.home)
    with closing(sqlite3.connect(site.home / folders.DATABASE, isolation_level=None)) as database:
        database.execute(difference)
        before = list(database.iterdump())
        refusal = site.run("stats", "posts", check=False)
        assert list(database.iterdump()) == before

    assert (refusal.returncode, refusal.stderr.count("\n")) == (1, 1)
    assert "cannot be upgraded, and is unchanged. Export its projects" in refusal.stderr
    assert list(site.home.glob("backups/*")) == []


def test_no_migration_is_edited_or_removed():
    """A site that has applied one will never run it again. List a new one with `sha256sum`."""
    files = ROOT.glob("webapp/*/migrations/0*.py")
    found = {f"{hashlib.sha256(f.read_bytes()).hexdigest()}  {f.relative_to(ROOT)}" for f in files}
    listed = set((FIXTURES / "migrations.sha256").read_text().splitlines())
    assert listed - found == set(), "Put these back as they were, and add a new migration"
    assert found - listed == set(), "Add these lines to tests/fixtures/migrations.sha256"
