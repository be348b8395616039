import io
import json
import zipfile

import pytest

from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, POST, jsonl, relation
from tests.webapp.reviewing import SEVERE, TREATS, Desk, dispute, gold_relations, two_layers
from webapp.review import merging
from webapp.review.models import Run


def download(person, **options):
    job = person.job("exports", options)
    return job["result"], person.send("get", f"exports/{job['id']}")


@pytest.fixture
def disputed(alice, ben, adjudicator, post):
    return dispute(alice, ben, adjudicator, post)


def test_an_open_question_is_left_out_of_the_export_and_counted(adjudicator, disputed):
    report, reply = download(adjudicator, format="jsonl")
    exported = json.loads(reply.getvalue())

    assert [(e["label"], e["spans"]) for e in exported["entities"]] == [
        ("treat_drug", [[0, 6]]),
        ("medC", [[36, 50]]),
    ]
    assert exported["relations"] == []
    assert (report["documents"], report["without_layer"], report["open_questions"]) == (1, 2, 1)
    assert reply["Content-Disposition"] == 'attachment; filename="study-gold.jsonl"'


def test_an_edit_makes_gold_stale_and_leaves_untouched_decisions(adjudicator, alice, disputed):
    Desk(adjudicator, disputed).choose("label", "alice")
    assert adjudicator.get("gold")["stale"] == 0
    alice.submit(disputed, ATIVAN, DROWSY, ANXIETY, TREATS)
    review = adjudicator.get(f"documents/{disputed}/review")
    assert (review["stale"], review["changed"]) == (True, ["alice"])
    assert len(adjudicator.get("gold/documents", show="stale")["documents"]) == 1
    assert download(adjudicator, format="conll")[0]["stale"] == 1

    assert adjudicator.job("adjudications")["result"]["open_questions"] == 0
    assert adjudicator.get("gold")["stale"] == 0
    stats = adjudicator.get("stats")
    assert (stats["entities"]["medC"], stats["relations"]) == (2, {"treats": 1})


def test_gold_stays_stale_while_a_layer_is_reopened(adjudicator, alice, disputed):
    alice.edit(disputed, state="draft")
    assert adjudicator.job("adjudications")["result"]["waiting"] == 1
    assert adjudicator.get("gold")["stale"] == 1


def test_a_dry_run_reports_what_a_run_does_and_stores_nothing(adjudicator, alice, ben, post):
    alice.submit(post, ATIVAN, DROWSY)
    ben.submit(post, ATIVAN)
    dry = adjudicator.job("adjudications", {"dry_run": True})["result"]

    assert dry["rules"] == {"pair": {"merged": 2}, "one-sided entity": {"kept": 1}}
    summary = adjudicator.get("gold")
    assert (summary["with_gold"], summary["ready"]) == (0, 1)
    assert adjudicator.job("adjudications")["result"] == dry | {"dry_run": False}


def test_frequencies_come_from_all_submitted_work_and_are_stored(manager, alice, ben, posts):
    alice.submit(posts[0], DROWSY)
    ben.submit(posts[0], {**DROWSY, "label": "qol"})
    ben.submit(posts[1], {**DROWSY, "label": "qol"})
    manager.job("adjudications")

    assert manager.get("stats")["entities"] == {"qol": 1}
    assert json.loads(Run.objects.get().frequencies)["entities"] == {"medC": 1, "qol": 2}


def test_the_rules_leave_imported_gold_alone(manager, alice, ben, post):
    manager.add({"id": "t1", "text": POST, "entities": [DROWSY]})
    alice.submit(post, ATIVAN)
    ben.submit(post, ATIVAN)

    assert manager.job("adjudications")["result"]["imported_gold"] == 1
    assert manager.get("stats")["entities"] == {"medC": 1}


def test_an_import_replaces_adjudicated_gold_only_on_request(manager, disputed):
    files = {"gold.jsonl": jsonl({"id": "t1", "text": POST, "entities": [DROWSY]})}
    assert manager.upload(files)["state"] == "failed"

    manager.upload(files, replace=True)
    assert manager.get("gold")["open_questions"] == 0
    desk = Desk(manager, disputed)
    assert (desk.review["gold_imported"], desk.review["differences"]) == (True, [])
    assert desk.send("finish").status_code == desk.send("merge").status_code == 400
    assert manager.job("adjudications")["result"]["imported_gold"] == 1
    assert manager.get("gold")["imported"] == 1
    assert manager.get("stats")["entities"] == {"medC": 1}


def test_brat_downloads_as_an_archive_that_imports_again(manager, disputed):
    Desk(manager, disputed).choose("label", "alice")
    archive = download(manager, format="brat")[1].getvalue()
    assert {"t1.txt", "t1.ann", "annotation.conf"} <= set(
        zipfile.ZipFile(io.BytesIO(archive)).namelist()
    )

    manager.upload({"export.zip": archive}, layer="copy")
    modes = manager.get("agreement", a="gold", b="copy")["modes"]
    assert (modes["S1T1"]["micro_f1"], modes["R1S1T1"]["micro_f1"]) == (1, 1)


def test_an_entity_in_fragments_stays_one_from_import_to_export(manager):
    files = {"t.txt": b"muscle and joint pain", "t.ann": b"T1\tmedC 0 6;17 21\tmuscle pain\n"}
    for layer in "a", "b":
        manager.upload(files, layer=layer)
    (pair,) = manager.get("agreement")["pairs"]
    assert [pair["modes"]["S1T1"][count] for count in ("a", "b", "matched")] == [1, 1, 1]

    manager.job("adjudications")
    archive = zipfile.ZipFile(io.BytesIO(download(manager, format="brat")[1].getvalue()))
    assert archive.read("t.ann") == files["t.ann"]


