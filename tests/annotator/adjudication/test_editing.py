import pytest
from msgspec.structs import replace

from annotator.adjudication import edit
from annotator.edits import (
    AddEntity,
    AddRelation,
    ChangeEntity,
    ChangeRelation,
    RemoveEntity,
    RemoveRelation,
)
from annotator.errors import InputError
from annotator.layer import Entity, Relation
from tests.annotator.adjudication.merging import (
    COUNTS,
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
    take,
)

JOINT, YOGA = ("joint pain", "medC"), ("yoga", "treat_therapy")
ADD_YOGA = AddEntity(Entity("mine", "treat_therapy", ((11, 15),), notes=("missed",)))
AGREED = linked("treats"), linked("treats")


def edited(result, *operations):
    return take(result, edit(result, operations))


def id_of(result, label):
    (item,) = [i for i in result.gold.entities + result.gold.relations if i.label == label]
    return item.id


def test_added_items_keep_their_ids_and_details_and_are_the_person_s():
    first = merge(*AGREED)
    link = Relation("link", "treats", "mine", id_of(first, "medC"), {"past": True})

    result = edited(first, ADD_YOGA, AddRelation(link))

    assert result.gold.entities[-1] == replace(ADD_YOGA.entity, origin="person")
    assert result.gold.relations[-1] == replace(link, origin="person")
    assert result.differing == []


def test_a_corrected_boundary_keeps_its_id_and_its_relations():
    first = merge(*AGREED)

    result = edited(first, ChangeEntity(id_of(first, "medC"), spans=((36, 46),)))

    assert gold(result) == sorted([DRUG, JOINT, ("Ativan", "treats", "joint pain")])
    assert id_of(result, "medC") == id_of(first, "medC")


def test_a_relation_can_be_relabelled_moved_and_removed():
    first = edited(merge(*AGREED), ADD_YOGA)
    id = id_of(first, "treats")

    moved = edited(edited(first, ChangeRelation(id, "worsens")), ChangeRelation(id, source="mine"))

    assert gold(moved) == sorted([DRUG, PAIN, YOGA, ("yoga", "worsens", "pain")])
    assert relations(edited(moved, RemoveRelation(id))) == []


def test_a_removed_entity_takes_its_relations_and_brings_them_back():
    first = merge(linked("treats"), [DRUG, JOINT])

    removed = edited(first, RemoveEntity(id_of(first, "medC")))

    assert gold(removed) == [DRUG]
    assert gold(choose(removed, "boundary", "alice")) == sorted(linked("treats"))


def test_an_invalid_relation_is_refused():
    first = merge(*AGREED)

    with pytest.raises(InputError, match="has_symptom cannot join treat_drug to medC"):
        edit(first, [ChangeRelation(id_of(first, "treats"), "has_symptom")])


def test_relations_that_a_new_label_breaks_become_questions():
    first = merge(*AGREED)
    pain = id_of(first, "medC")
    added = edited(first, ADD_YOGA, AddRelation(Relation("link", "worsens", "mine", pain)))

    result = edited(added, ChangeEntity(pain, "qol"))

    assert relations(result) == []
    assert [question.kinds for question in questions(result)] == [("invalid",), ("invalid",)]


def test_an_edit_decides_its_difference_and_a_later_choice_replaces_it():
    first = merge([PAIN], [JOINT])

    result = edited(first, ChangeEntity(id_of(first, "medC"), "qol"))

    assert difference(result, "boundary").decision.option == "edit"
    assert gold(choose(result, "boundary", "accept")) == [("joint pain", "qol")]
    assert gold(choose(result, "boundary", "alice")) == [PAIN]


def test_a_note_leaves_a_question_about_an_attribute_open_and_a_value_answers_it():
    first = merge(*[[(*PAIN, {"attributes": {"side": side}})] for side in ("left", "right")])
    pain = id_of(first, "medC")

    noted = edited(first, ChangeEntity(pain, notes=("both?",)))
    answered = edited(noted, ChangeEntity(pain, attributes={"side": "both"}))

    assert (noted.open, answered.open) == (1, 0)
    (entity,) = answered.gold.entities
    assert (entity.notes, entity.attributes) == (("both?",), {"side": "both"})


def test_an_added_relation_keeps_the_label_that_it_needs_when_the_rules_run_again():
    layers = [DRUG, MOOD], [DRUG, ("mood", "medC")]
    first = merge(*layers)
    link = Relation("link", "treats", id_of(first, "treat_drug"), id_of(first, "medC"))
    result = edited(first, AddRelation(link))

    again = merge(*layers, counts=replace(COUNTS, entities={"qol": 1}), steps=result.steps)

    assert gold(again) == sorted([DRUG, ("mood", "medC"), ("Ativan", "treats", "mood")])


def test_an_added_entity_is_not_doubled_when_an_annotator_marks_it_too():
    steps = edited(merge([], []), ADD_YOGA).steps

    assert gold(merge([YOGA], [], steps=steps)) == [YOGA]


def test_an_edit_that_changes_nothing_decides_nothing():
    first = merge(*AGREED)

    assert edit(first, [ChangeEntity(id_of(first, "medC"), "medC")]) == ()
