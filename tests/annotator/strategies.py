"""Random layers on a text so short that their items keep colliding.

Annotators' layers are variations on one another, as real ones are, so that identical, relabelled,
resized, split, stacked and repeated items are all common.
"""

from random import Random

from hypothesis import strategies as st
from msgspec.structs import replace

from annotator.adjudication import Frequencies
from annotator.layer import Concept, Entity, Layer, Relation
from annotator.schemas import built_in

BEAR = built_in("bear")
TEXT = "aa bb cc dd ee ff"
ENTITY_LABELS = ["medC", "treat_drug", "treat_therapy", "qol", "other"]
RELATION_LABELS = ["treats", "does_not_treat", "cause_of", "side_effect_of", "is_type_of", "other"]

_WORDS = [(start, start + 2) for start in range(0, len(TEXT), 3)]
_SPANS = [
    *[(word,) for word in _WORDS * 3],
    *[((_WORDS[i][0], _WORDS[i + n][1]),) for n in (1, 1, 2) for i in range(len(_WORDS) - n)],
    *[(_WORDS[i], _WORDS[i + n]) for n in (1, 2) for i in range(0, len(_WORDS) - n, 2)],
    ((0, 1),),
    ((1, 4),),
    ((2, 6),),
]
_RELATION_DETAILS = [
    *[{}] * 6,
    {"attributes": {"certainty": "low"}},
    {"attributes": {"certainty": "high"}},
    {"attributes": {"certainty": True, "past": True}},
    {"notes": ("unsure", "ask"), "flagged": True},
    {"notes": ("ask",)},
]
_ENTITY_DETAILS = [
    *_RELATION_DETAILS,
    {"concepts": (Concept("C2"), Concept("C1", "rash"))},
    {"concepts": (Concept("C1"),)},
]


def positions(spans):
    """An extent as its definition has it, to check the code's own arithmetic against."""
    return frozenset(i for start, end in spans for i in range(start, end) if TEXT[i] != " ")


def _entity(random, id):
    label, spans = random.choice(ENTITY_LABELS + ENTITY_LABELS[:3]), random.choice(_SPANS)
    return Entity(id, label, spans, **random.choice(_ENTITY_DETAILS))


def _relation(random, id, source, target):
    valid = [label for label in RELATION_LABELS if BEAR.allows(label, source.label, target.label)]
    label = random.choice(RELATION_LABELS + valid * 2 + valid[:-2] * 6)
    return Relation(id, label, source.id, target.id, **random.choice(_RELATION_DETAILS))


def _varied_entities(random, entity):
    fresh = _entity(random, entity.id)
    touching = [spans for spans in _SPANS if positions(spans) & positions(entity.spans)]
    words = [word for word in _WORDS if positions([word]) <= positions(entity.spans)]
    pieces = [replace(entity, id=entity.id + "+" * i, spans=(w,)) for i, w in enumerate(words)]
    return random.choice(
        [
            *[[entity]] * 3,
            *[[replace(fresh, spans=entity.spans)]] * 3,
            [replace(fresh, spans=entity.spans, label=entity.label)],
            [replace(entity, spans=random.choice(touching))],
            [replace(fresh, spans=random.choice(touching))],
            [entity, replace(fresh, id=entity.id + "'", spans=entity.spans)],
            *[pieces] * (3 if len(pieces) > 1 else 1),
            [],
        ]
    )


def _varied(random, layer, size):
    entities = {e.id: e for entity in layer.entities for e in _varied_entities(random, entity)}
    for i in range(random.randint(0, size)):
        entities[f"e{size}{i}"] = _entity(random, f"e{size}{i}")
    relations = []
    for old in layer.relations:
        if old.source in entities and old.target in entities:
            fresh = _relation(random, old.id, entities[old.source], entities[old.target])
            relations += random.choice([[old], [fresh], [fresh], [replace(fresh, label=old.label)]])
    pool = list(entities.values())
    for i in range(random.randint(0, 2 * size) if pool else 0):
        ends = random.sample(pool, 2) if len(pool) > 1 and i < 6 else random.choices(pool, k=2)
        relations.append(_relation(random, f"r{size}{i}", *ends))
    return Layer(tuple(entities.values()), tuple(relations))


randoms = st.integers(0, 2**32).map(Random)


@st.composite
def annotators(draw, fewest=2, most=2):
    """Layers by annotator."""
    random = draw(randoms)
    base = _varied(random, Layer(), draw(st.integers(3, 5)))
    names = ["alice", "ben", "chen", "dara"][: draw(st.integers(fewest, most))]
    return {name: _varied(random, base, 2) for name in names}


@st.composite
def clean_layers(draw):
    """Layers with no invalid relation, self-loop or duplicate."""
    layer = draw(annotators(1, 1))["alice"]
    entities = {
        e.id: e for e in {(positions(e.spans), e.label): e for e in layer.entities}.values()
    }
    relations = {
        (r.source, r.label, r.target): r
        for r in layer.relations
        if r.source != r.target
        and {r.source, r.target} <= entities.keys()
        and BEAR.allows(r.label, entities[r.source].label, entities[r.target].label)
    }
    return Layer(tuple(entities.values()), tuple(relations.values()))


def frequencies():
    """Small counts, so that labels tie and change places often."""
    return randoms.map(
        lambda random: Frequencies(
            {label: random.randint(0, 3) for label in ENTITY_LABELS},
            {label: random.randint(0, 3) for label in RELATION_LABELS},
        )
    )


def shuffled(random, layer):
    """The same content in another order, under other ids."""
    entities = random.sample(layer.entities, len(layer.entities))
    relations = random.sample(layer.relations, len(layer.relations))
    ids = {item.id: f"x{i}" for i, item in enumerate(entities + relations)}
    return Layer(
        tuple(replace(entity, id=ids[entity.id]) for entity in entities),
        tuple(
            replace(r, id=ids[r.id], source=ids[r.source], target=ids[r.target]) for r in relations
        ),
    )
