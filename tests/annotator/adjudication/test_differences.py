import pytest

from annotator.adjudication import SWITCHABLE, differences, provenance
from tests.annotator.adjudication.merging import (
    DRUG,
    MOOD,
    PAIN,
    choose,
    difference,
    gold,
    linked,
    merge,
    questions,
    relations,
    ruled,
)

JOINT, MUSCLE = ("joint pain", "medC"), ("muscle", "medC")
WHOLE = ("muscle and joint pain", "medC")
BACKWARDS = [DRUG, PAIN, ("pain", "side_effect_of", "Ativan")]
PAST = (*PAIN, {"attributes": {"past": True}})


@pytest.mark.parametrize(
    ("layers", "kinds"),
    [
        ([[PAIN], [JOINT]], ("boundary",)),
        ([[PAIN], [("pain", "qol")]], ("label",)),
        ([[JOINT], [("pain", "qol")]], ("boundary", "label")),
        ([[PAIN], []], ("one-sided",)),
        ([[MUSCLE, PAIN], [WHOLE]], ("split",)),
        ([[PAST], [PAIN]], ("attribute",)),
        ([[PAIN], [JOINT], []], ("boundary", "one-sided")),
        ([linked("treats"), linked("worsens")], ("label",)),
        ([linked("treats", "worsens"), linked("treats")], ("one-sided",)),
        ([linked("treats"), linked("has_symptom")], ("label", "invalid")),
        ([linked("has_symptom"), linked("has_symptom")], ("invalid",)),
        ([linked("treats"), linked("treats"), linked()], ("one-sided",)),
        ([linked("treats"), BACKWARDS], ("direction", "label")),
        ([linked("treats"), [*BACKWARDS, ("Ativan", "treats", "pain")]], ("one-sided",)),
    ],
)
def test_each_difference_is_named(layers, kinds):
    assert [found.kinds for found in differences(merge(*layers))] == [kinds]


def test_what_all_marked_alike_is_no_difference():
    layer = [DRUG, PAST, ("Ativan", "treats", "pain")]

    assert differences(merge(layer, layer, layer)) == []


def test_a_difference_has_each_side_its_gold_and_the_rule_with_its_reason():
    result = merge([MOOD], [("mood#2", "medC")], [])

    (found,) = differences(result)
    assert found.sides == {"alice": ["mood"], "ben": ["mood#2"], "chen": []}
    assert found.gold == (result.gold.entities[0].id,)
    assert (found.rules, found.reason) == (("frequent label",), "medC 6,548 against qol 173")
    assert (found.state, found.spans) == ("ruled", ((72, 76),))


def test_differences_follow_the_text_with_a_relation_after_its_ends():
    result = merge([*linked("treats"), MOOD], [])

    assert [found.labels for found in differences(result)] == [
        ("treat_drug",),
        ("medC",),
        ("treats",),
        ("qol",),
    ]


def test_gold_records_the_rule_or_the_step_behind_each_item():
    result = choose(merge([DRUG, PAIN, MOOD], [DRUG, JOINT]), "boundary", "alice")

    why = provenance(result)
    assert [(e.origin, why[e.id].rules, why[e.id].step) for e in result.gold.entities] == [
        ("rule", ("pair",), None),
        ("person", ("decision",), "s1"),
        ("rule", ("one-sided entity",), None),
    ]


CASES = {
    "longest span": ([PAIN], [JOINT]),
    "general label": ([DRUG], [("Ativan", "treat_therapy")]),
    "frequent label": ([MOOD], [("mood", "medC")]),
    "keep other": (
        [("yoga", "other"), PAIN, ("yoga", "treats", "pain")],
        [("yoga", "env_habitual"), PAIN],
    ),
    "split": ([MUSCLE, PAIN], [WHOLE]),
    "one-sided entity": ([PAIN], []),
    "valid relation": (linked("treats"), linked("has_symptom")),
    "frequent relation": (linked("treats"), linked("worsens")),
    "one-sided relation": (linked("treats"), linked()),
    "attributes": ([PAST], [PAIN]),
    "votes": ([MOOD], [MOOD], [("mood", "medC")]),
}


@pytest.mark.parametrize("rule", SWITCHABLE)
def test_a_rule_that_is_off_asks_and_its_answer_can_be_accepted(rule):
    on, off = merge(*CASES[rule]), merge(*CASES[rule], off=[rule])

    (question,) = questions(off)
    assert (on.open, rule in question.rules) == (0, True)
    assert off.gold != on.gold
    accepted = choose(off, question.kinds[0], "accept", question.subject)
    assert (gold(accepted), accepted.open) == (gold(on), 0)


def test_a_relation_waits_for_an_end_that_is_a_question():
    result = merge(linked("treats"), [DRUG, JOINT], off=["longest span"])

    assert (gold(result), result.open) == ([DRUG], 1)
    assert difference(result, "one-sided").state == "waiting"
    assert ruled(result, "alice", "r1") == ("open", "longest span")
    assert relations(choose(result, "boundary", "ben")) == ["treats"]
