"""From the totals of some pairs to what a reader wants: scores, causes and confusions."""

from collections import Counter
from collections.abc import Sequence
from math import comb

from msgspec import Struct

from annotator.agreement.chance import TokenTable, alpha, kappa, observed
from annotator.agreement.counts import Counts, mean_scores, score, shift
from annotator.agreement.outcomes import CAUSES, MODES, Cause, Kind, cause
from annotator.agreement.totals import Panel, Totals
from annotator.scores import ModeIntervals, ModeScore, mean


class TokenScores(Struct):
    """`observed` and `kappa` are means over the pairs. `alpha` takes all annotators at once."""

    count: int
    observed: float | None
    kappa: float | None
    alpha: float | None


class Summary(Struct):
    documents: int
    modes: dict[str, ModeScore]
    intervals: dict[str, ModeIntervals]
    tokens: TokenScores


class Cost(Struct):
    """The cases that a cause leaves without a strict match, and the micro F1 that this costs."""

    kind: Kind
    cause: Cause
    cases: int
    f1: float | None


class Confusion(Struct):
    """How often A's label met B's. Where one of them missed the item, that label is null."""

    kind: Kind
    a: str | None
    b: str | None
    count: int


def summarise(pairs: Sequence[Totals]) -> Summary:
    """Of one pair, or of all pairs."""
    tables = [_token_table(pair) for pair in pairs]
    panels = [panel for pair in pairs for panel in pair.panels.items()]
    if len(pairs) == 1:
        panels = [(2, Panel(pairs[0].counts.documents, tables[0]))]
    # A document that n annotators submitted is in the totals of every two of them.
    documents = round(sum(panel.documents / comb(n, 2) for n, panel in panels))
    tokens = TokenScores(
        round(sum(sum(panel.tokens.values()) / comb(n, 2) for n, panel in panels)),
        mean(map(observed, tables)),
        mean(map(kappa, tables)),
        alpha([(n, panel.tokens) for n, panel in panels]),
    )
    modes = mean_scores([score(pair.counts) for pair in pairs]).modes
    return Summary(documents, modes, _intervals(pairs, documents), tokens)


def costs(pairs: Sequence[Counts]) -> list[Cost]:
    """For each kind, the costs and the strictest mode's micro F1 add up to 1."""
    found = []
    for kind, causes in CAUSES.items():
        tallies = [_by_cause(pair, kind) for pair in pairs]
        for name in causes:
            share = mean(items[name] / items.total() for items, _ in tallies if items)
            found.append(Cost(kind, name, sum(cases[name] for _, cases in tallies), share))
    return found


def confusions(pairs: Sequence[Counts]) -> list[Confusion]:
    cells: Counter[tuple[Kind, str | None, str | None]] = Counter()
    for pair in pairs:
        for outcome, count in pair.outcomes.items():
            cells[outcome.kind, outcome.a, outcome.b] += count
    found = [Confusion(*cell, count) for cell, count in cells.items()]
    return sorted(found, key=lambda cell: (cell.kind, cell.a or "", cell.b or ""))


def _token_table(pair: Totals) -> TokenTable:
    table: TokenTable = {}
    for panel in pair.panels.values():
        shift(table, panel.tokens, 1)
    return table


def _intervals(pairs: Sequence[Totals], documents: int) -> dict[str, ModeIntervals]:
    if documents < 2:
        return dict.fromkeys(MODES, ModeIntervals(None, None, {}))
    from annotator.agreement.bootstrap import intervals

    return intervals([pair.buckets for pair in pairs])


def _by_cause(counts: Counts, kind: Kind) -> tuple[Counter[Cause | None], Counter[Cause | None]]:
    """The items with each cause, and the cases with such an item."""
    items: Counter[Cause | None] = Counter()
    cases: Counter[Cause | None] = Counter()
    for outcome, count in counts.outcomes.items():
        if outcome.kind == kind:
            causes = [cause(kind, modes) for _, _, modes in outcome.items()]
            for name in set(causes):
                items[name] += count * causes.count(name)
                cases[name] += count
    return items, cases
