"""Passwords, resets and deactivation."""

import json

import pytest
from click.testing import CliRunner
from django.core.cache import cache
from django.utils import timezone
from rest_framework.test import APIClient

from annotator.errors import InputError
from tests.site import PASSWORD
from tests.webapp.cast import ATIVAN, Person
from tests.webapp.test_accounts import sign_in
from tests.webapp.test_tokens import script
from webapp.accounts.models import ResetLink
from webapp.accounts.services import change_password
from webapp.cli import accounts as commands
from webapp.cli.privacy import audit

NEW = "another long password"


@pytest.fixture
def root(project):
    return Person("root", project, is_superuser=True)


@pytest.fixture
def alice(alice):
    cache.clear()
    alice.user.set_password(PASSWORD)
    alice.user.save()
    alice.client.force_login(alice.user)
    return alice


def is_in(person):
    return person.send("get", "/api/projects").status_code == 200


def reset_link(root, person):
    path = root.ok("post", f"/api/people/{person.user.pk}/reset")["path"]
    return path.replace("/reset/", "/api/resets/")


def choose(link, password, client=None):
    return (client or APIClient()).post(link, {"password": password}, format="json")


def test_changing_ones_password_needs_the_old_one_and_ends_other_sessions(alice):
    elsewhere, bearer = sign_in("alice", PASSWORD).client, script(alice)

    def change(current, password):
        return alice.send(
            "put", "/api/account/password", {"current": current, "password": password}
        )

    assert "current password is wrong" in change("guess", NEW).json()["detail"]
    assert "too short" in change(PASSWORD, "xq").json()["detail"]
    assert change(PASSWORD, NEW).status_code == 204
    assert (is_in(alice), is_in(bearer)) == (True, True)
    assert elsewhere.get("/api/projects").status_code == 401
    assert [sign_in("alice", each).status_code for each in (NEW, PASSWORD)] == [200, 400]
    assert [change("guess", NEW).status_code for _ in range(4)] == [400, 400, 400, 429]


def test_a_reset_closes_every_way_in_but_its_link_which_works_once(root, alice):
    bearer = script(alice)
    link, client = reset_link(root, alice), APIClient()
    assert (is_in(alice), is_in(bearer)) == (False, False)
    assert sign_in("alice", PASSWORD).status_code == 400
    assert link.rsplit("/", 1)[1] not in str(ResetLink.objects.values())

    assert client.get(link).json() == {"username": "alice"}
    assert "too common" in choose(link, "password").json()["detail"]
    assert choose(link, NEW, client).status_code == 200
    assert client.get("/api/session").json()["user"]["username"] == "alice"
    assert "has been used" in choose(link, PASSWORD).json()["detail"]
    assert sign_in("alice", NEW).status_code == 200


def test_a_reset_ends_the_invitations_that_the_account_made(root, manager):
    link = manager.ok("post", "invitations", {"role": "manager"})["path"]
    path = link.replace("/join/", "/api/invitations/")
    assert APIClient().get(path).status_code == 200
    reset_link(root, manager)
    assert APIClient().get(path).status_code == 400


def test_a_change_that_was_under_way_does_not_undo_a_reset(root, alice):
    reset_link(root, alice)
    with pytest.raises(InputError, match="meanwhile"):
        change_password(user=alice.user, password=NEW)
    assert sign_in("alice", NEW).status_code == 400


def test_a_reset_link_ends_with_time_a_newer_link_or_deactivation(root, alice):
    earlier, later = reset_link(root, alice), reset_link(root, alice)
    assert choose(earlier, NEW).status_code == 400
    ResetLink.objects.update(expires=timezone.now())
    assert choose(later, NEW).status_code == 400

    last = reset_link(root, alice)
    root.ok("patch", f"/api/people/{alice.user.pk}", {"is_active": False})
    assert choose(last, NEW).status_code == 400


def test_wrong_links_of_either_kind_share_a_limit(root, alice):
    link, client = reset_link(root, alice), APIClient()
    guesses = ["/api/resets/guess", "/api/invitations/guess"] * 10
    assert {client.get(guess).status_code for guess in guesses} == {400}
    assert {choose(guess, NEW).status_code for guess in guesses[:2]} == {429}
    assert choose(link, NEW).status_code == 200


