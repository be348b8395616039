"""Generated over the OpenAPI schema, so that a new route cannot escape.

test_isolation.py tries the same routes with the ids of another project.
"""

import re
from io import BytesIO
from uuid import uuid4
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from drf_spectacular.generators import SchemaGenerator
from rest_framework.test import APIClient

from tests.webapp.cast import ATIVAN, POST, Person, add, entity, work_off
from webapp.layers.models import WorkState

ROUTES = [
    (method, path)
    for path, methods in SchemaGenerator().get_schema(public=True)["paths"].items()
    for method in methods
]
PROJECT = "/api/projects/{project}"
PROJECT_ROUTES = [(method, path) for method, path in ROUTES if path.startswith(PROJECT)]

LAYERS = [{}, {"layer": "alice"}, {"layer": "ben"}, {"layer": "gold"}]
SEARCHES = [{"text": "drowsy"}, {"label": "qol"}, {"noted": True}, {"flagged": True}]
EDIT = {"base_version": 0, "request_id": str(uuid4()), "operations": [add(ATIVAN)]}

FOR_ANNOTATORS = {
    "get ": [{}],
    "get /documents": [{}, *({"state": state} for state in WorkState.values)],
    "get /queue": [{}],
    "post /queue": [{}],
    "get /rounds": [{}],
    "get /search": [{}],
    "post /search": [search | layer for search in SEARCHES for layer in LAYERS],
    "post /search/consistency": [
        {"unmarked": u} | layer for u in (False, True) for layer in LAYERS
    ],
    "post /search/usage": [{"phrase": "drowsy"} | layer for layer in LAYERS],
    "post /search/places": [{"phrase": "drowsy", "label": "qol"} | layer for layer in LAYERS],
    "get /guideline": [{}],
    "get /guideline/history": [{}],
    "get /guideline/changes": [{"since": 0}],
    "put /guideline/seen": [{"version": 1}],
    "get /documents/{document}/work": [{}],
    "post /documents/{document}/edits": [EDIT],
    "post /documents/{document}/suggestions": [{}],
    "get /documents/{document}/discussion": [{}],
}
"""Every route that an annotator reaches, with requests that can be repeated. One must succeed."""

OF_THE_SITE = {"get /api/projects": [{}], "get /api/schemas": [{}], "get /api/session": [{}]}
OF_NO_PROJECT = {
    "post /api/projects",
    "post /api/session",
    "delete /api/session",
    "post /api/session/demo",
    "post /api/session/provider",
    "post /api/session/provider/answer",
    "get /api/resets/{token}",
    "post /api/resets/{token}",
    "get /api/invitations/{token}",
    "post /api/invitations/{token}",
}
"""They sign in or out, or begin something new, and read no layer."""
OF_ONES_ACCOUNT = {
    "get /api/account",
    "put /api/account/password",
    "get /api/account/tokens",
    "post /api/account/tokens",
    "delete /api/account/tokens/{key}",
    "post /api/account/identity",
    "delete /api/account/identity",
}
FOR_ADMINISTRATORS = {
    "get /api/audit-log",
    "get /api/people",
    "patch /api/people/{person}",
    "post /api/people/{person}/reset",
    "get /api/status",
}

FOR_MANAGERS = {
    "patch ",
    "post /deletion",
    "put /guideline",
    "post /releases",
    "post /pools",
    "delete /pools/{pool}",
    "post /keyword-files",
    "get /samples",
    "post /samples",
    "get /samples/{sample}",
    "get /samples/{sample}/documents",
    "post /samples/{sample}/documents",
    "post /imports",
    "get /import-formats",
    "post /imports/{job}",
    "delete /imports/{job}",
    "get /audit-log",
    "post /withdrawals",
    "post /withdrawals/preview",
    "delete /imported-layers",
    "put /schema",
    "get /schema/definition",
    "put /schema/definition",
    "post /schema/checks",
    "post /schema/previews",
    "post /schema/previews/{job}",
    "post /rounds",
    "delete /rounds/{round}",
    "post /rounds/{round}/opening",
    "put /plan",
    "post /reassignments",
    "post /hand-overs",
    "get /invitations/unused",
    "delete /invitations/unused",
    "post /invitations",
    "post /members",
    "patch /members/{member}",
    "delete /members/{member}",
    "post /models",
    "delete /models/{model}",
    "post /estimates",
    "post /ensembles",
    "put /retraining",
    "delete /retraining",
    "post /preannotations",
    "get /suggestions",
    "put /suggestions",
    "post /term-lists",
    "delete /term-lists/{term_list}",
    "put /live/medications",
}


