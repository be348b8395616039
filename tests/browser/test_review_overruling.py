"""Decisions that reach from one difference to another."""

import uuid

from playwright.sync_api import expect

from tests.browser.editing import press
from tests.browser.reviewing import Gate, Study, card
from tests.browser.visiting import button, check_accessible

ALL = {"treat_drug: Ativan", "medC: pain", "Ativan > treats > pain", "qol: mood"}
POSTS = {
    "post": ("Ativan eased my pain, not my mood.", {"ada": ["medC: pain"], "ben": sorted(ALL)})
}
REJECTED = {"medC: pain", "qol: mood"}


def test_a_rejected_end_comes_back_only_by_overruling(admin, open_page):
    study = Study(admin, open_page, POSTS)
    judy = admin.invite(study.project, f"judy-{uuid.uuid4().hex[:6]}", role="adjudicator")
    first = study.review("post", judy)
    gate = Gate(first, "**/review/decisions")
    press(first, "r")
    expect(card(first)).to_contain_text("mood")
    gate.open()
    assert study.gold("post", first) == REJECTED

    second = study.review("post")
    press(second, "ArrowLeft")
    expect(card(second)).to_contain_text(f"{judy.username}’s decision: brings back “Ativan”")
    check_accessible(second)
    press(second, "b")
    expect(second.get_by_role("alert")).to_contain_text(f"{judy.username} got there first")
    assert study.gold("post", second) == REJECTED

    press(second, "ArrowLeft")
    expect(button(second, f"Overrule {judy.username}")).to_be_visible()
    press(second, "o b")
    assert study.gold("post", second) == ALL
    rows = second.get_by_role("list", name="Differences").get_by_role("listitem")
    expect(rows.first).to_contain_text("Set by a relation")

    first.reload()
    expect(card(first)).to_be_visible()
    press(first, "Home e Delete")
    expect(first.get_by_role("alert")).to_contain_text("admin decided otherwise: this drops")
    assert study.gold("post", first) == ALL
    press(first, "Control+Enter Home o e Delete")
    assert study.gold("post", first) == REJECTED
    press(first, "Control+Enter")
    expect(first.get_by_role("list", name="Differences")).to_contain_text("Went with its entity")
