"""What holds for any layers, any settings and anything that people do."""

from collections import Counter
from contextlib import suppress

import msgspec
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from annotator.adjudication import (
    RULES,
    SWITCHABLE,
    Rulebook,
    Settings,
    Step,
    accept_all,
    adjudicate,
    decide,
    differences,
    edit,
    provenance,
)
from annotator.edits import (
    AddEntity,
    AddRelation,
    ChangeEntity,
    ChangeRelation,
    RemoveEntity,
    RemoveRelation,
    apply_edits,
)
from annotator.errors import InputError
from annotator.layer import Entity, Layer, Relation, check_structure
from tests.annotator.adjudication.merging import take
from tests.annotator.strategies import (
    BEAR,
    ENTITY_LABELS,
    RELATION_LABELS,
    TEXT,
    annotators,
    clean_layers,
    frequencies,
    positions,
    randoms,
    shuffled,
)

teams = annotators(2, 4)
switched_off = st.just(frozenset()) | st.frozensets(st.sampled_from(SWITCHABLE), max_size=4)
settings = st.builds(Settings, switched_off, st.sampled_from([1, 1, 1, 2]))
books = st.builds(Rulebook, st.just(BEAR), frequencies(), settings)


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


def assert_sound(gold):
    check_structure(TEXT, gold)
    assert BEAR.invalid_relations(gold) == []
    assert all(relation.source != relation.target for relation in gold.relations)
    assert len({(positions(e.spans), e.label) for e in gold.entities}) == len(gold.entities)
    assert len({(r.source, r.label, r.target) for r in gold.relations}) == len(gold.relations)


def assert_accounted_for(outcome):
    gold = items(outcome.gold)
    expected = [(name, id) for name, layer in outcome.layers.items() for id in items(layer)]
    assert sorted((fate.annotator, fate.item) for fate in outcome.fates) == sorted(expected)
    for fate in outcome.fates:
        assert fate.rules
        assert set(fate.rules) <= RULES.keys()
        if fate.outcome != "open":
            assert fate.gold is None if fate.outcome == "dropped" else fate.gold in gold
        assert fate.outcome != "open" or outcome.open
    shown = differences(outcome)
    assert len(shown) == len(outcome.differing)
    assert all(set(difference.gold) <= gold.keys() for difference in shown)
    why = provenance(outcome)
    assert why.keys() == gold.keys()
    assert all(why[id].rules for id in gold)
    assert all((item.origin == "person") == bool(why[id].step) for id, item in gold.items())


def decide_one(random, outcome, state=None):
    if not (shown := [d for d in differences(outcome) if state in (None, d.state)]):
        return outcome
    difference = random.choice(shown)
    return take(outcome, decide(outcome, difference.id, random.choice(difference.options).id))


def any_operation(random, outcome):
    spans = random.choice([((0, 2),), ((3, 8),), ((9, 11), (15, 17))])
    label, link = random.choice(ENTITY_LABELS), random.choice(RELATION_LABELS)
    new, attributes = f"new{len(outcome.steps)}", random.choice([{}, {"certainty": "none"}])
    choices = [AddEntity(Entity(new, label, spans, attributes))]
    if outcome.gold.entities:
        one, other = (entity.id for entity in random.choices(outcome.gold.entities, k=2))
        choices += [
            ChangeEntity(one, label),
            ChangeEntity(one, spans=spans),
            ChangeEntity(one, attributes=attributes, notes=("mine",)),
            RemoveEntity(one),
            AddRelation(Relation(new, link, one, other, attributes)),
        ]
    if outcome.gold.relations:
        id = random.choice(outcome.gold.relations).id
        choices += [
            ChangeRelation(id, link),
            ChangeRelation(id, target=other),
            ChangeRelation(id, attributes=attributes, flagged=True),
            RemoveRelation(id),
        ]
    return random.choice(choices)


def work_on(random, outcome, steps=5):
    for _ in range(steps):
        if random.random() < 0.6:
            outcome = decide_one(random, outcome)
            continue
        with suppress(InputError):
            outcome = take(outcome, edit(outcome, [any_operation(random, outcome)]))
    return outcome


def shapes(layer, origin=None):
    """Labels and places alone, of the items that have this origin."""
    ends = {e.id: (positions(e.spans), e.label) for e in layer.entities}
    return {ends[e.id] for e in layer.entities if origin in (None, e.origin)} | {
        (ends[r.source], r.label, ends[r.target])
        for r in layer.relations
        if origin in (None, r.origin)
    }


@given(clean_layers(), frequencies(), switched_off, randoms)
def test_a_clean_layer_merged_with_itself_or_with_nothing_is_that_layer(layer, counts, off, random):
    twice = {"alice": layer, "ben": shuffled(random, layer)}
    with_itself = adjudicate(TEXT, twice, Rulebook(BEAR, counts, Settings(off)))
    with_nothing = adjudicate(TEXT, {"alice": layer, "ben": Layer()}, Rulebook(BEAR, counts))

    assert content(with_itself.gold) == content(with_nothing.gold) == content(layer)
    assert (with_itself.differing, with_nothing.open) == ([], 0)


