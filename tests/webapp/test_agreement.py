import pytest

from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, POST, entity, relation, work_off
from webapp.agreement import cases

SEVERE = entity("e3", "medC", "severe anxiety")
TREATS = relation("r1", "treats", "e1", "e3")


def counts(agreement):
    return {name: (m["a"], m["b"], m["matched"]) for name, m in agreement["modes"].items()}


def test_submitting_updates_the_seven_scores(manager, alice, ben, post):
    ben.submit(post, ATIVAN, SEVERE, TREATS)
    alice.submit(post, ATIVAN, DROWSY, ANXIETY, TREATS)
    assert manager.get("agreement")["pending"] == 1
    work_off()

    agreement = manager.get("agreement")
    assert (agreement["documents"], agreement["pending"]) == (1, 0)
    assert [(pair["a"], pair["b"]) for pair in agreement["pairs"]] == [("alice", "ben")]
    assert counts(agreement) == {
        "S1T1": (3, 2, 1),
        "S0T1": (3, 2, 2),
        "S0T0": (3, 2, 2),
        "R1S1T1": (1, 1, 0),
        "R1S0T1": (1, 1, 1),
        "R1S0T0": (1, 1, 1),
        "R0S0T0": (1, 1, 1),
    }
    assert agreement["modes"]["S0T1"]["micro_f1"] == pytest.approx(0.8)


def test_without_a_finished_document_in_common_there_is_no_score(manager, alice, ben, posts):
    alice.submit(posts[0], ATIVAN)
    ben.edit(posts[0])
    ben.submit(posts[1], ATIVAN)
    work_off()

    agreement = manager.get("agreement")
    assert (agreement["documents"], agreement["pairs"]) == (0, [])
    assert [mode["micro_f1"] for mode in agreement["modes"].values()] == [None] * 7


def test_the_revision_changes_with_each_submit_and_each_count(manager, alice, ben, post):
    seen = [manager.get("agreement/status")]
    for person in alice, ben:
        person.submit(post, ATIVAN)
        seen.append(manager.get("agreement/status"))
        work_off()
        seen.append(manager.get("agreement/status"))

    assert [status["pending"] for status in seen] == [0, 1, 0, 1, 0]
    assert len({status["revision"] for status in seen}) == 5
    assert manager.get("agreement/status") == seen[-1]


def test_an_empty_submission_is_a_miss(manager, alice, ben, post):
    alice.submit(post, DROWSY)
    ben.submit(post)
    work_off()
    assert manager.get("agreement")["modes"]["S0T0"]["micro_f1"] == 0


def test_three_annotators_give_each_pair_and_the_mean(manager, alice, ben, post):
    alice.submit(post, ATIVAN)
    ben.submit(post, ATIVAN)
    manager.add({"id": "t1", "text": POST, "entities": [DROWSY]}, layer="carol")

    agreement = manager.get("agreement")
    scores = {(p["a"], p["b"]): p["modes"]["S1T1"]["micro_f1"] for p in agreement["pairs"]}
    assert scores == {("alice", "ben"): 1, ("alice", "carol"): 0, ("ben", "carol"): 0}
    assert agreement["documents"] == 1
    assert agreement["modes"]["S1T1"]["micro_f1"] == pytest.approx(1 / 3)


def test_gold_and_models_are_not_annotators(manager, alice, post):
    alice.submit(post, ATIVAN)
    record = {"id": "t1", "text": POST, "entities": [ATIVAN]}
    manager.add(record)
    manager.add(record, layer="tagger", suggestions=True)

    assert manager.get("agreement")["documents"] == 0
    assert counts(manager.get("agreement", a="gold", b="tagger"))["S1T1"] == (1, 1, 1)


def post_of(id, *entities, **meta):
    return {"id": id, "text": POST, "entities": entities, "meta": meta}


def strict(summary):
    return summary["documents"], summary["modes"]["S1T1"]["micro_f1"]


def test_agreement_is_split_by_round_and_by_metadata_that_comes_later(manager):
    for name, bo in ("2", DROWSY), ("10", ATIVAN):
        manager.add(post_of(f"t{name}", ATIVAN), layer="ada", round=name)
        manager.add(post_of(f"t{name}", bo), layer="bo")
    manager.add(post_of("t2", source="drug"), documents_only=True)

    rounds = manager.get("agreement/split")["slices"]
    assert [(row["value"], *strict(row)) for row in rounds] == [("2", 1, 0), ("10", 1, 1)]
    assert strict(manager.get("agreement", field="source", value="drug")) == (1, 0)
    assert strict(manager.get("agreement", field="source", value="mesh")) == (0, None)


