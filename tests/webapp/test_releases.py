import hashlib
import json
import subprocess
import threading
import zipfile

import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction

from annotator.releases.findings import Findings
from tests.requirements import need_program
from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, POST, add, entity, jsonl, relation
from tests.webapp.releasing import Archive, move_to_new_project, release
from tests.webapp.reviewing import TREATS, Desk, dispute, two_layers
from webapp.cli import importing, releasing
from webapp.layers.standings import recount
from webapp.projects.models import Project
from webapp.purging import purge
from webapp.releases import freezing, gathering

SIDE_EFFECT = relation("r1", "side_effect_of", "e2", "e1")
TEXTS = {f"t{n}": f"{POST} {n}" for n in range(4)}


def add_layer(manager, layer, *items):
    work = {
        "entities": [item for item in items if "spans" in item],
        "relations": [item for item in items if "spans" not in item],
    }
    meta = {id: {"source": "drug" if id < "t3" else "mesh", "round": 1} for id in TEXTS}
    records = [{"id": id, "text": TEXTS[id], "meta": meta[id], **work} for id in TEXTS]
    manager.add(*records, layer=layer)


@pytest.fixture
def study(manager):
    """Zoe marks two entities and a relation, Adam one of the entities, and the rules make gold."""
    add_layer(manager, "zoe", ATIVAN, DROWSY, SIDE_EFFECT)
    add_layer(manager, "adam", ATIVAN)
    manager.job("adjudications")
    for version, text in enumerate(["Mark drugs.", "Mark drugs and conditions."]):
        manager.ok("put", "guideline", {"text": text, "base_version": version})


def test_a_release_holds_every_layer_and_guideline_with_checksums(manager, study, tmp_path):
    made = release(manager, split={}, licence="CC BY 4.0", description="Four *posts*.")
    manifest = json.loads(made.files["release.json"])
    assert (manifest["format_version"], manifest["documents"]) == (1, 4)
    assert manifest["parts"] == {"train": 2, "dev": 1, "test": 1}
    assert sorted(layer["entities"] for layer in manifest["layers"]) == [4, 8, 8]
    assert [layer["name"] for layer in manifest["layers"]] == ["A1", "A2", "gold"]
    assert made.files["guidelines/version-1.md"] == "Mark drugs.\n"
    assert made.files["guidelines/version-2.md"] == "Mark drugs and conditions.\n"
    for words in "Four *posts*.", "CC BY 4.0", "| Differences between annotators | 8 |":
        assert words in made.files["README.md"]

    (tmp_path / "r.zip").write_bytes(made.content)
    zipfile.ZipFile(tmp_path / "r.zip").extractall(tmp_path)
    program = need_program("sha256sum", install="apt install coreutils")
    checked = subprocess.run([program, "-c", "SHA256SUMS"], cwd=tmp_path, capture_output=True)
    assert checked.stdout.count(b": OK") == len(made.files) - 1
    assert made.report["sha256"] == hashlib.sha256(made.content).hexdigest()


def current(manager):
    listed = manager.get("releases")
    return [each["name"] for each in listed["releases"] if each["id"] in listed["current"]]


def test_a_release_is_up_to_date_until_what_it_holds_changes(manager, alice, study):
    document = alice.get("queue")["next"]
    desk = Desk(manager, document)
    release(manager, "1")
    alice.edit(document, add(ATIVAN))
    manager.job("adjudications")
    assert current(manager) == ["1"]
    desk.send("decisions", difference=desk.review["differences"][0]["id"], option="reject")
    assert current(manager) == []
    release(manager, "2")
    assert current(manager) == ["2"]
    with transaction.atomic():
        recount(manager.project)
    assert current(manager) == []
    release(manager, "2")
    assert current(manager) == ["2"]
    manager.ok("put", "guideline", {"text": "Mark all.", "base_version": 2})
    assert current(manager) == []


