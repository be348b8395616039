"""What a release says of the study that made its corpus. It holds no person's name."""

from msgspec import Struct

from annotator.layer import Document, Layer
from annotator.sampling.funnel import Funnel
from annotator.sampling.plan import SamplingPlan
from annotator.schema import Schema


class GuidelineText(Struct, frozen=True):
    version: int
    text: str
    note: str
    layers: int
    """How many of the annotators' layers were submitted under it."""


class DrawnSample(Struct, frozen=True):
    plan: SamplingPlan
    funnel: Funnel


class RulesUsed(Struct, frozen=True):
    """Settings of the rules, and how many documents have gold that was made under them."""

    documents: int
    off: list[str]
    min_votes: int


class Adjudicated(Struct, frozen=True):
    """`merged`, `agreed`, `finished` and `unchecked` count documents."""

    merged: int
    agreed: int
    finished: int
    unchecked: int
    """Finished, with a difference that only the rules decided."""
    differences: int
    decisions: int
    edits: int
    rules: list[RulesUsed]


class Suggested(Struct, frozen=True):
    """`sources` are those switched on. `withheld` documents were drawn to go without."""

    sources: list[str]
    models: int
    withheld: int


class Study(Struct, frozen=True, kw_only=True):
    project: str
    name: str
    description: str
    licence: str
    schema: Schema
    annotators: list[str]
    """Their pseudonyms, in order."""
    rounds: list[str]
    split: str | None
    """The rule, in words."""
    guidelines: list[GuidelineText]
    samples: list[DrawnSample]
    adjudicated: Adjudicated
    suggested: Suggested
    withdrawn: int


class Work(Struct, frozen=True, gc=False):
    """A document of the project, with its submitted layers by pseudonym, and gold."""

    document: Document
    layers: dict[str, Layer]
    source: str | None = None
    round: str | None = None
    part: str | None = None
    training: bool = False
