import pytest
from msgspec.structs import replace

from annotator.adjudication import decide, settle
from annotator.errors import InputError
from tests.annotator.adjudication.merging import (
    COUNTS,
    DRUG,
    MOOD,
    PAIN,
    POST,
    fate,
    gold,
    linked,
    merge,
    relations,
    ruled,
)

QOL_WINS = replace(COUNTS, entities={"qol": 1})
VAGUE = linked("other"), linked("treats")
HARMS = ("pain", "neg_influence_on", "mood")
BROKEN = [PAIN, MOOD, HARMS], [PAIN, ("mood", "medC")]


def answer(proposal, title, rule=None):
    (choice,) = [
        (question.id, option.id)
        for question in proposal.questions
        for option in question.options
        if option.title.startswith(title) and rule in (None, question.rule)
    ]
    return decide(proposal, *choice)


def settled(proposal, *titles):
    return settle(POST, proposal, [answer(proposal, title) for title in titles])


def severity(value, item=PAIN):
    return (*item, {"attributes": {"severity": value}})


def test_without_decisions_gold_leaves_out_the_open_questions():
    outcome = settled(merge(*VAGUE))

    assert (gold(outcome), outcome.open, outcome.answers) == ([DRUG, PAIN], 1, {})


@pytest.mark.parametrize(
    ("title", "expected", "alice"),
    [
        ("treats", ["treats"], "dropped"),
        ("other", ["other"], "kept"),
        ("Both", ["other", "treats"], "kept"),
        ("Neither", [], "dropped"),
    ],
)
def test_each_answer_about_a_vague_relation(title, expected, alice):
    outcome = settled(merge(*VAGUE), title)

    assert (relations(outcome), outcome.open, len(outcome.questions)) == (expected, 0, 1)
    assert all(relation.origin == "person" for relation in outcome.gold.relations)
    assert ruled(outcome, "alice", "r1") == (alice, "vague relation")
    assert fate(outcome, "alice", "r1").reason == f"a person chose: {title}"


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Keep", [MOOD, PAIN, HARMS]),
        ("Change", [("mood", "medC"), PAIN, ("pain", "other", "mood")]),
        ("Leave", [("mood", "medC"), PAIN]),
    ],
)
def test_each_answer_about_a_broken_relation(title, expected):
    assert gold(settled(merge(*BROKEN), title)) == expected


def test_a_restored_label_is_stacked_if_another_relation_needs_the_merged_one():
    ben = [*BROKEN[1], DRUG, ("Ativan", "treats", "mood")]

    outcome = settled(merge(BROKEN[0], ben), "Keep")

    labels = {entity.id: entity.label for entity in outcome.gold.entities}
    assert {r.label: labels[r.target] for r in outcome.gold.relations} == {
        "treats": "medC",
        "neg_influence_on": "qol",
    }


def test_an_attribute_with_two_values_waits_for_a_person():
    proposal = merge([severity("mild")], [severity("severe")])

    (question,) = proposal.questions
    assert question.prompt == "Which value of severity is right for “pain”?"
    assert proposal.gold.entities[0].attributes == {}
    assert ruled(proposal, "ben", "pain") == ("open", "pair", "attributes")
    outcome = settled(proposal, "severe")
    (entity,) = outcome.gold.entities
    assert (entity.attributes, entity.origin) == ({"severity": "severe"}, "person")
    assert ruled(outcome, "ben", "pain") == ("merged", "pair", "attributes")
    assert settled(proposal, "Leave it unset").gold.entities[0].attributes == {}


def test_an_attribute_of_a_relation_that_is_itself_in_question():
    treats = ("Ativan", "treats", "pain")
    proposal = merge(*[[DRUG, PAIN, severity(v, treats)] for v in ("mild", "severe")], VAGUE[0])

    assert settled(proposal, "treats").open == 1
    assert settled(proposal, "mild", "treats").gold.relations[0].attributes == {"severity": "mild"}
    assert settled(proposal, "Neither").open == 0


def test_the_last_answer_to_a_question_counts():
    assert relations(settled(merge(*VAGUE), "Both", "other")) == ["other"]


def test_unknown_questions_and_options_are_refused():
    proposal = merge(*VAGUE)

    with pytest.raises(InputError, match="no question 'q1'"):
        decide(proposal, "q1", "none")
    with pytest.raises(InputError, match="no option 'maybe'"):
        decide(proposal, proposal.questions[0].id, "maybe")