def test_deactivation_ends_sessions_and_tokens_for_good_and_keeps_the_work(root, alice, ben, post):
    alice.submit(post, ATIVAN)
    bearer, path = script(alice), f"/api/people/{alice.user.pk}"
    root.ok("patch", path, {"is_active": False})
    assert "deactivated" in sign_in("alice", PASSWORD).json()["detail"]
    assert "wrong" in sign_in("alice", "guess").json()["detail"]
    assert root.get("stats", layer="alice")["entities"] == {"treat_drug": 1}

    root.ok("patch", path, {"is_active": True})
    assert (is_in(alice), is_in(bearer), is_in(ben)) == (False, False, True)
    assert sign_in("alice", PASSWORD).status_code == 200


def test_only_an_administrator_manages_people_and_never_themselves(root, manager, alice):
    def statuses(person, target):
        path = f"/api/people/{target.user.pk}"
        replies = (
            person.send("patch", path, {"is_admin": True}),
            person.send("post", f"{path}/reset"),
        )
        return [reply.status_code for reply in replies]

    assert manager.send("get", "/api/people").status_code == 403
    assert (statuses(manager, alice), statuses(root, root)) == ([403, 403], [400, 400])

    root.ok("patch", f"/api/people/{manager.user.pk}", {"is_admin": True})
    listed = [
        (p["username"], p["is_admin"], p["projects"]) for p in manager.get("/api/people")["people"]
    ]
    assert listed == [("alice", False, 1), ("mia", True, 1), ("root", True, 0)]


def account_log(reader, **wanted):
    entries = reader.get("/api/audit-log", **wanted)["entries"]
    return [(entry["person"], entry["account"], entry["subject"]) for entry in reversed(entries)]


def test_every_change_to_an_account_is_logged_and_nothing_else(root, manager):
    link = manager.ok("post", "invitations", {"role": "annotator"})["path"]
    zoe, given = APIClient(), {"username": "zoe", "password": PASSWORD}
    zoe.post(link.replace("/join/", "/api/invitations/"), given, format="json")
    for current in "guess", PASSWORD:
        zoe.put("/api/account/password", {"current": current, "password": NEW}, format="json")
    made, _ = (zoe.post("/api/account/tokens", {"name": "ci"}, format="json") for _ in range(2))
    zoe.delete(f"/api/account/tokens/{made.json()['token']['id']}")
    path = f"/api/people/{zoe.get('/api/account').json()['id']}"
    choose(root.ok("post", f"{path}/reset")["path"].replace("/reset/", "/api/resets/"), PASSWORD)
    for change in {"is_admin": True, "is_active": True}, {"is_admin": False, "is_active": False}:
        root.ok("patch", path, change)

    assert account_log(root) == [
        ("zoe", "zoe", "account made, invited by mia"),
        ("zoe", "zoe", "password changed"),
        ("zoe", "zoe", "token made: ci"),
        ("zoe", "zoe", "token revoked: ci"),
        ("root", "zoe", "password reset"),
        ("zoe", "zoe", "password chosen through a reset link"),
        ("root", "zoe", "made an administrator"),
        ("root", "zoe", "deactivated"),
        ("root", "zoe", "no longer an administrator"),
    ]
    assert account_log(root, account="mia") == []
    assert manager.get("audit-log", account="zoe")["entries"] == []


def test_commands_do_the_same(alice, monkeypatch):
    monkeypatch.setattr("webapp.startup.migrate", lambda: None)

    def run(command, *arguments, typed=None):
        done = CliRunner().invoke(command, arguments, typed, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout.strip()

    first, second = (script(alice, run(commands.token, "create", "Alice", name)) for name in "ab")
    run(commands.token, "revoke", "alice", "a")
    assert (is_in(first), is_in(second)) == (False, True)
    listed = json.loads(run(commands.token, "list", "alice", "--json"))["tokens"]
    assert [(token["name"], bool(token["last_used"])) for token in listed] == [("b", True)]

    run(commands.password, "alice", typed=f"{NEW}\n{NEW}\n")
    assert (is_in(alice), is_in(second), sign_in("alice", NEW).status_code) == (False, False, 200)
    link = run(commands.password, "alice", "--link").replace("/reset/", "/api/resets/")
    assert choose(link, PASSWORD).status_code == 200
    assert "deactivated" in run(commands.people, "alice", "--deactivate")
    assert sign_in("alice", PASSWORD).status_code == 400
    assert "(command line) changed: deactivated  alice" in run(audit).splitlines()[0]
