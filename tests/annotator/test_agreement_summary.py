"""Kappa, alpha, intervals, causes and confusions, each against a reckoning of its own."""

import random
from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import cohen_kappa_score

from annotator.agreement import MODES, compare, score
from annotator.agreement.alignment import align, items_of
from annotator.agreement.chance import Tokens
from annotator.agreement.outcomes import CaseFilter
from annotator.agreement.quoting import quotes
from annotator.agreement.sections import sections
from annotator.agreement.summary import confusions, costs, summarise
from annotator.agreement.totals import add_measure, measure
from annotator.layer import Document, Entity, Layer
from annotator.spans import Extents, extent
from annotator.tokens import tokenise
from tests.annotator.measeval import measeval
from tests.annotator.sketches import sketch
from tests.annotator.strategies import TEXT, annotators

POST = "Ativan gave me muscle pain, a rash and bad dreams"


def totals(documents):
    """Each document is a text, and layers by author."""
    found = {}
    for number, (text, layers) in enumerate(documents):
        add_measure(found, measure(Document(f"d{number}", text), sorted(layers.items())))
    return found


def summary(documents):
    return summarise(list(totals(documents).values()))


def invented(count, authors=2, seed=0):
    """Posts of varied length and difficulty, so that items within one are not independent."""
    chance = random.Random(seed)
    for _ in range(count):
        words = range(chance.randint(1, 12))
        truth = [chance.choice(["drug", "drug", "pain", "dose", None, None]) for _ in words]
        care = chance.choice([0.4, 0.95])
        layers = {}
        for author in chance.sample(range(authors), chance.randint(2, authors)):
            labels = [t if chance.random() < care else chance.choice(["pain", None]) for t in truth]
            layers[author] = Layer(
                tuple(Entity(f"e{i}", x, ((5 * i, 5 * i + 4),)) for i, x in enumerate(labels) if x)
            )
        yield "word " * len(words), layers


def tags(text, layer):
    """Each token's label, from the definition and character by character."""
    marked = [
        ({i for start, end in e.spans for i in range(start, end) if not text[i].isspace()}, e.label)
        for e in layer.entities
    ]
    tokens = [set(range(*token)) for token in tokenise(text)]
    ranked = sorted(
        (-len(chars), [i for i, token in enumerate(tokens) if token & chars], label)
        for chars, label in marked
    )
    return [next((x for _, under, x in ranked if i in under), "O") for i in range(len(tokens))]


def nltk_alpha(documents):
    ratings = [
        (author, (number, place), tag)
        for number, (text, layers) in enumerate(documents)
        for author, layer in layers.items()
        for place, tag in enumerate(tags(text, layer))
    ]
    return AnnotationTask(ratings).alpha()


def sklearn_kappa(documents, a, b):
    shared = [(text, layers) for text, layers in documents if {a, b} <= layers.keys()]
    return cohen_kappa_score(
        *([tag for text, layers in shared for tag in tags(text, layers[side])] for side in (a, b))
    )


def test_kappa_and_alpha_on_measeval_are_those_of_scikit_learn_and_nltk():
    documents = [(text, {0: a, 1: b}) for text, a, b in measeval()[:80]]

    tokens = summary(documents).tokens

    assert tokens.count == sum(len(tokenise(text)) for text, _ in documents)
    assert tokens.kappa == pytest.approx(sklearn_kappa(documents, 0, 1))
    assert tokens.alpha == pytest.approx(nltk_alpha(documents))


def test_alpha_takes_annotators_who_each_saw_only_some_documents():
    documents = list(invented(40, authors=4))
    pairs = totals(documents)

    overall, one = summarise(list(pairs.values())), summarise([pairs[0, 2]])

    assert overall.documents == 40
    assert overall.tokens.alpha == pytest.approx(nltk_alpha(documents))
    kappas = [sklearn_kappa(documents, *pair) for pair in pairs]
    assert overall.tokens.kappa == pytest.approx(sum(kappas) / 6)
    theirs = [(text, {0: by[0], 2: by[2]}) for text, by in documents if {0, 2} <= by.keys()]
    assert (one.documents, one.tokens.alpha) == (len(theirs), pytest.approx(nltk_alpha(theirs)))


