import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, POST, add, entity, relation, work_off
from tests.webapp.suggesting import confidences, learn, marked, new_documents, offered
from webapp.suggesting.blinding import MAX_ALIKE
from webapp.suggesting.forgetting import forget, lessons_on
from webapp.suggesting.models import StoredTally

OTHER = "Is anyone else on Ativan for anxiety and feeling drowsy at work?"


@pytest.fixture(params=["before the job", "after the job"])
def settle(request, project):
    """What a person is offered must not depend on how far the learning job has got."""
    return lambda: request.param == "after the job" and learn(project)


@pytest.fixture
def other(project):
    return new_documents(project, OTHER)[0]


def test_own_work_teaches_as_it_is_submitted_reopened_and_changed(alice, post, other, settle):
    alice.edit(post, add(ATIVAN))
    assert confidences(alice, other) == {}
    alice.submit(post, ATIVAN)
    settle()
    assert confidences(alice, other) == {"treat_drug: Ativan": 0.5}
    alice.edit(post, state="draft")
    settle()
    assert confidences(alice, other) == {}
    alice.submit(post, DROWSY)
    settle()
    assert confidences(alice, other) == {"medC: drowsy": 0.5}


def test_sightings_before_the_first_mark_count(project, alice, post, other, settle):
    alice.submit(new_documents(project, "So drowsy")[0])
    learn(project)
    alice.submit(post, DROWSY)
    settle()
    assert offered(alice, other)["grounds"] == {
        "medC@49-55": {"source": "lexicon", "marked": 1, "seen": 2}
    }


def test_gold_teaches_everyone_until_it_is_replaced_or_removed(manager, alice, other, settle):
    manager.add(marked("g", POST, "treat_drug", "Ativan"))
    settle()
    assert confidences(alice, other) == {"treat_drug: Ativan": 0.5}
    manager.add(marked("g", POST, "medC", "anxiety"))
    settle()
    assert confidences(alice, other) == {"medC: anxiety": 0.5}
    manager.ok("delete", "imported-layers?layer=gold")
    settle()
    assert confidences(alice, other) == {}


def test_no_annotator_learns_from_another(manager, alice, ben, post, other, settle):
    ben.submit(post, ATIVAN)
    manager.add(marked("c", "Anxiety and anxiety", "medC", "anxiety"), layer="carl")
    settle()
    assert confidences(ben, other) == {"treat_drug: Ativan": 0.5}
    assert confidences(alice, other) == confidences(manager, other) == {}


def test_gold_made_from_others_work_says_nothing_on_its_own_text_or_a_copy(
    project, manager, alice, ben, posts, other, settle
):
    (repost,) = new_documents(project, f"RT @someone: {POST.lower()} #mentalhealth")
    manager.add(marked("g", "No more anxiety for me", "medC", "anxiety"))
    settle()
    before = [offered(alice, document) for document in (posts[0], posts[1], repost)]
    for person in ben, manager:
        person.submit(posts[0], ATIVAN, DROWSY, relation("r", "side_effect_of", "e2", "e1"))
    manager.job("adjudications")
    settle()

    assert [offered(alice, document) for document in (posts[0], posts[1], repost)] == before
    assert confidences(alice, posts[0]) == {"medC: anxiety": 0.5}
    assert confidences(alice, other).keys() >= {"treat_drug: Ativan", "medC: drowsy"}


def test_reopening_an_adjudicated_document_shows_nothing_of_the_other(
    manager, alice, ben, post, settle
):
    alice.submit(post, ATIVAN)
    ben.submit(post, DROWSY)
    manager.job("adjudications")
    settle()
    alice.edit(post, state="draft")
    assert confidences(alice, post) == {}


def test_gold_with_more_copies_than_can_be_taken_back_is_not_consulted(manager, alice, post, other):
    manager.add(*[marked(f"g{n}", POST, "medC", "drowsy") for n in range(3 * MAX_ALIKE)])
    assert offered(alice, other)["learning"]
    assert confidences(alice, post) == {}
    work_off()
    assert not offered(alice, other)["learning"]
    assert confidences(alice, other) == {"medC: drowsy": round(75 / 76, 3)}
    assert confidences(alice, post) == {}


