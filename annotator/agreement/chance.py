"""Agreement on tokens, corrected for chance: Cohen's kappa and Krippendorff's alpha."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from math import lcm

from annotator.spans import Extent, Span, size
from annotator.tokens import count_tokens, tokenise

TokenTable = dict[tuple[str | None, str | None], int]
"""How many tokens have each label of A's and each of B's. Outside every entity it is `None`."""

_LONGEST_WORD = 80


class Tokens:
    """The tokens of a section, known by their starts. Only words under entities are tokenised."""

    def __init__(self, text: str, section: Span) -> None:
        self.text = text
        self.section = section
        self.count = count_tokens(text[section[0] : section[1]])
        self._touched: dict[Span, list[int]] = {}
        self._starts: dict[Span, list[int]] = {}

    def labelled(self, entities: Iterable[tuple[Extent, str]]) -> dict[int, str]:
        """Each token under an entity. The largest entity wins, then the first, then by label."""
        ranked = [(-size(runs), self._under(runs), label) for runs, label in entities]
        ranked.sort(reverse=True)
        return {token: label for _, tokens, label in ranked for token in tokens}

    def tabulate(self, table: TokenTable, a: Mapping[int, str], b: Mapping[int, str]) -> None:
        marked = a.keys() | b.keys()
        if unmarked := self.count - len(marked):
            table[None, None] = table.get((None, None), 0) + unmarked
        for token in marked:
            labels = a.get(token), b.get(token)
            table[labels] = table.get(labels, 0) + 1

    def _under(self, runs: Extent) -> list[int]:
        """Each run is looked at once, however many entities lie over it."""
        known = self._touched
        return list(chain.from_iterable([known.get(run) or self._find(run) for run in runs]))

    def _find(self, run: Span) -> list[int]:
        start, end = run
        word = self.text[start:end]
        if word.isalpha() and word.isascii() and self.text[start - 1 : end + 1] == f" {word} ":
            tokens = [start]
        else:
            starts = self._around(start, end)
            tokens = starts[bisect_right(starts, start) - 1 : bisect_left(starts, end)]
        self._touched[run] = tokens
        return tokens

    def _around(self, start: int, end: int) -> list[int]:
        """The tokens from the space before to the space after. If either is far, all tokens."""
        low, high = self.section
        first = self.text.rfind(" ", max(start - _LONGEST_WORD, low), start)
        last = self.text.find(" ", end, min(end + _LONGEST_WORD, high))
        if first < 0 and start - low <= _LONGEST_WORD:
            first = low
        if last < 0 and high - end <= _LONGEST_WORD:
            last = high
        stretch = (first, last) if first >= 0 and last >= 0 else self.section
        if stretch not in self._starts:
            tokens = tokenise(self.text[stretch[0] : stretch[1]])
            self._starts[stretch] = [stretch[0] + offset for offset, _ in tokens]
        return self._starts[stretch]


def observed(table: TokenTable) -> float | None:
    total = sum(table.values())
    return sum(count for (a, b), count in table.items() if a == b) / total if total else None


def kappa(table: TokenTable) -> float | None:
    """Undefined where chance alone would give full agreement."""
    by_a: dict[str | None, int] = defaultdict(int)
    by_b: dict[str | None, int] = defaultdict(int)
    for (a, b), count in table.items():
        by_a[a] += count
        by_b[b] += count
    total = sum(table.values())
    differing = sum(count for (a, b), count in table.items() if a != b)
    by_chance = total**2 - sum(count * by_b[label] for label, count in by_a.items())
    return 1 - total * differing / by_chance if by_chance else None


def alpha(tables: Sequence[tuple[int, TokenTable]]) -> float | None:
    """Nominal alpha, from every pair's tables, each with how many annotators saw its tokens."""
    # In whole numbers, so that the order in which the tables were filled changes no digit.
    scale = lcm(*[annotators - 1 for annotators, _ in tables])
    uses: dict[str | None, int] = defaultdict(int)
    differing = 0
    for annotators, table in tables:
        for (a, b), count in table.items():
            weight = count * scale // (annotators - 1)
            uses[a] += weight
            uses[b] += weight
            differing += 2 * weight * (a != b)
    total = sum(uses.values())
    by_chance = total**2 - sum(count**2 for count in uses.values())
    return 1 - (total - scale) * differing / by_chance if by_chance else None
