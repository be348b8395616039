import json

import pytest

from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, POST, add, work_off
from webapp.layers.models import Assignment


def make(manager, name="pilot", **choice):
    return manager.ok("post", "rounds", {"name": name, **choice})["rounds"][-1]


def refusal(person, method, path, data=None):
    reply = person.send(method, path, data)
    assert reply.status_code == 400, reply.content
    return reply.json()["detail"]


def trend(manager):
    work_off()
    slices = manager.get("agreement/split")["slices"]
    return {each["value"]: each["modes"]["S1T1"]["micro_f1"] for each in slices}


@pytest.fixture
def pilot(manager, alice, ben, posts):
    """On the last post, Alice and Ben agree on one of three entities."""
    round = make(manager, documents=["t3"])
    alice.submit(posts[2], ATIVAN, DROWSY)
    ben.submit(posts[2], ATIVAN)
    return round


@pytest.mark.parametrize("plan", [None, {"annotators": 2}])
def test_rounds_come_first_and_each_is_opened_before_what_follows(manager, alice, posts, plan):
    first, second, third = posts
    manager.ok("put", "plan", {"plan": plan})
    pilot, final = make(manager, documents=["t2"]), make(manager, "final", documents=["t3"])

    def queue():
        found = alice.ok("post", "queue")
        return [found[key] for key in ("next", "training", "awaited_round")]

    assert (queue(), alice.get("queue")["total"]) == ([second, 1, "pilot"], 3)
    work = alice.get(f"documents/{second}/work")
    assert (work["round"], work["next"]) == ("pilot", None)
    alice.submit(second)
    assert queue() == [None, 0, "pilot"]
    manager.ok("post", f"rounds/{pilot['id']}/opening")
    assert queue() == [third, 1, "final"]
    assert alice.get("queue")["rounds"] == [
        {"name": "pilot", "done": 1, "skipped": 0, "total": 1},
        {"name": "final", "done": 0, "skipped": 0, "total": 1},
    ]
    alice.submit(third)
    assert (queue(), Assignment.objects.count()) == ([None, 0, "final"], 0)
    manager.ok("post", f"rounds/{final['id']}/opening")
    assert (queue(), alice.get("queue")["done"]) == ([first, 0, None], 2)


def test_a_draw_follows_its_seed_and_leaves_out_what_someone_has_had(manager, alice):
    manager.add(*({"id": f"d{n}", "text": POST} for n in range(30)))
    alice.submit(alice.get("queue")["next"])

    def drawn(**choice):
        round = make(manager, **choice)
        manager.ok("delete", f"rounds/{round['id']}")
        return {row["name"] for row in round["documents"]}

    assert drawn(size=5, seed=1) == drawn(size=5, seed=1) != drawn(size=5, seed=2)
    assert drawn(size=29) == {f"d{n}" for n in range(1, 30)}
    assert "from the 29" in refusal(manager, "post", "rounds", {"name": "x", "size": 30})
    assert manager.get("fields")["fields"] == []


def test_work_after_the_opening_does_not_pass_for_blind(manager, member, alice, ben, pilot, posts):
    assert trend(manager) == {"pilot": pytest.approx(2 / 3)}
    manager.ok("post", f"rounds/{pilot['id']}/opening")

    assert ben.edit(posts[2], add(DROWSY), state="submitted").status_code == 400
    comment = {"layer": "ben", "comment": "See Alice's"}
    assert "opened" in refusal(manager, "post", f"documents/{posts[2]}/returns", comment)
    late = member("carol")
    refusal(late, "get", f"documents/{posts[2]}/discussion")
    late.submit(posts[2], ATIVAN, DROWSY)
    layers = late.get(f"documents/{posts[2]}/discussion")["layers"]
    assert [(each["name"], each["blind"]) for each in layers] == [
        ("alice", True),
        ("ben", True),
        ("carol", False),
    ]
    assert trend(manager) == {"pilot": pytest.approx(2 / 3)}

    copied = {"id": "t3", "text": POST, "entities": [ATIVAN, DROWSY]}
    manager.add(copied, layer="ben", replace=True)
    assert trend(manager) == {}
    assert "cannot return" in refusal(manager, "delete", f"rounds/{pilot['id']}")


def test_training_documents_stay_out_of_the_corpus(manager, alice, ben, pilot, posts):
    for person in alice, ben:
        person.submit(posts[0], ANXIETY)
    assert manager.job("adjudications")["result"]["documents"] == 1
    refusal(manager, "post", f"documents/{posts[2]}/review/merge")
    manager.add({"id": "t3", "text": POST, "entities": [ATIVAN]}, layer="gold")

    for layer in "gold", "alice":
        stats = manager.get("stats", layer=layer)
        assert (stats["documents"], stats["entities"]) == (2, {"medC": 1})
    export = manager.job("exports", {"format": "jsonl"})
    lines = manager.send("get", f"exports/{export['id']}").getvalue().splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["t1"]
    asked = {"format": "jsonl", "layer": "ben", "selection": {"field": "round", "value": "pilot"}}
    assert manager.job("exports", asked)["result"]["documents"] == 1
    split = manager.get("agreement/split", a="gold", b="ben")["slices"]
    assert [(each["value"], each["documents"]) for each in split] == [("pilot", 1)]
    overall = manager.get("agreement")
    assert (overall["documents"], overall["modes"]["S1T1"]["micro_f1"]) == (1, 1)
    gold = manager.get("gold")
    assert [gold[key] for key in ("documents", "with_gold", "ready")] == [2, 1, 0]
    other = manager.project.documents.create(name="new", text="Ativan again").pk
    assert "treat_drug" not in str(alice.ok("post", f"documents/{other}/suggestions"))


def test_a_dissolved_round_returns_its_work_to_the_corpus(manager, pilot):
    work_off()
    manager.ok("delete", f"rounds/{pilot['id']}")

    assert trend(manager) == {}
    assert manager.get("agreement")["documents"] == manager.get("gold")["ready"] == 1


def test_an_imported_round_can_be_declared_training(manager):
    for layer in "a", "b":
        records = [
            {"id": f"d{n}", "text": POST, "meta": {"round": n}, "entities": [ATIVAN]}
            for n in (1, 2)
        ]
        manager.add(*records, layer=layer)
    taken = {"name": "x", "documents": ["d1"]}
    assert "belongs to the round 1" in refusal(manager, "post", "rounds", taken)

    make(manager, "1", field="round", value="1")
    assert trend(manager) == {"1": 1, "2": 1}
    assert manager.get("agreement")["documents"] == 1
    manager.job("adjudications")
    assert "has gold" in refusal(manager, "post", "rounds", {"name": "2", "documents": ["d2"]})


def test_a_dissolved_round_leaves_the_metadata_as_it_was_imported(project, manager):
    metas = {"text": {"round": "2"}, "number": {"round": 2}, "list": {"round": [1]}, "none": {}}
    manager.add(*({"id": id, "text": POST, "meta": meta} for id, meta in metas.items()))
    manager.ok("delete", f"rounds/{make(manager, '2', documents=list(metas))['id']}")

    assert dict(project.documents.values_list("name", "meta")) == metas
    assert manager.get("fields")["fields"] == [{"name": "round", "values": ["2"], "more": False}]


def test_a_layer_s_size_is_that_on_the_corpus(manager, alice, pilot, posts):
    alice.submit(posts[0], ATIVAN)
    sizes = {each["name"]: each["submitted"] for each in manager.get("authors")["authors"]}
    assert sizes == {"alice": 1, "ben": 0}
