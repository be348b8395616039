"""A training round, a plan, and a document that is sent back."""

from playwright.sync_api import expect

from tests.browser.editing import entities, mark, submit
from tests.browser.visiting import button, cells, check_accessible, go_to, heading, pick

TEXT = "Ativan makes me drowsy but eased my anxiety"


def test_annotators_train_and_then_share_the_corpus(site, admin, new_project, open_page):
    project, _ = new_project([{"id": f"t{n}", "text": TEXT} for n in range(3)])
    home = f"{site.url}/projects/{project}"
    admin.request("PUT", f"/projects/{project}/suggestions", json={"sources": []})
    ada, bo = (admin.invite(project, f"{name}{project}") for name in ("ada", "bo"))

    lead = open_page(f"{home}/training", admin)
    button(lead, "New round").click()
    lead.get_by_label("How many").fill("1")
    button(lead, "Make the round").click()
    expect(heading(lead, "Training 1")).to_be_visible()
    go_to(lead, "Assigning")
    pick(lead, "Share the documents out")
    lead.get_by_label("Overlap in percent").fill("0")
    button(lead, "Save the plan").click()
    expect(lead.get_by_text("about 2 layers on 2 documents")).to_be_visible()
    check_accessible(lead)

    page = open_page(f"{home}/annotate", ada)
    expect(page.get_by_text("Training", exact=True)).to_be_visible()
    expect(page.get_by_text("0 of 1 submitted")).to_be_visible()
    mark(page, "Ativan", "treat_drug")
    submit(page)
    expect(heading(page, "You have finished the round Training 1")).to_be_visible()
    training = bo.post(f"/projects/{project}/queue")["next"]
    request = {"base_version": 0, "request_id": f"{project:032x}", "state": "submitted"}
    bo.post(f"/projects/{project}/documents/{training}/edits", **request)

    go_to(lead, "Training")
    button(lead, "Open for discussion").click()
    button(lead, "Open the round").click()
    expect(lead.get_by_role("link", name="Compare the layers")).to_be_visible()
    lead.get_by_role("link", name="Agreement by round").click()
    expect(lead.get_by_role("rowheader", name="Training 1")).to_be_visible()

    page.reload()
    expect(page.locator("[data-canvas] [data-text]")).to_have_text(TEXT)
    own = page.url.rsplit("/", 1)[1]
    submit(page)
    expect(page.get_by_text("2 of 3 submitted")).to_be_visible()
    lead.goto(f"{home}/review/{own}")
    expect(button(lead, "Run the rules on it")).to_be_visible()
    button(lead, f"Send back to ada{project}").click()
    lead.get_by_label("Comment").fill("Are there no symptoms?")
    button(lead, "Send it back").click()
    expect(lead.get_by_role("dialog")).to_be_hidden()
    lead.goto(home)
    expect(cells(lead, "Annotators", "ada").nth(3)).to_have_text("1")

    page.goto(f"{home}/annotate")
    expect(page.get_by_text("Are there no symptoms?")).to_be_visible()
    page.goto(f"{home}/annotate/{training}")
    expect(button(page, "Reopen")).to_be_disabled()
    page.get_by_role("link", name="Compare the layers").click()
    expect(heading(page, f"bo{project}")).to_be_visible()
    expect(entities(page, "treat_drug")).to_have_count(1)
    check_accessible(page)
