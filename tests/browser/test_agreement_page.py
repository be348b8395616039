import csv

from playwright.sync_api import expect

from tests.browser.visiting import button, cells, check_accessible, figure, pick

POST = "Ativan eased my severe anxiety"
FORMULA = "=1+1"


def post(number, start):
    entity = {"id": "e", "label": "medC", "spans": [[start, 30]]}
    meta = {"round": 1 + number // 22, "source": FORMULA if number % 2 else "mesh"}
    return {"id": f"t{number}", "text": POST, "meta": meta, "entities": [entity]}


def test_numbers_open_their_cases_and_tables_download(admin, new_project, open_page):
    # In the first round's 22 posts Bo takes in "severe". In the second's 8 they agree.
    project, documents = new_project([post(n, 23) for n in range(30)], layer="ada")
    admin.add_documents(project, [post(n, 16 if n < 22 else 23) for n in range(30)], layer="bo")
    page = open_page(f"{admin.url}/projects/{project}/agreement", admin)
    expect(figure(page, "Entities, strict")).to_have_text(f"{8 / 30:.3f}")
    expect(page.get_by_role("heading", name="Boundaries cost the most")).to_be_visible()
    expect(page.get_by_text("no documents pending")).to_be_visible()

    figure(page, "Entities, strict").get_by_role("button").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_text("1–20 of 22 cases")).to_be_visible()
    first = dialog.get_by_role("listitem").first
    expect(first.locator("mark")).to_have_text(["anxiety", "severe anxiety"])
    check_accessible(page)
    button(dialog, "Next").click()
    expect(dialog.get_by_role("link")).to_have_text(["t20", "t21"])
    dialog.get_by_role("link").last.click()
    expect(page).to_have_url(f"{admin.url}/projects/{project}/review/{documents[21]}?at=23-30")
    page.go_back()
    pick(dialog, "Matches")
    expect(dialog.get_by_text("8 cases")).to_be_visible()
    page.keyboard.press("Escape")

    pick(page, "Rounds")
    expect(cells(page, "Scores by round", "2").nth(1)).to_have_text("1.000")
    page.locator("circle", has_text="1, S1T1").click()
    expect(dialog).to_contain_text("round is 1")
    page.keyboard.press("Escape")
    check_accessible(page)

    pick(page, "Metadata")
    with page.expect_download() as download:
        button(page, "Download scores by source as CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["mode"] == "S1T1"]
    assert [(row["source"], row["matched"]) for row in rows] == [
        ("mesh", "4"),
        (f"'{FORMULA}", "4"),
    ]

    # A third annotator's work arrives while the page is open.
    pick(page, "Confusions")
    admin.add_documents(project, [{"id": "t0", "text": POST}], layer="cy")
    expect(cells(page, "Confusions of entities", "medC")).to_have_text(["30", "2"])
    check_accessible(page)

    admin.add_documents(project, [post(0, 16)], layer="gold")
    page.get_by_label("Annotators").select_option("gold and ada")
    cells(page, "Confusions of entities", "medC").get_by_role("button", name="1").click()
    expect(dialog.locator("mark")).to_have_text(["severe anxiety", "anxiety"])
    expect(dialog.get_by_text("1 case", exact=True)).to_be_visible()
