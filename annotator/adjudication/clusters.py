"""Comparing: which marks stand for the same entity. Label frequencies play no part in it."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations
from math import fsum

from msgspec import Struct

from annotator.adjudication.identity import EntityKey
from annotator.adjudication.marks import Link, Mark
from annotator.adjudication.rules import Ruling, longest_span, split
from annotator.agreement import MODES, compare, score
from annotator.layer import Layer
from annotator.matching import Candidate, best_matching, overlaps
from annotator.spans import extent, size


class Cluster(Struct, eq=False, gc=False):
    """Marks that become one gold entity, and what the rules have said about it so far."""

    marks: list[Mark]
    longest: Mark
    annotators: set[str]
    label: str
    rulings: tuple[Ruling, ...] = ()
    dropped: bool = False


Homes = dict[Mark, Cluster]
"""Each mark's cluster. Marks are in the order of the text."""


def merging_order(text: str, layers: Mapping[str, Layer]) -> list[str]:
    """The annotators who marked anything, the one who agrees most with the others first."""
    names = [name for name, layer in layers.items() if layer.entities]
    if len(names) <= 2:
        return names
    distances: dict[str, list[list[float]]] = {name: [] for name in names}
    for a, b in combinations(names, 2):
        modes = score(compare(text, layers[a], layers[b])).modes
        disagreement = [0 if (f1 := modes[m].micro_f1) is None else 1 - f1 for m in MODES]
        distances[a].append(disagreement)
        distances[b].append(disagreement)

    def rank(name: str) -> tuple[list[float], list[EntityKey]]:
        return (
            [fsum(mode) for mode in zip(*distances[name], strict=True)],
            sorted((extent(text, e.spans), e.label) for e in layers[name].entities),
        )

    return sorted(names, key=rank)


def cluster_marks(marks: list[Mark], links: list[Link], order: list[str]) -> Homes:
    homes = {mark: Cluster([mark], mark, set(mark.annotators), mark.label) for mark in marks}
    loose = [i for i, mark in enumerate(marks) if len(mark.annotators) < len(order)]
    if not loose:
        return homes
    shared = overlaps([marks[i].extent for i in loose], [mark.extent for mark in marks])
    near = {i: others for i, others in zip(loose, shared, strict=True) if len(others) > 1}
    if near:
        for step in range(1, len(order)):
            _pair(marks, near, homes, set(order[:step]), order[step])
        _join_pieces(marks, near, homes, links)
    return homes


def _pair(
    marks: list[Mark],
    near: dict[int, dict[int, int]],
    homes: Homes,
    merged: set[str],
    annotator: str,
) -> None:
    """Pair the marks that are new with this annotator and the clusters so far, as in S0T0."""
    candidates = []
    for i, others in near.items():
        mark = marks[i]
        if annotator not in mark.annotators or not merged.isdisjoint(mark.annotators):
            continue
        for j, overlap in others.items():
            cluster = homes[marks[j]]
            if (
                cluster.longest is marks[j]
                and cluster.annotators.isdisjoint(mark.annotators)
                and not merged.isdisjoint(cluster.annotators)
            ):
                same_label = mark.label in [member.label for member in cluster.marks]
                same_extent = mark.extent == marks[j].extent
                candidates.append(Candidate(j, i, same_label, same_extent, overlap))
    keys = [mark.key for mark in marks]
    for pair in best_matching(candidates, keys, keys):
        move(homes[marks[pair.b]], homes[marks[pair.a]], homes)


def _join_pieces(
    marks: list[Mark], near: dict[int, dict[int, int]], homes: Homes, links: list[Link]
) -> None:
    """Apply the split rule to each cluster that pairing left beside a longer span."""
    around: defaultdict[Cluster, list[Mark]] = defaultdict(list)
    containers: defaultdict[Cluster, set[Cluster]] = defaultdict(set)
    for i, others in near.items():
        piece = homes[marks[i]]
        for j, overlap in others.items():
            if homes[marks[j]] is not piece:
                around[piece].append(marks[j])
                if piece.longest is marks[i] and overlap == size(marks[i].extent):
                    containers[piece].add(homes[marks[j]])
    if not containers:
        return
    linked: defaultdict[Cluster, list[Mark]] = defaultdict(list)
    for link in links:
        source, target = homes[link.source], homes[link.target]
        if source is not target:
            linked[source].append(link.target)
            linked[target].append(link.source)

    # All are judged before any moves, so that the order of the pieces cannot matter.
    joins = [
        (piece, whole)
        for piece, (whole, *rivals) in containers.items()
        if not rivals
        and not piece.annotators.isdisjoint(whole.annotators)
        and split(piece.marks, whole.longest, around[piece], linked[piece])
    ]
    for piece, whole in joins:
        move(piece, whole, homes)
        whole.rulings = (Ruling("split"),)


def move(cluster: Cluster, into: Cluster, homes: Homes) -> None:
    into.marks += cluster.marks
    into.longest = longest_span([into.longest, cluster.longest])
    into.annotators |= cluster.annotators
    for mark in cluster.marks:
        homes[mark] = into
