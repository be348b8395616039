"""On PostgreSQL, each restore here is also a move: every backup holds a SQLite file."""

import json
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from annotator.errors import InputError
from tests.services import POSTGRES
from tests.site import wait_for
from tests.webapp.cast import ATIVAN, POST, work_off
from tests.webapp.patient import PATIENT, RECORDS, files, spread, tables
from tests.webapp.releasing import release
from tests.webapp.stored_models import store_model
from webapp import home
from webapp.accounts.models import Identity, User
from webapp.accounts.services import change_person, start_reset
from webapp.accounts.tokens import create_token, revoke_token
from webapp.audit.carrying import carry_log
from webapp.audit.models import Action, AuditEntry
from webapp.audit.recording import record
from webapp.backups import folders, keeping
from webapp.backups.keeping import keep_backups
from webapp.backups.restoring import restore
from webapp.backups.saving import back_up
from webapp.doctor.data import examine_data
from webapp.layers.models import StoredLayer
from webapp.projects.invitations import invite, revoke, unused
from webapp.projects.models import Project, Role
from webapp.projects.services import change_role, remove_member

embedded_only = pytest.mark.skipif(bool(POSTGRES), reason="PostgreSQL is not backed up unasked")


def everything():
    """But for the audit log, which a restore does not take back, and sessions, which it ends."""
    apart = ("audit_auditentry", "django_session")
    rows = {name: table for name, table in tables().items() if name not in apart}
    return rows, files(home.HOME, "models", "projects", "releases")


def test_a_restore_gives_back_every_row_and_file_and_no_key_twice(project, manager, alice, ben):
    manager.add({"id": "first", "text": "Ativan", "entities": [ATIVAN]})
    release(manager)
    spread(manager, alice, ben)
    store_model(project, "tagger", test={})
    before, backup = everything(), back_up()

    record(project.pk, None, Action.CHANGED, "after the backup")
    log = sorted(AuditEntry.objects.values_list("created", "person", "subject"))
    later = project.documents.create(name="later", text="").pk
    shutil.rmtree(project.folder)
    archive = project.releases.get().file
    archive.unlink()
    archive.write_text("another site's first release")
    with pytest.raises(InputError, match="--replace"):
        restore(backup, replace=False, carry=carry_log)
    previous = restore(backup, replace=True, carry=carry_log)

    assert everything() == before
    assert sorted(AuditEntry.objects.values_list("created", "person", "subject")) == log
    assert project.documents.create(name="next", text="").pk > later
    assert b"another site's first release" in files(previous, "releases").values()


def test_a_restore_lets_in_nobody_who_was_shut_out_since(project, manager, adjudicator, alice, ben):
    tokens = [create_token(user=manager.user, name=name)[0] for name in ("kept", "leaked")]
    invite(project=project, role=Role.MANAGER)
    Identity.objects.create(user=ben.user, issuer="https://id.example.org", subject="thief")
    backup = back_up()

    revoke_token(token=tokens[1])
    revoke(project=project)
    start_reset(user=ben.user)
    change_person(user=alice.user, is_active=False, is_admin=None)
    change_role(membership=adjudicator.user.memberships.get(), role=Role.ANNOTATOR)
    remove_member(membership=ben.user.memberships.get())
    restore(backup, replace=True, carry=carry_log)

    assert list(manager.user.tokens.all()) == tokens[:1]
    assert AuditEntry.objects.filter(account="alice", subject="deactivated").count() == 1
    assert AuditEntry.objects.filter(subject="token made: kept").count() == 1
    assert not unused(project).exists()
    assert not Identity.objects.exists()
    assert ben.get("/api/session")["user"] is None
    assert not User.objects.get(username="alice").is_active
    change_person(user=alice.user, is_active=True, is_admin=None)
    assert alice.get("/api/session")["user"] is None
    roles = dict(project.memberships.values_list("user__username", "role"))
    assert roles == {"mia": "manager", "judy": "annotator", "alice": "annotator"}


def test_a_backup_holds_no_key_to_the_running_site(manager):
    (key,) = Session.objects.values_list("pk", flat=True)
    backup = back_up()

    assert key.encode() not in (backup / folders.DATABASE).read_bytes()
    assert manager.get("/api/session")["user"]


