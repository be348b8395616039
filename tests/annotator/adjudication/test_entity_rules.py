import pytest

from annotator.adjudication import Frequencies, count_frequencies, tally
from annotator.errors import InputError
from annotator.layer import Concept
from tests.annotator.adjudication.merging import DRUG, MOOD, PAIN, POST, fate, gold, merge, ruled
from tests.annotator.sketches import sketch

WHOLE, MUSCLE = ("muscle and joint pain", "medC"), ("muscle", "medC")


def test_identical_entities_become_one_that_the_rules_made():
    result = merge([PAIN], [(" pain", "medC")])

    assert gold(result) == [PAIN]
    assert result.gold.entities[0].origin == "rule"
    assert ruled(result, "alice", "pain") == ("merged", "pair")
    assert fate(result, "ben", " pain").gold == result.gold.entities[0].id


def test_identical_entities_pair_first_even_at_the_cost_of_another_pair():
    result = merge([WHOLE, MUSCLE], [WHOLE, PAIN])

    assert gold(result) == [MUSCLE, WHOLE, PAIN]


def test_labels_that_both_stacked_on_a_span_both_stay():
    stacked = [("mood", "medC"), ("mood#2", "qol")]

    assert gold(merge(stacked, stacked)) == [("mood", "medC"), MOOD]
    assert gold(merge(stacked, [MOOD])) == [("mood", "medC"), MOOD]


def test_a_discontinuous_entity_stays_one_entity():
    result = merge([("muscle … pain", "medC")], [MUSCLE])

    assert gold(result) == [("muscle … pain", "medC")]


def test_the_longest_span_wins_rather_than_the_union():
    result = merge([("muscle and joint", "medC")], [("joint pain", "medC")])

    assert gold(result) == [("muscle and joint", "medC")]
    assert ruled(result, "ben", "joint pain") == ("merged", "longest span")
    assert fate(result, "ben", "joint pain").reason == "14 characters against 9"


def test_of_equally_long_spans_the_first_wins():
    assert gold(merge([("and joint", "medC")], [("joint pai", "medC")])) == [("and joint", "medC")]


def test_span_and_label_can_come_from_different_annotators():
    result = merge([("my panic attacks", "qol")], [("panic", "medC")])

    assert gold(result) == [("my panic attacks", "medC")]
    assert ruled(result, "ben", "panic") == ("merged", "longest span", "frequent label")


def test_a_group_s_general_label_beats_the_more_frequent_one():
    result = merge([DRUG], [("Ativan", "treat_therapy")])

    assert gold(result) == [("Ativan", "treat_therapy")]
    assert ruled(result, "alice", "Ativan") == ("merged", "general label")


def test_a_group_without_a_general_label_goes_by_frequency():
    result = merge([("yoga", "env_dietary")], [("yoga", "env_habitual")])

    assert gold(result) == [("yoga", "env_habitual")]


def test_the_more_frequent_label_wins_and_the_fate_gives_the_counts():
    result = merge([MOOD], [("mood", "medC")])

    assert gold(result) == [("mood", "medC")]
    assert fate(result, "alice", "mood").reason == "medC 6,548 against qol 173"


def test_a_tie_goes_to_the_label_that_the_schema_lists_first():
    result = merge([("mood", "diag")], [("mood", "pathogen")], counts=Frequencies())

    assert gold(result) == [("mood", "pathogen")]


def test_other_stays_where_its_author_s_relation_needs_it():
    relation = ("yoga", "treats", "pain")

    result = merge([("yoga", "other"), PAIN, relation], [("yoga", "env_habitual"), PAIN])

    assert gold(result) == [PAIN, ("yoga", "other"), relation]
    assert ruled(result, "ben", "yoga") == ("merged", "keep other")


def test_other_gives_way_where_the_relation_is_valid_without_it():
    relation = ("yoga", "prevents", "pain")

    result = merge([("yoga", "other"), PAIN, relation], [("yoga", "env_habitual"), PAIN])

    assert gold(result) == [PAIN, ("yoga", "env_habitual"), relation]


def test_other_stays_at_both_ends_though_one_would_do():
    alice = [("yoga", "other"), ("pain", "other"), ("yoga", "treats", "pain")]

    assert gold(merge(alice, [("yoga", "env_habitual"), PAIN])) == sorted(alice)


def test_pieces_join_the_long_span_and_bring_their_relations():
    pieces = [DRUG, MUSCLE, PAIN, ("Ativan", "treats", "muscle"), ("Ativan", "treats", "pain")]

    result = merge(pieces, [DRUG, WHOLE])

    assert gold(result) == [("Ativan", "treat_drug"), ("Ativan", "treats", WHOLE[0]), WHOLE]
    assert ruled(result, "alice", "pain") == ("merged", "split", "longest span")
    assert ruled(result, "alice", "r2") == ("merged", "one-sided relation", "duplicate")


@pytest.mark.parametrize(
    ("alice", "ben", "piece"),
    [
        pytest.param([MUSCLE, ("pain", "qol")], [WHOLE], "pain", id="another label"),
        pytest.param([MUSCLE, ("pain, not", "medC")], [WHOLE], "pain, not", id="sticks out"),
        pytest.param([("joint pain", "medC"), PAIN], [WHOLE], "pain", id="overlaps a piece"),
        pytest.param([MUSCLE, PAIN, ("muscle", "cause_of", "pain")], [WHOLE], "pain", id="linked"),
        pytest.param(
            [MUSCLE, PAIN, ("panic attacks", "medC")],
            [WHOLE, ("pain, not my panic attacks", "medC")],
            "pain",
            id="inside two",
        ),
    ],
)
def test_a_piece_that_may_mean_something_else_is_one_sided(alice, ben, piece):
    assert ruled(merge(alice, ben), "alice", piece) == ("kept", "one-sided entity")


