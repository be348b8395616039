"""One choice applied to many documents: like cases, and fixes."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from msgspec import Meta, Struct

from annotator.fixes import Place
from webapp.review.payloads.reviews import Reason

MAX_LIKE_CASES = 1000
MAX_FIXED_PLACES = 1000


class LikeQuery(Struct, forbid_unknown_fields=True):
    """Like cases have the same labels on each side, and with `words` the same words too."""

    difference: str
    option: str
    match: Literal["words", "labels"] = "words"


class CaseKey(Struct, frozen=True):
    document: int
    difference: str


class LikeCase(Struct):
    """`before`, `words` and `after` are its place in the text. `sides` are worded, by annotator."""

    document: int
    difference: str
    name: str
    before: str
    words: str
    after: str
    sides: dict[str, str]
    outcome: str


class LikePreview(Struct):
    """Only differences that no person has decided. With `more`, apply these and ask again."""

    description: str
    cases: list[LikeCase]
    more: bool


class NewSweep(LikeQuery, kw_only=True):
    request_id: UUID
    cases: Annotated[list[CaseKey], Meta(max_length=MAX_LIKE_CASES)]
    reason: Reason = ""


class SweepResult(Struct):
    """`skipped` cases were decided or changed since the preview."""

    sweep: int
    decided: int
    skipped: int
    documents: int


class ChosenPlace(Struct, frozen=True, forbid_unknown_fields=True):
    """From a preview. The `version` says that its losses and overrulings have been seen."""

    document: Annotated[int, Meta(ge=0, lt=2**53)]
    version: str
    place: Place


class NewFix(Struct, forbid_unknown_fields=True):
    """Gives the places the label `to`, or without one, leaves them unmarked."""

    request_id: UUID
    to: str | None
    cases: Annotated[list[ChosenPlace], Meta(max_length=MAX_FIXED_PLACES)]
    reason: Reason = ""


class FixSummary(Struct):
    sweep: int
    title: str
    places: int
    documents: int
    by: str
    created: datetime
    undone: bool


class FixList(Struct):
    fixes: list[FixSummary]


class SweepUndone(Struct):
    documents: int
    kept: int
    """Documents in which it stays, since a later step rests on it."""
