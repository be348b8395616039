"""What the rules leave to a person: the wording, the options, and what each option does."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from annotator.adjudication.details import attribute_values, with_details
from annotator.adjudication.identity import digest, relation_fingerprint
from annotator.adjudication.marks import Link
from annotator.adjudication.records import (
    ChosenEnd,
    ChosenRelation,
    Dispute,
    Effect,
    Option,
    Question,
)
from annotator.layer import Entity, Relation
from annotator.schema import Schema
from annotator.spans import covered

_LONGEST_QUOTE = 60

_Choice = tuple[Option, Effect]


class Source(Struct, frozen=True):
    """An annotator's item that a question rests on."""

    annotator: str
    item: Entity | Relation
    fingerprint: str


def link_source(link: Link) -> Source:
    fingerprint = relation_fingerprint(link.relation, link.source.key, link.target.key)
    return Source(link.annotator, link.relation, fingerprint)


def quoted(text: str, entity: Entity) -> str:
    words = " ".join(covered(text, entity.spans).split())
    return f"“{words if len(words) <= _LONGEST_QUOTE else words[:_LONGEST_QUOTE] + '…'}”"


def ask_vague(
    text: str, links: list[Link], labels: list[str], source: Entity, target: Entity
) -> Dispute:
    """`labels` are the valid ones on the pair, the vague one last."""
    ends = ChosenEnd(source.spans, source.label), ChosenEnd(target.spans, target.label)
    chosen = [_chosen(links, label, label, ends) for label in labels]
    choices = [
        (Option(digest(label), label, _authors(links, label)), Effect((relation,)))
        for label, relation in zip(labels, chosen, strict=True)
    ]
    two = len(labels) == 2
    choices.append((Option("all", "Both" if two else "All of them"), Effect(tuple(chosen))))
    choices.append((Option("none", "Neither" if two else "None of them"), Effect()))
    prompt = f"Which relation leads from {quoted(text, source)} to {quoted(text, target)}?"
    return _dispute("vague relation", prompt, (source, target), map(link_source, links), choices)


def ask_broken(
    text: str, links: list[Link], source: Entity, target: Entity, schema: Schema
) -> Dispute:
    versions: dict[tuple[str, str, str], list[Link]] = {}
    for link in sorted(links, key=lambda link: (link.source.key, link.target.key)):
        if link.valid_for_author:
            version = link.relation.label, link.source.label, link.target.label
            versions.setdefault(version, []).append(link)
    choices = [
        _restore(text, links, versions[version], source, target) for version in sorted(versions)
    ]
    labels = sorted({version[0] for version in versions})
    vague = schema.vague_relation
    if vague is not None and schema.allows(vague, source.label, target.label):
        ends = ChosenEnd(source.spans, source.label), ChosenEnd(target.spans, target.label)
        for label in labels:
            option = Option(digest(label, vague), f"Change {label} to {vague}")
            choices.append((option, Effect((_chosen(links, label, vague, ends),))))
    choices.append((Option("none", "Leave the relation out"), Effect()))
    prompt = (
        f"What should become of {' and '.join(labels)} from {quoted(text, source)} to "
        f"{quoted(text, target)}, which cannot join {source.label} to {target.label}?"
    )
    return _dispute("broken by merging", prompt, (source, target), map(link_source, links), choices)


def ask_attributes(
    subject: str, entities: tuple[Entity, ...], sources: list[Source]
) -> list[Dispute]:
    """A question for each attribute to which the items give several values."""
    disputes = []
    for name, values in attribute_values(source.item for source in sources).items():
        if len(values) == 1:
            continue
        behind = [source for source in sources if name in source.item.attributes]
        choices = []
        for value in values:
            authors = {s.annotator for s in behind if s.item.attributes[name] == value}
            title = value if isinstance(value, str) else "Yes" if value else "No"
            option = Option(digest(value), title, tuple(sorted(authors)))
            choices.append((option, Effect(value=value)))
        choices.append((Option("none", "Leave it unset"), Effect()))
        prompt = f"Which value of {name} is right for {subject}?"
        disputes.append(_dispute("attributes", prompt, entities, behind, choices, name))
    return disputes


def _restore(
    text: str, links: list[Link], version: list[Link], source: Entity, target: Entity
) -> _Choice:
    """The option that keeps a relation by giving its ends the labels that its author gave them."""
    link = version[0]
    label = link.relation.label
    ends, changes = [], []
    for mark, gold in (link.source, source), (link.target, target):
        ends.append(ChosenEnd(mark.spans, mark.label, restored=mark.label != gold.label))
        if mark.label != gold.label:
            changes.append(f"{quoted(text, gold)} as {mark.label}")
    option = Option(
        digest(label, link.source.label, link.target.label),
        f"Keep {label}, with {' and '.join(changes)}",
        _authors(version, label),
    )
    return option, Effect((_chosen(links, label, label, ends),))


def _chosen(links: list[Link], given: str, label: str, ends: Sequence[ChosenEnd]) -> ChosenRelation:
    items = [link.relation for link in links if link.relation.label == given]
    relation = with_details(Relation("", label, "", "", origin="person"), items)
    return ChosenRelation(relation, given, ends[0], ends[1])


def _authors(links: list[Link], label: str) -> tuple[str, ...]:
    return tuple(sorted({link.annotator for link in links if link.relation.label == label}))


def _dispute(
    rule: str,
    prompt: str,
    entities: tuple[Entity, ...],
    sources: Iterable[Source],
    choices: list[_Choice],
    attribute: str | None = None,
) -> Dispute:
    fingerprints = dict(Counter(sorted(source.fingerprint for source in sources)))
    question = Question(
        "q" + digest(attribute, list(fingerprints)),
        rule,
        prompt,
        tuple([entity.id for entity in entities]),
        tuple([option for option, _ in choices]),
    )
    effects = {option.id: effect for option, effect in choices}
    return Dispute(question, fingerprints, effects, attribute)