@pytest.fixture
def ids(project, manager, alice, ben, posts):
    """Ben's work is in every place that work can get to: submitted, a draft, gold, an export."""
    secret = entity("ben-1", "medC", "drowsy", notes=["ben-only"], flagged=True)
    ben.submit(posts[0], secret)
    ben.edit(posts[1], add({**secret, "notes": ["ben-draft"]}))
    alice.submit(posts[0], ATIVAN)
    manager.job("adjudications")
    export = manager.job("exports", {"format": "jsonl", "layer": "ben"})
    release = manager.job("releases", {"name": "1", "split": None})
    form = {"files": [SimpleUploadedFile("pool.txt", b"Prescribed Ativan")]}
    pool = manager.ok("post", "pools", form, format="multipart")["id"]
    source = {"name": "drugs", "quota": 1, "lists": [{"terms": ["ativan"]}]}
    drawn = manager.job("samples", {"pools": [pool], "plan": {"sources": [source]}})
    member = project.memberships.get(user=ben.user).pk
    return {
        "project": project.pk,
        "document": posts[0],
        "job": export["id"],
        "member": member,
        "model": 1,
        "pool": pool,
        "release": release["result"]["release"],
        "round": project.rounds.create(name="empty").pk,
        "sample": drawn["result"]["sample"],
        "step": uuid4(),
        "sweep": project.sweeps.create(request_id=uuid4()).pk,
        "term_list": project.term_lists.create(ready=True, labels={}, examples=[]).pk,
        "token": "t",
    }


def call(person, method, path, ids):
    query = {"layer": "ben"} if method == "get" else {}
    return person.send(method, path.format(**ids), query)


def refused(person, ids, status):
    return {
        f"{method} {path.removeprefix(PROJECT)}"
        for method, path in PROJECT_ROUTES
        if call(person, method, path, ids).status_code == status
    }


def everything_read(person, ids, documents):
    replies = [
        call(person, "get", path, ids | {"document": document})
        for method, path in ROUTES
        for document in documents
        if method == "get"
    ]
    return b"".join(unpacked(reply.getvalue()) for reply in replies).decode(errors="replace")


