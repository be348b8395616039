"""A document's differences as short codes, so that the queue filters by one substring.

A difference gives a word for each of its kinds, labels and rules together: kind, label, rule, and
the kind again. Any one, two or three of them are then a stretch of that word.
"""

from functools import lru_cache
from typing import get_args

from annotator.adjudication import Outcome
from annotator.adjudication.differences import Kind
from annotator.adjudication.identity import digest

KINDS: tuple[Kind, ...] = get_args(Kind)


def facets_of(outcome: Outcome) -> str:
    words = {
        _word(kind, label, ruling.rule)
        for case in outcome.differing
        for label in case.labels or [""]
        for kind in case.kinds
        for ruling in case.rulings
    }
    return " ".join(sorted(words))


def facet(kind: Kind | None = None, label: str | None = None, rule: str | None = None) -> str:
    """What the facets of a document with such a difference contain."""
    k = f"k{KINDS.index(kind)}" if kind else ""
    v = f"v{digest(label)[:8]}" if label is not None else ""
    r = f"r{digest(rule)[:4]}" if rule is not None else ""
    return k + v + r if v else r + k


def kinds_in(facets: str) -> list[Kind]:
    return [kind for kind in KINDS if facet(kind) in facets]


@lru_cache(maxsize=4096)
def _word(kind: Kind, label: str, rule: str) -> str:
    return facet(kind, label, rule) + facet(kind)