def test_a_release_is_out_of_date_once_as_many_other_documents_are_finished(manager):
    two_layers(manager, *[([ATIVAN, DROWSY], [ATIVAN])] * 2)
    manager.ok("post", "gold/acceptance", {"field": "round", "value": "0"})
    release(manager, "1")
    assert current(manager) == ["1"]
    assert manager.ok("delete", "gold/acceptance") == {"documents": 1}
    other = {"field": "round", "value": "1"}
    assert manager.ok("post", "gold/acceptance", other)["documents"] == 1
    assert current(manager) == []


def test_the_commands_make_and_fetch_what_the_api_does(manager, study, tmp_path):
    def run(command, *arguments):
        return CliRunner().invoke(command, ["study", *arguments], catch_exceptions=False).stdout

    made = run(releasing.release, "1.0", "--no-text", "--seed=3", f"--out={tmp_path}/a.zip")
    run(releasing.list_releases, "1.0", f"--out={tmp_path}/b.zip")
    by_api = release(manager, has_text=False, split={"seed": 3})
    assert {(tmp_path / name).read_bytes() for name in ("a.zip", "b.zip")} == {by_api.content}
    assert by_api.report["sha256"] in made
    assert "no text" in run(releasing.list_releases)
    assert "| full | gold | 4 | 4 |" in run(releasing.list_releases, "1.0")

    (tmp_path / "texts.jsonl").write_bytes(jsonl(*({"id": id, "text": TEXTS[id]} for id in TEXTS)))
    arguments = ["copy", f"{tmp_path}/a.zip", f"{tmp_path}/texts.jsonl"]
    assert CliRunner().invoke(importing.import_, arguments, catch_exceptions=False).exit_code == 0
    assert Project.objects.get(name="copy").documents.count() == 4


def test_the_split_is_the_one_that_an_export_makes(manager, study):
    parts = json.loads(release(manager, split={"seed": 7}).files["splits.json"])
    job = manager.job("exports", {"format": "jsonl", "split": {"seed": 7}})
    exported = Archive(manager.send("get", f"exports/{job['id']}").getvalue())
    assert parts == {part: [x["id"] for x in exported.lines(f"{part}.jsonl")] for part in parts}


def test_the_tables_count_by_source_and_layer(manager, study):
    made = release(manager)
    gold = {row["Source"]: row for row in made.table("table-4") if row["Layer"] == "gold"}
    assert {source: row["medC"] for source, row in gold.items()} == {
        "drug": "3",
        "mesh": "1",
        "full": "4",
    }
    iaa = made.table("table-4")[-1]
    assert [iaa[x] for x in ("treat_drug", "medC", "qol", "total")] == ["1.00", "0.00", "", "0.50"]
    (round,) = made.table("table-2")
    assert [round[x] for x in ("Round", "Compared", "S1T1", "R0S0T0")] == ["1", "4", "0.50", "0.00"]


def test_training_documents_count_for_their_round_and_are_not_released(project, manager, study):
    project.documents.filter(name="t3").update(training=True, meta={"round": "pilot"})
    made = release(manager)
    assert [line["id"] for line in made.lines("documents.jsonl")] == ["t0", "t1", "t2"]
    assert not made.holds(TEXTS["t3"])
    rounds = [(row["Round"], row["Compared"], row["Training"]) for row in made.table("table-2")]
    assert rounds == [("1", "3", "0"), ("pilot", "1", "1")]
    assert made.table("agreement")[0]["matched"] == "3"


def test_a_round_counts_those_who_only_took_part_in_training(manager, alice, ben, posts):
    manager.ok("post", "rounds", {"name": "pilot", "documents": ["t3"]})
    alice.submit(posts[2], ATIVAN)
    ben.submit(posts[2], ATIVAN)
    ben.submit(posts[0], ATIVAN)
    manager.add({"id": "t1", "text": POST, "entities": [ATIVAN]})
    made = release(manager)
    assert [(row["Round"], row["S1T1"]) for row in made.table("table-2")] == [("pilot", "1.00")]
    layers = sorted(name for name in made.files if name.startswith("layers/"))
    assert layers == ["layers/A1.jsonl", "layers/gold.jsonl"]


