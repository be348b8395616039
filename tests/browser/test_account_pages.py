"""Accounts: single sign-on, tokens, and what an administrator does about people."""

import json
import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import button, check_accessible, enter_credentials, heading
from tests.provider import Provider
from tests.requirements import ROOT
from tests.site import PASSWORD, Site
from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, POST, jsonl

NEW = "another long password"


@pytest.fixture
def site_with_provider(browser, tmp_path):
    site = Site(tmp_path)
    with Provider().running() as provider:
        site.env |= provider.variables
        with site.serving():
            yield site


def answer_provider(page, subject, answer="Allow"):
    page.get_by_label("Subject").fill(subject)
    button(page, answer).click()


def test_joining_and_signing_in_through_a_provider(site_with_provider, open_page):
    site = site_with_provider
    page = open_page(site.administrator_link)
    page.get_by_label("Username").fill("root")
    button(page, "Continue with St Luke").click()
    answer_provider(page, "r-1")
    expect(heading(page, "Projects")).to_be_visible()
    button(page, "Sign out").click()
    expect(heading(page, "Sign in")).to_be_visible()

    page.goto(f"{site.url}/account")
    button(page, "Sign in with St Luke").click()
    answer_provider(page, "", "Deny")
    expect(page.get_by_role("alert")).to_contain_text("St Luke was cancelled or refused")
    page.get_by_role("link", name="Go back").click()
    button(page, "Sign in with St Luke").click()
    answer_provider(page, "r-1")
    expect(page.get_by_text("You sign in with St Luke, and have no password")).to_be_visible()


def run_the_manuals_script(folder, site, token):
    (script,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S)
    (folder / "merge.py").write_text(script)
    for name, entities in ("anna", [ATIVAN, DROWSY, ANXIETY]), ("bilal", [ATIVAN]):
        record = {"id": "t1", "text": POST, "entities": entities}
        (folder / f"{name}.jsonl").write_bytes(jsonl(record))
    return subprocess.run(
        [sys.executable, "merge.py", "by script", "anna.jsonl", "bilal.jsonl"],
        cwd=folder,
        env=os.environ | {"SITE": site.url, "TOKEN": token},
        capture_output=True,
        text=True,
        timeout=300,
    )


def test_the_manuals_script_works_until_its_token_is_revoked(site, admin, open_page, tmp_path):
    page = open_page(site.url, admin.invite(admin.create_project("tokens"), "tina"))
    page.get_by_role("link", name="tina").click()
    page.get_by_label("Token name").fill("<b>merging</b>")
    button(page, "Make token").click()
    token = page.get_by_text("twinmark_").inner_text()
    check_accessible(page)

    done = run_the_manuals_script(tmp_path, site, token)
    assert done.stdout == f"Strict F1: {2 * 1 / (3 + 1)}\n", done.stderr
    gold = json.loads((tmp_path / "gold.jsonl").read_text())
    assert (gold["text"], gold["entities"][0]["spans"]) == (POST, ATIVAN["spans"])

    button(page, "Revoke <b>merging</b>").click()
    button(page, "Revoke").click()
    expect(page.get_by_text("You have no tokens.")).to_be_visible()
    expect(page.get_by_text("twinmark_")).to_have_count(0)
    assert "was revoked" in run_the_manuals_script(tmp_path, site, token).stderr


def test_an_administrator_resets_a_password_and_deactivates_its_account(site, admin, open_page):
    admin.invite(admin.create_project("people"), "paul")
    page = open_page(f"{site.url}/people", admin)
    button(page, "Manage paul").click()
    button(page, "Reset password").click()
    paul = open_page(page.get_by_text("/reset/").inner_text())
    check_accessible(page)

    paul.get_by_label("New password").fill(NEW)
    button(paul, "Save and sign in").click()
    paul.get_by_role("link", name="paul").click()
    paul.get_by_label("Current password").fill(NEW)
    paul.get_by_label("New password").fill(PASSWORD)
    button(paul, "Change password").click()
    expect(paul.get_by_text("Your password is changed.")).to_be_visible()

    button(page, "Deactivate").click()
    expect(button(page, "Reactivate")).to_be_visible()
    newest = page.locator("[aria-label='Changes to accounts'] tbody tr").first
    expect(newest.locator("th, td")).to_contain_text(["paul", "deactivated", "admin"])
    paul.reload()
    enter_credentials(paul, "paul", "Sign in")
    expect(paul.get_by_role("alert")).to_contain_text("deactivated")
