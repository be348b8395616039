import msgspec
import pytest

from annotator.layer import BrokenLayerError, Entity, Layer, Relation, check_size, check_structure
from annotator.limits import MAX_ITEMS_PER_LAYER

TEXT = "💊 Lyrica made me dizzy"
DRUG = Entity("e1", "Drug", ((2, 8),))
EFFECT = Entity("e2", "ADE", ((17, 22),))


def test_duplicates_nesting_and_self_loops_are_not_broken():
    entities = (DRUG, Entity("e3", "Drug", ((2, 8),)), Entity("e4", "ADE", ((0, 22),)))
    assert check_structure(TEXT, Layer(entities, (Relation("r1", "x", "e1", "e1"),))) is None


@pytest.mark.parametrize(
    ("spans", "cause"),
    [
        ((), "has no span"),
        (((8, 2),), "starts at 8, which is not before its end at 2"),
        (((2, 2),), "starts at 2"),
        (((-1, 2),), "outside the text"),
        (((2, 8), (17, 23)), "outside the text of 22 characters"),
        (((1, 2), (8, 9)), "only whitespace"),
    ],
)
def test_a_broken_span_is_refused_and_names_its_entity(spans, cause):
    with pytest.raises(BrokenLayerError, match=cause) as error:
        check_structure(TEXT, Layer((DRUG, Entity("bad", "ADE", spans))))
    assert error.value.item == "bad"


@pytest.mark.parametrize(
    ("entities", "relations", "item"),
    [
        ((DRUG, DRUG), (), "e1"),
        ((DRUG,), (Relation("r1", "x", "e1", "e2"),), "r1"),
        ((DRUG,), (Relation("r1", "x", "e2", "e1"),), "r1"),
        ((DRUG, EFFECT), (Relation("e2", "x", "e1", "e2"),), "e2"),
        ((DRUG, EFFECT), (Relation("r1", "x", "e1", "e2"),) * 2, "r1"),
    ],
)
def test_repeated_ids_and_dangling_relations_are_refused(entities, relations, item):
    with pytest.raises(BrokenLayerError) as error:
        check_structure(TEXT, Layer(entities, relations))
    assert error.value.item == item


def test_a_layer_may_be_full_but_not_more():
    check_size(MAX_ITEMS_PER_LAYER)
    with pytest.raises(BrokenLayerError, match="may hold 100,000 entities and relations"):
        check_size(MAX_ITEMS_PER_LAYER + 1)


def test_a_stored_layer_leaves_out_what_is_unset():
    stored = b'{"entities":[{"id":"e1","label":"Drug","spans":[[2,8]]}]}'
    assert msgspec.json.encode(Layer((DRUG,))) == stored
    assert msgspec.json.decode(stored, type=Layer) == Layer((DRUG,))
