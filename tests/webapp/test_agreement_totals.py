"""Running totals against a count from nothing, whatever has happened in between."""

import random

import pytest
from msgspec import to_builtins

from annotator.agreement.summary import summarise
from annotator.agreement.totals import add_measure, measure
from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, POST, entity, relation, work_off
from webapp.agreement import counting, slices
from webapp.agreement.models import SliceTotals
from webapp.layers.models import StoredLayer

SEVERE = entity("e3", "medC", "severe anxiety")
TREATS = relation("r1", "treats", "e1", "e3")
LAYERS = [(), (ATIVAN,), (DROWSY, SEVERE), (ATIVAN, ANXIETY, TREATS), (ATIVAN, SEVERE, TREATS)]
NAMES = [f"t{n}" for n in range(7)]
VALUES = {"round": ["1", "2"], "source": ["drug"], "url": NAMES}


def record(chance, name):
    items = chance.choice(LAYERS)
    return {
        "id": name,
        "text": POST,
        "meta": {f: chance.choice(values) for f, values in VALUES.items() if chance.random() < 0.2},
        "entities": [item for item in items if "spans" in item],
        "relations": [item for item in items if "spans" not in item],
    }


def rebuilt(project, field="", value=None):
    totals = {}
    for row in project.documents.all():
        if row.meta.get(field) == value:
            work = StoredLayer.objects.filter(
                document=row, state="submitted", author__kind="annotator"
            )
            layers = [(layer.author_id, layer.layer) for layer in work.order_by("author")]
            add_measure(totals, measure(row.document, layers))
    return totals


def check_every_slice(project):
    for slice in [(), *[(field, value) for field in VALUES for value in VALUES[field]]]:
        running = slices.totals_of(project, slice or slices.EVERYTHING)
        in_use = {pair: totals for pair, totals in running.items() if totals.counts.documents}
        assert in_use == rebuilt(project, *slice), slice


@pytest.mark.parametrize("seed", range(3))
def test_totals_equal_a_rebuild_after_edits_imports_and_new_metadata(
    project, manager, alice, ben, monkeypatch, seed
):
    monkeypatch.setattr(slices, "SMALL", 2)
    monkeypatch.setattr(counting, "MAX_TOTALS", 2)
    chance = random.Random(seed)
    manager.add({"id": NAMES[0], "text": POST})
    for _ in range(50):
        person = chance.choice([alice, ben])
        post = chance.choice(project.documents.order_by("pk")).pk
        records = [record(chance, name) for name in chance.sample(NAMES, 3)]
        match chance.choice(["submit", "submit", "withdraw", "import", "metadata"]):
            case "submit":
                person.submit(post, *chance.choice(LAYERS))
            case "withdraw":
                person.edit(post, state=chance.choice(["draft", "skipped"]))
            case "import":
                manager.add(*records, layer=chance.choice(["alice", "cy", "gold"]), replace=True)
            case "metadata":
                manager.add(*records, documents_only=True)
        if chance.random() < 0.2:
            work_off()
            check_every_slice(project)
    work_off()

    check_every_slice(project)
    assert SliceTotals.objects.exclude(field="").exists()
    reply, afresh = manager.get("agreement"), to_builtins(summarise([*rebuilt(project).values()]))
    assert (reply["pending"], reply["documents"]) == (0, afresh["documents"])
    assert reply["tokens"] == afresh["tokens"]


def test_only_large_slices_keep_totals(manager, monkeypatch):
    monkeypatch.setattr(slices, "SMALL", 3)
    posts = [{"id": name, "text": POST, "meta": {"url": name}} for name in NAMES]
    for name in "ada", "bo":
        manager.add(*posts, layer=name, round="pilot")

    assert set(SliceTotals.objects.values_list("value", flat=True)) == {"", "pilot"}
