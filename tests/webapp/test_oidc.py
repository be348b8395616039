"""Single sign-on, against a provider that checks the secret, the return address and PKCE."""

import subprocess
import sys
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.apps import apps
from django.core.cache import cache
from django.db.migrations.loader import MigrationLoader
from rest_framework.test import APIClient

from annotator.errors import InputError
from tests.provider import Provider
from tests.site import PASSWORD
from tests.webapp.environments import configure
from webapp.accounts.models import Identity, User
from webapp.accounts.services import change_person, start_reset
from webapp.audit.models import AuditEntry
from webapp.logs import Formatter
from webapp.projects.invitations import invite, revoke
from webapp.projects.models import Role


@pytest.fixture
def provider(database, settings):
    cache.clear()
    with Provider().running() as running:
        configure(settings, **running.variables)
        yield running


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


class Visit:
    """A browser that has been to the provider, and holds its answer."""

    def __init__(self, provider, form, client=None, path="/api/session/provider", **body):
        self.client = client or APIClient()
        self.asked = query_of(self.client.post(path, body, format="json").json()["url"])
        self.answer = query_of(provider.authorize(self.asked, form))

    def finish(self):
        """The refusal, if there is one."""
        reply = self.client.post("/api/session/provider/answer", self.answer, format="json")
        return reply.json().get("detail")

    @property
    def username(self):
        user = self.client.get("/api/session").json()["user"]
        return user and user["username"]


def joining(provider, project, subject, username):
    token = invite(project=project, role=Role.ADJUDICATOR).removeprefix("/join/")
    return Visit(provider, {"sub": subject}, joining={"token": token, "username": username})


def linking(provider, person, subject):
    return Visit(provider, {"sub": subject}, person.client, "/api/account/identity")


@pytest.fixture
def zoe(provider, project):
    visit = joining(provider, project, "z-1", "zoe")
    assert visit.finish() is None
    return visit


def test_an_invitation_makes_an_account_that_signs_in_without_a_password(provider, project, zoe):
    assert (zoe.username, zoe.asked["prompt"]) == ("zoe", "login")
    membership = project.memberships.get()
    assert (membership.role, membership.user.has_usable_password()) == ("adjudicator", False)
    assert not project.invitation_set.exists()

    again = Visit(provider, {"sub": "z-1"})
    assert (again.finish(), again.username) == (None, "zoe")
    assert "only way" in again.client.delete("/api/account/identity").json()["detail"]


def test_a_known_name_or_address_opens_no_account_and_makes_none(provider):
    User.objects.create(username="anna", email="anna@example.org")
    provider.claims = {
        "preferred_username": "anna",
        "email": "anna@example.org",
        "email_verified": True,
    }
    visit = Visit(provider, {"sub": "anna"})
    assert "linked to no account" in visit.finish()
    assert (visit.username, User.objects.count()) == (None, 1)


def test_a_person_links_and_unlinks_their_own_identity(provider, alice):
    alice.user.set_password(PASSWORD)
    alice.user.save()
    alice.client.force_login(alice.user)
    assert linking(provider, alice, "a-1").finish() is None
    visit = Visit(provider, {"sub": "a-1"})
    assert (visit.finish(), visit.username) == (None, "alice")

    alice.ok("delete", "/api/account/identity")
    assert "linked to no account" in Visit(provider, {"sub": "a-1"}).finish()
    assert list(AuditEntry.objects.order_by("pk").values_list("account", "subject")) == [
        ("alice", "single sign-on linked"),
        ("alice", "single sign-on unlinked"),
    ]


def test_an_identity_belongs_to_one_account(provider, zoe, alice):
    assert "another account" in linking(provider, alice, "z-1").finish()
    assert Identity.objects.get().user.username == "zoe"


def test_a_linked_person_accepts_an_invitation_with_the_account_that_they_have(
    provider, project, zoe
):
    project.memberships.all().delete()
    assert joining(provider, project, "z-1", "zoe-again").finish() is None
    assert [each.user.username for each in project.memberships.all()] == ["zoe"]


