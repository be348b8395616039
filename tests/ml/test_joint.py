import random
from itertools import permutations

import pytest
from msgspec.structs import replace

from annotator.layer import Document, Entity, Layer, Relation, check_structure
from annotator.schema import EntityLabel, Pair, RelationLabel, Schema
from annotator.schemas import built_in as built_in_schema
from ml.recipes import built_in
from ml.recipes.joint import JointRecipe
from ml.splits import Example
from tests.ml.tiny import make_encoder
from tests.ml.watching import Recorder, with_training
from tests.requirements import need_ml

need_ml()

import torch  # noqa: E402
from torch.nn.functional import conv1d, gelu  # noqa: E402

from ml import kinds  # noqa: E402
from ml.joint.calibration import Candidate, calibrated  # noqa: E402
from ml.joint.finding import find_entities  # noqa: E402
from ml.joint.heads import Neighbours  # noqa: E402
from ml.joint.inventory import Mark  # noqa: E402
from ml.joint.network import JointNetwork  # noqa: E402
from ml.joint.reading import read  # noqa: E402
from ml.joint.row import Marks, Words, candidate_pairs  # noqa: E402

BEAR = built_in_schema("bear")
DRUG, CONDITION, EFFECT = "treat_drug", "medC", "side_effect_of"
STORIES = {
    "plain": "{drug} gave me {condition}. ",
    "across sentences": "Started {drug}. All is well for me today. Now has a {condition}. ",
    "nested": "This {drug} {condition} will not stop. ",
}


def note(stories, chance):
    """Each condition is a side effect of the last drug before it, or of the one inside it."""
    text, entities, relations = "", [], []
    for number, story in enumerate(stories):
        drug = chance.choice(["Ativan", "Lyrica", "warfarin"])
        condition = chance.choice(["rash", "nausea", "insomnia"])
        told = STORIES[story].format(drug=drug, condition=condition)
        first, second = len(text) + told.index(drug), len(text) + told.index(condition)
        extent = first if story == "nested" else second, second + len(condition)
        entities += [
            Entity(f"d{number}", DRUG, ((first, first + len(drug)),)),
            Entity(f"c{number}", CONDITION, (extent,)),
        ]
        relations.append(Relation(f"r{number}", EFFECT, f"c{number}", f"d{number}"))
        text += told
    return Example(Document(text, text), Layer(tuple(entities), tuple(relations)))


def notes(count, seed, stories=3):
    chance = random.Random(seed)
    return [note(chance.choices(list(STORIES), k=stories), chance) for _ in range(count)]


def items(layer):
    ends = {entity.id: (entity.label, entity.spans) for entity in layer.entities}
    return {*ends.values(), *((r.label, ends[r.source], ends[r.target]) for r in layer.relations)}


def shrunk(recipe, encoder, steps):
    recipe = replace(recipe, encoder=str(encoder), window=16, reach=24, head_size=32)
    return with_training(recipe, epochs=1, min_steps=steps, batch_size=4, learning_rate=1e-2)


def train(recipe, examples, dev=()):
    return kinds.train(recipe, examples, dev, schema=BEAR, checkpoint=None, watcher=Recorder())


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="module")
def recipe(encoder):
    return shrunk(JointRecipe(name="tiny", encoder="?", dropout=0), encoder, steps=120)


@pytest.fixture(scope="module")
def network(recipe):
    return train(recipe, notes(120, seed=1), notes(12, seed=2))[0]


@pytest.mark.parametrize(
    "shipped", [r for r in built_in() if isinstance(r, JointRecipe)], ids=lambda r: r.name
)
def test_a_recipe_learns_and_predicts_the_same_once_stored(shipped, encoder, tmp_path):
    recipe = shrunk(shipped, encoder, steps=60)
    chance = random.Random(1)
    examples = [note(["plain"], chance) for _ in range(64)]
    network, _ = train(recipe, examples[:60])
    texts = [example.document.text for example in examples[60:]]
    layers = network.predict(texts)
    assert [items(layer) for layer in layers] == [items(e.layer) for e in examples[60:]]
    network.store(tmp_path)
    assert JointNetwork.stored(tmp_path, recipe).predict(texts) == layers


@pytest.mark.parametrize("story", STORIES)
def test_it_finds_nested_entities_and_relations_across_sentences(network, story):
    example = note([story], random.Random(3))
    [layer] = network.predict([example.document.text])
    assert items(layer) == items(example.layer)


