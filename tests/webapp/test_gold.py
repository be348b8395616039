import io
import json
import zipfile

import pytest

from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, POST, entity, jsonl, relation
from webapp.projects.models import Role
from webapp.review.models import Run

TREATS = relation("r1", "treats", "e1", "e3")
VAGUE = relation("r1", "other", "e1", "e3")


@pytest.fixture
def disputed(alice, ben, adjudicator, post):
    """Gold with one open question: `treats` against `other`."""
    alice.submit(post, ATIVAN, ANXIETY, TREATS)
    ben.submit(post, ATIVAN, entity("e3", "medC", "severe anxiety"), VAGUE)
    adjudicator.job("adjudications")
    return post


def choose(person, document, annotator):
    (question,) = person.get(f"documents/{document}/review")["questions"]
    (option,) = (o for o in question["options"] if o["annotators"] == [annotator])
    path = f"documents/{document}/decisions/{question['id']}"
    return path, person.send("put", path, {"option": option["id"]})


def download(person, **options):
    job = person.job("exports", options)
    return job["result"], person.send("get", f"exports/{job['id']}")


def gold_relations(person):
    return person.get("stats")["relations"]


def test_an_open_question_is_left_out_of_the_export_and_counted(adjudicator, disputed):
    report, reply = download(adjudicator, format="jsonl")
    exported = json.loads(reply.getvalue())

    assert [(e["label"], e["spans"]) for e in exported["entities"]] == [
        ("treat_drug", [[0, 6]]),
        ("medC", [[36, 50]]),
    ]
    assert exported["relations"] == []
    assert (report["documents"], report["without_layer"], report["open_questions"]) == (1, 2, 1)
    assert reply["Content-Disposition"] == 'attachment; filename="study-gold.jsonl"'


def test_an_answer_goes_into_gold_and_can_be_taken_back(adjudicator, disputed):
    path, reply = choose(adjudicator, disputed, "alice")
    assert [answer["by"] for answer in reply.json()["answers"].values()] == ["judy"]
    assert gold_relations(adjudicator) == {"treats": 1}
    assert adjudicator.get("gold/documents", show="open")["documents"] == []

    adjudicator.ok("delete", path)
    assert gold_relations(adjudicator) == {}
    assert adjudicator.get("gold")["open_questions"] == 1


def test_one_adjudicator_does_not_overwrite_another(adjudicator, member, disputed):
    choose(adjudicator, disputed, "alice")
    assert choose(member("joe", Role.ADJUDICATOR), disputed, "ben")[1].status_code == 409
    assert gold_relations(adjudicator) == {"treats": 1}
    assert choose(adjudicator, disputed, "ben")[1].status_code == 200
    assert gold_relations(adjudicator) == {"other": 1}


def test_an_edit_makes_gold_stale_and_leaves_untouched_decisions(adjudicator, alice, disputed):
    choose(adjudicator, disputed, "alice")
    assert adjudicator.get("gold")["stale"] == 0
    alice.submit(disputed, ATIVAN, DROWSY, ANXIETY, TREATS)
    assert adjudicator.get(f"documents/{disputed}/review")["stale"]
    assert download(adjudicator, format="conll")[0]["stale"] == 1

    assert adjudicator.job("adjudications")["result"]["open_questions"] == 0
    assert adjudicator.get("gold")["stale"] == 0
    stats = adjudicator.get("stats")
    assert (stats["entities"]["medC"], stats["relations"]) == (2, {"treats": 1})


def test_gold_stays_stale_while_a_layer_is_reopened(adjudicator, alice, disputed):
    alice.edit(disputed, state="draft")
    assert adjudicator.job("adjudications")["result"]["waiting"] == 1
    assert adjudicator.get("gold")["stale"] == 1


def test_a_dry_run_reports_what_a_run_does_and_stores_nothing(adjudicator, alice, ben, post):
    alice.submit(post, ATIVAN, DROWSY)
    ben.submit(post, ATIVAN)
    dry = adjudicator.job("adjudications", {"dry_run": True})["result"]

    assert dry["rules"] == {"pair": {"merged": 2}, "one-sided entity": {"kept": 1}}
    summary = adjudicator.get("gold")
    assert (summary["with_gold"], summary["ready"]) == (0, 1)
    assert adjudicator.job("adjudications")["result"] == dry | {"dry_run": False}


def test_frequencies_come_from_all_submitted_work_and_are_stored(manager, alice, ben, posts):
    alice.submit(posts[0], DROWSY)
    ben.submit(posts[0], {**DROWSY, "label": "qol"})
    ben.submit(posts[1], {**DROWSY, "label": "qol"})
    manager.job("adjudications")

    assert manager.get("stats")["entities"] == {"qol": 1}
    assert json.loads(Run.objects.get().frequencies)["entities"] == {"medC": 1, "qol": 2}


def test_the_rules_leave_imported_gold_alone(manager, alice, ben, post):
    manager.add({"id": "t1", "text": POST, "entities": [DROWSY]})
    alice.submit(post, ATIVAN)
    ben.submit(post, ATIVAN)

    assert manager.job("adjudications")["result"]["imported_gold"] == 1
    assert manager.get("stats")["entities"] == {"medC": 1}


def test_an_import_replaces_adjudicated_gold_only_on_request(manager, disputed):
    files = {"gold.jsonl": jsonl({"id": "t1", "text": POST, "entities": [DROWSY]})}
    assert manager.upload(files)["state"] == "failed"

    manager.upload(files, replace=True)
    assert manager.get("gold")["open_questions"] == 0
    assert manager.get(f"documents/{disputed}/review")["questions"] == []


def test_brat_downloads_as_an_archive_that_imports_again(manager, disputed):
    choose(manager, disputed, "alice")
    archive = download(manager, format="brat")[1].getvalue()
    assert {"t1.txt", "t1.ann", "annotation.conf"} <= set(
        zipfile.ZipFile(io.BytesIO(archive)).namelist()
    )

    manager.upload({"export.zip": archive}, layer="copy")
    modes = manager.get("agreement", a="gold", b="copy")["modes"]
    assert (modes["S1T1"]["micro_f1"], modes["R1S1T1"]["micro_f1"]) == (1, 1)


def test_exporting_a_missing_layer_names_those_that_exist(manager, alice, post):
    alice.submit(post)
    reply = manager.send("post", "exports", {"format": "jsonl"})
    assert "Its layers are alice. Adjudicate" in reply.json()["detail"]
