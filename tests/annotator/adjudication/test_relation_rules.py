import pytest

from annotator.adjudication import Frequencies
from tests.annotator.adjudication.merging import (
    DRUG,
    MOOD,
    PAIN,
    fate,
    gold,
    linked,
    merge,
    questions,
    relations,
    ruled,
)


def test_relations_move_onto_the_merged_entities_and_become_one():
    ben = [DRUG, ("joint pain", "medC"), ("Ativan", "treats", "joint pain")]

    result = merge(linked("treats"), ben)

    assert gold(result) == sorted(ben)
    assert ruled(result, "alice", "r1") == ("merged", "pair")


def test_the_valid_relation_beats_a_more_frequent_invalid_one():
    counts = Frequencies(relations={"has_symptom": 9})

    result = merge(linked("has_symptom"), linked("worsens"), counts=counts)

    assert relations(result) == ["worsens"]
    assert ruled(result, "ben", "r1") == ("kept", "valid relation")
    assert ruled(result, "alice", "r1") == ("dropped", "valid relation")
    assert fate(result, "alice", "r1").reason == "has_symptom cannot join treat_drug to medC"


@pytest.mark.parametrize("other", ["side_effect_of", "has_symptom"])
def test_of_two_invalid_relations_neither_stays(other):
    result = merge(linked("has_symptom"), linked(other))

    assert (gold(result), result.open) == ([DRUG, PAIN], 0)


def test_the_vague_relation_against_a_specific_one_is_a_question():
    result = merge(linked("other"), linked("treats"))

    (question,) = questions(result)
    assert relations(result) == []
    assert question.rules == ("vague relation",)
    assert question.prompt == "Which relation leads from “Ativan” to “pain”?"
    assert [(option.title, option.annotators) for option in question.options] == [
        ("“Ativan” other “pain”", ("alice",)),
        ("“Ativan” treats “pain”", ("ben",)),
        ("“Ativan” other “pain” and “Ativan” treats “pain”", ()),
        ("Leave it out", ()),
    ]
    assert ruled(result, "alice", "r1") == ("open", "vague relation")


def test_the_vague_relation_needs_no_question_against_an_invalid_one():
    assert relations(merge(linked("other"), linked("has_symptom"))) == ["other"]


def test_the_more_frequent_of_two_valid_relations_wins():
    result = merge(linked("prescribed_for"), linked("treats"))

    assert (relations(result), result.opposites) == (["treats"], 0)
    assert ruled(result, "alice", "r1") == ("dropped", "frequent relation")
    assert fate(result, "ben", "r1").reason == "treats 500 against prescribed_for 40"


def test_a_tie_between_relations_goes_to_the_one_that_the_schema_lists_first():
    result = merge(linked("cause_of"), linked("worsens"), counts=Frequencies())

    assert relations(result) == ["worsens"]


def test_a_relation_that_beat_its_opposite_is_singled_out():
    result = merge(linked("does_not_treat"), linked("treats"))

    assert relations(result) == ["treats"]
    assert result.opposites == 1


def test_opposites_compete_even_beside_other_labels():
    result = merge(linked("does_not_treat", "prescribed_for"), linked("treats"))

    assert relations(result) == ["prescribed_for", "treats"]
    assert result.opposites == 1


def test_opposites_that_one_annotator_put_together_both_stay():
    result = merge(linked("does_not_treat", "treats"), linked("treats"))

    assert (relations(result), result.opposites) == (["does_not_treat", "treats"], 0)


def test_a_one_sided_relation_stays_if_it_is_valid():
    result = merge(linked("treats", "has_symptom"), linked())

    assert relations(result) == ["treats"]
    assert ruled(result, "alice", "r1") == ("kept", "one-sided relation")
    assert ruled(result, "alice", "r2") == ("dropped", "one-sided relation")


def test_where_one_put_several_labels_every_valid_label_stays():
    result = merge(linked("treats", "prescribed_for"), linked("other"))

    assert (relations(result), result.open) == (["other", "prescribed_for", "treats"], 0)


def test_the_two_directions_of_a_pair_both_stay():
    result = merge(linked("treats"), [DRUG, PAIN, ("pain", "side_effect_of", "Ativan")])

    assert relations(result) == ["side_effect_of", "treats"]


def test_relations_that_share_a_target_both_stay():
    ben = [("yoga", "treat_therapy"), PAIN, ("yoga", "treats", "pain")]

    assert relations(merge(linked("treats"), ben)) == ["treats", "treats"]


def test_a_relation_is_judged_on_the_merged_labels():
    result = merge([DRUG, MOOD, ("Ativan", "treats", "mood")], [DRUG, ("mood", "medC")])

    assert relations(result) == ["treats"]


def test_a_relation_broken_by_merging_is_a_question():
    alice = [PAIN, MOOD, ("pain", "neg_influence_on", "mood")]

    result = merge(alice, [PAIN, ("mood", "medC")])

    (question,) = questions(result)
    assert relations(result) == []
    assert ruled(result, "alice", "r1") == ("open", "broken by merging")
    assert [(option.title, option.annotators) for option in question.options] == [
        ("“pain” neg_influence_on “mood”, with “mood” as qol", ("alice",)),
        ("Leave it out", ("ben",)),
        ("Change neg_influence_on to other", ()),
        ("Leave it out", ()),
    ]


def test_a_broken_relation_is_no_question_when_a_valid_one_is_left_on_the_pair():
    alice = [PAIN, MOOD, ("pain", "neg_influence_on", "mood")]

    result = merge(alice, [PAIN, ("mood", "medC"), ("pain", "cause_of", "mood")])

    assert (relations(result), result.open) == (["cause_of"], 0)


def test_merged_relations_pool_their_details():
    alice = [DRUG, PAIN, ("Ativan", "treats", "pain", {"attributes": {"past": True}})]
    ben = [DRUG, PAIN, ("Ativan", "treats", "pain", {"notes": ("at first",), "flagged": True})]

    (relation,) = merge(alice, ben).gold.relations

    assert relation.attributes == {"past": True}
    assert (relation.notes, relation.flagged) == (("at first",), True)


def test_a_relation_with_more_votes_beats_a_more_frequent_one():
    result = merge(linked("does_not_treat"), linked("treats"), linked("does_not_treat"))

    assert relations(result) == ["does_not_treat"]
    assert ruled(result, "ben", "r1") == ("dropped", "votes")
    assert result.opposites == 1


def test_votes_do_not_decide_against_the_vague_relation():
    (question,) = questions(merge(linked("treats"), linked("other"), linked("treats")))

    assert question.options[0].annotators == ("alice", "chen")


def test_a_relation_with_too_few_votes_is_dropped():
    assert relations(merge(linked("treats"), linked(), linked(), min_votes=2)) == []
    assert relations(merge(linked("treats"), linked("worsens"), linked(), min_votes=2)) == [
        "treats"
    ]
    assert relations(merge(linked("treats", "worsens"), linked("treats"), min_votes=2)) == [
        "treats"
    ]
