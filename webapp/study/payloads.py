from datetime import date, datetime
from typing import Annotated

from msgspec import Meta, Struct

from annotator.layer import Layer
from webapp.layers.assistance import MAX_SEED
from webapp.layers.models import AuthorKind, WorkState
from webapp.layers.payloads import DocumentDetail
from webapp.layers.plans import Plan

MAX_ROUND = 500
MAX_COMMENT = 2000


class NewRound(Struct, forbid_unknown_fields=True):
    """Either `documents` by their ids, or `size` drawn with the `seed`, or all that are selected.

    `field` and `value` select by metadata, and narrow a draw.
    """

    name: str
    documents: Annotated[list[str], Meta(max_length=MAX_ROUND)] = []
    size: Annotated[int, Meta(ge=1, le=MAX_ROUND)] | None = None
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] = 1
    field: str | None = None
    value: str | None = None


class RoundWork(Struct):
    """Skipped documents count as finished."""

    name: str
    finished: int


class RoundRow(Struct):
    """`state` is the caller's own."""

    id: int
    name: str
    excerpt: str
    state: WorkState
    can_discuss: bool


class RoundSummary(Struct):
    """Only reviewers are told of other `people`."""

    id: int
    name: str
    seed: int | None
    opened: datetime | None
    documents: list[RoundRow]
    people: list[RoundWork]


class RoundList(Struct):
    rounds: list[RoundSummary]


class DiscussedLayer(Struct):
    """One that is not `blind` came after the round was opened, and counts for no agreement."""

    name: str
    blind: bool
    body: Layer


class Discussion(Struct):
    round: str
    document: DocumentDetail
    layers: list[DiscussedLayer]
    previous: int | None
    next: int | None


class PlanChoice(Struct):
    """Without a plan, everyone gets every document."""

    plan: Plan | None


class Reassignment(Struct, forbid_unknown_fields=True):
    """The `layer` whose unfinished documents are taken back, and a member to give them `to`."""

    layer: str
    to: str | None = None


class Reassigned(Struct):
    """Those of the `freed` documents that were not `given` go to whoever asks next."""

    freed: int
    given: int


class SendingBack(Struct, forbid_unknown_fields=True):
    layer: str
    comment: Annotated[str, Meta(max_length=MAX_COMMENT)]


class HandOver(Struct, forbid_unknown_fields=True):
    layer: str
    to: str


class HandedOver(Struct):
    """`layer` is the name that the work has now."""

    layer: str
    documents: int


class UnusedLinks(Struct):
    count: int


class AuthorProgress(Struct):
    """On the corpus. `username` is absent for an imported layer that belongs to no account."""

    name: str
    kind: AuthorKind
    username: str | None
    is_member: bool
    submitted: int = 0
    skipped: int = 0
    in_hand: int = 0
    sent_back: int = 0
    this_week: int = 0
    seconds: float | None = None
    """Mean active time on a document, this week."""


class DayProgress(Struct):
    date: date
    submitted: int


class RoundProgress(Struct):
    name: str
    documents: int
    is_open: bool
    waiting_for: list[str]


class StudyProgress(Struct):
    """`ready`, `stale`, `open_questions` and `unfinished` stop counting at about 10,000."""

    documents: int
    plan: Plan | None
    members: int
    team: int
    """How many members are expected to annotate."""
    asked: int
    """Annotators' layers that the corpus needs."""
    submitted: int
    authors: list[AuthorProgress]
    days: list[DayProgress]
    a_day: float
    """Layers a day over the last week, or since the first if that is less."""
    days_left: int | None
    rounds: list[RoundProgress]
    with_gold: int
    imported_gold: int
    """Documents whose gold was imported. A plan hands them to nobody."""
    ready: int
    stale: int
    open_questions: int
    unfinished: int
    """Documents whose gold no adjudicator has finished."""
