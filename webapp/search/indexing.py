"""Keeping the indexes true.

Readers compare them with the rows that they were made from. So they follow saves, rules, imports
and removals alike, and none of those needs to know of them or waits for them.
"""

import time
from collections.abc import Iterable, Iterator
from math import inf
from typing import Any, Protocol

from django.db import IntegrityError, transaction
from django.db.models import Count, Exists, Max, OuterRef, QuerySet, Sum, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast
from filelock import Timeout
from msgspec import json

from annotator.adjudication.identity import digest
from annotator.layer import Document, Layer
from webapp import home, stored
from webapp.corpus.models import StoredDocument
from webapp.corpus.queries import CHUNK_DOCUMENTS, among, by_authors, chunks_of
from webapp.corpus.selection import ROUND
from webapp.importing.models import Revision
from webapp.layers.models import Author, RoundDocument, StoredLayer
from webapp.projects.models import Project
from webapp.projects.services import hold_project
from webapp.search.models import (
    IndexedItem,
    IndexedLayer,
    IndexedLink,
    IndexedText,
    Stamp,
    UnmarkedText,
)
from webapp.search.rows import LayerRows, TextRows


class Part(Protocol):
    """What is indexed on its own, and only once somebody asks about it."""

    name: str

    def state(self) -> object:
        """Quick to read, and different after any change."""

    def changed(self) -> list[int]:
        """The documents whose rows are missing or old."""

    def index(self, documents: dict[int, Document]) -> None: ...

    def clear(self, documents: list[int]) -> None: ...


class Texts:
    name = "texts"

    def __init__(self, project: Project) -> None:
        self._project = project

    def state(self) -> object:
        """Metadata changes only by an import's revisions, and as training rounds come and go."""
        project = self._project
        in_rounds = RoundDocument.objects.filter(round__project=project)
        return (
            StoredDocument.with_staged.filter(project=project).aggregate(Count("pk"), Max("pk")),
            in_rounds.aggregate(Count("pk"), Sum("round")),
            list(project.meta_fields.filter(name=ROUND).values_list("values")),
            project.batches.filter(staged=False).aggregate(Count("pk"), Sum("pk")),
            Revision.objects.filter(batch__project=project).count(),
        )

    def changed(self) -> list[int]:
        same = IndexedText.objects.filter(pk=OuterRef("pk"), meta=OuterRef("spelled"))
        documents = _with_spelled_meta(self._project.documents.all())
        return list(documents.exclude(Exists(same)).values_list("pk", flat=True))

    def index(self, documents: dict[int, Document]) -> None:
        rows = TextRows()
        chosen = _with_spelled_meta(StoredDocument.objects.filter(pk__in=among(documents)))
        for key, meta in chosen.order_by("pk").values_list("pk", "spelled"):
            rows.add(key, Document(documents[key].id, documents[key].text, json.decode(meta)), meta)
        with transaction.atomic():
            hold_project(self._project)
            self.clear(list(documents))
            rows.insert(self._project.pk)

    def clear(self, documents: list[int]) -> None:
        IndexedText.objects.filter(pk__in=among(documents)).delete()


def _with_spelled_meta(documents: QuerySet[StoredDocument]) -> QuerySet[Any]:
    return documents.annotate(spelled=Cast("meta", TextField()))


class Layers:
    def __init__(self, author: Author) -> None:
        self._author = author
        self.name = str(author.pk)

    def state(self) -> object:
        """Keys are never used again and versions only grow, so every change shows in the totals."""
        rows = StoredLayer.with_staged.filter(author=self._author).values_list("state", "batch")
        totals = rows.annotate(rows=Count("*"), keys=Sum("pk"), versions=Sum("version"))
        published = self._author.project.batches.filter(staged=False)
        return list(totals.order_by("state", "batch")), published.aggregate(Count("pk"), Sum("pk"))

    def changed(self) -> list[int]:
        same = IndexedLayer.objects.filter(
            pk=OuterRef("pk"), version=OuterRef("version"), state=OuterRef("state")
        )
        return list(self._author.layers.exclude(Exists(same)).values_list("document", flat=True))

    def index(self, documents: dict[int, Document]) -> None:
        rows, layers = LayerRows(), StoredLayer.objects.filter(pk__in=self._keys(documents))
        found = layers.values_list("pk", "version", "state", "document", "body")
        for key, version, state, document, body in found:
            text = documents[document].text
            rows.add(key, version, state, document, text, stored.decode(body, Layer))
        with transaction.atomic():
            hold_project(self._author.project)
            self.clear(list(documents))
            rows.insert(self._author.pk)

    def clear(self, documents: list[int]) -> None:
        forget_layers(self._keys(documents))

    def _keys(self, documents: Iterable[int]) -> RawSQL:
        rows = StoredLayer.objects.filter(document__in=among(documents))
        return among(by_authors(rows, [self._author.pk]).values_list("pk", flat=True))


def forget_layers(keys: RawSQL) -> None:
    """Whoever gives layers another author calls this, since their versions do not show it."""
    for model in IndexedLayer, IndexedItem, IndexedLink, UnmarkedText:
        model.objects.filter(layer__in=keys).delete()


def catch_up(*, project: Project, parts: Iterable[Part], seconds: float | None = None) -> int:
    """Index what has changed, for about so long at most. Counts the texts and layers left.

    Finding the changes is not on the clock, or a large project would have no time left for them.
    """
    stamps = dict(Stamp.objects.filter(project=project).values_list("part", "value"))
    left, time_left = 0, inf if seconds is None else seconds
    for part in parts:
        # Taken before anything is read, so that what changes meanwhile is noticed next time.
        stamp = digest(str(part.state()))
        if stamps.get(part.name) == stamp:
            continue
        wait = -1 if seconds is None else max(0, time_left)
        try:
            with home.lock(f"index-{project.pk}-{part.name}").acquire(wait):
                changed = part.changed()
                deadline = time.monotonic() + time_left
                rest = _follow(part, changed, deadline, may_start=not left)
                if not rest:
                    Stamp.objects.update_or_create(
                        project=project, part=part.name, defaults={"value": stamp}
                    )
                left, time_left = left + rest, deadline - time.monotonic()
        except Timeout:
            left, time_left = left + len(part.changed()), 0
    return left


def rebuild(*, project: Project) -> None:
    """Index the texts and every layer from nothing."""
    parts: list[Part] = [Texts(project), *map(Layers, project.authors.all())]
    for part in parts:
        with home.lock(f"index-{project.pk}-{part.name}"):
            Stamp.objects.filter(project=project, part=part.name).delete()
            for documents in _in_chunks(project.documents.values_list("pk", flat=True)):
                with transaction.atomic():
                    part.clear(documents)
    catch_up(project=project, parts=parts)


def _follow(part: Part, changed: list[int], deadline: float, *, may_start: bool) -> int:
    """The first part that is behind does at least one chunk, however short the time."""
    left = len(changed)
    for keys in _in_chunks(changed):
        for documents in chunks_of(keys):
            if not may_start and time.monotonic() > deadline:
                return left
            try:
                part.index(documents)
            except IntegrityError:
                # One of them has been withdrawn or removed since it was read.
                part.index(documents)
            left, may_start = left - len(documents), False
    return 0


def _in_chunks(documents: Iterable[int]) -> Iterator[list[int]]:
    keys = sorted(documents)
    return (keys[at : at + CHUNK_DOCUMENTS] for at in range(0, len(keys), CHUNK_DOCUMENTS))
