import pytest

from annotator.layer import Layer
from annotator.n2c2_scorer import score_n2c2
from tests.annotator.measeval import measeval
from tests.annotator.sketches import sketch

NOTE = "warfarin caused muscle and joint pain"
MUSCLE, PAIN, WHOLE = ("muscle", "ADE"), ("pain", "ADE"), ("muscle and joint pain", "ADE")


def counts(mode, gold, predicted):
    """Gold items, predictions that count, and true positives."""
    result = score_n2c2([(NOTE, sketch(NOTE, *gold), sketch(NOTE, *predicted))]).modes[mode]
    return result.a, result.b, result.matched


def test_a_discontinuous_entity_is_one_span_from_its_first_start_to_its_last_end():
    gapped = [("muscle … pain", "ADE")]

    assert counts("S1T1", gapped, [WHOLE]) == (1, 1, 1)
    assert counts("S0T1", gapped, [("joint", "ADE")]) == (1, 1, 1)


def test_strict_needs_the_same_offsets_and_lenient_the_same_label():
    assert counts("S1T1", [PAIN], [(" pain", "ADE")]) == (1, 1, 0)
    assert counts("S0T1", [PAIN], [(" pain", "ADE")]) == (1, 1, 1)
    assert counts("S0T1", [PAIN], [("pain", "Reason")]) == (1, 1, 0)


def test_a_second_prediction_on_a_claimed_item_is_neither_right_nor_wrong():
    assert counts("S0T1", [WHOLE], [MUSCLE, PAIN]) == (1, 1, 1)


def test_an_ignored_prediction_still_claims_its_other_matches():
    assert counts("S0T1", [MUSCLE, PAIN], [MUSCLE, WHOLE, PAIN]) == (2, 1, 1)
    assert counts("S0T1", [MUSCLE, PAIN], [MUSCLE, PAIN, WHOLE]) == (2, 2, 2)


def test_a_relation_needs_its_label_and_both_ends():
    drug = ("warfarin", "Drug")
    gold = [drug, WHOLE, (WHOLE[0], "ADE-Drug", "warfarin")]
    shorter = [drug, PAIN, ("pain", "ADE-Drug", "warfarin")]

    assert counts("R1S1T1", gold, shorter) == (1, 1, 0)
    assert counts("R1S0T1", gold, shorter) == (1, 1, 1)
    assert counts("R1S0T1", gold, [drug, PAIN, ("pain", "Reason-Drug", "warfarin")]) == (1, 1, 0)
    assert counts("R1S0T1", gold, [drug, PAIN, ("warfarin", "ADE-Drug", "pain")]) == (1, 1, 0)


def test_macro_f1_is_a_mean_over_documents_in_which_an_empty_one_is_zero():
    both, one = sketch(NOTE, MUSCLE, PAIN), sketch(NOTE, PAIN)

    scores = score_n2c2([(NOTE, both, both), (NOTE, both, one), (NOTE, Layer(), Layer())])

    assert scores.modes["S1T1"].macro_f1 == pytest.approx((1 + 2 / 3 + 0) / 3)
    assert scores.modes["S1T1"].micro_f1 == pytest.approx(6 / 7)
    assert scores.modes["R1S1T1"].macro_f1 is None


def test_measeval_gives_the_values_of_the_organisers_script():
    scores = score_n2c2(measeval())

    assert {name: round(mode.micro_f1, 4) for name, mode in scores.modes.items()} == {
        "S1T1": 0.6630,
        "S0T1": 0.7947,
        "R1S1T1": 0.3924,
        "R1S0T1": 0.5750,
    }
