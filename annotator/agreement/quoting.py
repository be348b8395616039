"""A case in its context: the same passage for both annotators, each with their own marks."""

from bisect import bisect_right
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from annotator.agreement.alignment import Case
from annotator.agreement.outcomes import MODES_OF, Cause, Kind, cause
from annotator.layer import Entity, Layer
from annotator.spans import Span, merged

CONTEXT = 50
"""Characters on each side of a mark's edge."""

Role = Literal["entity", "source", "target", "both"]


class Piece(Struct, omit_defaults=True):
    text: str
    role: Role | None = None


class Quote(Struct):
    """One annotator's item. `ends` are the labels of a relation's source and target."""

    label: str
    ends: list[str]
    pieces: list[Piece]
    matched_in: list[str]
    cause: Cause | None


def quotes(text: str, a: Layer, b: Layer, case: Case) -> tuple[Quote | None, Quote | None]:
    outcome = case.outcome
    kind = outcome.kind
    a_marks, b_marks = _marks(a, kind, case.a), _marks(b, kind, case.b)
    spans = [span for marks in (a_marks, b_marks) for e in marks.values() for span in e.spans]
    edges = sorted({0, len(text), *[edge for span in spans for edge in span]})
    first, last = min(spans)[0], max(end for _, end in spans)
    passage = [
        (start, _shortened(text[start:end], head=start >= first, tail=end <= last))
        for start, end in pairwise(edges)
    ]

    def quote(label: str | None, marks: dict[Role, Entity], modes: int) -> Quote | None:
        if label is None:
            return None
        covered = {role: merged(entity.spans) for role, entity in marks.items()}
        pieces: list[Piece] = []
        for start, words in passage:
            role = _role(covered, start)
            if pieces and pieces[-1].role == role:
                pieces[-1].text += words
            else:
                pieces.append(Piece(words, role))
        ends = [entity.label for entity in marks.values()] if kind == "relations" else []
        matched = [name for bit, name in enumerate(MODES_OF[kind]) if modes >> bit & 1]
        return Quote(label, ends, pieces, matched, cause(kind, modes))

    return quote(outcome.a, a_marks, outcome.a_modes), quote(outcome.b, b_marks, outcome.b_modes)


def _marks(layer: Layer, kind: Kind, place: int | None) -> dict[Role, Entity]:
    if place is None:
        return {}
    if kind == "entities":
        return {"entity": layer.entities[place]}
    relation = layer.relations[place]
    by_id = {entity.id: entity for entity in layer.entities}
    return {"source": by_id[relation.source], "target": by_id[relation.target]}


def _role(covered: dict[Role, tuple[Span, ...]], offset: int) -> Role | None:
    roles = [
        role
        for role, spans in covered.items()
        if (i := bisect_right(spans, offset, key=lambda span: span[0])) and offset < spans[i - 1][1]
    ]
    return "both" if len(roles) > 1 else next(iter(roles), None)


def _shortened(words: str, *, head: bool, tail: bool) -> str:
    """Keep the ends that lie at a mark, cut at a space where there is one."""
    if len(words) <= CONTEXT * (head + tail) + 10:
        return words
    start, end = words[:CONTEXT], words[-CONTEXT:]
    kept_head = f"{start.rpartition(' ')[0] or start} " if head else ""
    kept_tail = f" {end.partition(' ')[2] or end}" if tail else ""
    return f"{kept_head}…{kept_tail}"
