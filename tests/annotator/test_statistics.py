from annotator.layer import Layer
from annotator.schemas import built_in
from annotator.statistics import Statistics, count_layers
from tests.annotator.sketches import sketch

POST = "Ativan eased my panic and nausea"


def test_layers_are_counted_by_label_and_invalid_relations_beside_them():
    entities = [("Ativan", "treat_drug"), ("panic", "medC"), ("nausea", "medC")]
    linked = sketch(POST, *entities, ("Ativan", "treats", "panic"), ("nausea", "treats", "panic"))

    counted = count_layers(iter([linked, sketch(POST, entities[1]), Layer()]), built_in("bear"), 5)

    assert counted == Statistics(
        documents=5,
        documents_with_entities=2,
        documents_with_relations=1,
        entities={"medC": 3, "treat_drug": 1},
        relations={"treats": 2},
        invalid_relations=1,
    )
    assert list(counted.entities) == ["medC", "treat_drug"]
