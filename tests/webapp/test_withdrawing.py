import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from click.testing import CliRunner
from django.db import connection, transaction
from django.utils import timezone

from annotator.layer import Document, Layer
from ml.splits import Example, Split, SplitRule
from ml.workshop import Workshop
from tests.services import POSTGRES
from tests.site import wait_for
from tests.webapp.cast import ATIVAN, POST, work_off
from tests.webapp.patient import DRUG, PATIENT, RECORDS, SECRET, annotate, files, spread, tables
from tests.webapp.releasing import release
from tests.webapp.stored_models import store_model
from webapp import home
from webapp.assist.models import TrainedModel
from webapp.assist.workshops import workshop_for
from webapp.cli import privacy
from webapp.corpus.fields import MAX_VALUES
from webapp.importing.staging import Staging
from webapp.jobs.lease import Lease, LeaseLostError
from webapp.layers.plans import lock_queue
from webapp.privacy.withdrawing import withdraw_again
from webapp.projects.access import operator_access
from webapp.projects.services import hold_schema
from webapp.purging import purge_deleted
from webapp.releases.models import folder_of
from webapp.review.deciding import reopen


def places_with_the_words():
    contents = {name: repr(rows) for name, rows in tables().items()}
    for name in "imports", "jobs", "projects", "releases", "training", "uploads":
        contents[name] = repr(files(home.HOME, name))
    return {name for name, text in contents.items() if "zorb" in text.lower() or "quibbl" in text}


def test_no_table_or_file_keeps_a_withdrawn_patients_words(manager, alice, ben):
    export = spread(manager, alice, ben)
    assert places_with_the_words() >= {
        "corpus_metafield",
        "corpus_storeddocument",
        "jobs",
        "jobs_job",
        "layers_edit",
        "layers_sentback",
        "projects",
        "review_sources",
        "search_indexeditem",
        "search_indexedlink",
        "search_indexedtext",
        "suggesting_storedtally",
    }
    report = manager.ok("post", "withdrawals", PATIENT)
    assert (report["documents"], report["layers"]) == (["gone-1", "gone-2", "gone-3"], 8)
    assert places_with_the_words() == set()
    for file in home.HOME.glob("test.sqlite3*"):
        # Closing it in this process would drop SQLite's locks.
        assert subprocess.run(["grep", "-qiE", "zorb|quibbl", file]).returncode == 1
    assert manager.send("get", f"exports/{export['id']}").status_code == 404
    assert manager.send("get", f"exports/{export['id']}/report").status_code == 404

    work_off()
    for path in "rounds", "progress", "gold", "jobs", "stats", "documents", "agreement":
        manager.get(path)
    ben.ok("post", "queue")


def test_nothing_of_a_deleted_project_is_left(manager, alice, ben):
    spread(manager, alice, ben)
    manager.ok("post", "deletion", {"name": "study"})
    purge_deleted()
    left = {name.partition("_")[0] for name, rows in tables().items() if rows}
    assert left <= {"accounts", "auth", "django"}
    assert places_with_the_words() == set()


def test_scores_are_those_of_the_documents_that_are_left(manager, alice, ben):
    def counts():
        (pair,) = manager.get("agreement")["pairs"]
        return [pair["modes"]["S1T1"][side] for side in ("a", "b", "matched")]

    annotate(manager, alice, ben)
    assert counts() == [6, 3, 3]
    manager.ok("post", "withdrawals", PATIENT)
    work_off()
    assert counts() == [2, 1, 1]


def test_a_field_with_more_values_than_are_listed_lists_the_next_ones(manager):
    numbers = range(MAX_VALUES + 2)
    manager.add(*[{"id": f"t{n}", "text": f"{POST} {n}", "meta": {"patient": n}} for n in numbers])
    manager.ok("post", "withdrawals", {"documents": [f"t{n}" for n in numbers[:-1]]})
    assert manager.get("fields")["fields"] == [
        {"name": "patient", "values": [str(numbers[-1])], "more": False}
    ]


def test_the_models_that_learned_a_text_are_named_and_so_is_a_damaged_one(project, manager):
    manager.add(*RECORDS)
    store_model(project, "knows", test={}, learned=[SECRET])
    store_model(project, "other", test={}, learned=[POST])
    shutil.rmtree(store_model(project, "lost", test={}).folder)
    assert manager.ok("post", "withdrawals", PATIENT)["models"] == ["knows", "lost"]


