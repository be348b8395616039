"""Which documents a model learns from, and which ones it is scored on."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from annotator.errors import InputError
from annotator.layer import Document, Layer

MIN_TEXTS = 3
MIN_ENTITIES = 10
HELD_OUT_SHARE = 0.1
"""Of a seeded split, for dev and again for test."""

_PARTS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "devel", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
}


class Example(Struct, frozen=True):
    document: Document
    layer: Layer


class Split(Struct, frozen=True):
    train: list[Example]
    dev: list[Example]
    test: list[Example]
    notes: tuple[str, ...] = ()
    """What a reader of the scores must know about this split."""


def split_examples(examples: Sequence[Example], *, field: str | None, seed: int) -> Split:
    """Split by a metadata field, or else by the seed. Refuse too little to learn from."""
    if not examples:
        raise InputError(
            "There are no annotated documents to train on. "
            "Import annotations or adjudicate some documents first."
        )
    split = _fixed(examples, field) if field else _seeded(examples, seed)
    entities = sum(len(example.layer.entities) for example in split.train)
    if entities < MIN_ENTITIES:
        raise InputError(
            f"Training needs at least {MIN_ENTITIES} entities, and the documents of the train "
            f"part hold {entities}. Annotate more documents first."
        )
    return split


def _wording(example: Example) -> str:
    """Texts that differ only in case and spacing are duplicates."""
    return " ".join(example.document.text.casefold().split())


def _seeded(examples: Sequence[Example], seed: int) -> Split:
    # Ranked by a hash and not shuffled, so that few texts change part as the corpus grows.
    groups: dict[bytes, list[Example]] = defaultdict(list)
    for example in sorted(examples, key=lambda example: example.document.id):
        groups[hashlib.sha256(f"{seed} {_wording(example)}".encode()).digest()].append(example)
    if len(groups) < MIN_TEXTS:
        raise InputError(
            f"Training needs at least {MIN_TEXTS} different annotated texts, as some are held "
            f"out for scoring, and found {len(groups)}. Annotate more documents first."
        )
    ranked = sorted(groups)
    held = max(1, round(len(ranked) * HELD_OUT_SHARE))
    train, dev, test = (
        [example for key in keys for example in groups[key]]
        for keys in (ranked[held:-held], ranked[-held:], ranked[:held])
    )
    return Split(train, dev, test)


def _fixed(examples: Sequence[Example], field: str) -> Split:
    parts: dict[str | None, list[Example]] = defaultdict(list)
    for example in examples:
        parts[_part(example.document, field)].append(example)
    if not parts["train"]:
        fields = sorted({name for example in examples for name in example.document.meta})
        raise InputError(
            f"No annotated document has “train” in its metadata field {field!r}. "
            f"Their fields are: {', '.join(fields[:20]) or 'none'}. "
            "Name the field that holds train, dev and test, or none for a seeded split."
        )
    notes = []
    if parts[None]:
        notes.append(f"Documents left out for having no {field!r}: {len(parts[None]):,}.")
    seen = {_wording(example) for example in parts["train"]}
    for part in ("dev", "test"):
        if not parts[part]:
            notes.append(f"No document is marked “{part}”, so there is no {part} score.")
        elif repeats := sum(_wording(example) in seen for example in parts[part]):
            notes.append(
                f"Documents of the {part} part whose text was also trained on: {repeats:,}. "
                f"They flatter the {part} score."
            )
    return Split(parts["train"], parts["dev"], parts["test"], tuple(notes))


def _part(document: Document, field: str) -> str | None:
    value = document.meta.get(field)
    spelling = "" if value is None else str(value).strip().casefold()
    if spelling and spelling not in _PARTS:
        # The value is not quoted: a field chosen by mistake may hold a patient's words.
        raise InputError(
            f"The field {field!r} of document {document.id!r} must be train, dev or test "
            f"(the accepted spellings are {', '.join(_PARTS)}), or empty to leave the document out."
        )
    return _PARTS.get(spelling)
