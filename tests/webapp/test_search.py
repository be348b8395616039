"""Searching texts, metadata and annotations."""

import re

import pytest

from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, POST, add, relation
from tests.webapp.reviewing import SEVERE
from webapp.corpus.queries import CHUNK_DOCUMENTS
from webapp.layers.discarding import remove_imported
from webapp.layers.models import Author
from webapp.search import scope, searching
from webapp.search.models import LayerPart

TREATS = relation("r1", "treats", "e1", "e3")


def ask(person, **query):
    return person.ok("post", "search", query)


def names(person, **query):
    return [hit["name"] for hit in ask(person, **query)["hits"]]


def marks(pieces):
    return [piece["text"] for piece in pieces if "role" in piece]


def test_a_query_has_no_syntax(manager):
    odd = [
        '"rash"',
        "100%",
        "a_b",
        "rash*",
        "NOT rash",
        "NEAR(a b)",
        "it's",
        "\\",
        "💊",
        "-x",
        "%s",
    ]
    plain = {"id": "plain", "text": "rash 1000 axb rashes a b its x s"}
    manager.add(plain, *[{"id": f"t{n}", "text": f"see {text} here"} for n, text in enumerate(odd)])
    assert [names(manager, text=text) for text in odd] == [[f"t{n}"] for n in range(len(odd))]


def test_hits_are_shown_in_context_whatever_their_case_and_accents(manager):
    manager.add({"id": "a", "text": "💊 Ménière after chemo"}, {"id": "b", "text": "chemotherapy"})
    (hit,) = ask(manager, text="MENIERE")["hits"]
    assert (hit["text"]["start"], hit["text"]["end"]) == (2, 9)
    assert marks(hit["text"]["pieces"]) == ["Ménière"]
    assert names(manager, text="chemo") == ["a", "b"]
    assert names(manager, text="chemo", match="whole") == ["a"]
    assert names(manager, text="chemo meniere") == []
    assert names(manager, text="chemo meniere", match="each") == ["a"]


def test_metadata_is_searched_and_follows_imports(manager):
    manager.add({"id": "a-17", "text": POST, "meta": {"ward": "Süd", "bed": {"number": 2}}})
    manager.add({"id": "b", "text": POST, "meta": {"ward": "Süd 2"}})
    assert names(manager, meta="A-17") == names(manager, meta="number: 2") == ["a-17"]
    assert marks(ask(manager, meta="sud")["hits"][0]["meta"][0]) == ["Süd"]
    assert names(manager, field="ward", value="Süd") == ["a-17"]
    assert names(manager, field="ward", value="süd") == names(manager, meta="oncology") == []
    manager.add({"id": "b", "text": POST, "meta": {"unit": "oncology"}})
    assert names(manager, meta="oncology") == ["b"]


def test_one_item_must_meet_all_conditions_on_annotations(manager):
    unsure = DROWSY | {"notes": ["Café effect?"], "flagged": True}
    manager.add(
        {"id": "a", "text": POST, "entities": [ATIVAN, ANXIETY], "relations": [TREATS]},
        {"id": "b", "text": f"{POST} today", "entities": [ATIVAN]},
    )
    manager.add({"id": "b", "text": f"{POST} today", "entities": [unsure]}, layer="ann")

    assert names(manager, label="medC") == ["a", "b"]
    assert names(manager, label="medC", layer="gold") == ["a"]
    assert names(manager, label="medC", text="today") == ["b"]
    assert names(manager, label="medC", phrase="ativan") == []
    assert names(manager, relation="treats", phrase="ANX", label="treat_drug") == ["a"]
    assert names(manager, relation="treats", phrase="ativan anxiety") == []
    assert names(manager, flagged=True) == names(manager, noted=True) == ["b"]
    assert names(manager, flagged=True, text="ativan") == ["b"]
    assert names(manager, flagged=True, text="ativan", layer="gold") == []
    assert names(manager, note="cafe", text="tomorrow") == []
    (item,) = ask(manager, note="cafe")["hits"][0]["items"]
    assert (item["layers"], item["label"], item["notes"]) == (["ann"], "medC", ["Café effect?"])
    assert marks(item["pieces"]) == ["drowsy"]
    (link,) = ask(manager, relation="treats")["hits"][0]["items"]
    assert marks(link["pieces"]) == ["Ativan", "anxiety"]


def test_an_item_is_shown_once_with_the_layers_that_the_person_may_know_of(
    manager, alice, ben, post
):
    def shown(person, **query):
        (hit,) = ask(person, **query)["hits"]
        assert hit["more_items"] == 0
        return [(*marks(item["pieces"]), *item["layers"]) for item in hit["items"]]

    work = {"id": "t1", "text": POST, "relations": [TREATS]}
    manager.add(work | {"entities": [ATIVAN, ANXIETY, DROWSY]})
    manager.add(work | {"entities": [ATIVAN, SEVERE, DROWSY | {"flagged": True}]}, layer="ann")
    alice.submit(post, ATIVAN, ANXIETY, DROWSY | {"id": "own"}, TREATS)
    ben.edit(post, add(DROWSY))

    assert shown(manager, label="medC", phrase="drowsy") == [
        ("drowsy", "gold", "alice"),
        ("drowsy", "ann"),
    ]
    assert shown(manager, relation="treats") == [
        ("Ativan", "anxiety", "gold", "alice"),
        ("Ativan", "severe anxiety", "ann"),
    ]
    assert shown(manager, label="treat_drug", phrase="ativan") == [
        ("Ativan", "gold", "alice", "ann")
    ]
    assert shown(ben, label="medC") == [("drowsy", "ben")]


