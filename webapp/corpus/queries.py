from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from django.db.models import BigIntegerField, ExpressionWrapper, F, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Length

from annotator.layer import Document
from webapp.corpus.models import StoredDocument
from webapp.database import prepared

CHUNK_DOCUMENTS = 500
CHUNK_CHARACTERS = 250_000
"""Together these keep a job's memory flat and its write transactions short."""

_Rows = TypeVar("_Rows", bound=QuerySet[Any, Any])


@prepared.Select
def project_document(project: int, document: int) -> QuerySet[StoredDocument]:
    return StoredDocument.objects.filter(project=project, pk=document)


def in_corpus(rows: _Rows, document: str = "pk") -> _Rows:
    """The rows less those of training documents. `document` names the column that has its key."""
    training = StoredDocument.with_staged.filter(training=True).values("pk")
    return rows.exclude(**{f"{document}__in": training})


def among(keys: Iterable[int]) -> RawSQL:
    """For `__in`. Django would prepare a list key by key, for every chunk of a job."""
    # No key is negative. With NULL for the empty list, `exclude` would leave no row at all.
    return RawSQL(",".join([f"{key:d}" for key in keys]) or "-1", ())


def by_authors(layers: _Rows, authors: Iterable[int]) -> _Rows:
    """For the layers of a few documents.

    The sum keeps the database off its index of authors. With stale statistics it would take that
    one, and read all of an author's layers for each chunk.
    """
    author = ExpressionWrapper(F("author") + 0, BigIntegerField())
    return layers.alias(by=author).filter(by__in=among(authors))


def chunks(
    documents: QuerySet[StoredDocument], *, after: int = 0, size: int = CHUNK_DOCUMENTS
) -> Iterator[dict[int, Document]]:
    """The documents in order, a few at a time, by primary key."""
    while lengths := list(
        documents.filter(pk__gt=after).order_by("pk").values_list("pk", Length("text"))[:size]
    ):
        yield from _by_length(lengths)
        after = lengths[-1][0]


def chunks_of(keys: list[int]) -> Iterator[dict[int, Document]]:
    """The same for a few chosen documents."""
    chosen = StoredDocument.objects.filter(pk__in=among(keys)).order_by("pk")
    return _by_length(list(chosen.values_list("pk", Length("text"))))


def _by_length(lengths: list[tuple[int, int]]) -> Iterator[dict[int, Document]]:
    keys: list[int] = []
    characters = 0
    for pk, length in lengths:
        keys.append(pk)
        characters += length
        if characters >= CHUNK_CHARACTERS or pk == lengths[-1][0]:
            rows = StoredDocument.with_staged.filter(pk__in=among(keys)).order_by("pk")
            yield {
                key: Document(name, text, meta)
                for key, name, text, meta in rows.values_list("pk", "name", "text", "meta")
            }
            keys, characters = [], 0