@given(teams, books, randoms)
def test_swapping_annotators_or_shuffling_items_changes_nothing(layers, book, random):
    names = dict(zip(layers, reversed(layers), strict=True))
    swapped = {name: shuffled(random, layers[names[name]]) for name in layers}

    for steps in (), work_on(random, adjudicate(TEXT, layers, book)).steps:
        one, other = (adjudicate(TEXT, way, book, steps) for way in (layers, swapped))

        assert one.gold == other.gold
        assert Counter(
            replace(fate, annotator=names[fate.annotator], item="") for fate in one.fates
        ) == Counter(replace(fate, item="") for fate in other.fates)
        assert [(d.id, d.kinds, d.state, d.prompt) for d in differences(one)] == [
            (d.id, d.kinds, d.state, d.prompt) for d in differences(other)
        ]


@given(teams, books, randoms)
def test_without_edits_gold_has_nothing_invalid_dangling_repeated_or_unmarked(layers, book, random):
    marked = {entity.spans for layer in layers.values() for entity in layer.entities}
    outcome = adjudicate(TEXT, layers, book)
    for _ in range(4):
        assert_sound(outcome.gold)
        assert {entity.spans for entity in outcome.gold.entities} <= marked
        outcome = decide_one(random, outcome)


@given(teams, books)
def test_every_item_has_one_fate_and_every_gold_item_a_source(layers, book):
    outcome = adjudicate(TEXT, layers, book)

    assert_accounted_for(outcome)
    assert {fate.gold for fate in outcome.fates} - {None} == items(outcome.gold).keys()
    assert any(fate.outcome == "open" for fate in outcome.fates) == (outcome.open > 0)


@given(teams, books, randoms)
def test_whatever_is_chosen_decides_its_difference(layers, book, random):
    outcome = work_on(random, adjudicate(TEXT, layers, book), 3)

    for difference in differences(outcome)[:: random.randint(2, 3)]:
        option = random.choice(difference.options)
        after = take(outcome, decide(outcome, difference.id, option.id))

        now = next(d for d in differences(after) if d.id == difference.id)
        assert (now.state, now.decision.option) == ("decided", option.id)
        if "attribute" not in now.kinds:
            assert bool(now.gold) == (option.title != "Leave it out")


@given(teams, books, randoms)
def test_an_edit_gives_what_the_same_edit_gives_on_any_layer(layers, book, random):
    outcome = work_on(random, adjudicate(TEXT, layers, book), 3)
    operation = any_operation(random, outcome)
    try:
        after = take(outcome, edit(outcome, [operation])).gold
    except InputError:
        return
    expected = apply_edits(TEXT, BEAR, outcome.gold, [operation])

    assert shapes(Layer(after.entities)) == shapes(Layer(expected.entities))
    if isinstance(operation, AddRelation | ChangeRelation | RemoveRelation):
        assert shapes(after) == shapes(expected)
        if len(after.relations) == len(expected.relations):
            assert content(after) == content(expected)


@given(teams, books, books, randoms)
def test_running_the_rules_again_never_undoes_what_people_did(layers, before, after, random):
    decided = work_on(random, adjudicate(TEXT, layers, before))

    again = adjudicate(TEXT, layers, after, decided.steps)

    for outcome in decided, again:
        assert_sound(outcome.gold)
        assert_accounted_for(outcome)
    chosen = {d.id: d.decision for d in differences(decided) if d.decision}
    now = {d.id: d.decision for d in differences(again)}
    for id, decision in chosen.items():
        if decision.option != "needed" and id in now:
            assert now[id] == decision
    assert shapes(decided.gold, "person") <= shapes(again.gold)


@given(teams, books, books, randoms)
def test_accepting_everything_changes_nothing_and_makes_gold_last(layers, before, after, random):
    outcome = work_on(random, adjudicate(TEXT, layers, before), 2)
    for _ in range(200):
        if outcome.open:
            outcome = decide_one(random, outcome, "open")
    assert outcome.open == 0

    accepted = take(outcome, accept_all(outcome))
    same_votes = replace(after.settings, min_votes=before.settings.min_votes)
    again = adjudicate(TEXT, layers, replace(after, settings=same_votes), accepted.steps)

    assert (content(accepted.gold), accepted.undecided) == (content(outcome.gold), 0)
    assert shapes(accepted.gold, "person") <= shapes(again.gold)


@given(annotators(4, 4), books, randoms)
def test_gold_stays_sound_whatever_changes_or_is_undone(layers, book, random):
    steps = []
    for _ in range(3):
        team = dict(random.sample(sorted(layers.items()), random.randint(2, 4)))
        outcome = adjudicate(TEXT, team, book, steps)

        assert_sound(outcome.gold)
        assert_accounted_for(outcome)
        steps = [step for step in work_on(random, outcome, 3).steps if random.random() < 0.8]


@given(teams, books, randoms)
def test_steps_survive_json(layers, book, random):
    steps = list(work_on(random, adjudicate(TEXT, layers, book)).steps)

    assert msgspec.json.decode(msgspec.json.encode(steps), type=list[Step]) == steps
