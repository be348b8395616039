"""Projects that several annotators have submitted, and the parts of the review page."""

import json
import uuid

from playwright.sync_api import expect

from tests.browser.editing import saved


def record(name, text, marks):
    """`marks` are `label: words`, `source > label > target`, or a pair of one and its details."""
    entities, relations = [], []
    for mark in marks:
        mark, details = (mark, {}) if isinstance(mark, str) else mark
        if ">" in mark:
            source, label, target = mark.split(" > ")
            relations.append({"label": label, "source": source, "target": target, **details})
        else:
            label, words = mark.split(": ")
            span = [text.index(words), text.index(words) + len(words)]
            entities.append({"id": words, "label": label, "spans": [span], **details})
    return {"id": name, "text": text, "entities": entities, "relations": relations}


def in_words(document):
    """An exported document's items, written as `record` takes them."""
    words = {
        entity["id"]: " … ".join(document["text"][start:end] for start, end in entity["spans"])
        for entity in document.get("entities", [])
    }
    return {f"{e['label']}: {words[e['id']]}" for e in document.get("entities", [])} | {
        f"{words[r['source']]} > {r['label']} > {words[r['target']]}"
        for r in document.get("relations", [])
    }


def exported_gold(client, project):
    exports = f"/projects/{project}/exports"
    job = client.post(exports, format="jsonl")
    client.finish(project, job)
    lines = client.request("GET", f"{exports}/{job['id']}").content.splitlines()
    return {document["id"]: document for document in map(json.loads, lines)}


class Study:
    """A new project of `{name: (text, {annotator: marks})}`, with the rules run if `merged`."""

    def __init__(self, client, open_page, posts, merged=True, meta=None):
        self.client, self.open_page = client, open_page
        self.project = client.create_project(f"test {uuid.uuid4().hex[:8]}", schema="bear")
        self.texts = {name: text for name, (text, _) in posts.items()}
        for annotator in next(iter(posts.values()))[1]:
            records = [
                record(name, text, work[annotator]) | {"meta": (meta or {}).get(name, {})}
                for name, (text, work) in posts.items()
            ]
            numbers = client.add_documents(self.project, records, layer=annotator)
        self.documents = dict(zip(posts, numbers, strict=True))
        if merged:
            client.finish(self.project, client.post(f"/projects/{self.project}/adjudications"))

    def open(self, path, client=None):
        url = f"{self.client.url}/projects/{self.project}/{path}"
        return self.open_page(url, client or self.client)

    def review(self, name, client=None, search=""):
        page = self.open(f"review/{self.documents[name]}{search}", client)
        expect(title(page)).to_have_text(name)
        return page

    def stored(self, name):
        return self.client.get(f"/projects/{self.project}/documents/{self.documents[name]}/review")

    def gold(self, name, page=None):
        """In words, once the page has saved everything."""
        if page:
            saved(page)
        return in_words({"text": self.texts[name], **self.stored(name)["gold"]})


def title(page):
    return page.get_by_role("heading", level=1)


def card(page):
    return page.get_by_role("region", name="Difference", exact=True)


def end_card(page):
    return page.get_by_role("region", name="End of the document")


def pane(page, author):
    return page.get_by_role("region", name=f"Layer: {author}")


def status(page):
    return page.locator("footer [role=status]")


class Gate:
    """Holds back the page's requests that match, as a slow network does, until it is opened."""

    def __init__(self, page, pattern):
        self.held, self.is_open = [], False
        page.route(pattern, self._meet)

    def _meet(self, route):
        if self.is_open:
            route.continue_()
        else:
            self.held.append(route)

    def open(self):
        self.is_open = True
        for route in self.held:
            route.continue_()
