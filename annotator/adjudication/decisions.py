"""The log of what people did. It is stored as JSON, and outlives any run of the rules.

Each decision says: for these items of the annotators, gold holds exactly this. It names items by
their content, so it stands until they change. Of several on one case, the last counts.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from annotator.adjudication.differences import Kind
from annotator.layer import Concept
from annotator.spans import Span

NEEDED = "needed"
"""The option of a decision that only holds in place what another decision rests on."""

EDIT = "edit"

End = tuple[str, ...]
"""Names of a gold entity. The first that gold knows counts."""

Place = tuple[tuple[Span, ...], ...]
"""Where an annotator's item lies: an entity's spans, or those of a relation's ends."""


class Details(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a person wrote in place of the annotators' pooled details."""

    concepts: tuple[Concept, ...] | None = None
    notes: tuple[str, ...] | None = None
    flagged: bool | None = None


class ChosenEntity(Struct, frozen=True, omit_defaults=True, gc=False):
    names: tuple[str, ...]
    """Its id first. The marks with these ids go into it, and bring their relations."""
    label: str
    spans: tuple[Span, ...]
    details: Details | None = None


class ChosenRelation(Struct, frozen=True, omit_defaults=True, gc=False):
    label: str
    source: End
    target: End
    stands_for: str = ""
    """The id of the annotators' link that goes into it."""
    id: str = ""
    """Set by an edit, after which the id cannot be told from the content."""
    details: Details | None = None


class Decision(Struct, frozen=True, omit_defaults=True):
    """Without `sources`, it is about an item that a person added."""

    case: str
    sources: tuple[str, ...]
    option: str
    title: str
    kinds: tuple[Kind, ...] = ()
    entities: tuple[ChosenEntity, ...] = ()
    relations: tuple[ChosenRelation, ...] = ()
    attribute: str | None = None
    value: str | bool | None = None
    places: tuple[Place, ...] = ()
    """One for each of the annotators' items behind it, to find what has become of them."""


class Step(Struct, frozen=True):
    """What one action decided, and one undo takes back."""

    id: str
    decisions: tuple[Decision, ...]


class Entry(Struct, frozen=True):
    order: int
    step: str
    decision: Decision
    overturns: bool = False
    """It takes the place of what a person had decided."""


class Log:
    """The steps, arranged for finding the decision on a case."""

    def __init__(self, steps: Iterable[Step]) -> None:
        self.latest: dict[str, Entry] = {}
        self.attributes: dict[str, defaultdict[str, list[Entry]]] = {}
        made = [(step.id, decision) for step in steps for decision in step.decisions]
        for order, (step, decision) in enumerate(made):
            last = self.latest.get(decision.case)
            overturns = last is not None and (last.overturns or last.decision.option != NEEDED)
            entry = Entry(order, step, decision, overturns)
            if decision.attribute is not None:
                by_source = self.attributes.setdefault(decision.attribute, defaultdict(list))
                by_source[decision.sources[0]].append(entry)
                continue
            self.latest[decision.case] = entry
        self.added = [entry for entry in self.latest.values() if not entry.decision.sources]

    @cached_property
    def entities(self) -> dict[str, tuple[Entry, ChosenEntity | None]]:
        """By each of its names, what people last made of an entity."""
        found: dict[str, tuple[Entry, ChosenEntity | None]] = {}
        for entry in sorted(self.latest.values(), key=lambda entry: entry.order):
            found |= dict.fromkeys(entry.decision.sources, (entry, None))
            for chosen in entry.decision.entities:
                found |= dict.fromkeys(chosen.names, (entry, chosen))
        return found

    def on_attribute(self, name: str, sources: tuple[str, ...]) -> Entry | None:
        """A gold item may have gained sources since, as when two entities become one."""
        by_source, present = self.attributes[name], set(sources)
        standing = [
            entry
            for source in sources
            for entry in by_source.get(source, ())
            if present.issuperset(entry.decision.sources)
        ]
        return max(standing, key=lambda entry: entry.order, default=None)
