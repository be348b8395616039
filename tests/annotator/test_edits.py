import msgspec
import pytest
from msgspec.structs import replace

from annotator.edits import (
    AddEntity,
    AddRelation,
    ChangeEntity,
    ChangeRelation,
    Operation,
    RejectSuggestion,
    RemoveEntity,
    RemoveRelation,
    apply_edits,
)
from annotator.errors import InputError
from annotator.layer import Entity, Layer, Relation
from annotator.schemas import built_in

TEXT = "Ativan makes me drowsy and sick"
DRUG = Entity("drug", "Drug", ((0, 6),))
DROWSY = Entity("drowsy", "ADE", ((16, 22),), attributes={"severe": True})
SICK = Entity("sick", "ADE", ((27, 31),))
LINK = Relation("link", "ADE-Drug", "drowsy", "drug", notes=("sure?",))
LAYER = Layer((DRUG, DROWSY, SICK), (LINK,))


def edited(*operations, layer=LAYER):
    return apply_edits(TEXT, built_in("n2c2"), layer, operations)


def test_a_selection_loses_the_spaces_at_its_ends():
    layer = edited(AddEntity(Entity("e", "ADE", ((15, 23),))), layer=Layer())
    assert layer.entities[0].spans == ((16, 22),)


def test_a_corrected_boundary_keeps_attributes_and_relations():
    layer = edited(ChangeEntity("drowsy", spans=((13, 22),)))
    assert layer == Layer((DRUG, replace(DROWSY, spans=((13, 22),)), SICK), (LINK,))


def test_a_corrected_end_keeps_the_rest_of_the_relation():
    layer = edited(ChangeRelation("link", source="sick"))
    assert layer.relations == (replace(LINK, source="sick"),)


def test_changes_to_different_fields_combine():
    layer = edited(ChangeEntity("sick", label="Reason"), ChangeEntity("sick", flagged=True))
    assert layer.entities[2] == replace(SICK, label="Reason", flagged=True)


def test_removing_an_entity_removes_only_its_own_relations():
    other = Relation("other", "ADE-Drug", "sick", "drug")
    assert edited(AddRelation(other), RemoveEntity("drowsy")) == Layer((DRUG, SICK), (other,))
    assert edited(AddRelation(other), RemoveEntity("drug")) == Layer((DROWSY, SICK))


def test_removing_twice_is_harmless():
    twice = [RemoveRelation("link"), RemoveEntity("sick")] * 2
    assert edited(*twice) == Layer((DRUG, DROWSY))


def test_a_relation_that_the_schema_forbids_is_kept_and_listed():
    wrong = Relation("wrong", "ADE-Drug", "drowsy", "sick")
    assert built_in("n2c2").invalid_relations(edited(AddRelation(wrong))) == [wrong]


def test_a_rejection_can_be_taken_back():
    rejections = [RejectSuggestion(id, True) for id in "cba"]
    assert edited(*rejections, RejectSuggestion("b", False)).rejected == ("a", "c")


@pytest.mark.parametrize(
    ("operation", "cause"),
    [
        (AddEntity(DRUG), "needs an id that the layer does not have"),
        (AddEntity(replace(DRUG, id="link")), "needs an id that the layer does not have"),
        (AddEntity(replace(DRUG, id="")), "needs an id"),
        (AddEntity(replace(DRUG, id="x" * 256)), "may have 255 characters"),
        (ChangeEntity("drug", label="Pill"), "no entity label 'Pill'"),
        (ChangeEntity("drug", spans=((6, 7),)), "only whitespace"),
        (ChangeEntity("drug", spans=((0, 99),)), "outside the text"),
        (ChangeEntity("gone", flagged=True), "no item 'gone'"),
        (ChangeRelation("link", label="cures"), "no relation label 'cures'"),
        (ChangeRelation("link", target="gone"), "no item 'gone'"),
        (ChangeRelation("link", target="drowsy"), "to itself"),
    ],
)
def test_an_edit_that_would_break_the_layer_is_refused(operation, cause):
    with pytest.raises(InputError, match=cause):
        edited(operation)


def test_an_imported_self_loop_can_be_flagged():
    loop = Relation("loop", "ADE-Drug", "drug", "drug")
    layer = edited(ChangeRelation("loop", flagged=True), layer=Layer((DRUG,), (loop,)))
    assert layer.relations == (replace(loop, flagged=True),)


def test_a_switch_that_is_turned_off_is_absent():
    layer = edited(
        ChangeEntity("drowsy", attributes={"severe": False, "time": "past"}),
        ChangeRelation("link", attributes={"negated": False}),
    )
    assert layer.entities[1].attributes == {"time": "past"}
    assert layer.relations[0].attributes == {}


def test_operations_are_read_from_the_editors_json():
    sent = b'[{"op": "change_entity", "id": "drug", "notes": ["brand"]}]'
    operations = msgspec.json.decode(sent, type=list[Operation])
    assert edited(*operations).entities[0] == replace(DRUG, notes=("brand",))


def test_a_removed_entity_takes_the_relations_that_end_there_by_then():
    rash = Entity("rash", "ADE", ((7, 12),))
    layer = edited(
        RemoveEntity("sick"),
        AddEntity(rash),
        ChangeRelation("link", source="rash"),
        AddRelation(Relation("new", "ADE-Drug", "drowsy", "drug")),
        RemoveEntity("drowsy"),
    )
    assert layer.relations == (replace(LINK, source="rash"),)


def test_edits_cannot_take_a_layer_further_past_the_limit_of_marked_characters(monkeypatch):
    monkeypatch.setattr("annotator.layer.MAX_MARKED_LENGTH", 10)

    assert edited(RemoveEntity("sick")).entities == (DRUG, DROWSY)
    with pytest.raises(InputError, match="may cover 10 characters in all, not 19"):
        edited(ChangeEntity("drowsy", spans=((13, 22),)))
