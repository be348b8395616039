from hypothesis import given
from hypothesis import strategies as st

from annotator.layer import Document, Entity, Layer, Relation
from annotator.tokens import tokenise
from ml.lessons import prepare_lessons
from ml.splits import Example
from ml.windows import batches, cut_windows


class Letters:
    """A reader for which each letter is a sub-word."""

    def __init__(self, window):
        self.window = window

    def sizes(self, words):
        return [len(word) for word in words]


def lessons(text, entities, relations=(), window=100):
    layer = Layer(tuple(Entity(f"e{n}", *item) for n, item in enumerate(entities)), relations)
    return prepare_lessons([Example(Document("d", text), layer)], Letters(window))


def test_a_window_takes_whole_sentences_while_they_fit():
    windows = cut_windows("It hurt. A lot. Now it is fine.", Letters(16))
    assert [" ".join(window.words) for window in windows] == [
        "It hurt . A lot .",
        "Now it is fine .",
    ]


@given(st.text("ab .\n\u200b💊", max_size=80), st.integers(1, 20))
def test_windows_hold_every_token_once_and_overflow_only_for_one_word(text, limit):
    windows = cut_windows(text, Letters(limit))
    assert [token for window in windows for token in window.tokens] == tokenise(text)
    assert all(len("".join(w.words)) <= limit or len(w.words) == 1 for w in windows)


def test_batches_group_windows_of_like_size_with_most_words_first():
    texts = ["a", "abcdefgh", "ab", "a b c d e f g"]
    windows = [cut_windows(text, Letters(100))[0] for text in texts]
    assert list(batches(windows, range(4), lambda _: 2)) == [[3, 1], [2, 0]]


def test_entities_that_tags_can_express_leave_no_note():
    taught = lessons("No back\npain now", [("medC", ((3, 7), (8, 12)))])
    assert (taught.tags, taught.notes) == ([["O", "B-medC", "I-medC", "O"]], [])


def test_each_kind_of_loss_is_counted():
    taught = lessons(
        "muscle and joint pain after aspirin 81 mg, postcovid",
        [
            ("ADE", ((0, 6), (17, 21))),
            ("Drug", ((28, 41),)),
            ("Strength", ((36, 41),)),
            ("Reason", ((47, 52),)),
        ],
        (Relation("r", "ADE-Drug", "e0", "e1"),),
    )
    assert " ".join(taught.tags[0]) == "B-ADE I-ADE I-ADE I-ADE O B-Drug I-Drug I-Drug O B-Reason"
    assert [(note.split(",")[0], note[-4:]) for note in taught.notes] == [
        ("Entities in fragments", ": 1."),
        ("Entities not learned", ": 1."),
        ("Entities with an edge inside a token", ": 1."),
        ("Relations not learned", ": 1."),
    ]


def test_no_window_starts_in_the_middle_of_an_entity():
    taught = lessons("bad lower back pain", [("medC", ((4, 19),))], window=8)
    assert taught.tags == [["O", "B-medC"], ["B-medC", "I-medC"]]
    assert taught.notes == ["Entities that cross the end of a window, learned in pieces: 1."]
