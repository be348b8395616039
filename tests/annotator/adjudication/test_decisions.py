import pytest
from msgspec.structs import replace

from annotator.adjudication import accept_all, decide, differences
from annotator.errors import InputError
from tests.annotator.adjudication.merging import (
    COUNTS,
    DRUG,
    MOOD,
    PAIN,
    choose,
    difference,
    fate,
    gold,
    linked,
    merge,
    questions,
    relations,
    ruled,
    take,
)

QOL_WINS = replace(COUNTS, entities={"qol": 1})
VAGUE = linked("other"), linked("treats")
HARMS = ("pain", "neg_influence_on", "mood")
BROKEN = [PAIN, MOOD, HARMS], [PAIN, ("mood", "medC")]
JOINT, MUSCLE = ("joint pain", "medC"), ("muscle", "medC")
WHOLE = ("muscle and joint pain", "medC")


def severity(value, item=PAIN):
    return (*item, {"attributes": {"severity": value}})


def treats(target):
    return "Ativan", "treats", target[0]


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("accept", [JOINT, treats(JOINT)]),
        ("alice", [PAIN, treats(PAIN)]),
        ("ben", [JOINT, treats(JOINT)]),
        ("both", [JOINT, PAIN, treats(JOINT), treats(PAIN)]),
        ("reject", []),
    ],
)
def test_each_choice_on_an_entity_takes_its_relations_along(choice, expected):
    result = choose(merge(linked("treats"), [DRUG, JOINT, treats(JOINT)]), "boundary", choice)

    assert gold(result) == sorted([DRUG, *expected])
    assert difference(result, "boundary").state == "decided"


def test_any_of_three_annotators_can_be_taken_even_one_who_marked_nothing():
    result = merge([PAIN], [JOINT], [("pain", "qol")], [])

    assert gold(choose(result, "label", "chen")) == [("pain", "qol")]
    assert gold(choose(result, "label", "dara")) == []
    assert gold(choose(result, "label", "both")) == [JOINT, PAIN, ("pain", "qol")]


def test_taking_the_pieces_of_a_split_gives_each_its_relation_back():
    pieces = [DRUG, MUSCLE, PAIN, treats(MUSCLE), treats(PAIN)]

    assert gold(choose(merge(pieces, [DRUG, WHOLE]), "split", "alice")) == sorted(pieces)


def test_relations_are_judged_again_on_the_label_that_a_person_took():
    result = choose(merge(*BROKEN), "label", "alice")

    assert (gold(result), result.open) == ([MOOD, PAIN, HARMS], 0)


@pytest.mark.parametrize(
    ("choice", "expected", "alice"),
    [
        ("ben", ["treats"], "dropped"),
        ("alice", ["other"], "kept"),
        ("both", ["other", "treats"], "kept"),
        ("reject", [], "dropped"),
    ],
)
def test_each_answer_about_a_vague_relation(choice, expected, alice):
    result = choose(merge(*VAGUE), "label", choice)

    assert (relations(result), result.open) == (expected, 0)
    assert all(relation.origin == "person" for relation in result.gold.relations)
    assert all(entity.origin == "rule" for entity in result.gold.entities)
    assert ruled(result, "alice", "r1") == (alice, "decision")


def test_a_relation_that_says_the_same_as_the_one_taken_is_merged_with_it():
    result = merge(linked("treats"), [DRUG, JOINT, treats(JOINT)], linked("worsens"))

    taken = choose(result, "label", "alice")

    assert [ruled(taken, name, "r1")[0] for name in ("ben", "chen")] == ["merged", "dropped"]


def test_one_direction_can_be_taken():
    backwards = [DRUG, PAIN, ("pain", "side_effect_of", "Ativan")]

    assert gold(choose(merge(linked("treats"), backwards), "direction", "ben")) == sorted(backwards)


def test_a_relation_that_is_invalid_for_its_own_author_cannot_be_taken():
    (found,) = differences(merge(linked("has_symptom"), linked("treats")))

    assert [name for option in found.options for name in option.annotators] == ["ben"]


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("alice", [MOOD, PAIN, HARMS]),
        ("other", [("mood", "medC"), PAIN, ("pain", "other", "mood")]),
        ("reject", [("mood", "medC"), PAIN]),
    ],
)
def test_each_answer_about_a_broken_relation(choice, expected):
    assert gold(choose(merge(*BROKEN), "invalid", choice)) == expected


def test_a_restored_label_is_stacked_if_another_relation_needs_the_merged_one():
    result = choose(merge(BROKEN[0], [*BROKEN[1], DRUG, treats(MOOD)]), "invalid", "alice")

    labels = {entity.id: entity.label for entity in result.gold.entities}
    assert {r.label: labels[r.target] for r in result.gold.relations} == {
        "treats": "medC",
        "neg_influence_on": "qol",
    }


def test_a_relation_never_takes_away_a_label_that_a_person_chose():
    result = choose(choose(merge(*BROKEN), "label", "ben"), "invalid", "alice")

    assert gold(result) == [("mood", "medC"), MOOD, PAIN, HARMS]


def test_a_chosen_relation_is_a_question_again_when_a_person_relabels_its_end():
    result = choose(choose(merge(*BROKEN), "invalid", "alice"), "label", "ben")

    assert relations(result) == []
    assert [question.rules for question in questions(result)] == [("broken by merging",)]


