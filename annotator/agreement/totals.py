"""All that one document adds to agreement, and the running totals of that for each pair."""

from collections.abc import Sequence
from itertools import combinations
from zlib import crc32

from msgspec import Struct

from annotator.agreement.alignment import items_of
from annotator.agreement.chance import Tokens, TokenTable
from annotator.agreement.counts import Counts, shift
from annotator.agreement.outcomes import Kind
from annotator.agreement.sections import sections
from annotator.layer import Document, Layer
from annotator.schema import INFERRED, Schema
from annotator.spans import Extents

BUCKETS = 200
"""Documents fall into these by their ids. The bootstrap draws buckets, so its cost is fixed."""

Authors = tuple[int, int]
Buckets = dict[tuple[Kind, str, int], list[int]]
"""Both sides' items in each bucket, by kind, label and the modes in which they have a match."""


class Measure(Struct, array_like=True, gc=False):
    """One document, compared between every two of its annotators."""

    bucket: int = 0
    annotators: int = 0
    pairs: dict[Authors, tuple[Counts, TokenTable]] = {}


def measure(
    document: Document, layers: Sequence[tuple[int, Layer]], schema: Schema = INFERRED
) -> Measure:
    """Each layer comes with its author. The earlier of two is A."""
    text, authors = document.text, [author for author, _ in layers]
    pairs: dict[Authors, tuple[Counts, TokenTable]]
    pairs = {pair: (Counts(1), {}) for pair in combinations(authors, 2)}
    extents = Extents(text)
    for stretch, parts in sections(text, [layer for _, layer in layers]):
        found = [items_of(extents, part, schema) for part in parts]
        # Counting comes first, since it refuses a document that is too dense.
        for (counts, _), (a, b) in zip(pairs.values(), combinations(found, 2), strict=True):
            counts.count(a, b)
        tokens = Tokens(text, stretch)
        labelled = [tokens.labelled(items.entities) for items in found]
        for (_, table), both in zip(pairs.values(), combinations(labelled, 2), strict=True):
            tokens.tabulate(table, *both)
    return Measure(crc32(document.id.encode()) % BUCKETS, len(layers), pairs)


class Panel(Struct, array_like=True):
    """A pair's share of the documents that some number of annotators submitted."""

    documents: int = 0
    tokens: TokenTable = {}


class Totals(Struct, array_like=True):
    """The sum of one pair's measures. Its size depends on the labels, not on the documents."""

    counts: Counts
    panels: dict[int, Panel] = {}
    """By the number of annotators, which alpha and the count of distinct documents both need."""
    buckets: Buckets = {}

    def add(self, measure: Measure, authors: Authors, times: int = 1) -> None:
        """With `times` of -1, it takes away what was once added."""
        counts, tokens = measure.pairs[authors]
        self.counts.add(counts, times)

        panel = self.panels.get(measure.annotators) or Panel()
        self.panels[measure.annotators] = panel
        panel.documents += times
        shift(panel.tokens, tokens, times)
        if not panel.documents:
            del self.panels[measure.annotators]

        buckets, bucket = self.buckets, measure.bucket
        for outcome, count in counts.outcomes.items():
            for _, label, modes in outcome.items():
                key = outcome.kind, label, modes
                row = buckets.get(key) or buckets.setdefault(key, [0] * BUCKETS)
                row[bucket] += times * count
                if times < 0 and not any(row):
                    del buckets[key]


def add_measure(totals: dict[Authors, Totals], measure: Measure, times: int = 1) -> None:
    for authors in measure.pairs:
        if authors not in totals:
            totals[authors] = Totals(Counts())
        totals[authors].add(measure, authors, times)