def test_kappa_and_alpha_are_undefined_where_nothing_is_marked():
    tokens = summary([(POST, {0: Layer(), 1: Layer()})]).tokens

    assert (tokens.observed, tokens.kappa, tokens.alpha) == (1, None, None)


PIECES = ["pain", "40mg", "b.i.d.", "don't", "né", "ℹ", "💊", "@a_b", "x" * 90, " ", " ", "\n", ","]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=15).map("".join), st.data())
def test_the_shortcuts_find_the_tokenisers_tokens(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    spans = ((start, data.draw(st.integers(start + 1, len(text)))),)
    tokens = Tokens(text, (0, len(text)))

    assert tokens.count == len(tokenise(text))
    assert sorted(tokens.labelled([(extent(text, spans), "x")])) == [
        first for first, last in tokenise(text) if first < spans[0][1] and last > start
    ]


@pytest.mark.parametrize("count", [40, 1500])
def test_intervals_are_close_to_those_of_a_plain_bootstrap(count):
    documents = list(invented(count))
    labels = ["dose", "drug", "pain"]
    table = np.zeros((count, 2, 3))
    for row, (_, layers) in zip(table, documents, strict=True):
        a, b = ({(e.spans, e.label) for e in layer.entities} for layer in layers.values())
        for place, items in (0, [*a, *b]), (1, 2 * [*a & b]):
            row[place] = [sum(label == x for _, x in items) for label in labels]
    draws = np.random.default_rng(0).multinomial(count, [1 / count] * count, 4000)
    items, matched = draws @ table[:, 0], draws @ table[:, 1]
    plain = [matched.sum(1) / items.sum(1), (matched / items).mean(1), (matched / items)[:, 1]]

    found = summary(documents).intervals["S1T1"]

    ours = found.micro_f1, found.macro_f1, found.labels["drug"]
    for interval, scores in zip(ours, plain, strict=True):
        low, high = np.percentile(scores, [2.5, 97.5])
        assert (interval.low, interval.high) == pytest.approx((low, high), abs=(high - low) / 10)


def test_a_few_documents_or_no_items_give_no_interval():
    assert summary(invented(4)).intervals["S1T1"].micro_f1 is None
    assert summary(invented(40)).intervals["R0S0T0"].micro_f1 is None


@given(annotators(3, 3), annotators(2, 3))
def test_taking_a_measure_back_leaves_no_trace(first, second):
    kept, gone = ((TEXT, dict(enumerate(layers.values()))) for layers in (first, second))
    found = totals([kept, gone])

    add_measure(found, measure(Document("d1", TEXT), list(gone[1].items())), -1)

    assert found == totals([kept])


def end_to_end(documents):
    """One document that holds them all."""
    text, items = "", {author: ([], []) for author in documents[0][1]}
    for piece, layers in documents:
        at = len(text)
        text += f"{piece} "
        for author, layer in layers.items():
            items[author][0].extend(
                replace(e, id=f"{at} {e.id}", spans=tuple((i + at, j + at) for i, j in e.spans))
                for e in layer.entities
            )
            items[author][1].extend(
                replace(r, id=f"{at} {r.id}", source=f"{at} {r.source}", target=f"{at} {r.target}")
                for r in layer.relations
            )
    return text, {author: Layer(*map(tuple, both)) for author, both in items.items()}


def counted(documents):
    return {
        pair: (found.counts.outcomes, [panel.tokens for panel in found.panels.values()])
        for pair, found in totals(documents).items()
    }


def test_measeval_as_one_long_document_counts_as_its_paragraphs_do():
    documents = [(text, {0: a, 1: b}) for text, a, b in measeval()]
    text, layers = end_to_end(documents)

    assert len(sections(text, [*layers.values()])) > 5
    assert counted([(text, layers)]) == counted(documents)


@given(annotators(2, 3))
def test_no_cut_parts_what_overlaps_or_is_linked(layers):
    documents = [(TEXT, dict(enumerate(layers.values())))] * 2
    expected = counted(documents)

    with patch("annotator.agreement.sections.SECTION_LENGTH", 1):
        assert counted([end_to_end(documents)]) == expected


A = sketch(
    POST,
    *[("Ativan", "drug"), ("muscle pain", "ADE"), ("rash", "ADE"), ("dreams", "ADE")],
    *[("Ativan", "causes", end) for end in ("muscle pain", "rash", "dreams")],
)
B = sketch(
    POST,
    *[("Ativan", "drug"), ("pain", "ADE"), ("rash", "Reason")],
    ("Ativan", "causes", "pain"),
    ("Ativan", "treats", "rash"),
)


def test_each_lost_item_is_put_down_to_one_cause():
    found = {(c.kind, c.cause): (c.cases, c.f1) for c in costs([compare(POST, A, B)])}

    assert found == {
        ("entities", "boundaries"): (1, 2 / 7),
        ("entities", "labels"): (1, 2 / 7),
        ("entities", "omissions"): (1, 1 / 7),
        ("relations", "boundaries"): (1, 2 / 5),
        ("relations", "end_labels"): (0, 0),
        ("relations", "labels"): (1, 2 / 5),
        ("relations", "omissions"): (1, 1 / 5),
    }


def test_the_confusion_matrix_has_a_place_for_what_was_missed():
    assert [(c.a, c.b, c.count) for c in confusions([compare(POST, B, A)])] == [
        *[(None, "ADE", 1), ("ADE", "ADE", 1), ("Reason", "ADE", 1), ("drug", "drug", 1)],
        *[(None, "causes", 1), ("causes", "causes", 1), ("treats", "causes", 1)],
    ]


@given(annotators())
def test_a_filter_admits_as_many_cases_as_its_number_says(layers):
    counts = compare(TEXT, *layers.values())

    def admitted(**conditions):
        return sum(
            n for case, n in counts.outcomes.items() if CaseFilter(**conditions).admits(case)
        )

    for mode in MODES:
        scores = score(counts).modes[mode]
        assert admitted(side="a", matched_in=mode) == scores.matched
        assert admitted(side="b", unmatched_in=mode) == scores.b - scores.matched
    for cost in costs([counts]):
        assert admitted(kind=cost.kind, cause=cost.cause) == cost.cases
    margins = Counter()
    for cell in confusions([counts]):
        side, label = ("a", cell.a) if cell.a else ("b", cell.b)
        other = {"partner": cell.b} if cell.a and cell.b else {"missed": True}
        assert admitted(kind=cell.kind, side=side, label=label, **other) == cell.count
        margins[cell.kind] += cell.count * bool(cell.a)
    first = next(iter(layers.values()))
    assert (margins["entities"], margins["relations"]) == (
        len(first.entities),
        len(first.relations),
    )


def test_a_quote_keeps_the_words_at_its_marks_and_shortens_the_rest():
    text = f"{'before ' * 50}💊 Ativan {'between ' * 50}muscle pain."
    a = sketch(text, ("Ativan", "drug"), ("pain", "ADE"), ("pain", "effect of", "Ativan"))
    b = sketch(text)

    quote, nothing = quotes(
        text, a, b, align(items_of(Extents(text), a), items_of(Extents(text), b))[-1]
    )

    assert (quote.label, quote.ends, nothing) == ("effect of", ["ADE", "drug"], None)
    assert [(piece.text, piece.role) for piece in quote.pieces] == [
        (f"… {'before ' * 6}💊 ", None),
        ("Ativan", "target"),
        (f" {'between ' * 6}… {'between ' * 5}muscle ", None),
        ("pain", "source"),
        (".", None),
    ]
