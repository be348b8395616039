"""What adjudication hands out and takes back. All of it can be stored as JSON."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from annotator.layer import Layer, Relation
from annotator.spans import Span

FateOutcome = Literal["kept", "merged", "dropped", "open"]


class Fate(Struct, frozen=True, gc=False):
    """What became of one annotator's entity or relation.

    It is `kept` if it alone made a gold item, and `merged` if others went into the same one.
    """

    annotator: str
    item: str
    outcome: FateOutcome
    rules: tuple[str, ...]
    gold: str | None = None
    """The gold item that it went into. One that is open over an attribute already has it."""
    reason: str = ""


class Option(Struct, frozen=True):
    id: str
    title: str
    annotators: tuple[str, ...] = ()


class Question(Struct, frozen=True):
    id: str
    rule: str
    prompt: str
    entities: tuple[str, ...]
    """The gold entity that it is about, or the source and the target of the relation."""
    options: tuple[Option, ...]


class ChosenEnd(Struct, frozen=True, omit_defaults=True):
    """An end on which the chosen relation is valid, for when a later run offers no such end."""

    spans: tuple[Span, ...]
    label: str
    restored: bool = False
    """The person chose this label over the merged one."""


class ChosenRelation(Struct, frozen=True):
    relation: Relation
    """Its label and details. Its id and ends depend on the run, and are blank."""
    stands_for: str
    """The label that the annotators gave it."""
    source: ChosenEnd
    target: ChosenEnd


class Effect(Struct, frozen=True, omit_defaults=True):
    """What an option puts into gold: relations, or a value for the attribute in dispute."""

    relations: tuple[ChosenRelation, ...] = ()
    value: str | bool | None = None


class Dispute(Struct, frozen=True, omit_defaults=True):
    """A question, with all that is needed to apply an answer to any later run."""

    question: Question
    sources: dict[str, int]
    """The fingerprints of the annotators' items behind it, and how many items have each."""
    effects: dict[str, Effect]
    """By option id."""
    attribute: str | None = None


class Decision(Struct, frozen=True):
    """A person's answer. It stands until one of the items behind the question is edited."""

    question: str
    option: str
    dispute: Dispute


class Proposal(Struct, frozen=True):
    """What the rules alone make of `layers`."""

    layers: dict[str, Layer]
    gold: Layer
    fates: tuple[Fate, ...]
    disputes: tuple[Dispute, ...]
    opposites: tuple[str, ...]
    valid: tuple[tuple[str, str, str], ...]
    """The relation, source and target labels that could meet here and that the schema allows."""

    @property
    def questions(self) -> tuple[Question, ...]:
        return tuple([dispute.question for dispute in self.disputes])


class Outcome(Struct, frozen=True):
    """A proposal with people's decisions applied."""

    gold: Layer
    """It leaves out what is still open."""
    questions: tuple[Question, ...]
    answers: dict[str, str]
    """The chosen option's id, by question id."""
    open: int
    fates: tuple[Fate, ...]
    opposites: tuple[str, ...]
    """The gold relations that won against their opposite, which a person should see first."""


def tally(fates: Iterable[Fate]) -> dict[str, dict[str, int]]:
    """How many items each rule kept, merged, dropped or left open. An item can meet several."""
    counts: dict[str, dict[str, int]] = {}
    for fate in fates:
        for rule in fate.rules:
            outcomes = counts.setdefault(rule, {})
            outcomes[fate.outcome] = outcomes.get(fate.outcome, 0) + 1
    return counts
