"""The rules on layers that people made."""

from annotator.adjudication import Rulebook, adjudicate, count_frequencies
from annotator.agreement import compare, score
from annotator.formats import Report, read
from annotator.layer import Layer, check_structure
from annotator.schema import INFERRED
from annotator.schemas import built_in
from tests.annotator.measeval import measeval
from tests.requirements import corpus


def test_merging_measeval_drops_no_entity_and_leaves_each_one_under_gold():
    counts = count_frequencies(layer for _, *pair in measeval() for layer in pair)
    schema = INFERRED.grown(counts.entities, counts.relations)

    for text, a, b in measeval():
        outcome = adjudicate(text, {"a": a, "b": b}, Rulebook(schema, counts))

        check_structure(text, outcome.gold)
        gold = {entity.id: entity for entity in outcome.gold.entities}
        went_to = {(fate.annotator, fate.item): fate.gold for fate in outcome.fates}
        for name, layer in outcome.layers.items():
            for entity in layer.entities:
                pair = Layer((entity,)), Layer((gold[went_to[name, entity.id]],))
                assert score(compare(text, *pair)).modes["S0T0"].matched == 1


def test_bear_merged_with_itself_loses_nothing_but_self_loops():
    records = list(read([corpus("bear/bear.jsonl")], Report()))
    counts = count_frequencies(record.layer for record in records)

    for record in records:
        layers = {"a": record.layer, "b": record.layer}
        outcome = adjudicate(record.document.text, layers, Rulebook(built_in("bear"), counts))

        assert outcome.open == 0
        assert all(f.outcome == "merged" or f.rules == ("self-loop",) for f in outcome.fates)
