"""Layers that are removed or changed after they were counted or merged."""

import pytest

from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, POST, jsonl, work_off
from tests.webapp.reviewing import Desk, two_layers
from webapp.layers import queries
from webapp.review import adjudicating
from webapp.review.models import Adjudication, Sources

ONE_SIDED = [ATIVAN], [ATIVAN, DROWSY]
QOL = {**DROWSY, "label": "qol"}


def unimport(manager, layer):
    manager.ok("delete", f"imported-layers?layer={layer}")


def test_a_refused_import_keeps_an_author_whom_stored_counts_name(manager, project):
    two_layers(manager, ONE_SIDED)
    unimport(manager, "b")
    # The counts have not caught up when the import fails.
    waiting = list(project.jobs.filter(state="queued").values_list("pk", flat=True))
    project.jobs.filter(pk__in=waiting).update(state="failed")
    for layer in "b", "new":
        job = manager.upload({"b.jsonl": jsonl({"id": "d0", "text": "other"})}, layer=layer)
        assert job["state"] == "failed"

    assert set(project.authors.values_list("name", flat=True)) == {"a", "b", "gold"}
    two_layers(manager, ONE_SIDED)
    agreement = manager.get("agreement")
    assert (agreement["documents"], agreement["pending"]) == (1, 0)


@pytest.mark.parametrize("removed", ["b", "ab"])
def test_gold_goes_with_its_layers_and_its_steps_wait_for_them(manager, adjudicator, removed):
    (post,) = two_layers(manager, ONE_SIDED)
    Desk(manager, post).choose("one-sided", "reject")
    for layer in removed:
        unimport(manager, layer)

    manager.job("adjudications")
    summary = manager.get("gold")
    assert (summary["with_gold"], summary["stale"]) == (0, 0)
    assert Adjudication.objects.count() == Sources.objects.count() == 0

    two_layers(manager, ONE_SIDED)
    assert manager.get("stats")["entities"] == {"treat_drug": 1}
    assert Desk(adjudicator, post).choose("one-sided", "b").status_code == 200


def test_merging_one_document_removes_gold_whose_layer_is_gone(manager):
    (post,) = two_layers(manager, ONE_SIDED)
    unimport(manager, "b")
    desk = Desk(manager, post)

    assert (desk.send("merge").status_code, desk.review["gold"]) == (200, None)


@pytest.mark.parametrize("finished", [0, 1])
def test_gold_comes_back_when_what_replaced_it_is_removed(manager, finished):
    (post,) = two_layers(manager, ONE_SIDED)
    desk = Desk(manager, post)
    desk.choose("one-sided", "reject")
    if finished:
        desk.send("finish")
    manager.add({"id": "d0", "text": POST, "entities": [ANXIETY]}, replace=True)

    unimport(manager, "gold")
    assert manager.get("stats")["entities"] == {}
    manager.job("adjudications")

    assert manager.get("stats")["entities"] == {"treat_drug": 1}
    summary = manager.get("gold")
    assert (summary["finished"], summary["stale"]) == (finished, 0)


def test_merging_one_document_counts_again_after_any_change(
    manager, alice, ben, posts, monkeypatch
):
    def reason():
        desk = Desk(manager, posts[0])
        desk.send("merge")
        return desk.difference("label")["reason"]

    alice.submit(posts[0], DROWSY)
    ben.submit(posts[0], QOL)
    manager.job("adjudications")
    ben.submit(posts[1], QOL)
    assert reason() == "qol 2 against medC 1"
    manager.add({"id": "new", "text": POST, "entities": [QOL]}, layer="carl")
    assert reason() == "qol 3 against medC 1"
    monkeypatch.delattr(adjudicating, "label_frequencies")
    assert reason() == "qol 3 against medC 1"


def test_agreement_with_gold_reads_only_the_chosen_round(manager, monkeypatch):
    posts = two_layers(manager, *[ONE_SIDED] * 4)
    work_off()
    read, submitted_on = [], queries.submitted_on

    def recording(documents, authors):
        read.extend(documents)
        return submitted_on(documents, authors)

    monkeypatch.setattr(queries, "submitted_on", recording)

    assert manager.get("agreement", a="gold", b="a", field="round", value="1")["documents"] == 2
    assert read == posts[1::2]
