"""Annotators change their work after a person has decided on it."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from msgspec.structs import replace

from annotator.adjudication import adjudicate, decide, differences, edit
from annotator.edits import AddRelation, RemoveEntity, RemoveRelation
from annotator.errors import InputError
from annotator.layer import Relation
from tests.annotator.adjudication.merging import (
    DRUG,
    PAIN,
    choose,
    gold,
    linked,
    merge,
    questions,
    relations,
    take,
)
from tests.annotator.adjudication.test_editing import JOINT, edited, id_of
from tests.annotator.adjudication.test_properties import (
    assert_accounted_for,
    assert_sound,
    books,
    teams,
    work_on,
)
from tests.annotator.strategies import ENTITY_LABELS, TEXT, positions, randoms

MOVED = [DRUG, JOINT, ("Ativan", "treats", "joint pain")]


def answered(result, option):
    (question,) = questions(result)
    assert "revised" in question.rules
    return take(result, decide(result, question.id, option))


def with_added_relation():
    first = merge([DRUG, PAIN], [DRUG])
    link = Relation("link", "treats", id_of(first, "treat_drug"), id_of(first, "medC"))
    return edited(first, AddRelation(link)).steps


@pytest.mark.parametrize("ben", [linked("treats"), MOVED])
def test_a_removed_relation_is_a_question_when_its_end_moves(ben):
    first = merge(linked("treats"), linked("treats"))
    steps = edited(first, RemoveRelation(id_of(first, "treats"))).steps

    result = merge(MOVED, ben, steps=steps)

    assert relations(result) == []
    assert relations(answered(result, "accept")) == ["treats"]
    assert answered(result, "reject").open == 0


def test_a_rejected_relation_is_a_question_when_its_end_moves_and_when_it_moves_back():
    steps = choose(merge(linked("treats"), linked()), "one-sided", "reject").steps

    moved = merge(MOVED, linked(), steps=steps)
    back = merge(linked("treats"), linked(), steps=answered(moved, "accept").steps)

    assert relations(moved) == relations(back) == []
    assert relations(answered(back, "accept")) == ["treats"]


def test_a_removed_relation_is_a_question_when_one_copy_moves_to_another_entity():
    both = [*linked("treats"), JOINT]
    first = merge(both, both)
    steps = edited(first, RemoveRelation(id_of(first, "treats"))).steps

    result = merge(MOVED, both, steps=steps)

    assert (relations(result), relations(answered(result, "accept"))) == ([], ["treats"])


def test_a_rejected_entity_is_a_question_when_it_moves():
    steps = choose(merge([PAIN], []), "one-sided", "reject").steps

    result = merge([JOINT], [], steps=steps)

    assert (gold(result), gold(answered(result, "accept"))) == ([], [JOINT])


def test_an_added_relation_follows_its_end():
    assert gold(merge([DRUG, JOINT], [DRUG], steps=with_added_relation())) == sorted(MOVED)


def test_an_added_relation_holds_an_end_that_was_withdrawn_until_a_person_removes_it():
    result = merge([DRUG], [DRUG], steps=with_added_relation())

    assert gold(result) == sorted(linked("treats"))
    assert gold(edited(result, RemoveEntity(id_of(result, "medC")))) == [DRUG]


def revised(random, layer):
    """Some entities get another boundary or label."""

    def vary(entity):
        start, end = entity.spans[0][0], entity.spans[-1][1]
        longer = [((max(0, start - 3), end),), ((start, min(len(TEXT), end + 3)),)]
        moved = [replace(entity, spans=spans) for spans in [*longer, entity.spans[:1]]]
        relabelled = replace(entity, label=random.choice(ENTITY_LABELS))
        return random.choice([*moved, relabelled, *[entity] * 8])

    return replace(layer, entities=tuple(map(vary, layer.entities)))


@settings(max_examples=200)
@given(teams, books, randoms)
def test_a_decision_on_a_relation_stands_or_is_asked_again(layers, book, random):
    before = adjudicate(TEXT, layers, book)
    if len(before.gold.entities) < 2:
        return
    ends = random.sample(before.gold.entities, 2)
    operations = [AddRelation(Relation("mine", "other", ends[0].id, ends[1].id, notes=("mine",)))]
    operations += [RemoveRelation(relation.id) for relation in before.gold.relations[:1]]
    with suppress(InputError):
        before = take(before, edit(before, [random.choice(operations)]))
    for _ in range(3):
        if shown := [d for d in differences(before) if d.subject == "relation"]:
            found = random.choice(shown)
            before = take(before, decide(before, found.id, random.choice(found.options).id))
    name = random.choice(sorted(layers))

    after = adjudicate(TEXT, layers | {name: revised(random, layers[name])}, book, before.steps)

    assert_sound(after.gold)
    assert_accounted_for(after)
    asked = [d for d in differences(after) if d.state == "open"]
    now = {(fate.annotator, fate.item): fate for fate in after.fates}
    links = {(who, r.id): r for who, layer in layers.items() for r in layer.relations}
    for was in before.fates:
        fate = now[was.annotator, was.item]
        if (link := links.get((was.annotator, was.item))) and was.rules == ("decision",):
            at_stake = [link.id, link.source, link.target] if was.gold else [link.id]
            is_asked = any(now[was.annotator, id].outcome == "open" for id in at_stake)
            assert bool(fate.gold) == bool(was.gold) or is_asked
    if any(relation.notes == ("mine",) for relation in before.gold.relations):
        there = positions(ends[0].spans + ends[1].spans)
        assert any(relation.notes == ("mine",) for relation in after.gold.relations) or any(
            positions(d.spans) & there for d in asked
        )
    assert_sound(work_on(random, after, 2).gold)