def test_it_links_across_windows_in_a_document_far_longer_than_those_it_learned(network):
    [example] = notes(1, seed=3, stories=300)
    text = read(example.document.text, network.encoder)
    breaks = [text.tokens[window.start][0] for window in text.windows]
    ends = zip(example.layer.entities[::2], example.layer.entities[1::2], strict=True)
    assert sum(any(a.spans[0][0] < at < b.spans[0][0] for at in breaks) for a, b in ends) > 20
    [layer] = network.predict([example.document.text])
    check_structure(example.document.text, layer)
    assert items(layer) == items(example.layer)


def test_neighbours_in_a_batch_change_nothing(network):
    texts = ["", "Started Ativan", " \n", "rash", *(e.document.text for e in notes(40, seed=4))]
    together = network.predict(texts)
    for text, layer in zip(texts, together, strict=True):
        [alone] = network.predict([text])
        assert items(alone) == items(layer)
        assert [r.confidence for r in alone.relations] == pytest.approx(
            [r.confidence for r in layer.relations], abs=1e-3
        )
    assert together[0] == together[2] == Layer()
    assert network.predict([]) == []


def test_offsets_survive_emoji_and_invisible_characters(network):
    text = "💊\ufe0f \u200b Lyrica gave me rash."
    [layer] = network.predict([text])
    assert {"Lyrica", "rash"} <= {text[slice(*entity.spans[0])] for entity in layer.entities}


def test_only_relations_that_the_target_schema_allows_are_proposed(network):
    backwards = Schema(
        entities=(EntityLabel(DRUG), EntityLabel(CONDITION)),
        relations=(RelationLabel(EFFECT, (Pair((DRUG,), (CONDITION,)),)),),
    )
    [allowed], [forbidden] = (
        network.predict(["Lyrica gave me rash."], s) for s in (BEAR, backwards)
    )
    assert len(allowed.relations) == 1
    assert (forbidden.entities, forbidden.relations) == (allowed.entities, ())


def test_a_relation_is_never_surer_than_its_ends(network):
    [layer] = network.predict([notes(1, seed=5, stories=10)[0].document.text])
    sure = {entity.id: entity.confidence for entity in layer.entities}
    assert layer.relations
    assert all(0 < r.confidence <= min(sure[r.source], sure[r.target]) for r in layer.relations)


def test_an_unsure_entity_is_reported_only_as_the_end_of_a_relation(network, monkeypatch):
    texts = ["Lyrica gave me rash.", "Started Ativan."]
    linked, alone = network.predict(texts)
    assert (len(linked.relations), len(alone.entities)) == (1, 1)
    unreachable = replace(network.facts.entities, threshold=1.1)
    monkeypatch.setattr(network, "facts", replace(network.facts, entities=unreachable))
    assert network.predict(texts) == [linked, Layer()]


def test_a_corpus_without_relations_gives_a_model_of_entities(recipe):
    examples = [replace(e, layer=Layer(e.layer.entities)) for e in notes(40, seed=1, stories=1)]
    network, fitted = train(with_training(recipe, min_steps=60), examples[1:], examples[:1])
    assert items(network.predict([examples[0].document.text])[0]) == items(examples[0].layer)
    assert (fitted.curve[-1].entity_f1, fitted.curve[-1].relation_f1) == (1, None)
    assert [note[:46] for note in fitted.notes] == [
        "The confidences of entities are not calibrated"
    ]


def test_what_it_cannot_represent_is_counted(recipe):
    text = "aspirin gave me back and neck pain " + "all is well " * 10 + "rash"
    entities = (
        Entity("part", DRUG, ((0, 4),), {"negated": True}),
        Entity("pieces", CONDITION, ((16, 20), (30, 34))),
        Entity("long", "other", ((35, 154),)),
        Entity("far", CONDITION, ((155, 159),)),
    )
    relations = (
        Relation("fine", EFFECT, "pieces", "part"),
        Relation("backwards", EFFECT, "part", "pieces"),
        Relation("distant", EFFECT, "far", "part"),
        Relation("loop", "is_type_of", "far", "far"),
    )
    examples = [Example(Document("odd", text), Layer(entities, relations)), *notes(100, seed=1)]
    assert JointNetwork.untrained(recipe, examples, BEAR).lessons(examples).notes == [
        "Entities and relations whose attributes or concept ids are not learned: 1.",
        "Entities in fragments, learned as one span from their first word to their last: 1.",
        "Entities not learned, because they are longer than 8 tokens: 1.",
        "Entities with an edge inside a token, learned with the whole token: 1.",
        "Relations not learned, because both their ends are the same: 1.",
        "Relations not learned, because over 24 tokens lie between their ends (see reach): 1.",
        "Relations not learned, because the schema forbids them: 1.",
    ]


