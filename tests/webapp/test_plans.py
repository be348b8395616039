from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from click.testing import CliRunner
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from annotator.errors import InputError
from tests.webapp.cast import ATIVAN, DROWSY, POST, add, work_off
from webapp.cli import study
from webapp.layers.models import Assignment, StoredLayer
from webapp.layers.plans import PlanInForce
from webapp.projects.invitations import find


def plan(manager, **fields):
    manager.ok("put", "plan", {"plan": fields})


def documents(manager, count):
    manager.add(*({"id": f"d{n}", "text": POST} for n in range(count)))
    return list(manager.project.documents.order_by("pk").values_list("pk", flat=True))


def finish(person):
    """As the editor does, with the next document preloaded. Returns those that were submitted."""
    done = []
    while pk := person.ok("post", "queue")["next"]:
        work = person.get(f"documents/{pk}/work")
        if work["next"]:
            person.get(f"documents/{work['next']}/work")
        reply = person.edit(pk, base_version=work["layer"]["version"], state="submitted")
        assert reply.status_code == 200, reply.content
        done.append(pk)
    return done


def progress_of(manager, name):
    return next(row for row in manager.get("progress")["authors"] if row["name"] == name)


@pytest.mark.parametrize("overlap", [0, 1, 20, 33, 75, 100])
def test_the_share_that_overlaps_holds_in_every_hundred(overlap):
    def shared(seed):
        drawn = PlanInForce(annotators=3, overlap=overlap, seed=seed, origin=7)
        return [pk for pk in range(7, 507) if drawn.asks(pk) == 3]

    assert Counter((pk - 7) // 100 for pk in shared(1)) == Counter(dict.fromkeys(range(5), overlap))
    assert (shared(1) != shared(2)) == (0 < overlap < 100)


def test_racing_annotators_get_each_document_as_often_as_asked(manager, member):
    keys = documents(manager, 16)
    plan(manager, annotators=2, overlap=50)
    people = [member(f"p{n}") for n in range(6)]
    start = Barrier(len(people))

    def race(person):
        try:
            start.wait()
            grabbed = person.edit(keys[0], base_version=0, state="submitted").status_code
            assert grabbed in (200, 400)
            return [keys[0]] * (grabbed == 200) + finish(person)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(people)) as pool:
        times = Counter(pk for done in pool.map(race, people) for pk in done)

    assert Counter(times.values()) == {1: 8, 2: 8}
    assert Counter(StoredLayer.objects.values_list("document", flat=True)) == times
    progress = manager.get("progress")
    assert [progress[key] for key in ("asked", "submitted", "ready")] == [24, 24, 16]
    assert (progress["a_day"], progress["days_left"]) == (24, None)


def test_an_address_opens_only_a_document_that_has_a_place(manager, alice, ben):
    keys = documents(manager, 9)
    plan(manager, annotators=1)
    assert alice.get(f"documents/{keys[5]}/work")["closed"] is None

    for person in ben, manager:
        assert person.get(f"documents/{keys[5]}/work")["closed"] == "plan"
        assert person.edit(keys[5], add(ATIVAN)).status_code == 400
    for pk in keys:
        alice.get(f"documents/{pk}/work")
    assert progress_of(manager, "alice")["in_hand"] == 3
    assert len(finish(ben)) == 6

    Assignment.objects.update(created=F("created") - timedelta(hours=13))
    assert len(finish(ben)) == 3
    assert finish(alice) == []


def test_a_skipped_document_goes_to_someone_whose_queue_had_passed_it(manager, alice, ben):
    keys = documents(manager, 20)
    plan(manager, annotators=1)
    alice.edit(keys[0], add(ATIVAN), base_version=0)
    assert finish(ben) == keys[1:]

    alice.edit(keys[0], state="skipped")
    assert finish(ben) == keys[:1]
    assert alice.edit(keys[0], state="draft").status_code == 400


def test_imported_layers_take_places_and_imported_gold_takes_all(manager, alice, ben, posts):
    manager.add({"id": "t1", "text": POST, "entities": [ATIVAN]}, layer="earlier")
    manager.add({"id": "t2", "text": POST, "entities": [ATIVAN]}, layer="gold")
    plan(manager, annotators=2)

    assert (finish(alice), finish(ben)) == ([posts[0], posts[2]], [posts[2]])
    assert [manager.get("progress")[key] for key in ("asked", "submitted")] == [4, 4]


