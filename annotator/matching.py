"""Which items of two layers belong together: overlaps, and the best one-to-one matching."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from typing import Any

from msgspec import Struct

from annotator.errors import InputError
from annotator.spans import Extent, closed_up

MAX_CANDIDATES = 1_000_000
"""Overlapping pairs in one document. It takes some hundreds of entities on one word."""

_USUAL_RUNS = 3
"""Words in an entity. With more on average, it pays to close up the gaps between them."""

Content = tuple[Any, ...]
"""What an item is, whatever its id or place in the layer: its position, then its label."""


class Candidate(Struct, gc=False):
    """Item `a` of one layer could match item `b` of the other. The rest says how well."""

    a: int
    b: int
    same_label: bool
    same_extents: int
    """For relations it counts the ends."""
    overlap: int
    strictest: int = 0
    """Where modes loosen step by step, the first one in which the two match."""


def check_candidates(count: int) -> None:
    if count > MAX_CANDIDATES:
        raise InputError(
            f"more than {MAX_CANDIDATES:,} pairs of items overlap in one document, which is too "
            "many to compare; remove the repeated items or split the document"
        )


def overlaps(a: Sequence[Extent], b: Sequence[Extent]) -> list[dict[int, int]]:
    """For each extent of `a`, the extents of `b` that it intersects and by how many positions."""
    shared: list[dict[int, int]] = [{} for _ in a]
    extents = [*a, *b]
    if sum(map(len, extents)) > _USUAL_RUNS * len(extents):
        # The sweep meets a pair once for every run that the two share.
        extents = closed_up(extents)
        a, b = extents[: len(a)], extents[len(a) :]
    runs = [(start, end, True, i) for i, extent in enumerate(a) for start, end in extent]
    runs += [(start, end, False, j) for j, extent in enumerate(b) for start, end in extent]
    runs.sort()
    begun: list[list[tuple[int, int]]] = [[], []]
    count = 0
    for start, end, in_a, index in runs:
        begun[in_a].append((end, index))
        unfinished = []
        for run in begun[not in_a]:
            if run[0] > start:
                unfinished.append(run)
                row, j = (shared[index], run[1]) if in_a else (shared[run[1]], index)
                if j not in row:
                    row[j] = 0
                    count += 1
                    check_candidates(count)
                row[j] += (end if end < run[0] else run[0]) - start
        begun[not in_a] = unfinished
    return shared


def is_one_to_one(candidates: Sequence[Candidate]) -> bool:
    count = len(candidates)
    return count < 2 or len({c.a for c in candidates}) == count == len({c.b for c in candidates})


def components(candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    """The candidates in groups that share no item, so that each can be matched alone."""
    by_a, by_b = defaultdict(list), defaultdict(list)
    for candidate in candidates:
        by_a[candidate.a].append(candidate)
        by_b[candidate.b].append(candidate.a)
    groups = []
    while by_a:
        _, group = by_a.popitem()
        for candidate in group:  # The group grows as it is read.
            if candidate.b in by_b:
                for rival in filter(by_a.__contains__, by_b.pop(candidate.b)):
                    group += by_a.pop(rival)
        groups.append(group)
    return groups


def best_matching(
    candidates: Sequence[Candidate], a: Sequence[Content], b: Sequence[Content]
) -> list[Candidate]:
    """As many pairs as possible; then the most equal labels, equal extents and overlap.

    A tie that is left goes by the items' content, so neither their order nor which layer is `a`
    changes the result, and nor does an item elsewhere in the document.
    """
    if is_one_to_one(candidates):
        return list(candidates)
    return [pair for group in components(candidates) for pair in _match_group(group, a, b)]


def _match_group(
    group: list[Candidate], a: Sequence[Content], b: Sequence[Content]
) -> list[Candidate]:
    if len(group) == 1:
        return group
    a_items = sorted({c.a for c in group}, key=a.__getitem__)
    b_items = sorted({c.b for c in group}, key=b.__getitem__)
    if len(a_items) == 1 or len(b_items) == 1:
        return [
            min(group, key=lambda c: (-c.same_label, -c.same_extents, -c.overlap, a[c.a], b[c.b]))
        ]
    a_rank = {item: rank for rank, item in enumerate(a_items)}
    b_rank = {item: rank for rank, item in enumerate(b_items)}
    cells = [(a_rank[c.a], b_rank[c.b]) for c in group]
    # The solver breaks ties by rank, so content must also settle which side its rows are.
    if (len(a_items), [a[i] for i in a_items]) > (len(b_items), [b[j] for j in b_items]):
        cells = [(column, row) for row, column in cells]
    costs: list[dict[int, int]] = [{} for _ in range(min(len(a_items), len(b_items)))]
    for (row, column), cost in zip(cells, _costs(group), strict=True):
        costs[row][column] = cost
    assigned = _Assignment(costs).column_of
    return [c for c, (row, column) in zip(group, cells, strict=True) if assigned[row] == column]


def _costs(group: list[Candidate]) -> list[int]:
    """One number for each candidate, in which a preference outweighs the sum of all later ones."""
    extent = sum([c.overlap for c in group]) + 1
    label = extent * (sum([c.same_extents for c in group]) + 1)
    pair = label * (len(group) + 1)
    return [-(pair + c.same_label * label + c.same_extents * extent + c.overlap) for c in group]


class _Assignment:
    """The cheapest assignment of rows to columns, by shortest augmenting paths on a sparse graph.

    Each row has a column of its own, `~row`, that costs nothing and stands for staying unmatched.
    """

    def __init__(self, costs: list[dict[int, int]]) -> None:
        self.costs = costs
        self.column_of: dict[int, int] = {}
        self.row_of: dict[int, int] = {}
        self.price: defaultdict[int, int] = defaultdict(int)
        # A search only passes through rows already placed. Placing every second row, then every
        # second of the rest, and so on, keeps a long chain of overlaps at n log n.
        for row in sorted(range(len(costs)), key=lambda row: (row + 1) & -(row + 1)):
            costs[row][~row] = 0
            self._place(row)

    def _place(self, new_row: int) -> None:
        costs, price, row_of = self.costs, self.price, self.row_of
        distance = {column: cost - price[column] for column, cost in costs[new_row].items()}
        reached_from = dict.fromkeys(distance, new_row)
        # At equal distance a free column comes first, which ends the search.
        queue = [(length, column in row_of, column) for column, length in distance.items()]
        heapify(queue)
        passed = []
        while True:
            length, taken, column = heappop(queue)
            if not taken:
                break
            if length > distance[column]:
                continue
            passed.append(column)
            row = row_of[column]
            base = length - costs[row][column] + price[column]
            for other, cost in costs[row].items():
                further = base + cost - price[other]
                if other not in distance or further < distance[other]:
                    distance[other] = further
                    reached_from[other] = row
                    heappush(queue, (further, other in row_of, other))
        for other in passed:
            price[other] += distance[other] - length
        while True:
            row = row_of[column] = reached_from[column]
            column, self.column_of[row] = self.column_of.get(row, column), column
            if row == new_row:
                return
