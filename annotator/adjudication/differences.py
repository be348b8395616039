"""What an adjudicator is shown: where the annotators differ, and what can be done about it."""

from typing import Literal

from msgspec import Struct

from annotator.spans import Span

Kind = Literal["boundary", "label", "one-sided", "split", "invalid", "direction", "attribute"]

State = Literal["open", "waiting", "ruled", "decided"]

Action = Literal["accept", "take", "both", "reject", "other"]


class Undone(Struct, frozen=True):
    """A person's step, and what would be done to it, such as "brings back “rash” as medC"."""

    step: str
    effect: str


class Option(Struct, frozen=True, gc=False):
    """`annotators` are those whose version a `take` puts into gold.

    `undoes` are people's decisions elsewhere in the document that it would undo, and `drops` the
    differences on relations that it would leave without an end.
    """

    id: str
    action: Action
    title: str
    annotators: tuple[str, ...] = ()
    undoes: tuple[Undone, ...] = ()
    drops: tuple[str, ...] = ()


class Decided(Struct, frozen=True):
    """`option` is `edit` after a free edit, and `needed` where a relation needed this end."""

    step: str
    option: str
    title: str


class Difference(Struct, frozen=True, gc=False):
    """One place where the annotators differ. Its id lasts as long as their items there do.

    `sides` has the ids of every annotator's items, and `gold` those of what gold has for them.
    `open` is a question, and `waiting` a relation whose end is one. `rules` and `reason` say what
    the rules made of it, also where a person has since decided. `dropped_by` is the step that
    left a relation without an end. A `decision` that has no effect any more is left out.
    """

    id: str
    subject: Literal["entity", "relation"]
    kinds: tuple[Kind, ...]
    labels: tuple[str, ...]
    spans: tuple[Span, ...]
    sides: dict[str, list[str]]
    gold: tuple[str, ...]
    state: State
    opposite: bool
    rules: tuple[str, ...]
    reason: str
    prompt: str
    options: tuple[Option, ...]
    decision: Decided | None
    dropped_by: str | None


class Provenance(Struct, frozen=True, gc=False):
    """Why a gold item is as it is: by these rules, or by the person who took `step`."""

    rules: tuple[str, ...]
    reason: str
    step: str | None
    sides: dict[str, list[str]]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """The cases of a rule that is `off` become questions."""

    off: frozenset[str] = frozenset()
    min_votes: int = 1
