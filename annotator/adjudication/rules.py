"""Deciding: each rule by itself, under the name that the adjudicator sees."""

from collections.abc import Collection, Iterable, Mapping
from itertools import combinations

from msgspec import Struct

from annotator.adjudication.differences import Settings
from annotator.adjudication.frequencies import Frequencies
from annotator.adjudication.marks import Link, Mark
from annotator.schema import Schema

RULES = {
    "pair": "Items that the annotators marked alike become one.",
    "longest span": "Of spans that differ, the longest wins; of equally long ones, the first.",
    "general label": "Different labels of one group give way to the group's general label.",
    "frequent label": "Of other differing labels, the one that the annotators used more wins.",
    "keep other": "A wildcard label stays where its author's relation would be invalid without it.",
    "split": "Pieces join the one long span that another annotator put over them.",
    "one-sided entity": "An entity that one annotator marked stays, unless all its relations are "
    "invalid.",
    "valid relation": "A relation that the schema allows beats one that it does not.",
    "vague relation": "A person chooses between the vague relation and a specific one.",
    "frequent relation": "Of two valid relations, the one that the annotators used more wins.",
    "one-sided relation": "Where one annotator linked a pair, or gave it several labels, every "
    "valid label stays.",
    "broken by merging": "A person decides about a relation that the merged labels made invalid.",
    "attributes": "Attributes, concept ids and notes are pooled; a person chooses between values.",
    "votes": "With three or more annotators, the label that more of them chose wins.",
    "minimum votes": "An item that fewer annotators marked than the project asks for is dropped.",
    "duplicate": "Items of one annotator that are or become identical are one.",
    "self-loop": "A relation from an entity to itself is dropped.",
    "revised": "A person decides again where an annotator has changed what a person had decided.",
    "decision": "What a person decided stands, whatever the other rules say.",
}

SWITCHABLE = (
    "longest span",
    "general label",
    "frequent label",
    "keep other",
    "split",
    "one-sided entity",
    "valid relation",
    "frequent relation",
    "one-sided relation",
    "attributes",
    "votes",
)
"""The others only tidy up, or ask a person already."""

Votes = Mapping[str, set[str]]
"""The annotators who chose each label."""


class Rulebook(Struct, frozen=True):
    """All that the rules weigh, other than the document."""

    schema: Schema
    frequencies: Frequencies
    settings: Settings = Settings()


class Ruling(Struct, frozen=True, gc=False):
    rule: str
    reason: str = ""


PAIR = Ruling("pair")
DUPLICATE = Ruling("duplicate")
REVISED = Ruling("revised", "an annotator changed this after it was decided")


def longest_span(marks: Iterable[Mark]) -> Mark:
    return min(marks, key=lambda mark: (-mark.size, mark.key))


def split(
    piece: list[Mark],
    whole: Mark,
    under: Mapping[Mark, int],
    around: list[Mark],
    linked: list[Mark],
) -> bool:
    """Whether a piece that was left over joins `whole`.

    `under` has what `whole` overlaps, and by how much. The piece overlaps the marks `around` it.
    """
    return (
        all(m.label == whole.label and under.get(m) == m.size < whole.size for m in piece)
        and all(mark.annotators.isdisjoint(other.annotators) for mark in piece for other in around)
        and not any(other in under for other in linked)
    )


def most_votes(labels: Collection[str], votes: Votes) -> tuple[list[str], Ruling]:
    ranked = sorted(labels, key=lambda label: (-len(votes[label]), label))
    reason = " against ".join([f"{label} {len(votes[label])}" for label in ranked])
    leaders = [label for label in ranked if len(votes[label]) == len(votes[ranked[0]])]
    return leaders, Ruling("votes", f"votes: {reason}")


def general_label(labels: Collection[str], schema: Schema) -> set[str]:
    """The labels, with any that share a group replaced by its general label."""
    result = {label: label for label in labels}
    for a, b in combinations(labels, 2):
        if general := schema.general_label(a, b):
            result[a] = result[b] = general
    return set(result.values())


def frequent_label(
    labels: Collection[str], counts: Mapping[str, int], listed: Iterable[str]
) -> tuple[str, str]:
    """The winner among entity or relation labels, and why. `listed` has the schema's order."""
    ranked = [label for label in listed if label in labels]
    ranked.sort(key=lambda label: -counts.get(label, 0))
    reason = " against ".join([f"{label} {counts.get(label, 0):,}" for label in ranked])
    if counts.get(ranked[0], 0) == counts.get(ranked[1], 0):
        reason += f", and the schema lists {ranked[0]} first"
    return ranked[0], reason


def keep_other(link: Link, source: str, target: str, schema: Schema) -> list[Mark]:
    """The ends that stay wildcards, given the labels that won at the two ends."""
    ends = [end for end in (link.source, link.target) if end.label == schema.wildcard_entity]
    if ends and link.valid_for_author and not schema.allows(link.label, source, target):
        return ends
    return []


def one_sided_entity(links: Collection[Link]) -> bool:
    """Whether an entity that only one annotator marked stays, given its relations."""
    return not links or any(link.valid_for_author for link in links)


def valid_relation(labels: Iterable[str], source: str, target: str, schema: Schema) -> list[str]:
    return sorted([label for label in labels if schema.allows(label, source, target)])


def one_sided_relation(votes: Votes, annotators: int) -> bool:
    """Whether the labels on a pair stand side by side, rather than compete."""
    return annotators == 1 or sum(map(len, votes.values())) > annotators


def vague_relation(valid: Collection[str], schema: Schema) -> bool:
    return len(valid) > 1 and schema.vague_relation in valid


def opposite_relations(a: str, b: str, votes: Votes, schema: Schema) -> bool:
    """Whether annotators contradict each other. One who put both labels means both."""
    return schema.are_opposite(a, b) and votes[a].isdisjoint(votes[b])


def broken_by_merging(links: Iterable[Link], valid: Collection[str]) -> list[Link]:
    return [] if valid else [link for link in links if link.valid_for_author]


def minimum_votes(votes: int, minimum: int) -> Ruling | None:
    """The ruling against an item that has too few."""
    if votes >= minimum:
        return None
    return Ruling("minimum votes", f"{votes} of the {minimum} votes needed")
