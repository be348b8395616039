"""The annotators' items grouped into cases, and the ways in which each differs.

The groups depend on the layers alone, never on frequencies, settings or decisions. That is why a
decision finds its case again in any later run.
"""

from collections.abc import Iterator, Mapping

from msgspec import structs

from annotator.adjudication.cases import EntityCase, RelationCase, case_id
from annotator.adjudication.clusters import Cluster, Homes, cluster_marks, merging_order
from annotator.adjudication.decisions import ChosenEntity
from annotator.adjudication.differences import Kind
from annotator.adjudication.entities import judge_entities
from annotator.adjudication.marks import Link, read_layers
from annotator.adjudication.rules import Rulebook
from annotator.layer import Layer
from annotator.spans import Extents


class Comparison:
    """All that no person's step can change. Outcomes share it, and work on copies of its cases."""

    def __init__(self, text: str, layers: Mapping[str, Layer], book: Rulebook) -> None:
        self.text, self.layers, self.book = text, layers, book
        if len(layers) == 1:
            # Nobody else was asked, so no item could have a second vote.
            book = structs.replace(book, settings=structs.replace(book.settings, min_votes=1))
        self.applied = book
        self.extents = Extents(text)
        self.marks, links = read_layers(self.extents, layers, book.schema)
        homes = cluster_marks(self.marks, links, merging_order(self.extents, layers, book.schema))
        clusters = judge_entities(homes, links, book)
        self.entities = [_entity_case(each, len(layers), book.settings.off) for each in clusters]
        self.relations = list(_relation_cases(links, homes, clusters, len(layers)))


def _entity_case(cluster: Cluster, annotators: int, off: frozenset[str]) -> EntityCase:
    longest = cluster.longest
    names: tuple[str, ...] = (longest.id,)
    sources = names
    if len(cluster.marks) > 1:
        sources = tuple(sorted([mark.id for mark in cluster.marks]))
        names += tuple([id for id in sources if id != longest.id])
    case = EntityCase(
        id=case_id(sources),
        sources=sources,
        marks=cluster.marks,
        kinds=_entity_kinds(cluster, annotators),
        rulings=cluster.rulings,
    )
    if cluster.dropped:
        case.kinds = case.kinds or ("one-sided",)
    else:
        case.ruled = (ChosenEntity(names, cluster.label, longest.spans),)
    if off and any(ruling.rule in off for ruling in cluster.rulings):
        case.state = "open"
    return case


def _entity_kinds(cluster: Cluster, annotators: int) -> tuple[Kind, ...]:
    kinds: list[Kind] = []
    if len(cluster.marks) > 1:
        if sum([len(mark.annotators) for mark in cluster.marks]) > len(cluster.annotators):
            kinds.append("split")
        elif len({mark.extent for mark in cluster.marks}) > 1:
            kinds.append("boundary")
        if len({mark.label for mark in cluster.marks}) > 1:
            kinds.append("label")
    if len(cluster.annotators) < annotators:
        kinds.append("one-sided")
    return tuple(kinds)


def _relation_cases(
    links: list[Link], homes: Homes, clusters: list[Cluster], annotators: int
) -> Iterator[RelationCase]:
    """One for each ordered pair, or for both directions where annotators chose different ones."""
    place = {cluster: i for i, cluster in enumerate(clusters)}
    pairs: dict[tuple[int, int], list[Link]] = {}
    for link in links:
        pairs.setdefault((place[homes[link.source]], place[homes[link.target]]), []).append(link)
    for pair in sorted(pairs):
        group, back = pairs[pair], pairs.get((pair[1], pair[0]))
        turned = back is not None and _cross(group, back)
        if back is not None and turned:
            if pair[0] > pair[1]:
                continue
            group = group + back
        if len(group) > 1:
            group.sort(key=lambda link: (link.label, link.source.id, link.target.id))
        kinds = _relation_kinds(group, annotators)
        kinds = ("direction", *kinds) if turned else kinds
        sources = tuple(sorted({link.id for link in group}))
        yield RelationCase(id=case_id(sources), sources=sources, links=group, kinds=kinds)


def _cross(forth: list[Link], back: list[Link]) -> bool:
    """Whether each direction has an annotator that the other lacks."""
    one, other = ({link.annotator for link in links} for links in (forth, back))
    return not (one <= other or other <= one)


def _relation_kinds(links: list[Link], annotators: int) -> tuple[Kind, ...]:
    sides: dict[str, set[str]] = {}
    for link in links:
        sides.setdefault(link.annotator, set()).add(link.label)
    ways = sorted(sides.values(), key=len)
    relabelled = not all(way <= ways[-1] for way in ways)
    missed = len(sides) < annotators or len(ways[0]) < len(ways[-1])
    kinds: tuple[Kind, ...] = ("label",) if relabelled else ()
    return (*kinds, "one-sided") if missed else kinds
