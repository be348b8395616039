"""Gold is worked out while others go on saving, and stored only over what was read."""

from uuid import uuid4

import pytest
from django.db import connection

from annotator.adjudication import Outcome
from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, add
from tests.webapp.reviewing import SEVERE, Desk, two_layers
from tests.webapp.test_consistency import apply, counts, either_gold, preview
from webapp.review import fixing, storing


@pytest.fixture
def document(manager):
    return two_layers(manager, ([ATIVAN, ANXIETY], [SEVERE]))[0]


def just_before(monkeypatch, module, name, action):
    """Do it once, when the module next calls that function."""
    original = getattr(module, name)

    def overtaken(*args, **kwargs):
        monkeypatch.setattr(module, name, original)
        action()
        return original(*args, **kwargs)

    monkeypatch.setattr(module, name, overtaken)


def test_no_change_to_gold_applies_the_rules_in_a_write_transaction(manager, document, monkeypatch):
    locked, init = [], Outcome.__init__

    def watched(*args):
        locked.append(connection.in_atomic_block)
        init(*args)

    monkeypatch.setattr(Outcome, "__init__", watched)
    desk = Desk(manager, document)
    like = desk.option("boundary", "a")
    cases = [{"document": document, "difference": like["difference"]}]
    request = like | {"request_id": str(uuid4()), "cases": cases}
    swept = manager.ok("post", f"{desk.path}/like", request)
    assert manager.ok("delete", f"gold/sweeps/{swept['sweep']}")["documents"] == 1
    assert apply(manager, preview(manager, "treat_drug", "other"), "other")["decided"] == 1
    desk = Desk(manager, document)
    replies = [
        desk.choose("boundary", "a"),
        desk.send("edits", operations=[add(DROWSY)]),
        desk.undo(),
        desk.send("finish"),
        desk.send("finish", "delete"),
        desk.send("merge"),
    ]

    assert {reply.status_code for reply in replies} == {200}
    assert set(locked) == {False}


def test_a_decision_that_is_overtaken_is_worked_out_again(
    manager, adjudicator, document, monkeypatch
):
    mine, theirs = Desk(manager, document), Desk(adjudicator, document)
    just_before(monkeypatch, storing, "describe", lambda: theirs.choose("one-sided", "reject"))

    mine.choose("boundary", "a")

    assert [step["by"] for step in mine.review["steps"]] == ["judy", "mia"]
    assert [entity["spans"] for entity in mine.review["gold"]["entities"]] == [ANXIETY["spans"]]
    assert counts(manager) == {"medC": 1}


@either_gold
def test_a_fix_that_is_overtaken_is_skipped(manager, gold, monkeypatch):
    gold(manager, [ATIVAN])
    cases = preview(manager, "treat_drug", "other")
    just_before(monkeypatch, fixing, "storing", lambda: apply(manager, cases, "diag"))

    assert apply(manager, cases, "other")["skipped"] == 1
    assert counts(manager) == {"diag": 1}
