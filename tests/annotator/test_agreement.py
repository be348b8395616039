from functools import cache, partial

import msgspec
import pytest
from hypothesis import given

from annotator.agreement import MODES, Counts, Scores, compare, mean_scores, score
from annotator.layer import Entity, Layer
from tests.annotator.measeval import measeval
from tests.annotator.sketches import sketch
from tests.annotator.strategies import TEXT, annotators, positions, randoms, shuffled

POST = "Ativan gave me muscle and joint pain"
DRUG, PAIN = ("Ativan", "drug"), ("pain", "ADE")


def modes(a, b):
    return score(compare(POST, sketch(POST, *a), sketch(POST, *b))).modes


def matching_modes(a, b):
    return [name for name, mode in modes(a, b).items() if mode.micro_f1 == 1]


def total(documents):
    counts = Counts()
    for document in documents:
        counts.add(compare(*document))
    return counts


@pytest.mark.parametrize(
    ("pain", "relation", "expected"),
    [
        (PAIN, ("Ativan", "causes", "pain"), "S1T1 S0T1 S0T0 R1S1T1 R1S0T1 R1S0T0 R0S0T0"),
        (
            ("joint pain", "ADE"),
            ("Ativan", "causes", "joint pain"),
            "S0T1 S0T0 R1S0T1 R1S0T0 R0S0T0",
        ),
        (("pain", "Reason"), ("Ativan", "causes", "pain"), "S0T0 R1S0T0 R0S0T0"),
        (PAIN, ("Ativan", "treats", "pain"), "S1T1 S0T1 S0T0 R0S0T0"),
        (PAIN, ("pain", "causes", "Ativan"), "S1T1 S0T1 S0T0 R0S0T0"),
        (("muscle", "ADE"), ("Ativan", "causes", "muscle"), ""),
    ],
)
def test_each_mode_forgives_its_own_kind_of_difference(pain, relation, expected):
    a = [DRUG, PAIN, ("Ativan", "causes", "pain")]

    assert matching_modes(a, [DRUG, pain, relation]) == expected.split()


def test_whitespace_is_no_part_of_a_span():
    assert "S1T1" in matching_modes([("joint pain", "ADE")], [(" joint … pain", "ADE")])
    assert matching_modes([("muscle ", "ADE")], [(" and", "ADE")]) == []


def test_a_discontinuous_entity_is_one_item_and_its_gap_is_not_part_of_it():
    gapped = [("muscle … pain", "ADE")]

    assert modes(gapped, gapped)["S1T1"].matched == 1
    assert matching_modes(gapped, [("muscle and joint pain", "ADE")]) == ["S0T1", "S0T0"]
    assert matching_modes(gapped, [("joint", "ADE")]) == []


def test_an_identical_pair_is_given_up_for_two_overlapping_ones():
    whole = ("muscle and joint pain", "ADE")

    scores = modes([whole, ("muscle", "ADE")], [whole, PAIN])

    assert (scores["S1T1"].matched, scores["S0T1"].matched) == (1, 2)


def test_a_label_blind_match_counts_for_each_side_s_own_label():
    mode = modes([DRUG, PAIN], [("pain", "Reason")])["S0T0"]

    assert {name: label.f1 for name, label in mode.labels.items()} == {
        "ADE": 1,
        "Reason": 1,
        "drug": 0,
    }
    assert (mode.precision, mode.recall) == (1, 0.5)
    assert mode.macro_f1 == pytest.approx(2 / 3)


def test_no_shared_document_gives_no_score():
    scores = score(Counts())

    assert scores.documents == 0
    assert tuple(scores.modes) == MODES
    assert {(m.micro_f1, m.macro_f1, m.precision, m.recall) for m in scores.modes.values()} == {
        (None, None, None, None)
    }


def test_two_empty_layers_count_as_a_document_with_no_score():
    scores = score(compare(POST, Layer(), Layer()))

    assert (scores.documents, scores.modes["S1T1"].micro_f1) == (1, None)


def test_a_document_submitted_empty_is_a_miss():
    marked = sketch(POST, PAIN)

    mode = score(total([(POST, marked, marked), (POST, marked, Layer())])).modes["S1T1"]

    assert mode.micro_f1 == pytest.approx(2 / 3)