def test_gold_ids_do_not_depend_on_which_label_won():
    layers = [*linked("treats"), MOOD], [*linked("worsens"), ("mood", "medC")]
    flipped = replace(QOL_WINS, relations={"worsens": 1})

    one, other = merge(*layers), merge(*layers, counts=flipped)

    assert (relations(one), relations(other)) == (["treats"], ["worsens"])
    assert [fate.gold for fate in one.fates if fate.gold] == [f.gold for f in other.fates if f.gold]


def test_a_relation_left_out_stays_out_when_a_new_run_would_keep_it():
    decision = answer(merge(*BROKEN), "Leave")
    again = merge(*BROKEN, counts=QOL_WINS)

    outcome = settle(POST, again, [decision])

    assert (gold(again), again.questions) == ([MOOD, PAIN, HARMS], ())
    assert gold(outcome) == [MOOD, PAIN]
    assert (outcome.answers, outcome.open) == ({decision.question: decision.option}, 0)


def test_an_answer_can_be_changed_after_the_rules_stop_asking():
    decision = answer(merge(*BROKEN), "Leave")
    again = merge(*BROKEN, counts=QOL_WINS)
    (question,) = settle(POST, again, [decision]).questions

    changed = decide(again, question.id, question.options[0].id, [decision])

    assert relations(settle(POST, again, [decision, changed])) == ["neg_influence_on"]


def test_a_chosen_relation_keeps_the_label_it_needs_when_a_merged_label_flips():
    layers = [DRUG, ("pain", "qol"), ("Ativan", "other", "pain")], linked("treats")
    again = merge(*layers, counts=QOL_WINS)

    specific = settle(POST, again, [answer(merge(*layers), "treats")])
    vague = settle(POST, again, [answer(merge(*layers), "other")])

    assert gold(specific) == sorted(linked("treats"))
    assert gold(vague) == sorted(layers[0])


def test_a_decision_survives_edits_to_other_items_and_new_ids():
    decision = answer(merge(*VAGUE), "treats")
    redrawn = [("Ativan#2", "treat_drug"), PAIN, ("Ativan#2", "other", "pain")]
    ben = [MOOD, DRUG, severity("mild"), ("pain", "cause_of", "mood"), VAGUE[1][2]]

    outcome = settle(POST, merge(ben, redrawn), [decision])

    assert (relations(outcome), outcome.open) == (["cause_of", "treats"], 0)


def test_a_decision_follows_its_entity_when_another_annotator_lengthens_it():
    decision = answer(merge(*BROKEN), "Keep")

    outcome = settle(POST, merge(BROKEN[0], [PAIN, ("or mood", "medC")]), [decision])

    assert gold(outcome) == [("or mood", "qol"), PAIN, ("pain", "neg_influence_on", "or mood")]


@pytest.mark.parametrize(
    "ben",
    [
        linked("worsens"),
        [DRUG, ("joint pain", "medC"), ("Ativan", "treats", "joint pain")],
        [DRUG, PAIN, ("Ativan", "treats", "pain", {"notes": ("I am sure",)})],
    ],
)
def test_a_decision_lapses_when_one_of_its_items_is_edited(ben):
    decision = answer(merge(*VAGUE), "Neither")
    again = merge(VAGUE[0], ben)

    outcome = settle(POST, again, [decision])

    assert (outcome.answers, outcome.open, outcome.gold) == ({}, 1, again.gold)


def test_a_decision_lapses_when_one_of_its_items_is_removed():
    outcome = settle(POST, merge(VAGUE[0], linked()), [answer(merge(*VAGUE), "treats")])

    assert (relations(outcome), outcome.questions) == (["other"], ())


def test_a_third_annotator_reopens_a_question_only_with_something_new():
    decision = answer(merge(*VAGUE), "treats")
    agreeing, differing = merge(*VAGUE, linked("treats")), merge(*VAGUE, linked("worsens"))

    assert settle(POST, agreeing, [decision]).open == 0
    waiting = settle(POST, differing, [decision])
    assert (relations(waiting), waiting.open) == (["treats"], 1)
    answered = settle(POST, differing, [decision, answer(differing, "worsens")])
    assert (relations(answered), answered.open) == (["worsens"], 0)
