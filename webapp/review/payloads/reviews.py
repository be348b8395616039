"""One document's review, and the steps that a person takes on it."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from msgspec import Meta, Struct

from annotator.adjudication.differences import Difference, Provenance
from annotator.edits import Operation
from annotator.layer import Layer
from annotator.spans import Span
from webapp.layers.payloads import DocumentDetail

Reason = Annotated[str, Meta(max_length=2000)]


class AuthoredLayer(Struct):
    """`guideline_version` was in force when it was submitted in the app; 0 is none."""

    author: str
    body: Layer
    guideline_version: int | None = None


class Remark(Struct):
    """An annotator's notes or flag. A relation's spans are those of its two ends."""

    annotator: str
    item: str
    spans: tuple[Span, ...]
    notes: tuple[str, ...]
    flagged: bool


class StepDetail(Struct):
    """Something that a person did. It has `lapsed` if nothing of it holds any more."""

    id: str
    action: Literal["decide", "edit", "finish"]
    title: str
    by: str
    reason: str
    created: datetime
    sweep: int | None
    lapsed: bool


class Review(Struct):
    """`layers` are those that gold was made from; `changed` names who has changed theirs since.

    Until the rules have run, and with imported gold, `version` is 0 and nothing can be decided.
    """

    document: DocumentDetail
    layers: list[AuthoredLayer]
    remarks: list[Remark]
    gold: Layer | None
    gold_imported: bool
    version: int
    stale: bool
    changed: list[str]
    finished_by: str | None
    differences: list[Difference]
    provenance: dict[str, Provenance]
    steps: list[StepDetail]
    rules: dict[str, str]
    needed: int | None = 2
    """How many layers the rules wait for before its first gold. A training document gets none."""


class ReviewConflict(Struct):
    detail: str
    review: Review


class NewStep(Struct, forbid_unknown_fields=True):
    """`request_id` becomes the step's id, and a repeat of it changes nothing."""

    request_id: UUID
    base_version: int


class NewDecision(NewStep):
    """`overrules` names other people's steps on other differences that it may undo."""

    difference: str
    option: str
    reason: Reason = ""
    overrules: list[UUID] = []


class GoldEdit(NewStep):
    """`overrules` names other people's steps that it may undo."""

    operations: list[Operation]
    reason: Reason = ""
    overrules: list[UUID] = []