def test_the_mean_of_pairs_skips_those_where_a_ratio_is_undefined():
    linked = sketch(POST, DRUG, PAIN, ("Ativan", "causes", "pain"))
    pairs = [(linked, linked), (sketch(POST, DRUG), sketch(POST, PAIN))]

    mean = mean_scores([score(compare(POST, *pair)) for pair in pairs])

    entities = mean.modes["S1T1"]
    assert (entities.a, entities.b, entities.matched, entities.micro_f1) == (3, 3, 2, 0.5)
    assert (entities.labels["drug"].precision, entities.labels["drug"].recall) == (1, 0.5)
    assert mean.modes["R1S1T1"].micro_f1 == 1
    assert mean_scores([]) == score(Counts())


def most_pairs(a, b, match):
    @cache
    def best(i, used):
        if i == len(a):
            return 0
        free = [j for j in range(len(b)) if j not in used and match(a[i], b[j])]
        return max([best(i + 1, used), *[1 + best(i + 1, used | {j}) for j in free]])

    return best(0, frozenset())


def entities_match(mode, a, b):
    one, other = positions(a.spans), positions(b.spans)
    spans = one == other if "S1" in mode else bool(one & other)
    return spans and (a.label == b.label or "T0" in mode)


def relations_match(mode, a, b):
    forward = entities_match(mode, a[0], b[0]) and entities_match(mode, a[2], b[2])
    backward = entities_match(mode, a[0], b[2]) and entities_match(mode, a[2], b[0])
    return forward and a[1] == b[1] if "R1" in mode else forward or backward


def triples(layer):
    by_id = {entity.id: entity for entity in layer.entities}
    return [(by_id[r.source], r.label, by_id[r.target]) for r in layer.relations]


@given(annotators())
def test_every_mode_matches_as_many_as_an_exhaustive_search(layers):
    a, b = layers.values()

    for name, mode in score(compare(TEXT, a, b)).modes.items():
        items = (triples(a), triples(b)) if "R" in name else (a.entities, b.entities)
        match = relations_match if "R" in name else entities_match
        assert (mode.a, mode.b) == (len(items[0]), len(items[1]))
        assert mode.matched == most_pairs(*items, partial(match, name))


@given(annotators(), randoms)
def test_swapping_and_shuffling_the_layers_only_swaps_the_counts(layers, random):
    a, b = layers.values()

    assert compare(TEXT, shuffled(random, b), shuffled(random, a)) == compare(TEXT, a, b).swapped()


@given(annotators(4, 4))
def test_taking_a_document_out_of_the_totals_equals_a_rebuild(layers):
    a, b, c, d = layers.values()
    counts = total([(TEXT, a, b), (TEXT, c, d)])

    counts.add(compare(TEXT, a, b), -1)
    assert counts == compare(TEXT, c, d)
    counts.add(compare(TEXT, c, d), -1)
    assert counts == Counts()


def test_scores_survive_json():
    linked = sketch(POST, DRUG, PAIN, ("Ativan", "causes", "pain"))
    counts = compare(POST, linked, Layer((Entity("e", "drug", ((0, 3),)),)))

    assert msgspec.json.decode(msgspec.json.encode(score(counts)), type=Scores) == score(counts)


def test_measeval_gives_the_values_of_an_independent_scorer():
    scores = score(total(measeval()))

    assert scores.documents == 248
    assert [(m.a, m.b, m.matched, round(m.micro_f1, 4)) for m in scores.modes.values()] == [
        (914, 893, 598, 0.6619),
        (914, 893, 717, 0.7936),
        (914, 893, 786, 0.8700),
        (489, 464, 187, 0.3924),
        (489, 464, 274, 0.5750),
        (489, 464, 318, 0.6674),
        (489, 464, 335, 0.7030),
    ]
    macro = {"S1T1": 0.5985, "S0T1": 0.7321, "R1S1T1": 0.3183, "R1S0T1": 0.4937, "R1S0T0": 0.5583}
    assert {name: round(scores.modes[name].macro_f1, 4) for name in macro} == macro
