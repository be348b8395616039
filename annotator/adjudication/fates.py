"""What became of each of the annotators' items."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

FateOutcome = Literal["kept", "merged", "dropped", "open"]


class Fate(Struct, frozen=True, gc=False):
    """An item is `kept` if it alone made a gold item, and `merged` if others went into it too."""

    annotator: str
    item: str
    outcome: FateOutcome
    rules: tuple[str, ...]
    reason: str
    gold: str | None
    """The gold item that it went into. One that is open over an attribute already has it."""
    changed: bool
    """Gold has it under another label or extent."""


def tally(fates: Iterable[Fate]) -> dict[str, dict[str, int]]:
    """How many items each rule kept, merged, changed, dropped or left open.

    An item can meet several rules. One that was changed is not counted as kept or merged.
    """
    counts: dict[str, dict[str, int]] = {}
    for fate in fates:
        outcome = "changed" if fate.changed and fate.outcome != "open" else fate.outcome
        for rule in fate.rules:
            outcomes = counts.setdefault(rule, {})
            outcomes[outcome] = outcomes.get(outcome, 0) + 1
    return counts
