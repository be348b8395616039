"""Letting a job prepare its next transaction while SQLite puts the last one on disk."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from django.db import connection

_T = TypeVar("_T")

_UNFLUSHED = ("synchronous=NORMAL", "wal_autocheckpoint=0", "cache_size=-8192")
"""The cache holds a whole transaction, so that no page is written twice."""


@contextmanager
def flushed_behind(write: Callable[[_T], None]) -> Iterator[Callable[[_T], None]]:
    """Gives `write` for rows that nobody is promised until a later, ordinary commit.

    Keys in no order change another page of their index each, so the larger the index, the longer
    a commit waits for the disk. Here a thread does that waiting. A power cut may take the last of
    these transactions, but only whole ones. PostgreSQL has processes of its own for this.
    """
    if connection.vendor != "sqlite":
        yield write
        return
    flushing: Future[None] | None = None

    def write_and_flush(rows: _T) -> None:
        nonlocal flushing
        # The log starts again from its beginning only when all of it has been copied.
        if flushing:
            flushing.result()
        write(rows)
        flushing = thread.submit(_run_pragmas, "wal_checkpoint(PASSIVE)")

    with ThreadPoolExecutor(1) as thread:
        try:
            _run_pragmas(*_UNFLUSHED)
            yield write_and_flush
        finally:
            # Each thread has a connection. The next one here has the site's own settings again.
            thread.submit(lambda: connection.close())
            connection.close()


def _run_pragmas(*pragmas: str) -> None:
    with connection.cursor() as cursor:
        for pragma in pragmas:
            cursor.execute(f"PRAGMA {pragma}")