def test_a_rebuild_gives_the_counts_that_were_kept_up(project, alice, posts):
    def counts():
        return sorted(StoredTally.objects.values_list("key", "tally"))

    for post, items in zip(posts, ([ATIVAN, DROWSY], [ATIVAN, ANXIETY], [DROWSY]), strict=True):
        alice.submit(post, *items)
        learn(project)
    alice.submit(posts[1], ATIVAN, ANXIETY, relation("r", "treats", "e1", "e3"))
    learn(project)
    kept = [(key, tally.partition(',"since"')[0]) for key, tally in counts()]
    learn(project, afresh=True)
    assert [(key, tally.partition(',"since"')[0]) for key, tally in counts()] == kept
    assert ("ativan", '{"seen":3,"marks":{"treat_drug":2}') in kept


def test_a_forgotten_document_leaves_no_words_behind(project, alice, post):
    alice.submit(post, ATIVAN, DROWSY)
    learn(project)
    assert StoredTally.objects.exists()
    forget(project, [post], lessons_on([post]))
    assert not StoredTally.objects.exists()


def add_terms(person, content, name="drugs.txt", **form):
    file = SimpleUploadedFile(name, content)
    return person.send("post", "term-lists", {"file": file, **form}, format="multipart")


def test_a_term_list_is_suggested_replaced_and_removed(manager, alice, post):
    add_terms(manager, b"ativan\nvalium\n", label="treat_drug")
    assert confidences(alice, post) == {"treat_drug: Ativan": 0.7}
    assert add_terms(manager, b"drowsy\tnonsense\n").status_code == 400
    added = add_terms(manager, b"severe anxiety\tmedC\n").json()
    assert confidences(alice, post) == {"medC: severe anxiety": 0.7}
    assert manager.get("suggestions")["term_lists"] == [added]
    manager.ok("delete", f"term-lists/{added['id']}")
    assert confidences(alice, post) == {}


def test_a_listed_term_does_not_tell_whether_gold_has_marked_it_here(manager, alice, post, settle):
    add_terms(manager, b"drowsy\tmedC")
    manager.add(marked("elsewhere", OTHER, "treat_drug", "Ativan"))
    settle()
    before = offered(alice, post)
    manager.add(marked("t1", POST, "medC", "drowsy"))
    settle()
    assert offered(alice, post) == before


def test_a_source_can_be_switched_off(manager, alice, post):
    add_terms(manager, b"ativan\ttreat_drug")
    manager.ok("put", "suggestions", {"sources": ["lexicon", "model"]})
    assert confidences(alice, post) == {}


def test_acceptance_is_counted_for_submitted_work(manager, alice, post):
    add_terms(manager, b"Ativan\ndrowsy\neased\nanxiety", label="medC")
    ativan, drowsy, eased, _ = (e["id"] for e in offered(alice, post)["layer"]["entities"])
    alice.edit(
        post,
        add(entity(f"a{ativan}", "treat_drug", "Ativan")),
        add(entity(f"a{drowsy}", "medC", "drowsy")),
        {"op": "reject_suggestion", "id": eased, "rejected": True},
    )
    offered(alice, post)

    def acceptance():
        manager.get("suggestions")
        work_off()
        return manager.get("suggestions")["acceptance"]

    assert acceptance() == []
    alice.edit(post, state="submitted")
    verdicts = {"accepted": 1, "corrected": 1, "rejected": 1, "ignored": 1}
    assert acceptance() == [{"source": "terms", "kind": "entity", **verdicts}]


def test_the_commands_add_terms_and_change_settings(site):
    (site.folder / "note.txt").write_text("Lasix")
    (site.folder / "drugs.csv").write_text("term,label\nLasix,Drug\n")
    site.run("import", "notes", "note.txt", "--schema", "n2c2")
    assert "drugs" in site.run("terms", "notes", "drugs.csv").stdout
    report = site.json(
        "suggestions", "notes", "--withhold", "25", "--sources", "terms", "--rebuild"
    )
    assert report["settings"] == {
        "sources": ["terms"],
        "withhold": 25,
        "seed": 1,
        "order": "import",
    }
    assert report["term_lists"][0]["labels"] == {"Drug": 1}
