"""Items in words. No annotator is named, so that a page can hide who is who."""

import re
from collections.abc import Iterable, Sequence

from annotator.phrases import wording
from annotator.spans import Span, covered

NOTHING = "Leave it out"

_LONGEST_QUOTE = 60
_MORE_THAN_A_QUOTE = re.compile(rf"(?:\s*+\S){{{_LONGEST_QUOTE + 1}}}")


def words(text: str, spans: Iterable[Span]) -> str:
    return wording(covered(text, spans))


def quoted(text: str, spans: Sequence[Span]) -> str:
    """It reads no further than it quotes, since a long entity may have many relations."""
    pieces = []
    for start, end in spans[: _LONGEST_QUOTE + 1]:
        enough = end - start > _LONGEST_QUOTE and _MORE_THAN_A_QUOTE.match(text, start, end)
        pieces.append((start, enough.end() if enough else end))
    found = words(text, pieces)
    return f"“{found if len(found) <= _LONGEST_QUOTE else found[:_LONGEST_QUOTE] + '…'}”"


def entity(text: str, spans: Sequence[Span], label: str) -> str:
    return f"{quoted(text, spans)} as {label}"


def relation(text: str, source: Sequence[Span], label: str, target: Sequence[Span]) -> str:
    return f"{quoted(text, source)} {label} {quoted(text, target)}"


def attribute(name: str, value: str | bool | None) -> str:
    if value is None:
        return f"Leave {name} unset"
    return f"{name}: {value if isinstance(value, str) else 'yes' if value else 'no'}"


def listed(parts: Iterable[str]) -> str:
    return " and ".join(dict.fromkeys(parts)) or NOTHING
