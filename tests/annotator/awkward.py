"""Texts and layers made of the characters that break offsets, lines and file names."""

from hypothesis import strategies as st

from annotator.layer import Concept, Document, Entity, Layer, Relation

DOCTOR = "\U0001f469\U0001f3fd\u200d\u2695\ufe0f"

_PIECES = [
    *["rash", "40mg", "b.i.d.", "Ativan", "e\u0301", "é", "ß", "İ", "頭痛", "\u0645\u0631\u0636"],
    *[
        " ",
        " ",
        " ",
        "  ",
        "\t",
        "\n",
        "\r\n",
        "\r",
        "\n\n",
        "\xa0",
        "\x85",
        "\u2028",
        "\x1c",
        "\f",
    ],
    *["💊", DOCTOR, "🇩🇪", "1\ufe0f\u20e3", "\ufeff", "\u200b", "\u200d", "\u0301", "\u202e"],
    *["#", "# ", "-DOCSTART-", "[NEWLINE]", "https://x.example/a", "@pat", "\\u0000"],
    *".,;:!?'\"\\/|<>*",
]
_ANY = st.characters(exclude_categories=["Cs"], exclude_characters="\0")

texts = st.lists(st.sampled_from(_PIECES) | _ANY, max_size=14).map("".join)
short_texts = st.lists(st.sampled_from(_PIECES), max_size=3).map("".join)

ENTITY_LABELS = ["Drug", "Side effect", "Side_effect", "Side  effect", "症状", "O", "<ANY>", "--"]
RELATION_LABELS = ["causes", "is part of", "a|b", "Drug", "!", "Equiv"]
IDS = ["a", "A", "../up", "/etc/x", "a/b", "a_b", ".hidden", "NUL", "é", "e\u0301", "x" * 255]


@st.composite
def layers(draw, text, notes=short_texts):
    attributes = st.dictionaries(short_texts, st.just(True) | short_texts, max_size=2)
    concepts = st.lists(st.builds(Concept, short_texts, notes), max_size=2).map(tuple)
    some_notes = st.lists(notes, max_size=2).map(tuple)
    entities = []
    for number in range(draw(st.integers(0, 4))):
        edges = sorted(draw(st.sets(st.integers(0, len(text)), max_size=5)))
        spans = tuple(zip(edges[::2], edges[1::2], strict=False))
        if any(text[start:end].strip() for start, end in spans):
            label = draw(st.sampled_from(ENTITY_LABELS))
            details = draw(attributes), draw(concepts), draw(some_notes)
            entities.append(Entity(f"e{number}", label, spans, *details))
    ends = st.sampled_from([entity.id for entity in entities] or [""])
    labels = st.sampled_from(RELATION_LABELS)
    relations = [
        Relation(f"r{n}", draw(labels), draw(ends), draw(ends), draw(attributes), draw(some_notes))
        for n in range(draw(st.integers(0, 3)) if entities else 0)
    ]
    return Layer(tuple(entities), tuple(relations))


@st.composite
def corpora(draw, notes=short_texts):
    ids = draw(
        st.sets(st.sampled_from(IDS) | short_texts.filter(str.strip), min_size=1, max_size=3)
    )
    documents = [Document(id, draw(texts)) for id in sorted(ids)]
    return [(document, draw(layers(document.text, notes))) for document in documents]


def positions(text, spans):
    return sorted({i for start, end in spans for i in range(start, end) if not text[i].isspace()})
