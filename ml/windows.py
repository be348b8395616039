"""Texts as the runs of tokens that a tagger reads at once, and those runs in batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from annotator.spans import Span
from annotator.tokens import sentences, tokenise

MAX_WORD_LENGTH = 40
"""A tagger sees only this many characters of a token. Its tag still covers all of it."""


class Reader(Protocol):
    """Embeddings, as far as cutting windows needs to know them."""

    window: int

    def sizes(self, words: Sequence[str]) -> list[int]: ...


class Window(NamedTuple):
    tokens: list[Span]
    words: list[str]
    size: int


def cut_windows(text: str, reader: Reader, keep: Iterable[Span] = ()) -> list[Window]:
    """As many whole sentences as fit in each. Only a sentence that fits in none is cut."""
    tokens = tokenise(text)
    if not tokens:
        return []
    words = [text[start : min(end, start + MAX_WORD_LENGTH)] for start, end in tokens]
    distinct = list(dict.fromkeys(words))
    size_of = dict(zip(distinct, reader.sizes(distinct), strict=True))

    def size(run: range) -> int:
        return sum([size_of[words[index]] for index in run])

    pieces = []
    for sentence in sentences(text, tokens, keep):
        if size(sentence) <= reader.window:
            pieces.append(sentence)
        else:
            pieces += _joined((range(i, i + 1) for i in sentence), size, reader.window)
    return [
        Window(tokens[run.start : run.stop], words[run.start : run.stop], size(run))
        for run in _joined(pieces, size, reader.window)
    ]


def _joined(runs: Iterable[range], size: Callable[[range], int], limit: int) -> list[range]:
    joined: list[range] = []
    filled = 0
    for run in runs:
        needed = size(run)
        if joined and filled + needed <= limit:
            joined[-1] = range(joined[-1].start, run.stop)
            filled += needed
        else:
            joined.append(run)
            filled = needed
    return joined


def batches(
    windows: Sequence[Window], indices: Iterable[int], count: Callable[[int], int]
) -> Iterator[list[int]]:
    """The indices, grouped by size so that little is padding; in a group, most words first.

    `count` says how many windows make a batch, given the size of its largest.
    """
    ordered = sorted(indices, key=lambda index: -windows[index].size)
    start = 0
    while start < len(ordered):
        stop = start + max(1, count(windows[ordered[start]].size))
        yield sorted(ordered[start:stop], key=lambda index: -len(windows[index].words))
        start = stop