def test_a_checkpoint_that_learned_from_the_document_goes(project, manager):
    manager.add(*RECORDS)
    folders = {id: home.folder("training") / f"{project.pk}-{id}" for id in ("kept", "gone-1")}
    for id, folder in folders.items():
        Workshop(folder).prepare(Split([Example(Document(id, ""), Layer())], [], []))
    manager.ok("post", "withdrawals", PATIENT)
    assert [id for id, folder in folders.items() if folder.exists()] == ["kept"]


def test_no_checkpoint_of_the_document_hides_behind_a_later_training_without_it(project, manager):
    manager.add(*RECORDS)
    workshop = Workshop(home.folder("training") / f"{project.pk}-model")
    workshop.prepare(Split([Example(Document("gone-1", ""), Layer())], [], []))
    (workshop.checkpoint / "checkpoint.safetensors").write_text(SECRET)
    workshop.prepare(Split([Example(Document("kept", ""), Layer())], [], []))
    manager.ok("post", "withdrawals", PATIENT)
    assert places_with_the_words() == set()


@pytest.mark.parametrize(
    ("chosen", "is_left_over", "state"),
    [("kept", False, "running"), ("gone-1", False, "cancelled"), ("kept", True, "cancelled")],
)
def test_a_training_goes_on_only_if_its_own_data_lacks_the_document(
    project, manager, chosen, is_left_over, state
):
    manager.add(*RECORDS)
    lease = Lease.claim(project.jobs.create(kind="training", inline=True, due=timezone.now()).pk)
    with workshop_for(lease, TrainedModel(project=project), SplitRule()) as own:
        workshop = Workshop(own.folder, "an earlier training") if is_left_over else own
        workshop.prepare(Split([Example(Document(chosen, ""), Layer())], [], []))
        manager.ok("post", "withdrawals", PATIENT)
    assert manager.get(f"jobs/{lease.job.pk}")["state"] == state


def test_the_releases_that_held_a_document_are_named_and_lose_their_files(project, manager):
    manager.add({**RECORDS[0], "entities": [ATIVAN]})
    before = release(manager, "before")
    manager.add({**RECORDS[1], "entities": [DRUG]}, {**RECORDS[2], "entities": [DRUG]})
    held = release(manager, "with text", source_field="patient")
    release(manager, "without text", has_text=False)

    report = manager.ok("post", "withdrawals", {"documents": ["gone-1"]})
    assert report["releases"] == ["with text", "without text"]
    listed = {each["name"]: bool(each["withdrawn"]) for each in manager.get("releases")["releases"]}
    assert listed == {"before": False, "with text": True, "without text": True}
    assert [file.read_bytes() for file in folder_of(project.pk).iterdir()] == [before.content]
    refused = manager.send("get", f"releases/{held.report['release']}/archive")
    assert "withdrawn" in refused.json()["detail"]

    # Copies of them are still about, so the next withdrawal names them too.
    assert manager.ok("post", "withdrawals", PATIENT)["releases"] == report["releases"]
    assert places_with_the_words() == set()


def test_a_preview_changes_nothing(project, manager):
    manager.add(*RECORDS)
    assert manager.ok("post", "withdrawals/preview", PATIENT)["documents"] == ["gone-1", "gone-2"]
    assert project.documents.count() == 3


def test_an_import_does_not_bring_a_withdrawn_document_back(project, manager):
    manager.add(*RECORDS)
    manager.ok("post", "withdrawals", {"documents": ["gone-1"]})
    manager.add(*RECORDS)
    assert set(project.documents.values_list("name", flat=True)) == {"kept", "gone-2"}


def test_an_import_that_is_running_starts_again_with_its_files(project, manager, monkeypatch):
    manager.add(RECORDS[1])

    def interrupted(staging, plan):
        monkeypatch.undo()
        manager.ok("post", "withdrawals", PATIENT)
        staging.write(plan)

    monkeypatch.setattr(Staging, "write", interrupted)
    manager.add(RECORDS[0])
    assert list(project.documents.values_list("name", flat=True)) == ["kept"]


def test_a_running_export_cannot_store_what_it_has_read(manager, alice, ben):
    annotate(manager, alice, ben)
    lease = Lease.claim(manager.ok("post", "exports", {"format": "jsonl"})["id"])
    manager.ok("post", "withdrawals", PATIENT)
    with pytest.raises(LeaseLostError), lease.writing():
        pass
    work_off()
    assert manager.get(f"jobs/{lease.job.pk}")["result"]["documents"] == 1