@pytest.mark.parametrize(
    ("fields", "needed"),
    [(None, 2 + 2 + 3), ({"annotators": 1}, 1 + 1 + 3), ({"annotators": 3}, 9)],
)
def test_layers_beyond_the_plan_leave_the_other_documents_to_do(manager, posts, fields, needed):
    for layer in "abc":
        manager.add({"id": "t3", "text": POST, "entities": [ATIVAN]}, layer=layer)
    if fields:
        plan(manager, **fields)
    assert [manager.get("progress")[key] for key in ("asked", "submitted")] == [needed, 3]


def test_the_most_doubtful_are_handed_out_first(manager, alice, ben, posts):
    for name, confidence in ("t1", 0.9), ("t2", 0.8), ("t3", 0.1):
        guess = {**ATIVAN, "confidence": confidence}
        manager.add({"id": name, "text": POST, "entities": [guess]}, layer="m", suggestions=True)
    manager.ok("put", "suggestions", {"order": "uncertainty"})
    work_off()
    plan(manager, annotators=1)

    assert [person.ok("post", "queue")["next"] for person in (alice, ben)] == [posts[2], posts[1]]


def test_a_document_that_one_person_labels_becomes_gold_and_is_released(manager, alice, post):
    plan(manager, annotators=2, overlap=0)
    manager.ok("put", "gold/rules", {"min_votes": 2})
    alice.submit(post, ATIVAN)
    assert manager.get("gold")["ready"] == 1
    manager.job("adjudications")
    assert manager.get("stats")["entities"] == {"treat_drug": 1}

    alice.edit(post, state="draft")
    manager.job("adjudications")
    assert manager.get("progress")["stale"] == 1
    alice.submit(post, DROWSY)
    manager.job("adjudications")
    assert manager.get("stats")["entities"] == {"medC": 1}
    release = manager.job("releases", {"name": "1", "split": None})
    assert release["state"] == "done", release["error"]


def test_the_rules_wait_for_all_who_were_asked_unless_they_skip(manager, member, alice, ben, post):
    carol = member("carol")
    plan(manager, annotators=3)
    alice.submit(post, ATIVAN)
    ben.submit(post, ATIVAN)
    assert manager.job("adjudications")["result"]["waiting"] == 1

    carol.edit(post, state="skipped")
    assert manager.get("progress")["ready"] == 1
    assert manager.job("adjudications")["result"]["documents"] == 1


def test_what_a_leaver_had_not_finished_goes_to_the_others(project, manager, alice, ben, posts):
    plan(manager, annotators=1)
    alice.submit(posts[0], ATIVAN)
    alice.edit(posts[1], add(DROWSY))
    assert finish(ben) == []

    manager.ok("delete", f"members/{project.memberships.get(user=alice.user).pk}")
    assert sorted(finish(ben)) == posts[1:]
    assert "medC" in StoredLayer.objects.get(document=posts[1], author__name="alice").body


def test_work_is_reassigned_to_a_chosen_member(manager, member, alice, ben, posts):
    plan(manager, annotators=1)
    alice.edit(posts[0], add(DROWSY))

    result = manager.ok("post", "reassignments", {"layer": "alice", "to": "ben"})
    assert result == {"freed": 2, "given": 2}
    assert finish(member("carol")) == posts[2:]
    assert (finish(ben), finish(alice)) == (posts[:2], [])


def test_a_document_that_is_sent_back_comes_first_with_its_comment(manager, alice, ben, posts):
    for person in alice, ben:
        person.submit(posts[2], ATIVAN)
    manager.job("adjudications")
    manager.ok("post", f"documents/{posts[2]}/returns", {"layer": "alice", "comment": "Symptoms?"})

    queue = alice.get("queue")
    assert (queue["next"], queue["done"]) == (posts[2], 0)
    assert queue["returned"] == [{"document": posts[2], "name": "t3", "comment": "Symptoms?"}]
    assert alice.layer(posts[2])["state"] == "draft"
    assert manager.get("gold")["stale"] == progress_of(manager, "alice")["sent_back"] == 1
    alice.submit(posts[2], ATIVAN, DROWSY)
    assert alice.get("queue")["returned"] == []
    assert progress_of(manager, "alice")["this_week"] == 1


