"""Real Chromium, against a real server and its workers."""

import os
import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.requirements import need_program
from tests.site import Site

_PATIENCE_MS = 30_000
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

expect.set_options(timeout=_PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    program = need_program(
        os.environ.get("TWINMARK_TEST_CHROMIUM", "chromium"),
        "chromium-browser",
        "google-chrome",
        install="apt-get install chromium",
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


@pytest.fixture(scope="package")
def site(browser, tmp_path_factory):
    """Shared by the tests, with the demo. Give each test a project of its own."""
    with Site(tmp_path_factory.mktemp("site")).serving("--demo") as running:
        yield running


@pytest.fixture
def fresh_site(browser, tmp_path):
    """For a test that needs the administrator's link, or stops the server."""
    with Site(tmp_path).serving() as running:
        yield running


@pytest.fixture(scope="package")
def admin(site):
    return site.administrator()


@pytest.fixture
def new_project(admin):
    """Makes a project of native JSONL records. Returns its number and its documents' numbers."""

    def make(documents, schema="bear", **form):
        project = admin.create_project(f"test {uuid.uuid4().hex[:8]}", schema=schema)
        return project, admin.add_documents(project, documents, **form)

    return make


@pytest.fixture
def open_page(browser):
    """Opens a page in a browser profile of its own, signed in as `client` if one is given.

    The test fails if a script throws or the content security policy blocks something.
    """
    contexts, faults = [], []

    def on_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_(url, client=None, **options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options})
        contexts.append(context)
        context.set_default_timeout(_PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", on_console)
        if client:
            cookies = client.http.cookies.items()
            context.add_cookies([{"name": k, "value": v, "url": client.url} for k, v in cookies])
        page = context.new_page()
        page.goto(url)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []
