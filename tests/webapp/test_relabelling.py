"""A label is renamed, merged or retired mid-project, and all that was made with it follows."""

import json
from datetime import timedelta
from uuid import uuid4

import psycopg
import pytest
from django.db import InternalError, OperationalError, connection
from django.utils import timezone

from annotator.edits import AddEntity
from annotator.layer import Entity
from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, POST, add, entity, jsonl, relation, work_off
from tests.webapp.reviewing import TREATS, Desk, dispute, two_layers
from tests.webapp.stored_models import store_model
from tests.webapp.suggesting import confidences, learn
from webapp.jobs.models import Job, JobKind
from webapp.jobs.running import run_queued
from webapp.jobs.services import ensure_job
from webapp.jobs.sweeper import MAX_RETRIES
from webapp.layers.editing import EditRequest, save_edits
from webapp.layers.models import StoredLayer
from webapp.projects.access import access_to
from webapp.relabelling import job as relabelling_job
from webapp.relabelling import services
from webapp.relabelling.gold import Casework
from webapp.relabelling.rewriting import Rewrite
from webapp.suggesting.models import VerdictCount
from webapp.suggesting.term_lists import add_term_list

RENAME = {"action": "rename", "kind": "entity", "label": "medC", "to": "condition"}
RENAME_LINK = {"action": "rename", "kind": "relation", "label": "treats", "to": "eases"}
MERGE = {"action": "merge", "kind": "entity", "label": "qol", "to": "medC"}
RETIRE = {"action": "retire", "kind": "entity", "label": "medC"}
DROWSY_QOL = entity("e4", "qol", "drowsy")


def preview(manager, *relabel, **more):
    version = manager.get("schema/definition")["version"]
    job = manager.job("schema/previews", {"version": version, "relabel": relabel, **more})
    assert job["state"] == "done", job["error"]
    return job


def apply(manager, previewed):
    job = manager.job(f"schema/previews/{previewed['id']}")
    assert job["state"] == "done", job["error"]
    return job["result"]


def change(manager, *relabel, **more):
    return apply(manager, preview(manager, *relabel, **more))


def counts(report, field):
    return {layer["name"]: layer[field] for layer in report["layers"] if layer[field]}


def labels(person, document):
    return sorted(item["label"] for item in person.layer(document)["body"].get("entities", []))


def finish(adjudicator, document, *choices):
    desk = Desk(adjudicator, document)
    for choice in choices:
        desk.choose(*choice)
    assert desk.send("finish").status_code == 200
    return desk


def with_new_names(value):
    text = json.dumps(value).replace('"medC"', '"condition"').replace('"treats"', '"eases"')
    return json.loads(text)


def test_a_rename_keeps_every_decision_finished_state_and_score(
    manager, adjudicator, alice, ben, post
):
    dispute(alice, ben, adjudicator, post)
    old = finish(adjudicator, post, ("boundary", "alice"), ("label", "alice"))
    before = [manager.get(path) for path in ("stats", "gold")]
    scores = manager.get("agreement")["pairs"]

    previewed = preview(manager, RENAME, RENAME_LINK)
    assert counts(previewed["result"], "renamed") == {"alice": 2, "ben": 1, "gold": 2}
    assert labels(alice, post) == ["medC", "treat_drug"]
    report = apply(manager, previewed)
    assert report == previewed["result"] | {"dry_run": False}
    assert (report["finished"], report["stale"]) == (1, 0)

    assert [manager.get(path) for path in ("stats", "gold")] == with_new_names(before)
    assert manager.get("agreement")["pairs"] == with_new_names(scores)
    assert manager.job("adjudications")["result"]["finished"] == 1
    new = Desk(adjudicator, post)
    assert (new.review["finished_by"], new.review["stale"]) == ("judy", False)
    assert [d["state"] for d in new.review["differences"]] == ["decided", "decided"]
    assert old.choose("label", "ben").status_code == 409
    replayed = manager.get(f"documents/{post}/history/replay", layer="gold", moment=2)
    assert [link["label"] for link in replayed["relations"]] == ["eases"]


def test_old_editors_files_models_and_term_lists_follow_a_rename(project, manager, alice, posts):
    record = {"id": "t1", "text": POST, "entities": [ATIVAN, DROWSY]}
    manager.add(record)
    model = store_model(project, "tagger", test={"t1": {"entities": [DROWSY]}}).pk
    add_term_list(project=project, content=b"anxiety", file_name="t.txt", name=None, label="medC")
    alice.edit(posts[1], add(ATIVAN))
    cached, scores = access_to(project.pk, alice.user), manager.get(f"models/{model}/analysis")
    change(manager, RENAME)

    assert manager.get(f"models/{model}/analysis") == with_new_names(scores)
    assert manager.get("models")["models"][0]["labels"] == ["condition"]
    assert "condition: anxiety" in confidences(alice, posts[2])
    again = manager.add(record)
    assert (again["replaced_layers"], again["entity_labels"]["condition"]) == (0, 1)
    # A request that began before the rename. The version skips, so that its editor reloads.
    late = EditRequest(1, uuid4(), [AddEntity(Entity("e", "medC", ((16, 22),)))])
    saved = save_edits(access=cached, document=project.documents.get(pk=posts[1]), request=late)
    assert saved.version == 3
    assert manager.get("stats")["entities"] == {"condition": 1, "treat_drug": 1}
    assert "medC" not in project.authors.get(name="alice").layers.get().body


def test_a_merge_settles_a_disagreement_and_joins_the_duplicates_that_it_makes(
    manager, adjudicator, alice, ben, posts
):
    alice.submit(posts[0], DROWSY)
    ben.submit(posts[0], DROWSY_QOL)
    alice.submit(posts[1], ATIVAN, DROWSY, DROWSY_QOL, relation("r", "other", "e1", "e4"))
    adjudicator.job("adjudications")
    finish(adjudicator, posts[0], ("label", "ben"))

    report = change(manager, MERGE)
    assert counts(report, "duplicates") == {"alice": 1}
    assert (report["finished"], report["stale"]) == (1, 0)
    assert manager.get("stats")["entities"] == {"medC": 1}
    assert manager.get("agreement")["pairs"][0]["modes"]["S1T1"]["micro_f1"] == 1
    assert alice.layer(posts[1])["body"]["relations"][0]["target"] == "e2"
    alice.edit(posts[1], add(ANXIETY), state="draft")
    alice.edit(posts[1], state="submitted")
    replayed = manager.get(f"documents/{posts[1]}/history/replay", layer="alice", moment=3)
    assert [item["id"] for item in replayed["entities"]] == ["e1", "e2", "e3"]


def test_an_opened_round_keeps_its_score_and_follows_a_merge(manager, alice, ben, posts):
    (pilot,) = manager.ok("post", "rounds", {"name": "pilot", "documents": ["t1"]})["rounds"]
    alice.submit(posts[0], ATIVAN, DROWSY)
    ben.submit(posts[0], ATIVAN, DROWSY_QOL)
    manager.ok("post", f"rounds/{pilot['id']}/opening")

    def scores():
        work_off()
        return [s["modes"]["S1T1"]["micro_f1"] for s in manager.get("agreement/split")["slices"]]

    assert scores() == [0.5]
    change(manager, MERGE)
    assert scores() == [1]


def test_forbidding_a_pair_makes_stale_just_the_gold_that_has_it(manager, adjudicator):
    linked = [ATIVAN, ANXIETY, TREATS]
    two_layers(manager, (linked, linked), ([ATIVAN], [ATIVAN]))
    adjudicator.ok("post", "gold/finish", {})
    saved = manager.get("schema/definition")
    schema = saved["schema"]
    (treats,) = [label for label in schema["relations"] if label["name"] == "treats"]
    treats["pairs"] = [{"source": ["treat_therapy"], "target": ["medC"]}]
    direct = manager.send(
        "put", "schema/definition", {"version": saved["version"], "schema": schema}
    )
    assert "Preview it" in direct.json()["detail"]

    report = change(manager, schema=schema)
    assert counts(report, "invalid") == {"a": 1, "b": 1, "gold": 1}
    assert (report["stale"], report["stale_finished"]) == (1, 1)
    assert manager.get("gold")["stale"] == 1
    assert manager.job("adjudications")["result"]["finished"] == 1
    assert (manager.get("stats")["relations"], manager.get("gold")["stale"]) == ({}, 0)


def test_a_retired_label_is_neither_chosen_nor_suggested_and_its_annotations_stay(
    project, manager, alice, posts
):
    alice.submit(posts[0], ATIVAN, DROWSY)
    learn(project)
    assert "medC: drowsy" in confidences(alice, posts[1])
    assert counts(change(manager, RETIRE), "retired") == {"alice": 1}
    assert list(confidences(alice, posts[1])) == ["treat_drug: Ativan"]
    assert "retired" in alice.edit(posts[1], add(DROWSY)).json()["detail"]
    assert alice.edit(posts[1], add(DROWSY), allow_retired=True).status_code == 200
    flag = {"op": "change_entity", "id": "e2", "flagged": True}
    assert alice.edit(posts[0], flag, state="submitted").status_code == 200
    assert labels(alice, posts[0]) == ["medC", "treat_drug"]


def test_only_what_was_previewed_is_removed(manager, adjudicator, alice, ben, posts):
    dispute(alice, ben, adjudicator, posts[0])
    finish(adjudicator, posts[0], ("label", "alice"))
    previewed = preview(manager, RETIRE, remove={"entities": ["medC"]})
    assert counts(previewed["result"], "removed") == {"alice": 2, "ben": 2, "gold": 2}
    alice.edit(posts[1], add(DROWSY))

    report = apply(manager, previewed)
    assert (report["spared"], report["finished"], report["stale"]) == (1, 1, 0)
    assert [labels(alice, post) for post in posts[:2]] == [["treat_drug"], ["medC"]]
    assert manager.get("stats")["entities"] == {"treat_drug": 1}


def test_verdicts_on_suggestions_outlast_a_rename(project, manager, alice, posts):
    terms = b"drowsy\nanxiety"
    add_term_list(project=project, content=terms, file_name="t.txt", name=None, label="medC")
    confidences(alice, posts[0])
    corrected = entity("amedC@43-50", "medC", "severe anxiety")
    reject = {"op": "reject_suggestion", "id": "medC@16-22", "rejected": True}
    alice.edit(posts[0], add(corrected), reject, state="submitted")
    change(manager, RENAME)
    learn(project)
    assert alice.layer(posts[0])["body"]["rejected"] == ["condition@16-22"]
    found = VerdictCount.objects.values_list("verdict", "count")
    assert sorted(found) == [("corrected", 1), ("rejected", 1)]


def test_a_change_that_dies_midway_shows_no_mixed_names_and_is_finished_later(
    project, manager, alice, posts, monkeypatch
):
    for post in posts:
        alice.submit(post, DROWSY)
    previewed, store = preview(manager, RENAME), Rewrite.store

    def dying(rewrite, user):
        store(rewrite, user)
        if posts[1] in rewrite.documents:
            raise OSError

    monkeypatch.setattr(relabelling_job, "CHUNK_DOCUMENTS", 1)
    with monkeypatch.context() as patch:
        patch.setattr(Rewrite, "store", dying)
        assert manager.job(f"schema/previews/{previewed['id']}")["state"] == "failed"
    assert manager.send("get", "stats", {"layer": "alice"}).status_code == 503
    ensure_job(project=project, kind=JobKind.ADJUDICATION)
    waiting = Job.objects.get(kind=JobKind.ADJUDICATION)
    run_queued(waiting.pk)
    assert Job.objects.get(pk=waiting.pk).state == "queued"
    waiting.delete()
    assert labels(alice, posts[2]) == ["condition"]

    def overtaken(rewrite, user):
        if posts[1] in rewrite.documents:
            alice.edit(posts[1], add(ANXIETY), state="submitted")
        store(rewrite, user)

    monkeypatch.setattr(Rewrite, "store", overtaken)
    monkeypatch.setattr(services, "RESUME_AFTER", timedelta(0))
    services.resume_stopped()
    work_off()
    assert manager.get("stats", layer="alice")["entities"] == {"condition": 4}


@pytest.mark.parametrize(
    ("error", "cause"),
    [(psycopg.errors.DiskFull, "The disk is full"), (psycopg.errors.DataCorrupted, "code XX001")],
)
def test_people_are_told_what_holds_a_change_up_until_it_is_mended(
    manager, alice, post, monkeypatch, error, cause
):
    def refuse(*_):
        kind = OperationalError if issubclass(error, psycopg.OperationalError) else InternalError
        raise kind from error("Ativan")

    def told():
        reply = manager.send("get", "stats", {"layer": "alice"})
        assert reply.status_code == 503
        return reply.json()["detail"]

    alice.submit(post, DROWSY)
    manager.ok("post", f"schema/previews/{preview(manager, RENAME)['id']}")
    assert told().endswith("Try again in a moment.")
    monkeypatch.setattr(services, "RESUME_AFTER", timedelta(0))
    with monkeypatch.context() as patch:
        patch.setattr(Rewrite, "store", refuse)
        for _ in range(MAX_RETRIES + 2):
            run_queued(Job.objects.get(kind=JobKind.RELABELLING, state="queued").pk)
            services.resume_stopped()
            assert (cause in told(), "Ativan" in told()) == (True, False)

    work_off()
    assert manager.get("stats", layer="alice")["entities"] == {"condition": 1}
    assert manager.get("jobs", kind="relabelling")["jobs"][0]["error"] == ""


