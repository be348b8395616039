"""Checks an `.ann` file's offsets against the text that it quotes beside them."""

import re
from functools import cached_property

from annotator.formats.report import quoted
from annotator.formats.sources import BYTE_ORDER_MARK
from annotator.spans import Span, merged

LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
"""brat ends a line of an `.ann` file at any of these, so no fragment may hold one."""

Marked = tuple[tuple[Span, ...], str]
"""An entity's fragments as the file has them, and the words that it quotes."""

_BREAK_IN_SPACE = re.compile(rf"[^\S{LINE_BREAKS}]*+[{LINE_BREAKS}]\s*+")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Offsets:
    """A byte-order mark is never part of the document's `text`.

    brat counts it as a character and most other programs do not, so the quoted words decide.
    """

    def __init__(self, content: str, marked: list[Marked]) -> None:
        self.text = content.removeprefix(BYTE_ORDER_MARK)
        self._shift = len(content) - len(self.text)
        if self._shift and _score(self.text, marked) > _score(content, marked):
            self._shift = 0

    def problem(self, spans: tuple[Span, ...], words: str) -> str | None:
        for start, end in spans:
            if start > end or (start == end and len(spans) == 1):
                return f"it starts at {start}, which is not before its end at {end}"
        spans = self._shifted(spans)
        end = max(end for _, end in spans)
        if end > len(self.text):
            cause = f"it ends at {end + self._shift}, past the text's {len(self.text)} characters"
        elif not _agrees(self.text, spans, words):
            found = " ".join([self.text[start:end] for start, end in spans])
            cause = f"it quotes {quoted(words)}, but the text there is {quoted(found)}"
        else:
            return None
        hints = (hint for hint, text in self._miscounts if words and _agrees(text, spans, words))
        return cause + next(hints, "")

    def spans(self, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        """In the document's offsets, and joined again where only a line break had cut them."""
        spans = self._shifted(spans)
        if len(spans) == 1:
            return spans
        joined: list[Span] = []
        for start, end in merged([(start, end) for start, end in spans if start < end]):
            if joined and _BREAK_IN_SPACE.fullmatch(self.text, joined[-1][1], start):
                start = joined.pop()[0]
            joined.append((start, end))
        return tuple(joined)

    def _shifted(self, spans: tuple[Span, ...]) -> tuple[Span, ...]:
        if not self._shift:
            return spans
        return tuple([(max(start - 1, 0), max(end - 1, 0)) for start, end in spans])

    @cached_property
    def _miscounts(self) -> list[tuple[str, str]]:
        """The text as it would be counted after the usual accidents."""
        unix = self.text.replace("\r\n", "\n")
        return [
            ("; the offsets fit if the .txt file is saved with LF line ends", unix),
            ("; the offsets fit if the .txt file has CRLF line ends", unix.replace("\n", "\r\n")),
            ("; the offsets count UTF-16 units, not characters", _ASTRAL.sub("__", self.text)),
        ]


def _score(text: str, marked: list[Marked]) -> int:
    return sum([_agrees(text, spans, words) for spans, words in marked])


def _agrees(text: str, spans: tuple[Span, ...], words: str) -> bool:
    """Programs differ in how they quote line breaks and join fragments, so whitespace is free."""
    found = " ".join([text[start:end] for start, end in spans])
    return found == words or not words.strip() or "".join(found.split()) == "".join(words.split())
