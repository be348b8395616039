"""An import's hidden rows go to disk behind its back. What shows them does not."""

from pathlib import Path

import pytest
from django.db import connection

from annotator.errors import InputError
from tests.services import POSTGRES
from tests.webapp.cast import POST
from webapp.database.flushing import flushed_behind

pytestmark = pytest.mark.skipif(bool(POSTGRES), reason="PostgreSQL flushes in its own processes")

NORMAL, FULL = 1, 2


def pragma(name):
    return connection.connection.execute(f"PRAGMA {name}").fetchone()


def test_only_hidden_rows_are_committed_without_waiting_for_the_disk(manager):
    levels = {}

    def note(execute, sql, *rest):
        levels[" ".join(sql.replace('"', "").split()[:3])] = pragma("synchronous")[0]
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        manager.add({"id": "t1", "text": POST})
    assert levels["INSERT INTO corpus_storeddocument"] == NORMAL
    assert levels["UPDATE corpus_batch SET"] == FULL


def test_commits_wait_for_the_disk_again_after_a_failure(project):
    with pytest.raises(InputError), flushed_behind(print):
        raise InputError("The file is damaged.")
    project.save()
    assert pragma("synchronous") == (FULL,)


def test_the_log_holds_one_transaction_however_many_are_written(project):
    text, sizes = "x" * 2**20, []
    log = Path(f"{connection.settings_dict['NAME']}-wal")

    def add(name):
        project.documents.create(name=name, text=text)
        sizes.append(log.stat().st_size)

    with flushed_behind(add) as write:
        for name in range(12):
            write(name)
    assert project.documents.count() == 12
    # The file is cut to 4 MiB when the log starts again.
    assert max(sizes[2:]) <= 2**22
