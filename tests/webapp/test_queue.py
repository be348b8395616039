from importlib import import_module

import pytest
from click.testing import CliRunner
from django.apps import apps

from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, POST, relation
from tests.webapp.releasing import release
from tests.webapp.reviewing import SEVERE, TREATS, VAGUE, Desk, two_layers
from webapp.cli.review import adjudicate
from webapp.review import finishing

AGREED = [ATIVAN], [ATIVAN]
BOUNDARY = [ATIVAN, ANXIETY], [SEVERE]
OPPOSED = [ATIVAN, ANXIETY, TREATS], [ATIVAN, ANXIETY, relation("r1", "does_not_treat", "e1", "e3")]
ASKING = [ATIVAN, ANXIETY, TREATS], [ATIVAN, ANXIETY, VAGUE]
FLAGGED = [ATIVAN, ANXIETY | {"flagged": True}], [SEVERE]


@pytest.fixture
def documents(manager):
    return two_layers(manager, AGREED, BOUNDARY, OPPOSED, ASKING, ([DROWSY], []))


def names(person, **query):
    return [row["name"] for row in person.get("gold/documents", **query)["documents"]]


def test_open_questions_and_opposite_relations_come_first(manager, documents):
    rows = manager.get("gold/documents")["documents"]

    assert [(row["name"], row["stage"], row["kinds"]) for row in rows] == [
        ("d3", "open", ["label"]),
        ("d2", "opposites", ["label"]),
        ("d1", "differences", ["boundary", "one-sided"]),
        ("d4", "differences", ["one-sided"]),
        ("d0", "agreed", []),
    ]
    summary = manager.get("gold")
    assert [summary[key] for key in ("unfinished", "with_opposites", "agreed")] == [5, 1, 1]


def test_kind_label_and_rule_must_be_true_of_one_difference(manager, documents):
    assert names(manager, kind="one-sided") == ["d1", "d4"]
    assert names(manager, label="treats") == ["d3", "d2"]
    assert names(manager, rule="longest span") == ["d1"]
    assert names(manager, kind="one-sided", label="medC") == ["d4"]
    assert names(manager, kind="one-sided", rule="longest span") == []
    assert names(manager, kind="label", label="treats", rule="vague relation") == ["d3"]
    assert names(manager, label="medC", rule="one-sided entity") == ["d4"]
    assert names(manager, field="round", value="1") == ["d3", "d1"]
    assert names(manager, show="opposites") == ["d2"]


def test_neighbours_follow_the_queue_and_its_filter(manager, documents):
    def around(n, **query):
        found = manager.get(f"documents/{documents[n]}/review/neighbours", **query)
        return [pk and documents.index(pk) for pk in (found["previous"], found["next"])]

    assert (around(3), around(1), around(0)) == ([None, 2], [2, 4], [4, 3])
    assert around(4, kind="one-sided") == [1, 1]
    assert around(3, show="open") == [None, None]


def test_pages_cover_the_queue_once_across_stages(manager):
    two_layers(manager, *[AGREED, BOUNDARY, ASKING] * 35)
    seen, query = [], {}
    for _ in range(3):
        page = manager.get("gold/documents", **query)
        seen, query = seen + [row["name"] for row in page["documents"]], {"after": page["next"]}

    assert seen == [f"d{n}" for start in (2, 1, 0) for n in range(start, 105, 3)]
    assert page["next"] is None


def test_hundreds_of_documents_in_full_agreement_finish_in_one_step(manager):
    two_layers(manager, BOUNDARY, *[AGREED] * 300)
    manager.add({"id": "d1", "text": POST, "entities": [DROWSY]}, layer="b")
    assert manager.get("gold")["agreed"] == 299

    assert manager.ok("post", "gold/finish", {"field": "round", "value": "0"})["documents"] == 150
    assert manager.ok("post", "gold/finish", {})["documents"] == 149
    assert (names(manager), manager.get("gold")["finished"]) == (["d0", "d1"], 299)


def test_accepting_the_rules_leaves_what_needs_a_person(manager, monkeypatch):
    monkeypatch.setattr(finishing, "ROWS_AT_ONCE", 1)
    documents = two_layers(manager, *[BOUNDARY] * 4, ([DROWSY], []), FLAGGED, OPPOSED, ASKING)
    manager.add({"id": "d3", "text": POST, "entities": [DROWSY]}, layer="b")
    Desk(manager, documents[4]).choose("one-sided", "reject")
    before = Desk(manager, documents[0]).review
    assert manager.get("gold")["ruled"] == 4

    assert manager.ok("post", "gold/acceptance", {"field": "round", "value": "1"})["documents"] == 1
    assert manager.ok("post", "gold/acceptance", {})["documents"] == 3
    assert names(manager) == ["d7", "d6", "d5", "d3"]
    after = Desk(manager, documents[0]).review
    assert after == before | {"finished_by": manager.user.username, "version": 2}


def test_unchecked_documents_are_owned_up_to_and_can_be_reopened_for_other_rules(manager):
    def run(*options):
        return CliRunner().invoke(adjudicate, ["study", *options], catch_exceptions=False).stdout

    Desk(manager, two_layers(manager, *[BOUNDARY] * 4)[0]).send("finish")
    assert "Finished 3 documents that the rules settled." in run("--accept-rules")
    assert "the rules settled them, unchecked | 3 |" in release(manager).files["README.md"]
    manager.ok("put", "gold/rules", {"off": ["longest span"]})
    run()
    assert names(manager) == []

    assert manager.ok("delete", "gold/acceptance?field=round&value=0") == {"documents": 1}
    assert "Reopened 2 documents" in run("--reopen-unchecked")
    assert names(manager, show="open") == ["d1", "d2", "d3"]


def test_a_flag_that_was_stored_behind_differences_is_brought_out_by_migrating(manager):
    def stages():
        return list(manager.project.adjudication_set.order_by("pk").values_list("stage", flat=True))

    two_layers(manager, BOUNDARY, FLAGGED, ([DROWSY | {"flagged": True}], [DROWSY]))
    migration = import_module("webapp.review.migrations.0003_flags_first")
    migration.differences_first(apps, None)
    assert stages() == [2, 2, 3]
    migration.flags_first(apps, None)
    assert stages() == [3, 2, 2]
