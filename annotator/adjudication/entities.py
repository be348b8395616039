"""The entity rules, in their order: labels, keep other, then which entities stay."""

from collections import defaultdict

from annotator.adjudication import rules
from annotator.adjudication.clusters import Cluster, Homes
from annotator.adjudication.frequencies import Frequencies
from annotator.adjudication.marks import Link
from annotator.adjudication.rules import DUPLICATE, PAIR, Rulebook, Ruling
from annotator.schema import Schema

_ONE_SIDED = Ruling("one-sided entity")
_ALL_INVALID = Ruling("one-sided entity", "all its relations are invalid")


def judge_entities(homes: Homes, links: list[Link], book: Rulebook) -> list[Cluster]:
    """The clusters in the order of the text, each with its label and its rulings."""
    clusters = list(dict.fromkeys(homes.values()))
    if len(clusters) < len(homes):
        for cluster in clusters:
            if len(cluster.marks) > 1:
                _explain_span(cluster)
                _choose_label(cluster, book.schema, book.frequencies)
        _keep_other(homes, links, book.schema)

    relations: defaultdict[Cluster, list[Link]] = defaultdict(list)
    for link in links:
        relations[homes[link.source]].append(link)
        relations[homes[link.target]].append(link)
    for cluster in clusters:
        _keep_or_drop(cluster, relations[cluster], book.settings.min_votes)
    return clusters


def _explain_span(cluster: Cluster) -> None:
    sizes = sorted({mark.extent: mark.size for mark in cluster.marks}.values(), reverse=True)
    if len(sizes) > 1:
        reason = f"{sizes[0]} characters against {sizes[1]}"
        if sizes[0] == sizes[1]:
            reason += ", and it starts first"
        cluster.rulings += (Ruling("longest span", reason),)


def _choose_label(cluster: Cluster, schema: Schema, frequencies: Frequencies) -> None:
    votes: dict[str, set[str]] = {}
    for mark in cluster.marks:
        votes.setdefault(mark.label, set()).update(mark.annotators)
    if len(votes) == 1:
        return
    leaders, by_votes = rules.most_votes(votes, votes)
    if len(leaders) < len(votes):
        cluster.rulings += (by_votes,)
    labels = rules.general_label(leaders, schema)
    if len(labels) < len(leaders):
        reason = f"{' and '.join(sorted(labels))} over {' and '.join(sorted({*leaders} - labels))}"
        cluster.rulings += (Ruling("general label", reason),)
    if len(labels) == 1:
        cluster.label = labels.pop()
    else:
        counts = frequencies.entities
        cluster.label, reason = rules.frequent_label(labels, counts, schema.entity_labels)
        cluster.rulings += (Ruling("frequent label", reason),)


def _keep_other(homes: Homes, links: list[Link], schema: Schema) -> None:
    # All are judged on the winning labels before any changes, so that their order cannot matter.
    needed: defaultdict[tuple[Cluster, str], set[str]] = defaultdict(set)
    for link in links:
        source, target = homes[link.source], homes[link.target]
        if source is not target:
            for end in rules.keep_other(link, source.label, target.label, schema):
                needed[homes[end], end.label].add(link.label)
    for (cluster, wildcard), relations in needed.items():
        reason = f"{' and '.join(sorted(relations))} would be invalid with {cluster.label}"
        about_span = [r for r in cluster.rulings if r.rule in ("split", "longest span")]
        cluster.rulings = (*about_span, Ruling("keep other", reason))
        cluster.label = wildcard


def _keep_or_drop(cluster: Cluster, links: list[Link], min_votes: int) -> None:
    votes = len(cluster.annotators)
    if too_few := rules.minimum_votes(votes, min_votes):
        cluster.rulings, cluster.dropped = (too_few,), True
    elif votes == 1:
        cluster.dropped = not rules.one_sided_entity(links)
        cluster.rulings = (_ALL_INVALID if cluster.dropped else _ONE_SIDED,)
    elif not cluster.rulings:
        cluster.rulings = (PAIR,)
    for mark in cluster.marks:
        if len(mark.entities) > len(mark.annotators) and not cluster.dropped:
            cluster.rulings += (DUPLICATE,)