def test_exporting_a_missing_layer_names_those_that_exist(manager, alice, post):
    alice.submit(post)
    reply = manager.send("post", "exports", {"format": "jsonl"})
    assert "Its layers are alice. Adjudicate" in reply.json()["detail"]


def test_labels_that_both_stacked_on_a_span_are_both_in_gold(manager):
    stacked = [DROWSY, {**DROWSY, "id": "e9", "label": "qol"}]
    two_layers(manager, (stacked, stacked))

    assert manager.get("stats")["entities"] == {"medC": 1, "qol": 1}


def test_relations_that_share_a_target_both_stay(manager):
    items, causes = [ATIVAN, DROWSY, ANXIETY], relation("r2", "cause_of", "e2", "e3")
    two_layers(manager, ([*items, TREATS, causes], [*items, TREATS]))

    assert gold_relations(manager) == {"treats": 1, "cause_of": 1}


def test_the_rules_run_on_one_round(manager):
    for layer in "ab":
        records = [
            {"id": f"d{n}", "text": POST, "meta": {"round": n}, "entities": [ATIVAN]}
            for n in (1, 2)
        ]
        manager.add(*records, layer=layer)

    manager.job("adjudications", {"field": "round", "value": "2"})

    assert [row["name"] for row in manager.get("gold/documents")["documents"]] == ["d2"]
    assert manager.get("gold")["ready"] == 1
    missing = manager.job("adjudications", {"field": "round", "value": "3"})
    assert missing["error"] == "No document has '3' as its round."


def test_a_rule_that_is_off_makes_questions_from_the_next_run_on(manager):
    two_layers(manager, ([ANXIETY], [SEVERE]))

    assert manager.ok("put", "gold/rules", {"off": ["longest span"]})["outdated"] == 1
    assert manager.get("gold")["open_questions"] == 0
    assert manager.job("adjudications")["result"]["rules"] == {"longest span": {"open": 2}}
    assert (manager.get("gold")["open_questions"], manager.get("gold/rules")["outdated"]) == (1, 0)
    assert manager.get("stats")["entities"] == {}


@pytest.mark.parametrize("settings", [{"off": ["pair"]}, {"min_votes": 0}, {"on": []}])
def test_settings_that_mean_nothing_are_refused(manager, settings):
    assert manager.send("put", "gold/rules", settings).status_code == 400


def test_three_annotators_vote_and_any_of_them_can_be_taken(manager, alice, ben, member, post):
    alice.submit(post, ATIVAN, DROWSY)
    ben.submit(post, DROWSY)
    member("chen").submit(post, {**DROWSY, "label": "qol"})
    manager.ok("put", "gold/rules", {"min_votes": 2})
    manager.job("adjudications")
    assert manager.get("stats")["entities"] == {"medC": 1}

    Desk(manager, post).choose("label", "chen")
    assert manager.get("stats")["entities"] == {"qol": 1}


def test_one_stale_document_is_merged_again_from_its_page(adjudicator, alice, disputed):
    desk = Desk(adjudicator, disputed)
    desk.choose("label", "alice")
    alice.submit(disputed, ATIVAN, DROWSY, ANXIETY, TREATS)

    assert desk.send("merge").status_code == 200
    assert (desk.review["stale"], len(desk.review["gold"]["entities"])) == (False, 3)
    assert gold_relations(adjudicator) == {"treats": 1}


def test_a_decision_made_while_the_rules_run_is_kept(adjudicator, alice, disputed, monkeypatch):
    alice.submit(disputed, ATIVAN, DROWSY, ANXIETY, TREATS)
    catch_up, choices = merging.Merge.catch_up, ["ben"]

    def decide_at_the_last_moment(merge):
        catch_up(merge)
        if choices:
            Desk(adjudicator, disputed).choose("label", choices.pop())

    monkeypatch.setattr(merging.Merge, "catch_up", decide_at_the_last_moment)
    adjudicator.job("adjudications")

    stats = adjudicator.get("stats")
    assert (stats["entities"]["medC"], stats["relations"]) == (2, {"other": 1})


def test_a_run_leaves_gold_that_was_made_from_newer_layers_meanwhile(
    adjudicator, alice, disputed, monkeypatch
):
    desk, catch_up = Desk(adjudicator, disputed), merging.Merge.catch_up

    def merge_newer_layers_first(merge):
        alice.submit(disputed, ATIVAN, DROWSY, ANXIETY, TREATS)
        desk.send("merge")
        catch_up(merge)

    monkeypatch.setattr(merging.Merge, "catch_up", merge_newer_layers_first)
    adjudicator.job("adjudications")

    review = Desk(adjudicator, disputed).review
    assert (review["stale"], len(review["gold"]["entities"])) == (False, 3)


def test_the_command_line_sets_the_rules_runs_a_round_and_finishes_what_is_agreed(site):
    for layer, marked in ("a", ANXIETY), ("b", SEVERE):
        records = [
            {"id": id, "text": POST, "meta": {"round": round}, "entities": [item]}
            for id, round, item in [("t1", 1, marked), ("t2", 1, ATIVAN), ("t3", 2, ATIVAN)]
        ]
        (site.folder / "posts.jsonl").write_bytes(jsonl(*records))
        site.run("import", "p", "posts.jsonl", "--layer", layer)

    assert site.json("rules", "p", "--off", "longest span")["settings"]["off"] == ["longest span"]
    said = site.run("adjudicate", "p", "--round", "1", "--finish-agreed").stdout

    assert "2 documents: 1 entity, 0 relations, 1 open question." in said
    summary = site.json("gold", "p")
    assert [summary[key] for key in ("finished", "unfinished", "ready")] == [1, 1, 1]