def test_an_invitation_that_is_revoked_meanwhile_makes_no_account(provider, project):
    visit = joining(provider, project, "z-1", "zoe")
    revoke(project=project)
    assert "has been used or has expired" in visit.finish()
    assert not User.objects.exists()


def test_the_same_subject_at_another_provider_is_someone_else(provider, zoe):
    Identity.objects.update(issuer="https://earlier.example")
    assert "linked to no account" in Visit(provider, {"sub": "z-1"}).finish()


def test_an_answer_works_once_and_only_in_the_browser_that_asked(provider, zoe):
    own, other = Visit(provider, {"sub": "z-1"}), Visit(provider, {"sub": "nobody"})
    others_state, other.answer = other.answer["state"], own.answer
    assert "did not begin in this browser" in other.finish()
    assert own.finish() is None
    assert "did not begin in this browser" in own.finish()

    other.answer = Visit(provider, {"sub": "z-1"}).answer | {"state": others_state}
    assert "could not be accepted" in other.finish()
    assert other.username is None


def test_a_token_that_is_not_for_this_sign_in_is_refused(provider, zoe):
    for claims in {"aud": "other"}, {"iss": "https://other.example"}, {"exp": 1}, {"nonce": "old"}:
        provider.claims = claims
        visit = Visit(provider, {"sub": "z-1"})
        assert "could not be accepted" in visit.finish(), claims
        assert visit.username is None


def test_a_refusal_and_a_wrong_secret_are_explained(provider, settings, caplog):
    assert "St Luke was cancelled or refused" in Visit(provider, {"deny": "1"}).finish()

    settings.OIDC_CLIENT_SECRET = "mistyped"
    assert "server's log has the cause" in Visit(provider, {"sub": "z-1"}).finish()
    logged = "".join(map(Formatter().format, caplog.records))
    assert "invalid_client" in logged
    assert "mistyped" not in logged


def test_a_provider_that_is_away_is_named(provider):
    visit = Visit(provider, {"sub": "z-1"})
    provider.stop()
    assert "cannot reach St Luke" in visit.finish()
    reply = APIClient().post("/api/session/provider", {}, format="json")
    assert (reply.status_code, "cannot reach St Luke" in reply.json()["detail"]) == (503, True)


def test_deactivating_or_resetting_an_account_closes_this_way_in_too(provider, zoe):
    user = User.objects.get()
    change_person(user=user, is_active=False, is_admin=None)
    assert "deactivated" in Visit(provider, {"sub": "z-1"}).finish()

    change_person(user=user, is_active=True, is_admin=None)
    start_reset(user=user)
    assert "linked to no account" in Visit(provider, {"sub": "z-1"}).finish()


def test_a_site_without_a_provider_says_so(database):
    assert APIClient().get("/api/session").json()["provider"] is None
    assert APIClient().post("/api/session/provider", {}, format="json").status_code == 404


def test_a_site_without_a_provider_loads_nothing_of_it(site):
    code = (
        "import sys, webapp.startup; webapp.startup.load_django(); import webapp.urls; "
        "print({'allauth.socialaccount', 'cryptography', 'jwt'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], env=site.env) == b"set()\n"


def test_a_provider_adds_no_table_and_no_migration_that_a_backup_would_miss(settings):
    def stored():
        return set(apps.get_models()), set(MigrationLoader(None).disk_migrations)

    without = stored()
    configure(settings, TWINMARK_OIDC_URL="https://id.example", TWINMARK_OIDC_CLIENT_ID="t")
    assert apps.is_installed("allauth.socialaccount")
    assert stored() == without


@pytest.mark.parametrize(
    ("url", "client", "cause"),
    [("http://id.example", "t", "https://"), ("https://id.example", "", "CLIENT_ID")],
)
def test_a_provider_needs_tls_and_a_client(settings, url, client, cause):
    with pytest.raises(InputError, match=cause):
        configure(settings, TWINMARK_OIDC_URL=url, TWINMARK_OIDC_CLIENT_ID=client)