@pytest.mark.parametrize("has_begun", [False, True])
def test_an_imported_layer_is_handed_to_its_author(manager, alice, ben, posts, has_begun):
    manager.add({"id": "t1", "text": POST, "entities": [ATIVAN]}, layer="A. Smith")
    ben.submit(posts[0], ATIVAN)
    work_off()
    if has_begun:
        alice.submit(posts[1])
    assert manager.send("post", "hand-overs", {"layer": "A. Smith", "to": "ben"}).status_code == 400

    name = manager.ok("post", "hand-overs", {"layer": "A. Smith", "to": "alice"})["layer"]
    work_off()
    assert alice.layer(posts[0])["body"]["entities"][0]["label"] == "treat_drug"
    assert alice.get("queue")["done"] == 1 + has_begun
    pairs = manager.get("agreement")["pairs"]
    assert [(pair["a"], pair["b"], pair["documents"]) for pair in pairs] == [(name, "ben", 1)]


def test_a_place_that_a_hand_over_frees_is_handed_out(manager, alice, ben):
    manager.add({"id": "d0", "text": POST, "entities": [ATIVAN]}, layer="A. Smith")
    manager.add(*({"id": f"d{n}", "text": POST, "entities": [ATIVAN]} for n in range(1, 20)))
    plan(manager, annotators=2)
    shared = alice.ok("post", "queue")["next"]
    assert ben.ok("post", "queue")["next"] is None

    manager.ok("post", "hand-overs", {"layer": "A. Smith", "to": "alice"})
    assert finish(ben) == [shared]


@pytest.mark.parametrize("planned", [False, True])
def test_a_queue_passes_finished_documents_only_once(manager, alice, planned):
    def requests():
        with CaptureQueriesContext(connection) as asked:
            pk = alice.get("queue")["next"]
            manager.get("progress")
        return (
            pk,
            len(asked),
            any("COUNT(*)" in q["sql"] and "storeddocument" in q["sql"] for q in asked),
        )

    if planned:
        plan(manager, annotators=2)
    costs = []
    for size in 20, 200:
        done = [{"id": f"{size}-{n}", "text": POST, "entities": [ATIVAN]} for n in range(size)]
        manager.add(*done, layer="alice")
        manager.add({"id": f"{size}", "text": POST})
        requests()
        pk, *cost = requests()
        costs.append(cost)
        assert manager.project.documents.get(pk=pk).name == f"{size}"
        alice.submit(pk)
    assert costs[0] == costs[1] == [costs[0][0], False]

    manager.ok("delete", "imported-layers?layer=alice")
    queue = alice.get("queue")
    assert (queue["next"], queue["done"]) == (manager.project.documents.get(name="20-0").pk, 2)


def test_commands_run_the_study(project, manager, alice, posts):
    def run(command, *arguments):
        return CliRunner().invoke(command, arguments, catch_exceptions=False).output

    assert "1 document" in run(study.round_, "create", "study", "pilot", "t2")
    assert run(study.plan, "study", "--overlap", "50").startswith("50% of the documents get 2")
    with pytest.raises(InputError, match="--overlap"):
        run(study.plan, "study", "--overlap", "101")
    alice.submit(posts[1])
    run(study.send_back, "study", "t2", "alice", "Again")
    assert finish(alice) == [posts[1]]
    run(study.round_, "open", "study", "pilot")
    finish(alice)
    assert "open for discussion\n  alice has finished 1" in run(study.round_, "list", "study")
    assert run(study.show_progress, "study").startswith("2 of 3 layers submitted")

    token = run(study.invite, "study").strip().removeprefix("/join/")
    assert find(token).role == "annotator"
    assert manager.get("invitations/unused") == {"count": 1}
    manager.ok("delete", "invitations/unused")
    with pytest.raises(InputError, match="used or has expired"):
        find(token)