@pytest.mark.parametrize("wanted", [PATIENT, {"documents": ["gone-1", "gone-2"]}])
def test_no_unfinished_job_keeps_a_filter_that_names_the_patient(manager, alice, ben, wanted):
    def export(selection):
        return manager.ok("post", "exports", {"format": "jsonl", "selection": selection})

    annotate(manager, alice, ben)
    rules = manager.ok("post", "adjudications", PATIENT)
    jobs = [rules, export(PATIENT), export(PATIENT), export(PATIENT | {"value": "other"})]
    Lease.claim(jobs[1]["id"])
    manager.ok("post", "withdrawals", wanted)
    assert places_with_the_words() == set()

    work_off()
    assert [manager.get(f"jobs/{job['id']}")["state"] for job in jobs] == ["failed"] * 3 + ["done"]


@pytest.mark.skipif(not POSTGRES, reason="SQLite has one lock")
@pytest.mark.parametrize("writer", ["submit", "queue", "decision", "job"])
def test_a_withdrawal_and_another_writer_do_not_deadlock(project, manager, alice, ben, writer):
    """The writer has its first lock when the withdrawal comes, and then goes on to the project."""

    def withdraw():
        with closing(connection):
            return manager.ok("post", "withdrawals", {"documents": ["gone-1"]})

    def someone_waits():
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            )
            return cursor.fetchone()

    gone, other = annotate(manager, alice, ben)
    manager.ok(
        "post", f"documents/{gone}/review/finish", {"request_id": "1" * 32, "base_version": 1}
    )
    with ThreadPoolExecutor() as pool, ExitStack() as locks:
        if writer == "job":
            lease = Lease.claim(manager.ok("post", "exports", {"format": "jsonl"})["id"])
            locks.enter_context(lease.writing())
        locks.enter_context(transaction.atomic())
        if writer == "submit":
            hold_schema(project)
        elif writer == "queue":
            lock_queue(project)
        elif writer == "decision":
            reopen(access=operator_access(project), document=project.documents.get(pk=gone))
        withdrawal = pool.submit(withdraw)
        wait_for(someone_waits)
        alice.submit(other, DRUG)
    assert withdrawal.result()["documents"] == ["gone-1"]


@pytest.mark.parametrize(
    "wanted",
    [
        {},
        {"documents": ["kept", "nil"]},
        {"documents": ["kept"], **PATIENT},
        PATIENT | {"value": "x"},
    ],
)
def test_an_unclear_request_withdraws_nothing(project, manager, wanted):
    manager.add(*RECORDS)
    assert manager.send("post", "withdrawals", wanted).status_code == 400
    assert project.documents.count() == 3


COPIES = [
    {"id": "again", "text": SECRET},
    {"id": "repost", "text": f"RT @someone: {SECRET.upper()} https://t.co/x"},
]


def test_copies_of_a_text_go_with_it_and_do_not_return(project, manager):
    manager.add(*RECORDS[:2], *COPIES)
    report = manager.ok("post", "withdrawals", {"documents": ["gone-1"]})
    assert (report["documents"], report["copies"]) == (["gone-1"], ["again", "repost"])
    assert places_with_the_words() == set()

    manager.add({"id": "renamed", "text": f" {SECRET}\r\n"})
    assert list(project.documents.values_list("name", flat=True)) == ["kept"]


def test_copies_may_be_kept(project, manager):
    manager.add(RECORDS[1], COPIES[0])
    manager.ok("post", "withdrawals", {"documents": ["gone-1"], "keep_copies": True})
    manager.add(RECORDS[1], COPIES[1])
    assert set(project.documents.values_list("name", flat=True)) == {"again", "repost"}


def test_a_restored_copy_under_another_id_is_withdrawn_too(project, manager):
    manager.add(*RECORDS[:2])
    manager.ok("post", "withdrawals", {"documents": ["gone-1"]})
    project.withdrawn.all().delete()
    project.documents.create(name="older", text=SECRET)
    withdraw_again()
    manager.add(*COPIES)
    assert list(project.documents.values_list("name", flat=True)) == ["kept"]


def test_the_command_selects_as_the_others_do(project, manager):
    manager.add(*RECORDS)
    line = ["study", "--where", "patient", "zorb-17", "--yes"]
    assert CliRunner().invoke(privacy.withdraw, line).stdout.startswith("Withdrew 2 documents")
