"""The editor in Chromium, in a window of 1600 by 1000 with a cold cache."""

import shutil
import statistics
from collections.abc import Iterator

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.measuring import Figure, first_documents, own_project, running_site, save
from benchmarks.workloads import Record, hub, note, tweets
from tests.browser import editing
from tests.site import Client

REPEAT = 5

# `painted` gives the page's clock just after the first frame in which a condition holds.
_CLOCKS = """
window.painted = (holds) => new Promise((done, fail) => {
  const stop = () => done(performance.now());
  const look = () => holds() ? setTimeout(stop) : requestAnimationFrame(look);
  requestAnimationFrame(look);
  setTimeout(fail, 20000, `never: ${holds}`);
});
window.count = (selector) => document.querySelectorAll(selector).length;
window.opened = painted(() => count("[data-entity]") && count("[data-relation]"));
addEventListener("keydown", (event) => (window.pressed = event.timeStamp), true);
"""

_SCROLL = """async () => {
  const area = document.querySelector("[data-document]"), gaps = [];
  let last = await new Promise(requestAnimationFrame);
  while (area.scrollTop + area.clientHeight < area.scrollHeight - 1) {
    area.scrollTop += 60;
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return 100 * gaps.filter((gap) => gap <= 17).length / gaps.length;
}"""

_SCRIPTS = """performance.getEntriesByType("resource")
  .filter(({ name }) => name.endsWith(".js"))
  .reduce((sum, entry) => sum + entry.encodedBodySize, 0) / 1e6"""


def measure() -> Iterator[Figure]:
    workloads = {"tweet": tweets(), "note": [note()], "long document": [note(10)], "hub": [hub()]}
    with running_site() as (_, admin), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, records in workloads.items():
            url = _reopened(admin, records)
            times = []
            for _ in range(REPEAT):
                with open_timed(browser, admin, url) as page:
                    times.append(page.evaluate("opened"))
            yield f"Open a {name}", statistics.median(times), "ms"
            with open_timed(browser, admin, url) as page:
                page.wait_for_load_state("networkidle")
                yield from _use(page, name)


def _use(page: Page, name: str) -> Iterator[Figure]:
    if name == "tweet":
        yield "JavaScript sent", page.evaluate(_SCRIPTS), "MB"
        yield "Next document", statistics.median(_next(page) for _ in range(REPEAT)), "ms"
        return
    words = ("nurse", "morning", "weeks", "before", "without")
    yield f"New span painted, {name}", statistics.median(_mark(page, w) for w in words), "ms"
    yield f"Frames within 17 ms, scrolling the {name}", page.evaluate(_SCROLL), "%"
    yield f"Height of the {name}", page.locator("[data-canvas]").bounding_box()["height"], "px"


def _reopened(admin: Client, records: list[Record]) -> str:
    # With an invalid relation, submitting would stop to list it.
    for relation in (relation for record in records for relation in record["relations"]):
        relation["label"] = "is_type_of"
    project = own_project(admin, records)
    documents = first_documents(admin, project, min(len(records), REPEAT + 2))
    for document in documents:
        save(admin, project, document, 1, state="draft")
    return f"{admin.url}/projects/{project}/annotate/{documents[0]}"


def open_timed(browser: Browser, person: Client, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1600, "height": 1000})
    cookies = person.http.cookies.items()
    page.context.add_cookies([{"name": k, "value": v, "url": person.url} for k, v in cookies])
    page.add_init_script(_CLOCKS)
    page.goto(url)
    return page


def after_key(page: Page, keys: str, condition: str) -> float:
    page.evaluate(f"void (window.shown = painted(() => {condition}))")
    page.keyboard.press(keys)
    return page.evaluate("async () => (await shown) - pressed")


def _mark(page: Page, word: str) -> float:
    editing.select_words(page, word)
    page.get_by_role("option", name="diag", exact=True).wait_for()
    chips = "count('[data-label=diag][data-entity]')"
    elapsed = after_key(page, "i", f"{chips} > {page.evaluate(chips)}")
    editing.saved(page)
    return elapsed


def _next(page: Page) -> float:
    """Submit, until the next document shows with its annotations."""
    page.wait_for_timeout(500)
    number = page.locator("[data-document]").get_attribute("data-document")
    shown = f"count('[data-document]:not([data-document=\"{number}\"]) [data-entity]')"
    return after_key(page, "Control+Enter", shown)
