"""The gold page: running the rules, switching them, and the queue."""

import time

from playwright.sync_api import expect

from tests.browser.editing import press, saved
from tests.browser.reviewing import Study, card, title
from tests.browser.visiting import button, cells, check_accessible, figure

ENDS = ["treat_drug: Aspirin", "medC: headache"]
TEXT = "Aspirin and my bad headache."


def post(ada, ben):
    return TEXT, {"ada": ada, "ben": ben}


def linked(label):
    return [*ENDS, f"Aspirin > {label} > headache"]


POSTS = {
    "agreed": post(linked("treats"), linked("treats")),
    "boundary": post(ENDS, ["treat_drug: Aspirin", "medC: bad headache"]),
    "label": post(ENDS, ["treat_therapy: Aspirin", "medC: headache"]),
    "opposite": post(linked("treats"), linked("does_not_treat")),
    "question": post(linked("treats"), linked("other")),
    "empty": post([], []),
    "both": post(ENDS, ["treat_therapy: Aspirin", "medC: bad headache"]),
}


def queue(page):
    return page.get_by_role("table", name="Queue").locator("th a > :first-child")


def test_the_queue_is_ordered_filtered_and_followed_by_the_review_page(admin, open_page):
    study = Study(admin, open_page, POSTS)
    page = study.open("gold")
    differing = ["question", "opposite", "boundary", "label", "both"]
    expect(queue(page)).to_have_text([*differing, "agreed", "empty"])
    button(page, "Finish all 2").click()
    expect(queue(page)).to_have_text(differing)
    expect(figure(page, "Finished")).to_have_text("2")
    button(page, "Accept the rules…").click()
    button(page, "Finish all 3").click()
    expect(queue(page)).to_have_text(["question", "opposite"])
    button(page, "Reopen the unchecked").click()
    expect(queue(page)).to_have_text(differing)

    for name, value, expected in [
        ("Rule", "general label", ["label", "both"]),
        ("Label", "does_not_treat", ["opposite"]),
    ]:
        page.get_by_label(name, exact=True).select_option(value)
        expect(queue(page)).to_have_text(expected)
        page.get_by_label(name, exact=True).select_option("")
    page.get_by_label("Kind of conflict").select_option("boundary")
    expect(queue(page)).to_have_text(["boundary", "both"])

    with page.expect_response(f"**/documents/{study.documents['both']}/review"):
        page.get_by_role("link", name="Start reviewing").click()
    expect(title(page)).to_have_text("boundary")
    # The next document shows from what was preloaded, however long this one took.
    page.clock.set_fixed_time(time.time() + 600)
    page.route("**/review", lambda route: route.abort())
    press(page, "Control+Enter")
    expect(title(page)).to_have_text("both")
    expect(card(page).get_by_role("heading")).to_contain_text("Boundary")
    saved(page)
    page.get_by_role("link", name="Queue").click()
    expect(queue(page)).to_have_text(["both"])


def test_a_rule_that_is_switched_off_asks_in_the_chosen_round(admin, open_page):
    meta = {"boundary": {"round": "pilot"}, "label": {"round": "pilot"}}
    page = Study(admin, open_page, POSTS, merged=False, meta=meta).open("gold")
    page.get_by_label("Documents", exact=True).select_option(label="round: pilot")
    button(page, "Dry run").click()
    longest = cells(page, "What each rule did", "Longest span")
    expect(longest).to_have_text(["–", "1", "1", "–", "–"])
    expect(figure(page, "With gold")).to_have_text("0")

    button(page, "Switch rules…").click()
    page.get_by_role("checkbox", name="Longest span").uncheck()
    check_accessible(page)
    button(page, "Save").click()
    expect(page.get_by_text("Switched off: longest span.")).to_be_visible()
    button(page, "Run the rules").click()
    expect(longest).to_have_text(["–", "–", "–", "–", "2"])
    expect(figure(page, "With gold")).to_have_text("2")
    expect(figure(page, "Open questions")).to_have_text("1")

    button(page, "Switch rules…").click()
    page.get_by_label("Minimum votes", exact=True).fill("2")
    button(page, "Save").click()
    expect(page.get_by_text("An item needs 2 votes.")).to_be_visible()
    expect(page.get_by_text("2 documents merged under other settings")).to_be_visible()
