"""Real annotators' work, adjudicated without the mouse."""

import re

from playwright.sync_api import expect

from tests.browser.editing import press, saved
from tests.browser.reviewing import card, end_card, exported_gold, title
from tests.requirements import corpus

DOCUMENTS = 8


def characters(text, spans):
    return frozenset(i for start, end in spans for i in range(start, end) if not text[i].isspace())


def read_brat(path):
    text = path.with_suffix(".txt").read_bytes().decode()
    lines = [line.split("\t") for line in path.read_text().splitlines()]
    entities = {
        id: (fields.split()[0], characters(text, spans))
        for id, fields, *_ in lines
        if id.startswith("T")
        for spans in [[tuple(map(int, pair)) for pair in re.findall(r"(\d+) (\d+)", fields)]]
    }
    links = [re.split(r" Arg\d:", fields) for id, fields, *_ in lines if id.startswith("R")]
    return {*entities.values(), *[(label, entities[a], entities[b]) for label, a, b in links]}


def read_export(document):
    entities = {
        entity["id"]: (entity["label"], characters(document["text"], entity["spans"]))
        for entity in document["entities"]
    }
    links = [
        (r["label"], entities[r["source"]], entities[r["target"]]) for r in document["relations"]
    ]
    return {*entities.values(), *links}


def tab_to(page, control):
    expect(control).to_be_enabled()
    for _ in range(60):
        if control.evaluate("(control) => control === document.activeElement"):
            return
        press(page, "Tab")
    raise AssertionError(f"Tab does not reach {control}")


def test_taking_one_annotator_throughout_makes_gold_that_annotators_file(site, admin, open_page):
    folder = corpus("measeval-iaa")
    for annotator in "annotator1", "annotator2":
        site.run("import", "MeasEval", folder / annotator, "--layer", annotator)
    (project,) = [p["id"] for p in admin.get("/projects")["projects"] if p["name"] == "MeasEval"]

    page = open_page(f"{admin.url}/projects/{project}/gold", admin)
    for role, name in ("button", "Run the rules"), ("link", "Start reviewing"):
        tab_to(page, page.get_by_role(role, name=name))
        press(page, "Enter")

    taken = {}
    for key, annotator in [("a", "annotator1"), ("b", "annotator2")] * (DOCUMENTS // 2):
        expect(card(page)).to_be_visible()
        name = title(page).inner_text()
        taken[name] = annotator
        # After the last difference these keys do nothing, so none needs to be counted.
        while not end_card(page).count():
            press(page, f"{key} {key} {key}")
        expect(end_card(page)).to_contain_text("All decided")
        press(page, "Enter")
        expect(title(page)).not_to_have_text(name)
    saved(page)

    expect(page.get_by_role("alert")).to_have_count(0)
    assert admin.get(f"/projects/{project}/gold")["finished"] == len(taken) == DOCUMENTS
    gold = exported_gold(admin, project)
    for name, annotator in taken.items():
        assert read_export(gold[name]) == read_brat(folder / annotator / f"{name}.ann"), name
