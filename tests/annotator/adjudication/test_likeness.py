import pytest

from annotator.adjudication.likeness import Pattern
from tests.annotator.adjudication.merging import (
    DRUG,
    MOOD,
    PAIN,
    choose,
    difference,
    gold,
    linked,
    merge,
    relations,
    take,
)

JOINT = ("joint pain", "medC")


def taking_alice(result, kind, words=True):
    found = difference(result, kind)
    (option,) = [option for option in found.options if "alice" in option.annotators]
    return Pattern(result, found.id, option.id, words=words)


def applied(pattern, result):
    return take(result, pattern.apply(result, set(result.by_id))[1])


def test_the_same_version_is_taken_whichever_annotator_has_it():
    pattern = taking_alice(merge([PAIN], [JOINT]), "boundary")

    assert gold(applied(pattern, merge([JOINT], [PAIN]))) == [PAIN]


def test_other_words_are_alike_only_on_request():
    origin = merge([PAIN], [JOINT])
    other = merge([("panic attacks", "medC")], [("panic", "medC")])

    assert list(taking_alice(origin, "boundary").matches(other)) == []
    assert gold(applied(taking_alice(origin, "boundary", words=False), other)) == [
        ("panic", "medC")
    ]


@pytest.mark.parametrize(
    "other",
    [merge([("pain", "qol")], []), merge([PAIN], [JOINT]), merge([PAIN], [PAIN], [])],
    ids=["another label", "another kind", "other votes"],
)
def test_what_differs_in_another_way_is_not_alike(other):
    pattern = taking_alice(merge([PAIN], [], []), "one-sided", words=False)

    assert list(pattern.matches(other)) == []


def test_what_a_person_decided_is_left_alone():
    origin = merge([MOOD], [("mood", "medC")])

    assert list(taking_alice(origin, "label").matches(choose(origin, "label", "ben"))) == []


def test_the_end_of_a_relation_that_a_person_chose_is_left_alone():
    origin = merge(linked("treats"), [DRUG, JOINT])
    pattern = taking_alice(origin, "boundary")

    assert len(list(pattern.matches(origin))) == 1
    assert list(pattern.matches(choose(origin, "one-sided", "accept"))) == []


def test_relations_and_attributes_have_like_cases_too():
    vague = taking_alice(merge(linked("treats"), linked("other")), "label")
    mild, severe = ([DRUG, (*PAIN, {"attributes": {"degree": v}})] for v in ("mild", "severe"))
    degree = taking_alice(merge(mild, severe), "attribute")

    assert relations(applied(vague, merge(linked("other"), linked("treats")))) == ["treats"]
    assert applied(degree, merge(severe, mild)).gold.entities[1].attributes == {"degree": "mild"}