def test_a_release_is_made_when_the_project_changed_while_it_waited(manager, study, monkeypatch):
    def changed_first(batches, complete=freezing.complete_published):
        with transaction.atomic():
            recount(manager.project)
        complete(batches)

    monkeypatch.setattr(freezing, "complete_published", changed_first)
    assert release(manager).report["documents"] == 4


def test_a_name_always_gives_the_same_bytes(project, manager, study):
    first = release(manager)
    project.releases.get().file.unlink()
    again = release(manager)
    assert (again.content, again.report["is_new"]) == (first.content, False)

    manager.ok("put", "guideline", {"text": "Mark less.", "base_version": 2})
    assert "another name" in manager.job("releases", {"name": "1.0", "split": None})["error"]
    download = manager.send("get", f"releases/{first.report['release']}/archive")
    assert download.getvalue() == first.content


def test_work_done_meanwhile_is_saved_and_is_not_in_the_release(manager, alice, study, monkeypatch):
    last = manager.project.documents.get(name="t3").pk
    chunks, saved = gathering.chunks, []

    def work():
        alice.submit(last, ANXIETY)
        saved.append(True)
        connection.close()

    def interrupted(self, each, add=Findings.add):
        if each.document.id == "t0":
            (thread := threading.Thread(target=work)).start()
            thread.join()
        add(self, each)

    alice.submit(last, ATIVAN)
    manager.job("adjudications")
    before = release(manager, "2.0")
    monkeypatch.setattr(gathering, "chunks", lambda rows: chunks(rows, size=1))
    monkeypatch.setattr(Findings, "add", interrupted)
    assert release(manager, "2.0").content == before.content
    assert saved == [True]


def test_open_questions_and_stale_gold_are_refused_with_links(manager, alice, ben, post):
    def refusal():
        reply = manager.send("post", "releases", {"name": "1", "split": None})
        assert reply.status_code == 400
        return reply.json()["detail"]

    queue = f"/projects/{manager.project.pk}/gold"
    assert "No document has gold" in refusal()
    desk = Desk(manager, dispute(alice, ben, manager, post))
    assert f"1 question is open, in 1 document. Decide each. See {queue}?show=open" in refusal()
    asked = next(each for each in desk.review["differences"] if "label" in each["kinds"])
    desk.send("decisions", difference=asked["id"], option=asked["options"][0]["id"])
    assert release(manager).report["documents"] == 1

    alice.submit(post, ATIVAN, DROWSY, ANXIETY, TREATS)
    assert f"Run the rules again. See {queue}?show=stale" in refusal()


def test_metadata_is_left_out_unless_it_is_named(manager):
    meta = {"source": "drug", "username": "a_patient", "age": 40}
    manager.add({"id": "t1", "text": "Ativan", "meta": meta, "entities": [ATIVAN]})
    made = release(manager, fields=["age"])

    assert not made.holds("a_patient")
    assert made.lines("documents.jsonl")[0]["meta"] == {"age": 40, "source": "drug"}


def test_nobody_is_named_anywhere(project, manager, member, posts):
    quinn, judith = member("Quinn.X"), member("judith")
    meta = {"by": "quinn.x", "judith": ["seen by JUDITH", "mia_notes"]}
    manager.add(
        *({"id": each.name, "text": each.text, "meta": meta} for each in project.documents.all())
    )
    noted = entity("quinn.x-1", "medC", "drowsy", notes=["Quinn.X: ask judith"])
    quinn.submit(posts[0], noted)
    judith.submit(posts[0], DROWSY)
    judith.edit(posts[1], add({**ANXIETY, "notes": ["a-draft"]}))
    manager.job("adjudications")
    manager.ok("put", "guideline", {"text": "As Judith says.", "note": "mia", "base_version": 0})
    made = release(manager, fields=["by", "judith"])

    assert [word for word in ("quinn", "judith", '"mia', "a-draft") if made.holds(word)] == []
    (line,) = made.lines("documents.jsonl")
    own, other = line["meta"]["by"], {"A1": "A2", "A2": "A1"}[line["meta"]["by"]]
    assert line["meta"][other] == [f"seen by {other}", "[member]_notes"]
    assert made.lines(f"layers/{own}.jsonl")[0]["entities"][0]["notes"] == [f"{own}: ask {other}"]
    assert "names were replaced" in made.report["notes"][0]


