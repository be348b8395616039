"""What every reader gives, and the checks that make it safe to store."""

import re
from collections.abc import Iterable

import msgspec
from msgspec import Struct, structs

from annotator.errors import InputError
from annotator.formats.report import quoted
from annotator.layer import BrokenLayerError, Document, Entity, Layer, Relation, check_structure
from annotator.limits import (
    MAX_ID_LENGTH,
    MAX_MARKED_LENGTH,
    MAX_META_DEPTH,
    MAX_TEXT_LENGTH,
)
from annotator.schemas import label_problem
from annotator.spans import Span, merged

_ESCAPED_NUL = re.compile(rb"(?<!\\)(?:\\\\)*+\\u0000")


class Record(Struct, frozen=True, gc=False):
    """A document as a file gave it."""

    document: Document
    layer: Layer | None
    """None where the file has no place for annotations, as opposed to an empty one."""
    where: str
    places: dict[str, str] = {}
    """The file and line of each item, where those differ from the document's."""

    @property
    def file(self) -> str:
        file, _, line = self.where.rpartition(":")
        return file if line.isdigit() else self.where

    def locate(self, item_id: str) -> str:
        return self.places.get(item_id, self.where)


def storable(record: Record) -> Record:
    """The record with each entity's fragments in order, or `InputError` if it cannot be stored."""
    document, layer = record.document, record.layer
    _check_document(document)
    if layer is None:
        return record
    spans = [span for entity in layer.entities for span in entity.spans]
    check_marked_length(spans, document.text)
    check_structure(document.text, layer)
    for item in layer.entities + layer.relations:
        _check_item(item)
    _check_characters(layer, "an annotation")
    if len(spans) == len(layer.entities):
        return record
    entities = [structs.replace(entity, spans=merged(entity.spans)) for entity in layer.entities]
    return structs.replace(record, layer=structs.replace(layer, entities=tuple(entities)))


def check_marked_length(spans: list[Span], text: str) -> None:
    """Bound the work of everything that looks at the text under each entity."""
    if len(spans) * len(text) <= MAX_MARKED_LENGTH:
        return
    length = sum([len(range(len(text))[start:end]) for start, end in spans])
    if length > MAX_MARKED_LENGTH:
        raise BrokenLayerError(
            f"a layer's entities may cover {MAX_MARKED_LENGTH:,} characters in all, not {length:,}"
        )


def holds_nul(json: bytes) -> bool:
    """PostgreSQL cannot store this character, so it is refused on every database."""
    return b"\\u0000" in json and _ESCAPED_NUL.search(json) is not None


def _check_document(document: Document) -> None:
    if not document.id.strip() or len(document.id) > MAX_ID_LENGTH:
        raise InputError(
            f"a document's id must have 1 to {MAX_ID_LENGTH} characters, not {quoted(document.id)}"
        )
    if len(document.text) > MAX_TEXT_LENGTH:
        raise InputError(
            f"a text may have {MAX_TEXT_LENGTH:,} characters, not {len(document.text):,}; split it"
        )
    _check_characters(document.id, "the id")
    _check_characters(document.text, "the text")
    if document.meta:
        _check_depth(document.meta.values())
        _check_characters(document.meta, "the metadata")


def _check_item(item: Entity | Relation) -> None:
    if problem := label_problem(item.label):
        raise BrokenLayerError(problem, item.id)
    if not 0 < len(item.id) <= MAX_ID_LENGTH:
        raise BrokenLayerError(
            f"an item's id must have 1 to {MAX_ID_LENGTH} characters, not {quoted(item.id)}",
            item.id,
        )


def _check_depth(values: Iterable[object]) -> None:
    for _ in range(MAX_META_DEPTH):
        nested = [value for value in values if isinstance(value, dict | list)]
        if not nested:
            return
        values = [item for v in nested for item in (v.values() if isinstance(v, dict) else v)]
    raise InputError(f"metadata may nest {MAX_META_DEPTH} levels deep, and this goes deeper")


def _check_characters(value: object, name: str) -> None:
    """PostgreSQL refuses NUL and lone surrogates. Encoding is the quickest way to visit all."""
    try:
        encoded = msgspec.json.encode(value)
    except UnicodeEncodeError:
        raise InputError(f"{name} is not valid Unicode") from None
    if holds_nul(encoded):
        raise InputError(f"{name} holds a NUL character (U+0000), which cannot be stored")
