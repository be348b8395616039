"""The command line, as a process of its own."""

import pytest

from tests.webapp.cast import ATIVAN, DROWSY, POST, jsonl


def test_bad_input_exits_1_naming_file_and_line_and_leaves_no_project(site):
    (site.folder / "n1.txt").write_text(POST)
    (site.folder / "n1.ann").write_text("T1\tDrug 0 6\tAtivan\nT2\tADE 22 16\tdrowsy\n")
    refusal = site.run("import", "notes", "n1.ann", check=False)

    assert (refusal.returncode, refusal.stdout) == (1, "")
    assert refusal.stderr.startswith("n1.ann:2: ")
    assert "There is no project called notes" in site.run("stats", "notes", check=False).stderr
    assert "layer's name" in site.run("import", "notes", "n1.txt", "--layer=", check=False).stderr
    assert site.run("import", "notes", "absent.txt", check=False).returncode == 1


def test_two_layers_become_gold_and_are_exported(site):
    for layer, entities in ("a", [ATIVAN, DROWSY]), ("b", [ATIVAN]):
        (site.folder / "in.jsonl").write_bytes(
            jsonl({"id": "t1", "text": POST, "entities": entities})
        )
        site.run("import", "p", "in.jsonl", "--layer", layer, "--schema", "bear")

    swapped = site.json("agreement", "p", "--layers", "b", "a")["modes"]["S1T1"]
    assert (swapped["a"], swapped["b"], swapped["matched"]) == (1, 2, 1)
    assert "0.6667" in site.run("agreement", "p").stdout
    assert "Wrote gold for 1 document: 2 entities" in site.run("adjudicate", "p").stdout
    assert site.json("evaluate", "p", "--layer", "b")["modes"]["S1T1"]["recall"] == 0.5

    site.run("export", "p", "out", "--format", "brat")
    assert (site.folder / "out" / "t1.txt").read_text() == POST
    again = site.run("export", "p", "out", "--format", "brat", check=False)
    assert "not empty" in again.stderr
    other_schema = site.run("import", "p", "in.jsonl", "--schema", "n2c2", check=False)
    assert "has another schema" in other_schema.stderr


@pytest.mark.parametrize(
    ("variable", "value"),
    [("TWINMARK_DATABASE_URL", "postgresql+psycopg://x/y"), ("TWINMARK_BROKER_URL", "bogus://")],
)
def test_a_mistyped_setting_is_named(site, variable, value):
    site.env[variable] = value
    assert site.run("serve", "--port=0", check=False).stderr.startswith(f"{variable} must look")
