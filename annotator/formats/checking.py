"""The checks that make a record safe to store."""

import re
from collections.abc import Iterable

import msgspec
from msgspec import structs

from annotator.errors import InputError, quoted
from annotator.formats.record import Record, without
from annotator.formats.report import Report
from annotator.layer import (
    Document,
    Entity,
    Layer,
    Relation,
    check_marked_length,
    check_size,
    check_structure,
)
from annotator.limits import (
    MAX_ID_LENGTH,
    MAX_META_DEPTH,
    MAX_TEXT_LENGTH,
)
from annotator.schemas.problems import label_problem
from annotator.spans import merged

_EMPTY = Layer()
_ESCAPED_NUL = re.compile(rb"(?<!\\)(?:\\\\)*+\\u0000")


def storable(record: Record, report: Report, *, skip_errors: bool) -> Record | None:
    """The record with each entity's fragments in order. All that is wrong with it is reported.

    With `skip_errors` it loses its broken items. Otherwise one of them refuses it.
    """
    layer = record.layer
    try:
        _check_document(record.document)
        if record.byline and not record.byline.name.isprintable():
            raise InputError(
                f"the annotator's name, {quoted(record.byline.name)}, is not printable"
            )
        if layer is None or (layer == _EMPTY and not record.broken):
            return record
        check_size(len(layer.items))
        spans = [span for entity in layer.entities for span in entity.spans]
        check_marked_length(spans, record.document.text)
    except InputError as error:
        report.error(record.where, str(error))
        return None
    if record.broken or not _is_sound(record.document.text, layer):
        record = _sound_part(record, layer, report, skip_errors=skip_errors)
        if not skip_errors or record.layer is None:
            return None
        layer = record.layer
    elif len(spans) == len(layer.entities):
        return record
    entities = [structs.replace(entity, spans=merged(entity.spans)) for entity in layer.entities]
    return structs.replace(record, layer=structs.replace(layer, entities=tuple(entities)))


def holds_nul(json: bytes) -> bool:
    """PostgreSQL cannot store this character, so it is refused on every database."""
    return b"\\u0000" in json and _ESCAPED_NUL.search(json) is not None


def _is_sound(text: str, layer: Layer) -> bool:
    try:
        _check_layer(text, layer)
    except InputError:
        return False
    return True


def _sound_part(record: Record, layer: Layer, report: Report, *, skip_errors: bool) -> Record:
    """Each item is checked alone, so that every fault is named and not only the first."""
    lost, kept = set(record.broken), dict[str, Entity | Relation]()
    stand_ins = {id: Entity(id, "end", ((0, 1),)) for id in lost | {e.id for e in layer.entities}}
    for item in layer.items:
        try:
            if item.id in kept:
                raise InputError(f"two items have the id {item.id}")
            if isinstance(item, Entity):
                _check_layer(record.document.text, Layer((item,)))
            else:
                ends = tuple(
                    [stand_ins[id] for id in {item.source, item.target} & stand_ins.keys()]
                )
                check_structure("x", Layer(ends, (item,)))
                _check_items(Layer((), (item,)))
            kept[item.id] = item
        except InputError as error:
            report.error(record.locate(item.id), str(error))
            lost.add(item.id)
    try:
        _check_characters(layer.rejected, "a rejected id")
    except InputError as error:
        report.error(record.where, str(error))
        return structs.replace(record, layer=None)
    entities = tuple([item for item in kept.values() if isinstance(item, Entity)])
    relations = tuple([item for item in kept.values() if isinstance(item, Relation)])
    lost -= {entity.id for entity in entities}
    sound = Layer(entities, relations, layer.rejected)
    return without(record, sound, lost, report) if skip_errors else record


def _check_document(document: Document) -> None:
    if not document.id.strip() or len(document.id) > MAX_ID_LENGTH:
        raise InputError(
            f"a document's id must have 1 to {MAX_ID_LENGTH} characters, not {quoted(document.id)}"
        )
    if len(document.text) > MAX_TEXT_LENGTH:
        raise InputError(
            f"a text may have {MAX_TEXT_LENGTH:,} characters, not {len(document.text):,}; split it"
        )
    for name, text in ("the id", document.id), ("the text", document.text):
        if "\0" in text or not text.isascii():
            _check_characters(text, name)
    if document.meta:
        _check_depth(document.meta.values())
        _check_characters(document.meta, "the metadata")


def _check_layer(text: str, layer: Layer) -> None:
    check_structure(text, layer)
    _check_items(layer)


def _check_items(layer: Layer) -> None:
    for item in layer.items:
        if problem := label_problem(item.label):
            raise InputError(problem)
        if not 0 < len(item.id) <= MAX_ID_LENGTH:
            raise InputError(
                f"an item's id must have 1 to {MAX_ID_LENGTH} characters, not {quoted(item.id)}"
            )
    _check_characters(layer, "an annotation")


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
        cause = "holds half of a character (a lone surrogate), as when an emoji was cut in two"
        raise InputError(f"{name} {cause}") from None
    if holds_nul(encoded):
        raise InputError(f"{name} holds a NUL character (U+0000), which cannot be stored")