def test_pseudonyms_follow_the_work_and_not_the_names_or_their_order(manager):
    def first_layer(names, works):
        move_to_new_project(manager, "".join(names))
        for name, items in zip([*names, "gold"], [*works, [ATIVAN]], strict=True):
            add_layer(manager, name, *items)
        return release(manager).files["layers/A1.jsonl"]

    one = first_layer(["adam", "zoe"], [[ATIVAN], [DROWSY]])
    assert first_layer(["ann", "zed"], [[DROWSY], [ATIVAN]]) == one
    for name, item in ("bea", ANXIETY), ("cy", {**ANXIETY, "label": "qol"}):
        add_layer(manager, name, item)
    assert release(manager, "2.0").files["layers/A1.jsonl"] == one


SECRET = "Zorblatrex gave me quibblitis all night long"
CANARIES = ["zorblatrex", "quibblitis", "night long", "a private remark", "patient-77"]


@pytest.fixture
def secrets(manager):
    drug = entity(
        "zorblatrex",
        "treat_drug",
        "Zorblatrex",
        SECRET,
        notes=["a private remark"],
        attributes={"brand": "Zorblatrex", "negated": True},
        concepts=[{"id": "RX:17", "name": "Zorblatrex"}, {"id": "Wiki:Zorblatrex"}],
    )
    effect = entity("e2", "medC", "quibblitis", SECRET)
    link = {**relation("quibblitis", "side_effect_of", "e2", "zorblatrex"), "notes": [SECRET]}
    meta = {"source": "drug", "keywords": ["zorblatrex"], "title": "On quibblitis"}
    record = {"id": "t1", "text": SECRET, "meta": meta | {"patient": "patient-77", "age": 40}}
    work = {"entities": [drug, effect], "relations": [link], "rejected": ["night long"]}
    for layer in "gold", "zoe":
        manager.add(record | work, {"id": "t2", "text": POST, "entities": [ATIVAN]}, layer=layer)
    guideline = f"For example:\n\n> {SECRET.upper()}!\n\nMark the drug."
    manager.ok("put", "guideline", {"text": guideline, "note": SECRET, "base_version": 0})


def test_a_release_without_text_holds_no_word_of_it(manager, secrets):
    assert all(map(release(manager, "full", fields=["patient"]).holds, CANARIES))
    made = release(manager, has_text=False, fields=["age", "title"])
    assert [word for word in [*CANARIES, "ativan"] if made.holds(word)] == []
    assert "Values of “title” were left out: 1." in made.report["notes"][0]

    assert made.lines("documents.jsonl")[0] == {
        "id": "t1",
        "sha256": hashlib.sha256(SECRET.encode()).hexdigest(),
        "length": 44,
        "meta": {"age": 40, "source": "drug"},
    }
    assert made.lines("layers/gold.jsonl")[0]["entities"][0] == {
        "id": "e1",
        "label": "treat_drug",
        "spans": [[0, 10]],
        "attributes": {"negated": True},
        "concepts": [{"id": "RX:17"}],
    }
    assert made.files["guidelines/version-1.md"] == "For example:\n\n> […]!\n\nMark the drug.\n"


def test_a_release_is_imported_again_whole(manager, study):
    first = release(manager, split={})
    move_to_new_project(manager)
    job = manager.upload({"release.zip": first.content})
    assert (job["error"], job["result"]["notes"]) == ("", [])

    second = release(manager, split={"field": "split"}, fields=["split"])
    for name in first.files:
        if name.startswith(("guidelines/", "tables/", "schema", "splits")):
            assert second.files[name] == first.files[name], name
    for layer in "A1", "A2", "gold":
        before, after = (each.lines(f"layers/{layer}.jsonl") for each in (first, second))
        assert all(line["meta"].pop("split") for line in after)
        assert after == before


