"""Counts of outcomes, and the scores that are taken from them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec import Struct

from annotator.agreement.alignment import Items, align, items_of
from annotator.agreement.outcomes import MODES, MODES_OF, Kind, Outcome
from annotator.agreement.sections import sections
from annotator.collector import collector_paused
from annotator.layer import Layer
from annotator.schema import INFERRED, Schema
from annotator.scores import Scores, label_score, mean, mean_mode_score, mode_score
from annotator.spans import Extents

_Key = TypeVar("_Key")


class Counts(Struct, array_like=True):
    """What scores are made from, for one document or summed over many."""

    documents: int = 0
    outcomes: dict[Outcome, int] = {}

    def count(self, a: Items, b: Items) -> None:
        outcomes = self.outcomes
        for case in align(a, b):
            outcomes[case.outcome] = outcomes.get(case.outcome, 0) + 1

    def add(self, other: "Counts", times: int = 1) -> None:
        """With `times` of -1, it takes away what was once added."""
        self.documents += times * other.documents
        shift(self.outcomes, other.outcomes, times)

    def swapped(self) -> "Counts":
        """The counts with A and B exchanged."""
        return Counts(self.documents, {key.swapped(): n for key, n in self.outcomes.items()})


def shift(totals: dict[_Key, int], counts: Mapping[_Key, int], times: int) -> None:
    """A total that falls to nothing goes, since a rebuild would never have met its key."""
    for key, count in counts.items():
        if total := totals.get(key, 0) + times * count:
            totals[key] = total
        else:
            del totals[key]


@collector_paused()
def compare(text: str, a: Layer, b: Layer, schema: Schema = INFERRED) -> Counts:
    """The counts of one document that both authors have submitted."""
    counts, extents = Counts(1), Extents(text)
    for _, (first, second) in sections(text, (a, b)):
        counts.count(items_of(extents, first, schema), items_of(extents, second, schema))
    return counts


def score(counts: Counts) -> Scores:
    modes = {}
    for kind, names in MODES_OF.items():
        rows = _by_label(counts, kind)
        for step, name in enumerate(names, 1):
            labels = {
                label: label_score(a[0], b[0], a[step], b[step]) for label, (a, b) in rows.items()
            }
            modes[name] = mode_score(labels, mean(label.f1 for label in labels.values()))
    return Scores(counts.documents, modes)


def mean_scores(scores: Sequence[Scores]) -> Scores:
    """Over several pairs: counts are summed, and ratios averaged where they are defined."""
    names = scores[0].modes if scores else MODES
    return Scores(
        sum(pair.documents for pair in scores),
        {name: mean_mode_score([pair.modes[name] for pair in scores]) for name in names},
    )


def _by_label(counts: Counts, kind: Kind) -> dict[str, tuple[list[int], list[int]]]:
    """For each label and side: its items, then those with a match, mode by mode."""
    modes = len(MODES_OF[kind])
    rows: dict[str, tuple[list[int], list[int]]]
    rows = defaultdict(lambda: ([0] * (1 + modes), [0] * (1 + modes)))
    for outcome, count in counts.outcomes.items():
        if outcome.kind == kind:
            for side, label, bits in outcome.items():
                row = rows[label][side == "b"]
                row[0] += count
                for mode in range(modes):
                    if bits >> mode & 1:
                        row[1 + mode] += count
    return rows
