"""The relation rules, in their order, for the labels on one ordered pair of merged entities."""

from itertools import combinations
from typing import Literal

from msgspec import Struct

from annotator.adjudication import rules
from annotator.adjudication.frequencies import Frequencies
from annotator.adjudication.marks import Link
from annotator.adjudication.rules import PAIR, Rulebook, Ruling, Votes
from annotator.schema import Schema

_ONE_SIDED = Ruling("one-sided relation")


class Verdict(Struct, frozen=True, gc=False):
    """A relation must `wait` while one of its ends is a question."""

    action: Literal["keep", "drop", "ask", "wait"]
    ruling: Ruling
    beat_opposite: bool = False


def judge_pair(links: list[Link], source: str, target: str, book: Rulebook) -> dict[str, Verdict]:
    """A verdict for each label that anyone put on a pair with these entity labels."""
    schema, frequencies, min_votes = book.schema, book.frequencies, book.settings.min_votes
    votes: dict[str, set[str]] = {}
    for link in links:
        votes.setdefault(link.label, set()).add(link.annotator)
    annotators = len({link.annotator for link in links})
    if ruling := rules.minimum_votes(annotators, min_votes):
        return dict.fromkeys(votes, Verdict("drop", ruling))

    valid = rules.valid_relation(votes, source, target, schema)
    side_by_side = rules.one_sided_relation(votes, annotators)
    verdicts = {}
    if len(valid) < len(votes):
        rule = "one-sided relation" if side_by_side else "valid relation"
        for label in votes.keys() - valid:
            reason = f"{label} cannot join {source} to {target}"
            verdicts[label] = Verdict("drop", Ruling(rule, reason))
        for link in rules.broken_by_merging(links, valid):
            reason = verdicts[link.label].ruling.reason
            verdicts[link.label] = Verdict("ask", Ruling("broken by merging", reason))

    if side_by_side:
        verdicts |= _keep_each(valid, votes, schema, frequencies, min_votes)
    elif rules.vague_relation(valid, schema):
        verdicts |= dict.fromkeys(valid, Verdict("ask", Ruling("vague relation")))
    elif len(valid) > 1:
        verdicts |= _choose_one(valid, votes, schema, frequencies)
    elif valid:
        verdicts[valid[0]] = Verdict("keep", Ruling("valid relation") if verdicts else PAIR)
    return verdicts


def _keep_each(
    valid: list[str], votes: Votes, schema: Schema, frequencies: Frequencies, min_votes: int
) -> dict[str, Verdict]:
    verdicts = {}
    for label in valid:
        if too_few := rules.minimum_votes(len(votes[label]), min_votes):
            verdicts[label] = Verdict("drop", too_few)
        else:
            verdicts[label] = Verdict("keep", PAIR if len(votes[label]) > 1 else _ONE_SIDED)
    for labels in combinations(valid, 2):
        standing = all(verdicts[label].action == "keep" for label in labels)
        if standing and rules.opposite_relations(*labels, votes, schema):
            verdicts |= _choose_one(list(labels), votes, schema, frequencies)
    return verdicts


def _choose_one(
    labels: list[str], votes: Votes, schema: Schema, frequencies: Frequencies
) -> dict[str, Verdict]:
    leaders, ruling = rules.most_votes(labels, votes)
    winner = leaders[0]
    if len(leaders) > 1:
        counts = frequencies.relations
        winner, reason = rules.frequent_label(leaders, counts, schema.relation_labels)
        ruling = Ruling("frequent relation", reason)
    rivals = [label for label in labels if label != winner]
    beat_opposite = any(rules.opposite_relations(winner, rival, votes, schema) for rival in rivals)
    return {
        **dict.fromkeys(rivals, Verdict("drop", ruling)),
        winner: Verdict("keep", ruling, beat_opposite),
    }