def test_an_annotator_finds_their_own_work_and_no_trace_of_any_other(manager, alice, ben, posts):
    questions = [
        (path, query | {"layer": layer})
        for layer in ("", "alice", "ben", "gold", "nobody")
        for path, query in [
            ("search", {"text": "drowsy", "label": "medC"}),
            ("search", {"flagged": True}),
            ("search", {"note": "secret"}),
            ("search/consistency", {"unmarked": True}),
            ("search/usage", {"phrase": "drowsy"}),
            ("search/places", {"phrase": "drowsy", "label": "medC"}),
        ]
    ]

    def answers():
        replies = [alice.send("post", path, query) for path, query in questions]
        return [reply.content for reply in [*replies, alice.send("get", "search")]]

    alice.submit(posts[0], ATIVAN)
    before = answers()
    ben.submit(posts[0], DROWSY | {"notes": ["secret"], "flagged": True})
    manager.job("adjudications")
    assert names(manager, note="secret", layer="ben") == names(manager, phrase="drowsy") == ["t1"]
    assert answers() == before
    assert not re.search(rb"ben|gold", b"".join(before))
    assert names(alice, phrase="ativan") == ["t1"]


def test_a_draft_is_found_by_its_author_alone_and_follows_every_save(manager, ben, post):
    ben.edit(post, add(DROWSY))
    assert names(ben, phrase="drowsy") == ["t1"]
    assert ask(manager, phrase="drowsy")["total"] == 0
    ben.edit(post, state="submitted")
    assert names(manager, phrase="drowsy") == ["t1"]
    ben.edit(post, {"op": "remove_entity", "id": "e2"}, state="submitted")
    assert names(manager, phrase="drowsy") == names(ben, phrase="drowsy") == []


def test_a_layer_that_is_handed_over_is_found_under_its_new_author(manager, alice, posts):
    manager.add({"id": "t1", "text": POST, "entities": [ATIVAN]}, layer="A. Smith")
    alice.submit(posts[1], ATIVAN)
    assert names(manager, phrase="ativan") == ["t1", "t2"]
    manager.ok("post", "hand-overs", {"layer": "A. Smith", "to": "alice"})
    assert names(manager, phrase="ativan", layer="A. Smith") == []
    assert names(alice, phrase="ativan") == ["t1", "t2"]


def test_a_removed_import_is_no_longer_found_and_its_successor_is(manager):
    manager.add({"id": "a", "text": POST, "entities": [ATIVAN]}, layer="ann")
    assert names(manager, phrase="ativan") == ["a"]
    remove_imported(author=Author.objects.get(name="ann"))
    manager.add({"id": "a", "text": POST, "entities": [DROWSY]}, layer="ann")
    assert (names(manager, phrase="ativan"), names(manager, phrase="drowsy")) == ([], ["a"])


def test_a_withdrawn_document_leaves_no_row_in_any_index(manager, project):
    gold = {"entities": [ATIVAN, ANXIETY], "relations": [TREATS]}
    manager.add({"id": "a", "text": POST, **gold})
    assert names(manager, text="ativan", label="medC") == ["a"]
    config = LayerPart._meta.apps.get_app_config("search")
    tables = [model for model in config.get_models() if model.__name__ != "Stamp"]
    assert all(model.objects.exists() for model in tables)
    manager.ok("post", "withdrawals", {"documents": ["a"]})
    assert not any(model.objects.exists() for model in tables)
    assert names(manager, text="ativan") == []


def test_many_documents_are_indexed_in_turns_and_found_in_pages(manager, monkeypatch):
    count = CHUNK_DOCUMENTS + 1
    manager.add(*[{"id": f"t{n}", "text": "rash" if n % 10 else "fever"} for n in range(count)])
    monkeypatch.setattr(scope, "_INDEXING_SECONDS", 0)
    first = manager.send("post", "search", {"text": "fever", "wait": False})
    assert (first.status_code, first.json()) == (202, {"left": 1})

    found, after = [], 0
    while after is not None:
        page = ask(manager, text="fever", after=after, wait=False)
        found, after = found + [hit["name"] for hit in page["hits"]], page["next"]
    assert found == [f"t{n}" for n in range(0, count, 10)]
    monkeypatch.setattr(searching, "MAX_TOTAL", 100)
    totals = [ask(manager, text=text) for text in ("fever", "rash")]
    assert [(t["total"], t["more_than_total"]) for t in totals] == [(51, False), (100, True)]


@pytest.mark.parametrize(
    ("query", "cause"),
    [({"text": " \u200d"}, "Say what to search for"), ({"label": "drug"}, "no entity label drug")],
)
def test_a_query_that_cannot_be_meant_is_refused(manager, query, cause):
    assert cause in manager.send("post", "search", query).json()["detail"]
