"""One entity with very many relations, or with very many words."""

import msgspec
import pytest

from annotator import matching
from annotator.adjudication import accept_all, differences, wording
from tests.annotator.adjudication.merging import merge, questions, take

SYMPTOMS = [f"s{number:02}" for number in range(30)]
TEXT = f"oral Ativan {' '.join(SYMPTOMS)}"


def treating(drug):
    links = [(drug, "treats", symptom) for symptom in SYMPTOMS]
    return [(drug, "treat_drug"), *[(symptom, "medC") for symptom in SYMPTOMS], *links]


def test_an_end_that_many_decided_relations_share_is_compared_once_when_it_moves(monkeypatch):
    first = merge(treating("Ativan"), [], text=TEXT)
    steps = take(first, accept_all(first)).steps
    monkeypatch.setattr(matching, "MAX_CANDIDATES", 2 * len(SYMPTOMS))

    result = merge(treating("oral Ativan"), [], text=TEXT, steps=steps)

    assert len([each for each in questions(result) if each.subject == "relation"]) == len(SYMPTOMS)


def test_the_log_does_not_grow_with_the_words_of_an_end():
    def logged(words):
        drug = " ".join(["x"] * words)
        result = merge(treating(drug), [], text=f"{drug} {TEXT}")
        assert len(differences(result)) == 1 + 2 * len(SYMPTOMS)
        return len(msgspec.json.encode(accept_all(result)))

    assert logged(4000) == logged(1000)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("a" * 60 + " " * 500, "a" * 60),
        ("a" * 61, "a" * 60 + "…"),
        (" " * 500 + "a\n" * 500, "a " * 30 + "…"),
    ],
    ids=["fits", "one too many", "mostly whitespace"],
)
def test_a_quote_has_sixty_characters_however_much_whitespace_lies_between_them(text, quote):
    assert wording.quoted(text, [(0, len(text))]) == f"“{quote}”"
