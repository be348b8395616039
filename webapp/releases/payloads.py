from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from annotator.releases.packing import ReleaseContents
from webapp import stored
from webapp.releases.models import Release
from webapp.releases.options import ExportSplit


class NewRelease(Struct, forbid_unknown_fields=True):
    """`description` and `licence` are Markdown, for the data card.

    `source_field` names the metadata by which the tables are divided: `source`, if it has few
    values. `fields` names the metadata to keep beside that and the round. The rest is left out,
    since it may name an author or a patient.
    """

    name: str
    description: Annotated[str, Meta(max_length=20_000)] = ""
    licence: Annotated[str, Meta(max_length=50_000)] = ""
    has_text: bool = True
    split: ExportSplit | None = ExportSplit()
    source_field: str | None = None
    fields: list[str] = []


class Obstacle(Struct):
    """`link` is the path of the page on which to deal with it. One that `blocks` must be."""

    kind: Literal["busy", "no gold", "reopened", "stale", "open", "ready", "unfinished"]
    blocks: bool
    message: str
    action: str
    link: str


class ReleaseSummary(Struct):
    """`sha256` is the archive's. It was deleted if one of its documents was `withdrawn`."""

    id: int
    name: str
    by: str | None
    created: datetime
    withdrawn: datetime | None
    has_text: bool
    documents: int
    size: int
    sha256: str

    @classmethod
    def of(cls, row: Release) -> "ReleaseSummary":
        return cls(
            id=row.pk,
            name=row.name,
            by=row.user.username if row.user else None,
            created=row.created,
            withdrawn=row.withdrawn,
            has_text=row.has_text,
            documents=row.documents,
            size=row.size,
            sha256=row.sha256,
        )


class ReleaseList(Struct):
    """The newest first, and what stands in the way of another.

    `current` has the ids of those since which the project has not changed.
    """

    releases: list[ReleaseSummary]
    current: list[int]
    obstacles: list[Obstacle]


class ReleaseDetail(Struct):
    """A withdrawn release has no `contents`."""

    release: ReleaseSummary
    contents: ReleaseContents | None

    @classmethod
    def of(cls, row: Release) -> "ReleaseDetail":
        contents = stored.decode(row.contents, ReleaseContents) if row.contents else None
        return cls(ReleaseSummary.of(row), contents)


class ReleaseFileQuery(Struct):
    """A table's or the figure's file, such as `table-4.tex`."""

    name: str


class ReleaseReport(Struct):
    """`is_new` is false where the release was there already, and came out the same again."""

    release: int
    name: str
    is_new: bool
    documents: int
    size: int
    sha256: str
    notes: list[str]
