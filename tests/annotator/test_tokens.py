import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.tokens import MAX_SENTENCE_TOKENS, sentences, tokenise
from tests.annotator.awkward import DOCTOR, texts
from tests.requirements import corpus


def words(text, cuts=()):
    return [text[start:end] for start, end in tokenise(text, cuts)]


def split(text, keep=()):
    tokens = tokenise(text)
    return [text[tokens[s[0]][0] : tokens[s[-1]][1]] for s in sentences(text, tokens, keep)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Lasix 0.5mg b.i.d., then .25 p.o", "Lasix 0.5 mg b.i.d. , then .25 p.o"),
        ("1,000 IU at 8:30 on the 2nd; 1500mg/m2", "1,000 IU at 8:30 on the 2nd ; 1500 mg / m2"),
        ("B12 q6h, drug-induced.Rash", "B12 q6h , drug - induced . Rash"),
        (
            "@dr_who: #LongCovid!!! (see www.x.example)",
            "@dr_who : # LongCovid !!! ( see www.x.example )",
        ),
        ("https://t.example/a?b=1#c.[NEWLINE]pain", "https://t.example/a?b=1#c . [NEWLINE] pain"),
        ("Crohn’s isn't fun &amp; I'm tired...", "Crohn ’s isn't fun &amp; I 'm tired ..."),
        ("ce\u0301phale\u0301e सिरदर्द", "ce\u0301phale\u0301e सिरदर्द"),
        (f"ow{DOCTOR}💊🇩🇪🇫🇷1\ufe0f\u20e3go", f"ow {DOCTOR} 💊 🇩🇪 🇫🇷 1\ufe0f\u20e3 go"),
        (f"https://x.example/a{DOCTOR}", f"https://x.example/a {DOCTOR}"),
    ],
)
def test_tokens_of_tweets_and_notes(text, expected):
    assert words(text) == expected.split()


def test_offsets_count_code_points():
    assert tokenise(f"{DOCTOR} gave me Ativan") == [(0, 5), (6, 10), (11, 13), (14, 20)]
    assert (29, 33) in tokenise("Started warfarin.\r\nNow has a rash.")


def test_tokens_are_cut_at_each_offset_given():
    assert words("vitaminB12 daily", [8, 7, 7, 0, 10, 11, 99]) == ["vitamin", "B", "12", "daily"]


@given(texts, st.lists(st.integers(0, 40)))
def test_every_character_but_whitespace_is_in_one_token(text, cuts):
    tokens = tokenise(text, cuts)
    covered = [i for start, end in tokens for i in range(start, end)]
    assert covered == [i for i, char in enumerate(text) if not char.isspace()]
    assert all(start < end for start, end in tokens)
    assert not [cut for cut in cuts for start, end in tokens if start < cut < end]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Lee saw E. coli, e.g. Monday. ", "it hurts! ", "“Why?” ", "No idea"],
        ["Take 5 mg b.i.d. for a week. ", "Then 2 mg p.o. Q6H and vitamin D. ", "Stop if dizzy."],
        ["so tired... and sore... ", "Help"],
        ["Day one. [NEWLINE][NEWLINE] ", "nausea[NEWLINE]", "headache"],
        ["MEDICATIONS:\n", "1. Aspirin 81 mg daily\n", "2. Warfarin 5 mg\r\n", "- senna\n\n", "ok"],
        ["Aspirin 81 mg\n", "Lasix 40 mg"],
        ["The patient was admitted with a rash after starting her course of\nBactrim and\nrest."],
        ["She was seen in the clinic for the third time this month with pain\n", "Plan: rest"],
    ],
)
def test_sentences_of_tweets_lists_and_wrapped_lines(expected):
    assert split("".join(expected)) == [sentence.strip() for sentence in expected]


def test_no_sentence_ends_inside_a_kept_span():
    text = "Took St John. Wort. Fine"
    assert split(text) == ["Took St John.", "Wort.", "Fine"]
    assert split(text, keep=[(5, 18)]) == ["Took St John. Wort.", "Fine"]


def test_an_endless_sentence_is_cut():
    text = "pain " * (2 * MAX_SENTENCE_TOKENS + 1)
    lengths = [len(sentence) for sentence in sentences(text, tokenise(text))]
    assert lengths == [MAX_SENTENCE_TOKENS, MAX_SENTENCE_TOKENS, 1]


@given(texts, st.lists(st.tuples(st.integers(0, 30), st.integers(1, 20)), max_size=3))
def test_sentences_cover_the_tokens_and_respect_kept_spans(text, marks):
    tokens, keep = tokenise(text), [(start, start + length) for start, length in marks]
    found = sentences(text, tokens, keep)
    assert [index for sentence in found for index in sentence] == list(range(len(tokens)))
    assert all(found)
    for start, end in keep:
        touched = [s for s in found if any(tokens[i][0] < end and start < tokens[i][1] for i in s)]
        assert len(touched) <= 1


def test_nearly_all_entity_edges_of_bear_are_token_edges():
    hits = []
    for line in corpus("bear/bear.jsonl").read_bytes().splitlines():
        tweet = json.loads(line)
        starts, ends = zip(*tokenise(tweet["doc_text"]), strict=True)
        for entity in tweet["entities"].values():
            hits += [entity["begin"] in starts, entity["end"] in ends]
    assert sum(hits) / len(hits) > 0.999
