"""Writes a folder that brat can serve as it is."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from annotator.formats.brat.conf_writer import Configuration
from annotator.formats.brat.offsets import LINE_BREAKS
from annotator.formats.brat.stand_ins import Spellings
from annotator.formats.report import Report, quoted
from annotator.formats.sources import BYTE_ORDER_MARK
from annotator.layer import Document, Entity, Layer, Relation
from annotator.schema import Schema
from annotator.spans import Span, merged, trimmed

_BREAK = re.compile(f"[{LINE_BREAKS}]")
_LINE = re.compile(f"[^{LINE_BREAKS}]+")


def write(
    records: Iterable[tuple[Document, Layer]], out: Path, schema: Schema, report: Report
) -> int:
    spellings = Spellings(schema)
    configuration = Configuration(schema, spellings)
    written = 0
    for document, layer in records:
        stem = spellings.documents[document.id]
        # A mark at the start of a file is not part of its text, so a text's own needs another.
        mark = BYTE_ORDER_MARK if document.text.startswith(BYTE_ORDER_MARK) else ""
        lines = _Lines(document, len(mark), spellings, report).of(layer)
        for suffix, content in (("txt", mark + document.text), ("ann", "".join(lines))):
            with (out / f"{stem}.{suffix}").open("xb") as file:
                file.write(content.encode())
        configuration.add(layer)
        if document.meta:
            report.summarise(document.id, "brat holds no metadata")
        written += 1
    configuration.write(out, report)
    spellings.write(out, report)
    return written


class _Lines:
    def __init__(self, document: Document, shift: int, spellings: Spellings, report: Report):
        self._document = document
        self._shift = shift
        self._spellings = spellings
        self._report = report
        self._counts: dict[str, int] = {}

    def of(self, layer: Layer) -> Iterator[str]:
        text, shift, types = self._document.text, self._shift, self._spellings.types
        ids = {}
        for entity in layer.entities:
            id = ids[entity.id] = self._new_id("T")
            spans = _fragments(text, entity.spans)
            offsets = ";".join([f"{start + shift} {end + shift}" for start, end in spans])
            words = " ".join([text[start:end] for start, end in spans])
            yield f"{id}\t{types[entity.label]} {offsets}\t{words}\n"
            yield from self._details(id, entity)
            for concept in entity.concepts:
                reference, name = self._spellings.concepts[concept.id], self._line(concept.name)
                yield f"{self._new_id('N')}\tReference {id} {reference}\t{name}\n"
        for relation in layer.relations:
            id, source, target = self._new_id("R"), ids[relation.source], ids[relation.target]
            yield f"{id}\t{types[relation.label]} Arg1:{source} Arg2:{target}\n"
            yield from self._details(id, relation)

    def _details(self, id: str, item: Entity | Relation) -> Iterator[str]:
        for name, value in item.attributes.items():
            if value is not False:
                tail = "" if value is True else f" {self._spellings.values[value]}"
                yield f"{self._new_id('A')}\t{self._spellings.types[name]} {id}{tail}\n"
        for note in item.notes:
            yield f"{self._new_id('#')}\tAnnotatorNotes {id}\t{self._line(note)}\n"
        if item.flagged:
            self._report.note(self._document.id, f"brat cannot hold the flag on {id}")
        if item.origin != "import" or item.confidence is not None:
            self._report.summarise(self._document.id, "brat holds no item's origin or confidence")

    def _line(self, text: str) -> str:
        line = " ".join(text.splitlines()).strip()
        if line != text:
            self._report.note(self._document.id, f"{quoted(text)} is trimmed and put on one line")
        return line

    def _new_id(self, kind: str) -> str:
        number = self._counts[kind] = self._counts.get(kind, 0) + 1
        return f"{kind}{number}"


def _fragments(text: str, spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """brat refuses fragments that overlap or hold a line break."""
    spans = merged(spans)
    if not any(_BREAK.search(text, *span) for span in spans):
        return spans
    return trimmed(text, [line.span() for span in spans for line in _LINE.finditer(text, *span)])
