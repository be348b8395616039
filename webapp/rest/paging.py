"""Keyset pagination: a page costs the same wherever it is in the list."""

from typing import Any, TypeVar

from django.db.models import QuerySet

PAGE_SIZE = 50

_Row = TypeVar("_Row")


def first_page(rows: QuerySet[Any, _Row]) -> tuple[list[_Row], bool]:
    """A page of ordered rows, and whether more follow."""
    page = list(rows[: PAGE_SIZE + 1])
    return page[:PAGE_SIZE], len(page) > PAGE_SIZE
