"""Arithmetic on offsets. They count code points, and the end is exclusive."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain

Span = tuple[int, int]

Extent = tuple[Span, ...]
"""A set of non-whitespace positions, as its sorted maximal runs: equal sets are equal tuples."""

_RUN = re.compile(r"\S+")
_LONG = 500
"""Characters in a span. Few corpora have longer ones."""


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The same positions in order, with spans that overlap or touch joined."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return tuple(result)


def extent(text: str, spans: tuple[Span, ...]) -> Extent:
    """The non-whitespace positions that the spans cover. Every comparison of spans uses it."""
    if len(spans) > 1:
        spans = merged(spans)
    elif text[spans[0][0] : spans[0][1]].isalnum():
        return spans
    return tuple([run.span() for start, end in spans for run in _RUN.finditer(text, start, end)])


class Extents(dict[tuple[Span, ...], Extent]):
    """The extents of one text, by their spans.

    Long ones are cut from one list of the text's runs, so that nested entities share them.
    """

    def __init__(self, text: str) -> None:
        self.text = text

    def __missing__(self, spans: tuple[Span, ...]) -> Extent:
        is_long = len(spans) == 1 and spans[0][1] - spans[0][0] > _LONG
        found = self[spans] = self._cut(*spans[0]) if is_long else extent(self.text, spans)
        return found

    @cached_property
    def _runs(self) -> Extent:
        return extent(self.text, ((0, len(self.text)),))

    def _cut(self, start: int, end: int) -> Extent:
        runs = self._runs
        whole = runs[bisect_left(runs, (start,)) : bisect_left(runs, (end,))][:-1]
        if not whole:
            return extent(self.text, ((start, end),))
        head, tail = ((start, whole[0][0]),), ((whole[-1][1], end),)
        return extent(self.text, head) + whole + extent(self.text, tail)


def hull(spans: Sequence[Span]) -> Span:
    """From the first start to the last end."""
    if len(spans) == 1:
        return spans[0]
    return min(spans)[0], max(end for _, end in spans)


def size(spans: Iterable[Span]) -> int:
    return sum([end - start for start, end in spans])


def overlap(a: Extent, b: Extent) -> int:
    """How many positions two extents share."""
    shared = i = j = 0
    while i < len(a) and j < len(b):
        shared += max(0, min(a[i][1], b[j][1]) - max(a[i][0], b[j][0]))
        if a[i][1] <= b[j][1]:
            i += 1
        else:
            j += 1
    return shared


def closed_up(extents: Sequence[Extent]) -> list[Extent]:
    """The extents as they would lie if every position that none of them holds were cut out.

    Sizes and overlaps stay as they were, but the words of a long extent become one run.
    """
    held = merged(set(chain.from_iterable(extents)))
    starts = [start for start, _ in held]
    places = [0, *accumulate([end - start for start, end in held])]

    def moved(run: Span) -> Span:
        index = bisect_right(starts, run[0]) - 1
        cut = starts[index] - places[index]
        return run[0] - cut, run[1] - cut

    def closed(runs: Extent) -> Extent:
        if runs and (end := moved(runs[-1])[1]) - (start := moved(runs[0])[0]) == size(runs):
            return ((start, end),)
        return merged(map(moved, runs))

    return list(map(closed, extents))


def trimmed(text: str, spans: Iterable[Span]) -> tuple[Span, ...]:
    """The spans in order, without whitespace at their ends. A blank span disappears."""
    result = []
    for start, end in merged(spans):
        piece = text[start:end]
        if length := len(piece.strip()):
            first = end - len(piece.lstrip())
            result.append((first, first + length))
    return tuple(result)


def covered(text: str, spans: Iterable[Span]) -> str:
    """The marked words, for showing to a person."""
    return " … ".join([text[start:end] for start, end in spans])
