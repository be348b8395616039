"""An import's hidden rows, while it runs and after it has died."""

import pytest

from annotator.errors import InputError
from annotator.formats import Record
from annotator.layer import Document, Layer
from tests.webapp.cast import ATIVAN, POST, add
from webapp.corpus.models import StoredDocument
from webapp.jobs.lease import Lease
from webapp.jobs.models import Job, JobKind
from webapp.jobs.services import ensure_job
from webapp.jobs.sweeper import sweep
from webapp.layers.authors import named_author
from webapp.layers.staging import Staging


@pytest.fixture
def begin_import(project, post):
    """Stages a layer on the first post and on a new document, and goes no further."""

    def begin(layer, body):
        ensure_job(project=project, kind=JobKind.IMPORT)
        lease = Lease.claim(project.jobs.get(kind=JobKind.IMPORT).pk)
        staging = Staging(
            lease, named_author(project=project, name=layer), replace=False, named=True
        )
        staging.add([Record(Document(id, POST), body, "a.jsonl:1") for id in ("t1", "new")])
        return staging

    return begin


def die():
    Job.objects.filter(kind=JobKind.IMPORT).update(state="failed")


def test_an_edit_waits_for_a_running_import_but_not_for_a_dead_one(begin_import, alice, post):
    begin_import("alice", Layer())
    assert alice.edit(post, add(ATIVAN)).status_code == 503
    die()
    assert alice.edit(post, add(ATIVAN)).status_code == 200


def test_the_rules_do_not_take_hidden_rows_for_gold(begin_import, manager, alice, ben, post):
    alice.submit(post, ATIVAN)
    ben.submit(post, ATIVAN)
    begin_import("gold", Layer())
    assert "An import is writing" in manager.job("adjudications")["error"]
    die()
    manager.job("adjudications")
    assert manager.get("stats")["entities"] == {"treat_drug": 1}


def test_work_saved_during_an_import_stops_it(begin_import, alice, post):
    staging = begin_import("alice", None)
    alice.edit(post, add(ATIVAN))
    with pytest.raises(InputError, match="during the import"):
        staging.complete_layer()


def test_the_sweeper_clears_up_after_a_dead_import_only(begin_import):
    begin_import("carol", Layer())
    sweep()
    assert StoredDocument.with_staged.count() == 4
    die()
    sweep()
    assert StoredDocument.with_staged.count() == 3
