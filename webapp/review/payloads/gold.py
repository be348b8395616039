"""A project's gold as a whole: the rules' settings, the counts and the queue."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from annotator.adjudication.differences import Kind, Settings
from webapp.corpus.selection import Selection

StageName = Literal["open", "opposites", "flagged", "differences", "decided", "agreed", "finished"]
"""In the order of the queue."""

Show = Literal["unfinished", "open", "opposites", "agreed", "stale", "finished", "all"]


class RuleSettings(Struct):
    """`rules` says what each does. `outdated` counts unfinished gold made with other settings."""

    settings: Settings
    rules: dict[str, str]
    switchable: list[str]
    outdated: int


class GoldSummary(Struct):
    """Counts of documents, but for `open_questions`.

    `ready` have all the layers that they need and no gold yet; with `more_ready` there may be more
    than were counted. `stale` have gold that was made before one of their layers changed. `agreed`
    are unfinished, not stale and without a difference, so that one step finishes them. So does
    another for the `ruled`, which have differences, but no question, opposite relations or flag.
    """

    documents: int
    with_gold: int
    imported: int
    ready: int
    more_ready: bool
    stale: int
    finished: int
    unfinished: int
    agreed: int
    ruled: int
    with_open_questions: int
    open_questions: int
    with_opposites: int
    rules: dict[str, str]


class GoldFilter(Selection, frozen=True):
    """`kind`, `label` and `rule` must all be true of one difference."""

    show: Show = "unfinished"
    kind: Kind | None = None
    label: str | None = None
    rule: str | None = None


class GoldQuery(GoldFilter, frozen=True):
    after: Annotated[str, Meta(pattern=r"^[0-9]-[0-9]{1,18}$")] = "0-0"


class GoldRow(Struct):
    id: int
    name: str
    excerpt: str
    stage: StageName
    differences: int
    undecided: int
    open: int
    opposites: int
    kinds: list[Kind]
    stale: bool


class GoldPage(Struct):
    """`next` is the `after` of the next page."""

    documents: list[GoldRow]
    next: str | None


class Neighbours(Struct):
    """Documents before and after one in the queue. `next` wraps round."""

    previous: int | None
    next: int | None


class DocumentCount(Struct):
    documents: int
