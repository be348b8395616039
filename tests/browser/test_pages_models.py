"""Training and pre-annotating from the models page, on the real model worker."""

import msgspec
from playwright.sync_api import expect

from tests.browser.editing import violations
from tests.browser.visiting import button, cells, go_to
from tests.ml.tiny import make_encoder, make_recipe, toy_corpus
from tests.requirements import need_ml

# Loading torch alone can take a minute on a busy machine.
MODEL_PATIENCE_MS = 300_000


def start_training(page, name, *, encoder="", recipe=None):
    button(page, "Train a model").click()
    page.get_by_label("Name", exact=True).fill(name)
    if recipe:
        page.get_by_text("Your own").click()
        page.get_by_label("Recipe file").set_input_files(recipe)
        expect(page.get_by_role("textbox", name="TOML")).to_have_value(recipe.read_text())
    page.get_by_role("textbox", name="Encoder", exact=True).fill(str(encoder))
    button(page, "Start training").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_trained_model_suggests_entities_in_another_project(
    admin, new_project, open_page, tmp_path
):
    need_ml()
    records = [
        msgspec.to_builtins(example.document) | msgspec.to_builtins(example.layer)
        for example in toy_corpus(60, seed=1)
    ]
    source, _ = new_project(records)
    drug = {"id": "e", "label": "treat_drug", "spans": [[0, 6]]}
    target, _ = new_project([{"id": "new", "text": "Lyrica gave me nausea", "entities": [drug]}])
    page = open_page(f"{admin.url}/projects/{source}/models", admin)

    start_training(page, "unwanted", encoder=make_encoder(tmp_path))
    expect(page.get_by_role("banner").get_by_role("link", name="Training")).to_be_visible()
    training = page.get_by_role("region", name="Latest training")
    button(training, "Cancel").click()
    expect(training).to_contain_text("Cancelled")

    start_training(page, "tiny", recipe=make_recipe(tmp_path))
    expect(training).to_contain_text("Test F1", timeout=MODEL_PATIENCE_MS)
    expect(page.get_by_role("table", name="Models").get_by_role("rowheader")).to_have_count(1)

    page.goto(f"{admin.url}/projects/{target}/models")
    button(page, "Pre-annotate with tiny").click()
    tagging = page.get_by_role("region", name="Latest pre-annotation")
    expect(tagging).to_contain_text("suggested 2 entities", timeout=MODEL_PATIENCE_MS)

    # Gold has the drug alone, so one of the two suggestions is right.
    button(page, "Evaluate").click()
    scores = ["1", "2", "1", "0.500", "1.000", "0.667", "0.500"]
    expect(cells(page, "Scores for entities", "S1T1")).to_have_text(scores)
    assert violations(page) == []

    go_to(page, "Documents")
    page.get_by_role("link", name="new Lyrica").click()
    expect(page.locator('[data-entity][data-suggested][data-label="treat_drug"]')).to_be_visible()