def test_a_long_document_is_learned_in_short_passages_that_lose_no_relation(network):
    [example] = notes(1, seed=6, stories=100)
    passages = network.lessons([example]).items

    def spans(passage, mark):
        return ((passage.text.tokens[mark.start][0], passage.text.tokens[mark.stop - 1][1]),)

    learned = {
        (label, (source.label, spans(p, source)), (target.label, spans(p, target)))
        for p in passages
        for source, target, label in p.links
    }
    assert learned == {item for item in items(example.layer) if item[0] == EFFECT}
    assert max(len(passage.text.words) for passage in passages) < 8 * 16


def test_a_word_is_mixed_with_its_two_neighbours_and_with_none_of_another_text(network, on_cpu):
    texts = [read("well " * count, network.encoder) for count in (500, 0, 1, 300)]
    vectors = torch.randn(801, 4, generator=torch.Generator().manual_seed(1))
    neighbours = Neighbours(4)
    kernel = neighbours.mix.weight.view(4, 3, 4).transpose(1, 2)
    expected = [
        own + gelu(conv1d(own.T, kernel, neighbours.mix.bias, padding=1).T)
        for own in vectors.split([500, 1, 300])
    ]
    torch.testing.assert_close(neighbours(Words.of(texts, vectors)).vectors, torch.cat(expected))


def test_the_candidate_pairs_are_those_of_a_plain_search(network, on_cpu):
    chance = random.Random(1)
    texts = [read("well " * count, network.encoder) for count in (500, 0, 30, 400)]
    words = Words.of(texts, torch.zeros(930, 1))
    starts = chance.choices(range(930), k=300)
    marks = sorted({Mark(at, at + chance.randint(1, 4), chance.choice("ab")) for at in starts})
    allowed = torch.tensor([[[True], [True]], [[False], [True]]])
    found = [
        pair
        for pairs in candidate_pairs(words, Marks.of(marks, "ab"), allowed, 10)
        for pair in zip(pairs.sources.tolist(), pairs.targets.tolist(), strict=True)
    ]
    assert sorted(found) == [
        (i, j)
        for (i, a), (j, b) in permutations(enumerate(marks), 2)
        if max(a.start, b.start) - min(a.stop, b.stop) <= 10
        and all((a.start < edge) == (b.start < edge) for edge in (500, 530))
        and (a.label, b.label) != ("b", "a")
    ]


@pytest.mark.parametrize(
    ("overlaps", "expected"),
    [((), [(0, 2)]), ((("nested", CONDITION, DRUG),), [(0, 1), (0, 2)])],
)
def test_entities_overlap_only_as_they_did_in_training(network, on_cpu, overlaps, expected):
    logits = torch.full((3, 8, 2), -9.0)
    logits[0, 1, 0], logits[0, 0, 1], logits[1, 1, 0] = 3, 2, 1

    def head(vectors):
        return logits

    head.width = 8
    words = Words.of([read("Lyrica rash today", network.encoder)], torch.zeros(3, 1))
    inventory = replace(network.facts.inventory, overlaps=overlaps)
    found = find_entities(head, words, inventory, replace(network.facts.entities, threshold=0.5))
    assert [entity.mark[:2] for entity in found] == expected


def test_calibration_undoes_a_known_overconfidence():
    chance = random.Random(1)
    odds = [chance.gauss(0, 2) for _ in range(5000)]
    right = [chance.random() < 0.8 * torch.tensor(x).sigmoid() for x in odds]
    candidates = [Candidate(3 * x + 1.5, 0.8, hit) for x, hit in zip(odds, right, strict=True)]
    calibration = calibrated(candidates, gold=sum(right))
    assert calibration.scale == pytest.approx(1 / 3, abs=0.04)
    assert calibration.shift == pytest.approx(-0.5, abs=0.12)
    assert calibrated(candidates[:20], gold=8) is None