def test_people_are_told_of_a_full_disk_though_the_job_could_not_record_it(manager, alice, post):
    def without_room(execute, statement, *more):
        if not statement.startswith("SELECT"):
            raise OperationalError from psycopg.errors.DiskFull()
        return execute(statement, *more)

    alice.submit(post, DROWSY)
    manager.ok("post", f"schema/previews/{preview(manager, RENAME)['id']}")
    Job.objects.update(due=timezone.now())
    with connection.execute_wrapper(without_room):
        assert "The disk is full" in manager.send("get", "stats").json()["detail"]


def test_documents_that_always_fail_do_not_keep_the_project_closed(
    manager, adjudicator, alice, ben, posts, monkeypatch
):
    sound, awkward, unreadable = posts
    for post in sound, awkward:
        finish(adjudicator, dispute(alice, ben, adjudicator, post), ("label", "alice"))
    Desk(adjudicator, awkward).send("edits", operations=[add(DROWSY)])
    alice.submit(unreadable, DROWSY)
    previewed, carry = preview(manager, RENAME), Casework.carry

    def failing(casework, pk, *more):
        return carry(casework, pk, *more) if pk != awkward else 1 / 0

    monkeypatch.setattr(Casework, "carry", failing)
    StoredLayer.objects.filter(document=unreadable).update(body="{")
    report = apply(manager, previewed)

    assert (report["faults"], report["faulty"]) == (2, ["t2", "t3"])
    assert (report["finished"], manager.get("gold")["stale"]) == (1, 1)
    assert labels(alice, sound) == labels(alice, awkward) == ["condition", "treat_drug"]
    StoredLayer.objects.filter(document=unreadable).delete()
    review = Desk(adjudicator, awkward).send("merge").json()
    assert [(e["label"], e["spans"]) for e in review["gold"]["entities"]] == [
        (label, item["spans"]) for label, item in (("treat_drug", ATIVAN), ("condition", DROWSY))
    ]
    assert review["differences"][0]["state"] == "open"


def test_labels_do_not_change_under_a_job_that_knows_the_old_ones(manager, alice, post):
    alice.submit(post, DROWSY)
    previewed = preview(manager, RENAME)
    manager.ok("post", "exports", {"format": "jsonl", "layer": "alice"})
    refused = manager.send("post", f"schema/previews/{previewed['id']}")
    assert "under the export job" in refused.json()["detail"]


def test_of_two_managers_the_second_is_told_and_overwrites_nothing(manager, alice, post):
    alice.submit(post, DROWSY)
    saved, previewed = manager.get("schema/definition"), preview(manager, RENAME)
    first = {"version": saved["version"], "toml": saved["toml"].replace("#d1495b", "#000000")}
    manager.ok("put", "schema/definition", first)
    second = {"version": saved["version"], "schema": saved["schema"] | {"name": "mine"}}
    assert manager.send("put", "schema/definition", second).status_code == 409
    assert manager.send("post", f"schema/previews/{previewed['id']}").status_code == 409
    assert manager.get("")["schema"]["entities"][0]["colour"] == "#000000"


def test_problems_name_their_fields_and_only_an_unused_label_can_be_deleted(manager, alice, post):
    def problems(**draft):
        return {
            p["field"]: p["message"] for p in manager.ok("post", "schema/checks", draft)["problems"]
        }

    schema = manager.get("schema/definition")["schema"]
    schema["entities"][1]["key"] = "m"
    assert problems(schema=schema) == {"entities.1.key": "the entity key 'm' is listed 2 times"}
    assert "line 2" in problems(toml="name = 'x'\n[[entities\n")[""]
    alice.submit(post, DROWSY)
    alice.submit(post, ATIVAN)
    assert "history" in problems(relabel=[RETIRE | {"action": "delete"}])["entities"]
    assert problems(relabel=[RETIRE | {"action": "delete", "label": "qol"}]) == {}


def test_commands_preview_a_change_and_make_it(site):
    (site.folder / "in.jsonl").write_bytes(jsonl({"id": "t", "text": POST, "entities": [DROWSY]}))
    site.run("import", "p", "in.jsonl")
    toml = site.run("schema", "p").stdout
    (site.folder / "new.toml").write_text(toml.replace('"medC"', '"x"\nformerly = ["medC"]'))
    assert counts(site.json("schema", "p", "new.toml", "--dry-run"), "renamed") == {"gold": 1}
    printed = site.run("label", "p", "rename", "medC", "condition", "--yes").stdout
    assert "The entity label medC is renamed to condition." in printed
    assert site.json("stats", "p")["entities"] == {"condition": 1}