def test_a_release_without_text_is_joined_to_the_texts_beside_it(manager, secrets):
    files = {"release.zip": release(manager, has_text=False).content}
    move_to_new_project(manager)
    assert "this release has no text" in manager.upload(files)["error"]
    edited = jsonl({"id": "t1", "text": SECRET}, {"id": "t2", "text": f"{POST}!"})
    assert "'t2' is not the one" in manager.upload(files | {"texts.jsonl": edited})["error"]

    job = manager.upload(files | {"texts.csv": f"id,text\nt1,{SECRET}\n".encode()})
    assert job["result"]["documents"] == 1
    assert "no text was given" in " ".join(job["result"]["notes"])
    assert manager.get("stats", layer="A1")["relations"] == {"side_effect_of": 1}


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("layers/A1.jsonl", lambda text: text.replace("treat_drug", "medC"), "its checksum"),
        ("layers/gold.jsonl", lambda text: None, "lacks 'layers/gold.jsonl'"),
        ("release.json", lambda text: text.replace('n": 1', 'n": 2', 1), "format version 2"),
    ],
)
def test_an_unpacked_release_that_is_not_whole_is_refused(manager, study, name, change, cause):
    files = release(manager).files
    files[name] = change(files[name])
    move_to_new_project(manager)
    job = manager.upload({f"v1/{path}": text.encode() for path, text in files.items() if text})
    assert cause in job["error"]
    assert not manager.project.documents.exists()


def test_the_card_says_how_the_documents_were_sampled(manager):
    posts = [{"id": "t1", "text": "Prescribed Ativan"}, {"id": "t2", "text": "Nothing"}]
    form = {"files": [SimpleUploadedFile("pool.jsonl", jsonl(*posts))]}
    pool = manager.ok("post", "pools", form, format="multipart")["id"]
    source = {"name": "drugs", "quota": 1, "lists": [{"terms": ["ativan"]}]}
    drawn = manager.job("samples", {"pools": [pool], "plan": {"sources": [source], "seed": 5}})
    manager.job(f"samples/{drawn['result']['sample']}/documents")
    manager.add(posts[0] | {"entities": [entity("e", "treat_drug", "Ativan", posts[0]["text"])]})

    made = release(manager, has_text=False)
    assert "drew 1 of 2 posts by keyword, with the seed 5" in made.files["README.md"]
    assert "| No keyword | 1 | 1 |" in made.files["README.md"]
    assert not made.holds("ativan")
    assert "ativan" in release(manager, "2").files["samples.json"]


def test_a_deleted_project_takes_its_releases_along(project, manager, study):
    release(manager)
    file = project.releases.get().file
    Project.objects.filter(pk=project.pk).update(deleted=True)
    assert file.exists()
    assert purge(project)
    assert not file.parent.exists()


def test_the_card_gives_the_settings_that_made_the_gold(manager, study):
    manager.ok("put", "gold/rules", {"min_votes": 2})
    assert "votes" not in release(manager).files["README.md"]

    manager.job("adjudications", {"field": "source", "value": "mesh"})
    assert (
        "On 1 of those documents, an item needed 2 votes."
        in (release(manager, "2.0").files["README.md"])
    )


def test_a_refusal_names_who_has_reopened_a_layer(manager, alice, ben, post):
    for person in alice, ben:
        person.submit(post, ATIVAN)
    manager.job("adjudications")
    alice.edit(post, state="draft")
    manager.job("adjudications")

    message = manager.send("post", "releases", {"name": "1.0", "split": None}).json()["detail"]
    assert "t1 (alice)" in message
    assert "Run the rules again" not in message
    assert manager.get("progress")["unfinished"] == 1
