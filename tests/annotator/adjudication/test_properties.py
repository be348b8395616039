"""What holds for any layers at all."""

from collections import Counter

import msgspec
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from annotator.adjudication import RULES, Decision, Outcome, Proposal, decide, propose, settle
from annotator.adjudication.identity import items_by_fingerprint
from annotator.layer import Layer, check_structure
from tests.annotator.strategies import (
    BEAR,
    TEXT,
    annotators,
    clean_layers,
    frequencies,
    positions,
    randoms,
    shuffled,
)

teams = annotators(2, 4)
minimums = st.sampled_from([1, 1, 1, 2])


def content(layer):
    """The layer's items, without their ids, origins or order."""
    entities = {e.id: msgspec.json.encode(_bare(e), order="sorted") for e in layer.entities}
    return Counter(entities.values()), Counter(
        (entities[r.source], entities[r.target], msgspec.json.encode(bare, order="sorted"))
        for r in layer.relations
        for bare in [replace(_bare(r), source="", target="")]
    )


def _bare(item):
    return replace(item, id="", origin="import")


def items(layer):
    return {item.id: item for item in layer.entities + layer.relations}


def assert_sound(gold, layers):
    check_structure(TEXT, gold)
    marked = {entity.spans for layer in layers.values() for entity in layer.entities}
    assert BEAR.invalid_relations(gold) == []
    assert all(relation.source != relation.target for relation in gold.relations)
    assert {entity.spans for entity in gold.entities} <= marked
    assert len({(positions(e.spans), e.label) for e in gold.entities}) == len(gold.entities)
    assert len({(r.source, r.label, r.target) for r in gold.relations}) == len(gold.relations)


def assert_accounted_for(outcome, layers):
    gold = items(outcome.gold)
    expected = [(name, id) for name, layer in layers.items() for id in items(layer)]
    assert sorted((fate.annotator, fate.item) for fate in outcome.fates) == sorted(expected)
    for fate in outcome.fates:
        assert fate.rules
        assert set(fate.rules) <= RULES.keys()
        if fate.outcome != "open":
            assert fate.gold is None if fate.outcome == "dropped" else fate.gold in gold
    assert any(fate.outcome == "open" for fate in outcome.fates) == (outcome.open > 0)
    assert all(set(question.entities) <= gold.keys() for question in outcome.questions)


def answer_some(random, proposal):
    return [
        decide(proposal, question.id, random.choice(question.options).id)
        for question in proposal.questions
        if random.random() < 0.8
    ]


@given(clean_layers(), frequencies(), randoms)
def test_a_clean_layer_merged_with_itself_or_with_nothing_is_that_layer(layer, counts, random):
    for other in shuffled(random, layer), Layer():
        proposal = propose(TEXT, {"alice": layer, "ben": other}, BEAR, counts)

        assert content(proposal.gold) == content(layer)
        assert proposal.questions == ()


@given(teams, frequencies(), minimums, randoms)
def test_swapping_annotators_or_shuffling_items_changes_nothing(layers, counts, minimum, random):
    names = dict(zip(layers, reversed(layers), strict=True))
    swapped = {name: shuffled(random, layers[names[name]]) for name in layers}

    one, other = (propose(TEXT, way, BEAR, counts, min_votes=minimum) for way in (layers, swapped))

    assert one.gold == other.gold
    assert one.opposites == other.opposites
    assert Counter(replace(f, annotator=names[f.annotator], item="") for f in one.fates) == Counter(
        replace(fate, item="") for fate in other.fates
    )
    assert [(d.question.id, d.question.prompt, d.effects) for d in one.disputes] == [
        (d.question.id, d.question.prompt, d.effects) for d in other.disputes
    ]


@given(teams, frequencies(), minimums)
def test_gold_has_nothing_invalid_dangling_repeated_or_unmarked(layers, counts, minimum):
    assert_sound(propose(TEXT, layers, BEAR, counts, min_votes=minimum).gold, layers)


@given(teams, frequencies(), minimums)
def test_every_item_has_one_fate_and_every_gold_item_a_source(layers, counts, minimum):
    outcome = settle(TEXT, propose(TEXT, layers, BEAR, counts, min_votes=minimum), [])

    assert_accounted_for(outcome, layers)
    assert {fate.gold for fate in outcome.fates} - {None} == items(outcome.gold).keys()
    assert len({question.id for question in outcome.questions}) == outcome.open


@given(teams, frequencies(), frequencies(), minimums, randoms)
def test_running_the_rules_again_never_undoes_a_decision(layers, before, after, minimum, random):
    first = propose(TEXT, layers, BEAR, before)
    decisions = answer_some(random, first)
    decided = settle(TEXT, first, decisions)

    again = settle(TEXT, propose(TEXT, layers, BEAR, after, min_votes=minimum), decisions)

    assert again.answers == {decision.question: decision.option for decision in decisions}
    for outcome in decided, again:
        assert_sound(outcome.gold, layers)
        assert_accounted_for(outcome, layers)
    for decision in decisions:
        assert_carried_out(decision, again, layers)


def assert_carried_out(decision, outcome, layers):
    """The items behind a question lead to what the person chose, and to nothing else."""
    dispute, gold = decision.dispute, items(outcome.gold)
    effect = dispute.effects[decision.option]
    behind = sources_of(dispute, layers)
    made = [gold[f.gold] for f in outcome.fates if (f.annotator, f.item) in behind and f.gold]
    if dispute.attribute is not None:
        assert all(item.attributes.get(dispute.attribute) == effect.value for item in made)
        return
    assert {relation.label for relation in made} == {c.relation.label for c in effect.relations}
    for chosen in effect.relations:
        relation = next(relation for relation in made if relation.label == chosen.relation.label)
        assert relation.origin == "person"
        for end, id in (chosen.source, relation.source), (chosen.target, relation.target):
            assert gold[id].label == end.label or not end.restored


def sources_of(dispute, layers):
    index = items_by_fingerprint(TEXT, layers)
    return {(name, item.id) for key in dispute.sources for name, item in index[key]}


@given(annotators(4, 4), frequencies(), randoms)
def test_gold_stays_sound_whatever_changes_after_a_decision(layers, counts, random):
    decisions = []
    for _ in range(3):
        team = dict(random.sample(sorted(layers.items()), random.randint(2, 4)))
        proposal = propose(TEXT, team, BEAR, counts)
        decisions += answer_some(random, proposal)

        outcome = settle(TEXT, proposal, decisions)

        assert_sound(outcome.gold, layers)
        assert_accounted_for(outcome, team)


@given(teams, frequencies(), randoms)
def test_proposals_decisions_and_outcomes_survive_json(layers, counts, random):
    proposal = propose(TEXT, layers, BEAR, counts)
    decisions = answer_some(random, proposal)
    whole = proposal, decisions, settle(TEXT, proposal, decisions)

    stored = msgspec.json.encode(whole)

    assert msgspec.json.decode(stored, type=tuple[Proposal, list[Decision], Outcome]) == whole