def test_a_site_moves_without_what_was_withdrawn_since_and_is_not_restored_in_use(
    manager, site, tmp_path
):
    manager.add(*RECORDS)
    backup = back_up(tmp_path / "moved")
    manager.ok("post", "withdrawals", PATIENT)
    site.home.mkdir()
    shutil.copy(home.WITHDRAWALS, site.home)

    site.run("restore", backup)
    with site.serving("--processes=1"):
        assert "in use" in site.run("restore", backup, "--replace", check=False).stderr
    entries = site.json("audit", "study", "--person=(command line)")
    assert [(entry["subject"], entry["document"]) for entry in reversed(entries)] == [
        ("withdrawal", "gone-1"),
        ("withdrawal", "gone-2"),
        ("twinmark restore", ""),
        ("twinmark audit", ""),
    ]
    assert site.json("search", "study", "--meta=patient")["total"] == 1


@embedded_only
def test_a_damaged_backup_or_a_later_versions_is_refused(project, tmp_path):
    backup = back_up(tmp_path / "backup")
    project.documents.create(name="later", text="")
    before = everything()
    with closing(sqlite3.connect(backup / folders.DATABASE)) as database, database:
        database.execute(
            "INSERT INTO django_migrations VALUES (NULL, 'corpus', '9999_new', '2099-01-01')"
        )
    with pytest.raises(InputError, match="damaged"):
        restore(backup, replace=True, carry=carry_log)

    manifest = backup / folders.MANIFEST
    sealed = json.loads(manifest.read_text()) | {"sha256": folders.checksum(backup)}
    manifest.write_text(json.dumps(sealed))
    with pytest.raises(InputError, match="later version"):
        restore(backup, replace=True, carry=carry_log)
    assert everything() == before


def test_a_backup_made_while_people_save_holds_one_moment(manager, alice, ben, tmp_path):
    """On SQLite it is the sweeper's daily one. Each save writes its number as a note."""
    manager.add({"id": "post", "text": POST})
    post = manager.project.documents.get().pk
    Project.objects.update(created=timezone.now() - timedelta(days=1))
    shutil.rmtree(home.folder("backups"))
    saved, stop = {alice: 0, ben: 0}, threading.Event()

    def work(person):
        while not stop.wait(0.02):
            count = saved[person] + 1
            person.submit(post, ATIVAN | {"notes": [str(count)]})
            saved[person] = count
            work_off()
        connection.close()

    with ThreadPoolExecutor() as pool:
        people = [pool.submit(work, person) for person in saved]
        try:
            wait_for(lambda: min(saved.values()) > 1)
            before = dict(saved)
            if POSTGRES:
                back_up()
            else:
                keeping._next_look = 0
                keeping.chore()
            (backup,) = wait_for(lambda: list(home.folder("backups").glob("[0-9]*")))
            wait_for(lambda: all(saved[person] > before[person] for person in saved))
        finally:
            stop.set()
    assert [each.exception() for each in people] == [None, None]

    restore(backup, replace=True, carry=carry_log)
    for person, count in before.items():
        layer = StoredLayer.objects.get(author__user=person.user)
        assert layer.version >= count
        assert layer.layer.entities[0].notes[-1] == str(layer.version)
        assert layer.edits.count() == layer.version
    assert {finding.level for finding in examine_data()} == {"ok"}


def test_a_model_that_is_deleted_meanwhile_does_not_stop_the_copy(tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / "site/models" / name).mkdir(parents=True)
        (tmp_path / "site/models" / name / "weights").touch()
    (tmp_path / "copy").mkdir()
    monkeypatch.setattr(Path, "hardlink_to", lambda *_: shutil.rmtree(tmp_path / "site/models"))
    folders.copy_files(tmp_path / "site", tmp_path / "copy")
    assert not (tmp_path / "site/models").exists()


@embedded_only
def test_backups_are_made_daily_and_expire(project):
    shutil.rmtree(home.folder("backups"))

    def after(**time):
        keep_backups(timezone.now() + timedelta(**time))
        return set(home.folder("backups").iterdir())

    first = after(hours=2)
    assert len(first) == 1
    assert after(hours=20) == first
    both = after(days=29)
    assert len(both - first) == 1
    assert both > first
    (fresh,) = after(days=31)
    assert fresh not in both


@embedded_only
def test_on_a_full_disk_old_backups_expire_but_for_the_newest(project, monkeypatch):
    def full():
        raise OSError("No space left on device")

    shutil.rmtree(home.folder("backups"))
    _, newest = back_up(), back_up()
    monkeypatch.setattr(keeping, "back_up", full)
    with pytest.raises(OSError, match="No space"):
        keep_backups(timezone.now() + timedelta(days=31))
    assert list(home.folder("backups").iterdir()) == [newest]