def test_a_strength_stays_inside_a_longer_drug():
    text = "aspirin 81 mg daily"
    alice = [("aspirin", "Drug"), ("81 mg", "Strength"), ("81 mg", "Strength-Drug", "aspirin")]

    result = merge(alice, [("aspirin 81 mg", "Drug")], schema="n2c2", text=text)

    assert gold(result, text) == [
        ("81 mg", "Strength"),
        ("81 mg", "Strength-Drug", "aspirin 81 mg"),
        ("aspirin 81 mg", "Drug"),
    ]


def test_a_one_sided_entity_is_dropped_only_if_all_its_relations_are_invalid():
    invalid, valid = ("Ativan", "treats", "mood"), ("Ativan", "pos_influence_on", "mood")

    result = merge([DRUG, MOOD, invalid], [DRUG])

    assert gold(result) == [DRUG]
    assert ruled(result, "alice", "mood") == ("dropped", "one-sided entity")
    assert ruled(result, "alice", "r1") == ("dropped", "one-sided entity")
    assert gold(merge([DRUG, MOOD, invalid, valid], [DRUG])) == sorted([DRUG, MOOD, valid])
    assert gold(merge([DRUG, MOOD], [DRUG])) == [DRUG, MOOD]


def test_a_one_sided_entity_is_judged_on_its_author_s_own_labels():
    result = merge([("Ativan", "qol"), PAIN, ("Ativan", "treats", "pain")], [DRUG])

    assert gold(result) == [DRUG]


def test_duplicates_are_one_and_a_relation_between_them_is_a_self_loop():
    alice = [PAIN, ("pain#2", "medC"), ("pain", "cause_of", "pain#2")]

    result = merge(alice, [("joint pain", "medC")])

    assert gold(result) == [("joint pain", "medC")]
    assert ruled(result, "alice", "pain#2") == ("merged", "longest span", "duplicate")
    assert ruled(result, "alice", "r1") == ("dropped", "self-loop")


def test_entities_that_become_identical_are_one():
    result = merge([WHOLE, PAIN], [WHOLE, (f"{WHOLE[0]}#2", "qol")])

    assert gold(result) == [WHOLE]
    assert {fate.gold for fate in result.fates} == {result.gold.entities[0].id}


def test_attributes_concepts_notes_and_flags_are_pooled():
    pain = Concept("UMLS:C0030193", "Pain")
    alice = {"attributes": {"past": True}, "concepts": (Concept(pain.id),), "notes": ("which?",)}
    ben = {"attributes": {"side": "left"}, "concepts": (pain,), "notes": ("both",), "flagged": True}

    result = merge([(*PAIN, alice)], [(*PAIN, ben)])

    (entity,) = result.gold.entities
    assert entity.attributes == {"past": True, "side": "left"}
    assert (entity.concepts, entity.notes, entity.flagged) == ((pain,), ("both", "which?"), True)
    assert ruled(result, "ben", "pain") == ("merged", "pair", "attributes")


def test_a_label_with_more_votes_beats_a_more_frequent_or_general_one():
    result = merge([MOOD, DRUG], [("mood", "medC"), ("Ativan", "treat_therapy")], [MOOD, DRUG])

    assert gold(result) == [DRUG, MOOD]
    assert fate(result, "ben", "mood").reason == "votes: qol 2 against medC 1"


def test_silence_is_not_a_vote():
    assert gold(merge([MOOD], [], [], [])) == [MOOD]
    assert gold(merge([MOOD], [("mood", "medC")], [])) == [("mood", "medC")]


def test_an_entity_with_too_few_votes_is_dropped():
    result = merge([MOOD, PAIN], [("joint pain", "qol")], [], min_votes=2)

    assert gold(result) == [("joint pain", "medC")]
    assert ruled(result, "alice", "mood") == ("dropped", "minimum votes")


def test_merging_starts_with_the_annotator_who_agrees_most():
    """The outer spans do not touch, so they meet only if the middle one comes in before either."""
    left, middle, right = ("muscle", "medC"), ("cle and joint", "medC"), ("joint pain", "medC")

    assert gold(merge([left], [right], [middle])) == [middle]


def test_a_label_that_the_schema_lacks_is_refused():
    with pytest.raises(InputError, match="ben used the entity label 'Drug', which the schema"):
        merge([DRUG], [("Ativan", "Drug")])


def test_frequencies_count_entities_and_relations_apart():
    layer = sketch(POST, ("yoga", "other"), PAIN, ("yoga", "other", "pain"))

    assert count_frequencies(iter([layer, sketch(POST, PAIN)])) == Frequencies(
        {"other": 1, "medC": 2}, {"other": 1}
    )


def test_the_tally_counts_items_by_rule_and_outcome():
    result = merge([DRUG, ("joint pain", "qol"), MOOD], [DRUG, PAIN])

    assert tally(result.fates) == {
        "pair": {"merged": 2},
        "longest span": {"changed": 2},
        "frequent label": {"changed": 2},
        "one-sided entity": {"kept": 1},
    }
