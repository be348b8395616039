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
from annotator.agreement.alignment import items_of
from annotator.layer import Layer
from annotator.matching import Candidate, best_matching, overlaps
from annotator.schema import Schema
from annotator.spans import Extents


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

_Near = dict[Mark, dict[Mark, int]]
"""For each mark that some annotator lacks and that overlaps another: what it overlaps, how much."""


def merging_order(extents: Extents, layers: Mapping[str, Layer], schema: Schema) -> list[str]:
    """The annotators who marked anything, the one who agrees most with the others first."""
    names = [name for name, layer in layers.items() if layer.entities]
    if len(names) <= 2:
        return names
    distances: dict[str, list[list[float]]] = {name: [] for name in names}
    for a, b in combinations(names, 2):
        modes = score(compare(extents.text, layers[a], layers[b], schema)).modes
        disagreement = [0 if (f1 := modes[m].micro_f1) is None else 1 - f1 for m in MODES]
        distances[a].append(disagreement)
        distances[b].append(disagreement)

    def rank(name: str) -> tuple[list[float], list[EntityKey]]:
        return (
            [fsum(mode) for mode in zip(*distances[name], strict=True)],
            sorted(items_of(extents, layers[name], schema).for_ties().entities),
        )

    return sorted(names, key=rank)


def cluster_marks(marks: list[Mark], links: list[Link], order: list[str]) -> Homes:
    homes = {mark: Cluster([mark], mark, mark.annotators, mark.label) for mark in marks}
    loose = [mark for mark in marks if len(mark.annotators) < len(order)]
    if not loose:
        return homes
    shared = overlaps([mark.extent for mark in loose], [mark.extent for mark in marks])
    near = {
        mark: {marks[j]: overlap for j, overlap in others.items()}
        for mark, others in zip(loose, shared, strict=True)
        if len(others) > 1
    }
    if near:
        for step in range(1, len(order)):
            _pair(near, homes, set(order[:step]), order[step])
        _join_pieces(near, homes, links)
    return homes


def _pair(near: _Near, homes: Homes, merged: set[str], annotator: str) -> None:
    """Pair the marks that are new with this annotator and the clusters so far, as in S0T0."""
    marks = list(near)
    place = {mark: i for i, mark in enumerate(marks)}
    candidates = []
    for mark, others in near.items():
        if annotator not in mark.annotators or not merged.isdisjoint(mark.annotators):
            continue
        for other, overlap in others.items():
            cluster = homes[other]
            if (
                cluster.longest is other
                and cluster.annotators.isdisjoint(mark.annotators)
                and not merged.isdisjoint(cluster.annotators)
            ):
                same_label = mark.label in [member.label for member in cluster.marks]
                same_extent = mark.extent == other.extent
                pair = Candidate(place[other], place[mark], same_label, same_extent, overlap)
                candidates.append(pair)
    keys = [mark.key for mark in marks]
    for pair in best_matching(candidates, keys, keys):
        _move(homes[marks[pair.b]], homes[marks[pair.a]], homes)


def _join_pieces(near: _Near, homes: Homes, links: list[Link]) -> None:
    """Apply the split rule to each cluster that pairing left inside a longer span."""
    around: defaultdict[Cluster, list[Mark]] = defaultdict(list)
    containers: defaultdict[Cluster, set[Cluster]] = defaultdict(set)
    for mark, others in near.items():
        piece = homes[mark]
        for other, overlap in others.items():
            if homes[other] is not piece:
                around[piece].append(other)
                if piece.longest is mark and overlap == mark.size:
                    containers[piece].add(homes[other])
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
        and whole.longest in near
        and split(piece.marks, whole.longest, near[whole.longest], around[piece], linked[piece])
    ]
    for piece, whole in joins:
        _move(piece, whole, homes)
        whole.rulings = (Ruling("split"),)


def _move(cluster: Cluster, into: Cluster, homes: Homes) -> None:
    into.marks += cluster.marks
    into.longest = longest_span([into.longest, cluster.longest])
    into.annotators = into.annotators | cluster.annotators
    for mark in cluster.marks:
        homes[mark] = into
