import random

import pytest

from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, POST, entity, relation, work_off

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


@pytest.mark.parametrize("seed", range(3))
def test_running_totals_equal_a_count_from_nothing(manager, alice, ben, posts, seed):
    chance = random.Random(seed)
    layers = [(), (ATIVAN,), (DROWSY, SEVERE), (ATIVAN, ANXIETY, TREATS), (ATIVAN, SEVERE, TREATS)]
    alice.submit(posts[0])
    ben.submit(posts[0])
    for _ in range(30):
        person, post = chance.choice([alice, ben]), chance.choice(posts)
        if chance.random() < 0.25:
            person.edit(post, state=chance.choice(["draft", "skipped"]))
        else:
            person.submit(post, *chance.choice(layers))
        if chance.random() < 0.5:
            work_off()
            assert manager.get("agreement") == manager.get("agreement", a="alice", b="ben")