def test_any_two_layers_have_splits_and_cases_too(manager):
    manager.add(post_of("t1", ATIVAN, source="x"), post_of("t2", ATIVAN, source="y"))
    manager.add(post_of("t1", ATIVAN), post_of("t2", DROWSY), layer="ada")

    rows = manager.get("agreement/split", by="source", a="gold", b="ada")["slices"]
    assert [(row["value"], *strict(row)) for row in rows] == [("x", 1, 1), ("y", 1, 0)]
    page = manager.get("agreement/cases", a="gold", b="ada", side="b", missed=True)
    assert [(case["name"], case["b_name"], marked(case["b"])) for case in page["cases"]] == [
        ("t2", "ada", ["drowsy"])
    ]
    assert manager.get("agreement/cases", a="gold", b="ada", **page["next"])["next"] is None


@pytest.mark.parametrize("count", [30, 110])
def test_a_field_with_a_value_for_every_document_is_split_page_by_page(manager, count):
    for name in "ada", "bo":
        manager.add(*[post_of(f"t{n}", ATIVAN, url=f"u{n}") for n in range(count)], layer=name)

    values, after = [], ""
    while after is not None:
        page = manager.get("agreement/split", by="url", after=after)
        values += [row["value"] for row in page["slices"]]
        after = page["next"]
    assert sorted(values) == sorted(f"u{n}" for n in range(count))


@pytest.mark.parametrize("half", [{"a": "ada"}, {"field": "source"}])
def test_half_a_pair_or_half_a_selection_is_refused(manager, half):
    assert "or neither" in manager.send("get", "agreement", half).json()["detail"]


def marked(quote):
    return quote and [piece["text"] for piece in quote["pieces"] if "role" in piece]


def test_a_number_opens_its_cases_with_each_annotator_on_their_own_side(manager, alice, ben, post):
    ben.submit(post, ATIVAN, SEVERE, TREATS)
    alice.submit(post, ATIVAN, DROWSY, ANXIETY, TREATS)
    work_off()

    def found(**wanted):
        page = manager.get("agreement/cases", **wanted)
        assert page["total"] == len(page["cases"])
        return [(case["a_name"], marked(case["a"]), marked(case["b"])) for case in page["cases"]]

    assert found(unmatched_in="S1T1") == [
        ("alice", ["drowsy"], None),
        ("alice", ["anxiety"], ["severe anxiety"]),
    ]
    assert found(side="a", missed=True) == [("alice", ["drowsy"], None)]
    assert found(side="a", missed=True, a="ben", b="alice") == []
    assert found(kind="relations", cause="boundaries", a="ben", b="alice") == [
        ("ben", ["Ativan", "severe anxiety"], ["Ativan", "anxiety"])
    ]


def test_paging_meets_every_case_once_though_each_search_is_bounded(manager, monkeypatch):
    monkeypatch.setattr(cases, "CASES_A_PAGE", 4)
    monkeypatch.setattr(cases, "SEARCHED", 3)
    differing = {0, 1, 2, 13, 15}
    manager.add(*[post_of(f"t{n}", odd=n % 2) for n in range(16)], layer="ada")
    marks = ATIVAN, DROWSY, ANXIETY
    manager.add(*[post_of(f"t{n}", *marks * (n in differing)) for n in range(16)], layer="bo")

    for selection, documents in ({}, differing), ({"field": "odd", "value": 1}, {1, 13, 15}):
        seen, place = [], {}
        while place is not None:
            page = manager.get("agreement/cases", **selection, **place)
            seen += [(case["name"], *marked(case["b"])) for case in page["cases"]]
            place = page["next"]
        words = "Ativan", "drowsy", "anxiety"
        assert seen == [(f"t{n}", word) for n in sorted(documents) for word in words]
        assert page["total"] == len(seen)


def test_a_document_too_dense_to_match_is_named_and_left_out(manager, monkeypatch):
    monkeypatch.setattr("annotator.matching.MAX_CANDIDATES", 1)
    for name in "ada", "bo":
        manager.add(post_of("dense", ATIVAN, DROWSY), post_of("light", ATIVAN), layer=name)

    agreement = manager.get("agreement")
    assert (agreement["documents"], agreement["not_compared"]) == (1, ["dense"])