def test_taking_a_relation_brings_back_an_end_that_had_too_few_votes():
    result = choose(merge(linked("treats"), [DRUG], min_votes=2), "one-sided", "alice", "relation")

    assert gold(result) == sorted(linked("treats"))


def test_an_attribute_with_two_values_waits_for_a_person():
    asked = merge([severity("mild")], [severity("severe")])

    assert questions(asked)[0].prompt == "Which value of severity is right for “pain”?"
    assert asked.gold.entities[0].attributes == {}
    assert ruled(asked, "ben", "pain") == ("open", "pair", "attributes")
    answered = choose(asked, "attribute", "ben")
    (entity,) = answered.gold.entities
    assert (entity.attributes, entity.origin) == ({"severity": "severe"}, "person")
    assert ruled(answered, "ben", "pain") == ("merged", "pair", "attributes")


def test_an_attribute_that_one_annotator_set_can_be_taken_off():
    result = choose(merge([severity("mild")], [PAIN]), "attribute", "ben")

    assert result.gold.entities[0].attributes == {}


def test_an_attribute_of_a_relation_is_asked_once_the_relation_is_in_gold():
    asked = merge(*[[DRUG, PAIN, severity(v, treats(PAIN))] for v in ("mild", "severe")], VAGUE[0])

    kept = choose(asked, "label", "ben")

    assert (asked.open, kept.open, choose(asked, "label", "reject").open) == (1, 1, 0)
    assert choose(kept, "attribute", "alice").gold.relations[0].attributes == {"severity": "mild"}


def test_the_last_decision_counts_and_leaving_it_out_undoes_it():
    result = choose(choose(merge(*VAGUE), "label", "both"), "label", "alice")

    assert relations(result) == ["other"]
    assert relations(merge(*VAGUE, steps=result.steps[:1])) == ["other", "treats"]


def test_unknown_differences_and_options_are_refused():
    result = merge(*VAGUE)

    with pytest.raises(InputError, match="no difference 'd1'"):
        decide(result, "d1", "reject")
    with pytest.raises(InputError, match="no option 'accept'"):
        decide(result, difference(result, "label").id, "accept")


def test_what_was_accepted_stays_when_the_frequencies_turn():
    layers = [MOOD, *linked("treats")], [("mood", "medC"), *linked("worsens")]
    turned = replace(QOL_WINS, relations={"worsens": 1})
    first = merge(*layers)

    again = merge(*layers, counts=turned, steps=take(first, accept_all(first)).steps)

    assert gold(again) == gold(first) != gold(merge(*layers, counts=turned))


def test_a_relation_left_out_stays_out_when_a_new_run_would_keep_it():
    steps = choose(merge(*BROKEN), "invalid", "reject").steps

    assert gold(merge(*BROKEN, counts=QOL_WINS)) == [MOOD, PAIN, HARMS]
    assert gold(merge(*BROKEN, counts=QOL_WINS, steps=steps)) == [MOOD, PAIN]


def test_a_chosen_relation_keeps_the_label_it_needs_when_a_merged_label_flips():
    layers = [DRUG, ("pain", "qol"), ("Ativan", "other", "pain")], linked("treats")
    steps = choose(merge(*layers), "label", "ben", "relation").steps

    assert gold(merge(*layers, counts=QOL_WINS, steps=steps)) == sorted(linked("treats"))


def test_a_decision_survives_edits_to_other_items_new_ids_and_notes():
    steps = choose(merge(*VAGUE), "label", "ben").steps
    redrawn = [("Ativan#2", "treat_drug"), PAIN, ("Ativan#2", "other", "pain")]
    noted = (*treats(PAIN), {"notes": ("sure",)})
    ben = [MOOD, DRUG, severity("mild"), ("pain", "cause_of", "mood"), noted]

    result = merge(ben, redrawn, steps=steps)

    assert (relations(result), result.open) == (["cause_of", "treats"], 0)
    assert fate(result, "alice", "r2").reason == "“Ativan” treats “pain”"


def test_a_chosen_relation_follows_its_entity_when_another_annotator_lengthens_it():
    steps = choose(merge(linked("treats"), linked()), "one-sided", "accept").steps

    result = merge(linked("treats"), [DRUG, JOINT], steps=steps)

    assert gold(result) == sorted([DRUG, JOINT, treats(JOINT)])
    assert difference(result, "one-sided").state == "decided"


def test_a_person_decides_again_when_an_annotator_changes_what_was_decided():
    steps = choose(merge([PAIN], [JOINT]), "boundary", "alice").steps

    result = merge([PAIN], [WHOLE], steps=steps)

    assert (gold(result), result.standing) == ([], set())
    assert questions(result)[0].rules == ("longest span", "revised")
    assert gold(choose(result, "boundary", "accept")) == [WHOLE]


def test_annotators_who_come_to_agree_raise_a_question_only_against_the_decision():
    steps = choose(merge([PAIN], [JOINT]), "boundary", "alice").steps

    assert gold(merge([PAIN], [PAIN], steps=steps)) == [PAIN]
    assert questions(merge([JOINT], [JOINT], steps=steps))[0].rules == ("pair", "revised")


def test_a_third_annotator_reopens_a_question_only_with_something_new():
    steps = choose(merge(*VAGUE), "label", "ben").steps

    assert merge(*VAGUE, linked("treats"), steps=steps).open == 0
    assert merge(*VAGUE, linked("worsens"), steps=steps).open == 1