def unpacked(content):
    if not content.startswith(b"PK"):
        return content
    with ZipFile(BytesIO(content)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


ALL = {f"{method} {path.removeprefix(PROJECT)}" for method, path in PROJECT_ROUTES}


def test_a_visitor_must_sign_in(ids, project):
    visitor = Person("visitor", project)
    visitor.client = APIClient()
    assert refused(visitor, ids, 401) == ALL


def test_an_outsider_cannot_tell_that_the_project_exists(ids, project):
    outsider = Person("otto", project)
    assert refused(outsider, ids, 404) == ALL
    assert outsider.get("/api/projects") == {"projects": []}


def test_an_annotator_reaches_only_their_own_work(ids, alice):
    assert refused(alice, ids, 403) == ALL - FOR_ANNOTATORS.keys()


def test_an_adjudicator_cannot_manage(ids, adjudicator):
    others_job = {"post /jobs/{job}/cancel"}
    assert refused(adjudicator, ids, 403) == FOR_MANAGERS | others_job


def test_every_route_outside_a_project_is_accounted_for():
    outside = {f"{method} {path}" for method, path in ROUTES if not path.startswith(PROJECT)}
    known = OF_THE_SITE.keys() | OF_NO_PROJECT | OF_ONES_ACCOUNT | FOR_ADMINISTRATORS
    assert outside - {"get /api/openapi.json"} == known


def test_accounts_are_closed_to_visitors_and_other_peoples_to_managers(manager):
    def statuses(client, routes):
        requests = (route.format(key=1, person=1).split(" ") for route in routes)
        return {client.generic(method.upper(), path).status_code for method, path in requests}

    assert statuses(APIClient(), OF_ONES_ACCOUNT | FOR_ADMINISTRATORS) == {401}
    assert statuses(manager.client, FOR_ADMINISTRATORS) == {403}


def everything_tried(person, documents):
    """The status and text of every example's reply, by route, document and example."""
    replies = {}
    for route, examples in (FOR_ANNOTATORS | OF_THE_SITE).items():
        method, path = route.split(" ")
        url = path if route in OF_THE_SITE else PROJECT + path
        for name, pk in documents.items() if "{document}" in path else [("", 0)]:
            for number, example in enumerate(examples):
                address = url.format(project=person.project.pk, document=pk)
                reply = person.send(method, address, example)
                replies[route, name, number] = reply.status_code, reply.getvalue().decode()
    return replies


def holding(replies, pattern):
    """A refusal may repeat the name of the layer that was asked for."""
    found = [key for key, (status, text) in replies.items() if re.search(pattern, text)]
    return {key[:2] for key in found if replies[key][0] != 400}


def test_an_annotator_finds_no_trace_of_the_other_until_the_round_is_opened(
    project, manager, adjudicator, alice, ben
):
    names = ["merged", "drafted", "skipped", "returned", "both trained", "ben trained"]
    documents = {
        name: project.documents.create(name=f"d{n}", text=POST).pk for n, name in enumerate(names)
    }
    manager.ok("put", "guideline", {"text": "Mark drugs.", "base_version": 0})
    [round] = manager.ok("post", "rounds", {"name": "pilot", "documents": ["d4", "d5"]})["rounds"]
    for name in "merged", "both trained":
        alice.submit(documents[name], ATIVAN)
    everything_tried(alice, documents)
    work_off()
    alone = everything_tried(alice, documents)

    def his(name):
        mark = f"his-{names.index(name)}"
        return entity(mark, "qol", "drowsy", notes=["his-note"], flagged=True)

    for name in "merged", "returned", "both trained", "ben trained":
        ben.submit(documents[name], his(name))
    ben.edit(documents["drafted"], add(his("drafted")))
    ben.edit(documents["skipped"], state="skipped", skip_reason="his-reason")
    comment = {"layer": "ben", "comment": "his-comment"}
    manager.ok("post", f"documents/{documents['returned']}/returns", comment)
    assert manager.job("adjudications")["result"]["documents"] == 1
    assert "his-note" in str(adjudicator.get(f"documents/{documents['merged']}/review"))

    assert everything_tried(alice, documents) == alone

    manager.ok("post", f"rounds/{round['id']}/opening")
    opened = everything_tried(alice, documents)
    discussion = "get /documents/{document}/discussion", "both trained"
    assert discussion in holding(opened, "his-4")
    assert not holding(opened, "his-[^4]")
    assert holding(opened, r"\bben\b") <= {discussion, ("get /documents", "")}
    rows = alice.get("documents")["documents"]
    assert [row["name"] for row in rows if "ben" in row["submitted_by"]] == ["d4"]
    assert not any(row["has_gold"] for row in rows)
    succeeded = {route for (route, _, _), (status, _) in opened.items() if status in (200, 204)}
    assert succeeded == FOR_ANNOTATORS.keys() | OF_THE_SITE.keys()

    manager.ok("put", "plan", {"plan": {"annotators": 1}})
    assert not holding(everything_tried(alice, documents), "his-[^4]")


def test_nobody_else_sees_a_draft(ids, manager, ben, posts):
    assert "ben-draft" not in everything_read(manager, ids, posts)
    assert "ben-draft" in everything_read(ben, ids, posts)


@pytest.mark.parametrize("username", ["carol", "gold"])
def test_a_username_does_not_open_a_layer_of_that_name(manager, member, post, username):
    manager.add({"id": "t1", "text": POST, "entities": [ATIVAN]}, layer=username)
    newcomer = member(username)

    assert newcomer.layer(post)["body"] == {}
    newcomer.submit(post)
    work_off()
    assert manager.get("stats", layer=username)["entities"] == {"treat_drug": 1}
    assert manager.get("stats", layer=f"{username}-2")["entities"] == {}


def test_a_write_needs_the_csrf_token(alice, post):
    alice.client = APIClient(enforce_csrf_checks=True)
    alice.client.force_login(alice.user)
    assert alice.edit(post, add(ATIVAN)).status_code == 403


def test_documents_are_not_left_in_the_browsers_cache(alice, post):
    assert alice.send("get", f"documents/{post}/work")["Cache-Control"] == "no-store"
