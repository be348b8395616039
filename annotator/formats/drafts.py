"""A layer as another tool wrote it, until its offsets have been checked against the text."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from msgspec import Struct, structs

from annotator.errors import quoted
from annotator.formats.counting import (
    UNIT_NAMES,
    Ruler,
    Unit,
    agrees,
    counts_alike,
    misquoted,
    read_as,
)
from annotator.formats.options import ReadOptions
from annotator.formats.record import Byline, Record
from annotator.formats.report import Report
from annotator.layer import Document, Entity, Layer, Relation, check_marked_length, check_size
from annotator.spans import Span

UNNAMED_ENTITY = "entity"
UNNAMED_RELATION = "related"
"""Labels for what a file marks or links without giving it one."""

_MAX_DESCRIPTIONS = 200

_Spans = tuple[Span, ...]


class _Mark(Struct, gc=False):
    entity: Entity
    quote: str | None
    where: str
    origins: Sequence[int] | None


class Draft:
    """`units` are those that the tool has been known to count in, the usual one first.

    `shown` counts the documents of the file that fitted one unit and not another.
    """

    def __init__(
        self,
        text: str,
        where: str,
        report: Report,
        options: ReadOptions,
        units: Sequence[Unit],
        shown: Counter[Unit] | None = None,
    ) -> None:
        self.text = text
        self.where = where
        self.report = report
        self._units = [options.offsets] if options.offsets else units
        self._shown = Counter[Unit]() if shown is None else shown
        self._marks: list[_Mark] = []
        self._relations: list[Relation] = []
        self._places: dict[str, str] = {}
        self._broken: list[str] = []
        self._closest: dict[tuple[str, str], tuple[str, str] | None] = {}
        self._descriptions: dict[str, bool] = {}

    def mark(
        self,
        entity: Entity,
        quote: str | None = None,
        where: str | None = None,
        origins: Sequence[int] | None = None,
    ) -> None:
        """`origins` gives, for each fragment, the character from which its offsets count."""
        if entity.label != entity.label.strip():
            entity = structs.replace(entity, label=entity.label.strip())
        if not entity.label:
            what = f"an entity without a label is labelled {UNNAMED_ENTITY!r}"
            self.report.summarise(where or self.where, what)
            entity = structs.replace(entity, label=UNNAMED_ENTITY)
        self._marks.append(_Mark(entity, quote, where or self.where, origins))
        if where:
            self._places[entity.id] = where

    def link(
        self, label: str | None, source: str, target: str, where: str | None = None, **more: Any
    ) -> None:
        if not (label := (label or "").strip()):
            what = f"a relation without a label is labelled {UNNAMED_RELATION!r}"
            self.report.summarise(where or self.where, what)
        id = f"r{len(self._relations) + 1}"
        while id in self._entity_ids:
            id += "'"
        self._relations.append(Relation(id, label or UNNAMED_RELATION, source, target, **more))
        if where:
            self._places[id] = where

    def link_concepts(
        self, label: str | None, source: str, target: str, where: str, **more: Any
    ) -> None:
        """Corpora such as CDR relate two concepts in a document, and no mention of them."""
        if (source, target) not in self._closest:
            self._closest[source, target] = self._closest_mentions(source, target)
        if ends := self._closest[source, target]:
            what = "a relation between two concepts became one between their closest mentions"
            self.report.summarise(where, what)
            self.link(label, *ends, where, **more)
        else:
            concepts = f"{quoted(source)} and {quoted(target)}"
            self.report.note(where, f"the relation of {concepts} is not kept: one is not marked")

    def refuse(self, where: str, cause: str, id: str = "") -> None:
        self.report.error(where, cause)
        self._broken.append(id)

    def record(
        self, document: Document, byline: Byline | None = None, *, free_quotes: bool = False
    ) -> Record:
        """With `free_quotes`, words that are nowhere in the text are taken for a description."""
        check_size(len(self._marks) + len(self._relations))
        check_marked_length([span for m in self._marks for span in m.entity.spans], self.text)
        entities = []
        for mark, spans in zip(self._marks, self._counted(), strict=True):
            entity = mark.entity
            if problem := self._problem(mark, spans, free_quotes):
                self.refuse(mark.where, f"entity {entity.id} is refused: {problem}", entity.id)
            else:
                same = spans == entity.spans
                entities.append(entity if same else structs.replace(entity, spans=spans))
        layer = Layer(tuple(entities), tuple(self._relations))
        return Record(document, layer, self.where, self._places, byline, tuple(self._broken))

    @cached_property
    def _entity_ids(self) -> set[str]:
        """Entities are marked before any is linked."""
        return {mark.entity.id for mark in self._marks}

    @cached_property
    def _mentions(self) -> dict[str, list[tuple[int, str]]]:
        mentions: dict[str, list[tuple[int, str]]] = {}
        for mark in self._marks:
            start = mark.entity.spans[0][0] + (mark.origins[0] if mark.origins else 0)
            for concept in mark.entity.concepts:
                mentions.setdefault(concept.id, []).append((start, mark.entity.id))
        return mentions

    def _closest_mentions(self, source: str, target: str) -> tuple[str, str] | None:
        ends = sorted(
            (start, id, side)
            for side, concept in enumerate((source, target))
            for start, id in self._mentions.get(concept, ())
        )
        pairs = [
            (b[0] - a[0], (a[1], b[1]) if a[2] == 0 else (b[1], a[1]))
            for a, b in pairwise(ends)
            if a[2] != b[2] and a[1] != b[1]
        ]
        return min(pairs)[1] if pairs else None

    def _counted(self) -> list[_Spans | None]:
        """Each mark's spans, in the unit that fits best. Earlier documents break a tie."""
        if counts_alike(self.text):
            return self._in_unit("characters")
        shown, spans, misfits = self._shown, {}, {}
        # Quoted words prove a unit. Whole words may be chance, so then a second is tried too.
        least = 1 if all(mark.quote for mark in self._marks) else 2
        for unit in sorted(self._units, key=lambda unit: -shown[unit]):
            spans[unit] = self._in_unit(unit)
            misfits[unit] = sum(map(self._misfits, self._marks, spans[unit]))
            if len(spans) >= least and 0 in misfits.values():
                break
        best = min(misfits, key=misfits.__getitem__)
        rivals = [unit for unit in spans if spans[unit] != spans[best]]
        tied = [unit for unit in rivals if misfits[unit] == misfits[best]]
        if least > 1 and tied and shown[tied[0]] == shown[best]:
            what = (
                f"the offsets are read as {UNIT_NAMES[best]}, but fit {UNIT_NAMES[tied[0]]} as "
                "well; check the entities, and say what the offsets count if they are off"
            )
            self.report.summarise(self.where, what)
        elif best != self._units[0] and rivals:
            self.report.summarise(self.where, read_as(best))
        shown[best] += bool(rivals) and not tied
        return spans[best]

    def _in_unit(self, unit: Unit) -> list[_Spans | None]:
        if unit == "characters" and not any(any(mark.origins or ()) for mark in self._marks):
            return [mark.entity.spans for mark in self._marks]
        ruler = Ruler(self.text, unit)
        found = []
        for mark in self._marks:
            spans = mark.entity.spans
            shifts = map(ruler.units, mark.origins or [0] * len(spans))
            moved = [(a + by, b + by) for (a, b), by in zip(spans, shifts, strict=True)]
            found.append(ruler.spans(moved))
        return found

    def _misfits(self, mark: _Mark, spans: _Spans | None) -> bool:
        """Where a file quotes no words, a span fits if it holds whole ones."""
        if spans is None or not self._is_inside(spans):
            return True
        if mark.quote:
            return not agrees(self.text, spans, mark.quote)
        text = self.text
        return any(
            text[start].isspace()
            or text[end - 1].isspace()
            or (start > 0 and text[start - 1 : start + 1].isalnum())
            or (end < len(text) and text[end - 1 : end + 1].isalnum())
            for start, end in spans
        )

    def _is_inside(self, spans: _Spans) -> bool:
        return all(0 <= start < end <= len(self.text) for start, end in spans)

    def _problem(self, mark: _Mark, spans: _Spans | None, free_quotes: bool) -> str | None:
        """Spans that are reversed or outside the text are refused later, as in every format."""
        if spans is None:
            return "an offset falls inside a character; say what the offsets count"
        if not mark.quote or agrees(self.text, spans, mark.quote) or not self._is_inside(spans):
            return None
        if free_quotes and self.text[spans[0][0] : spans[-1][1]] == mark.quote:
            return None
        if free_quotes and self._is_description(mark.quote):
            what = "an annotation's text is not in the document; its offsets are used"
            self.report.summarise(mark.where, what)
            return None
        return misquoted(self.text, spans, mark.quote)

    def _is_description(self, words: str) -> bool:
        """Each costs a search of the whole text, so only so many are looked for."""
        if words not in self._descriptions and len(self._descriptions) < _MAX_DESCRIPTIONS:
            self._descriptions[words] = words not in self.text
        return self._descriptions.get(words, False)
