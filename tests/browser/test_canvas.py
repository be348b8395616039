"""What the canvas draws in the editor, judged from the browser's own rectangles."""

from urllib.parse import quote, urldefrag

import pytest
from playwright.sync_api import expect

from tests.browser.editing import Desk, ends_of, select_words, violations

SURVEY = r"""() => {
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.6 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.6;
  const faults = [];
  let [labelCount, wireCount] = [0, 0];
  for (const text of document.querySelectorAll("[data-canvas] [data-text]")) {
    const block = text.parentElement;
    const labels = [...block.querySelectorAll("[data-item][title]")];
    if (!labels.length) continue;
    const node = text.lastChild;
    const words = [...node.data.matchAll(/\S+/g)].flatMap(({ 0: name, index }) => {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + name.length);
      return [...range.getClientRects()].map((rect) => ({ name, rect }));
    });
    const edges = block.getBoundingClientRect();
    const taken = [...words];
    for (const label of labels) {
      const [name, rect] = [label.title, label.getBoundingClientRect()];
      const covered = taken.find((other) => meet(rect, other.rect));
      if (covered) faults.push(`${name} covers ${covered.name}`);
      const isOutside = rect.left < edges.left || rect.right > edges.right || rect.top < edges.top;
      const isCut = [...label.children].some((part) => part.scrollWidth > part.clientWidth + 1);
      if (isOutside || isCut) faults.push(`${name} is cut off`);
      taken.push({ name, rect });
      labelCount++;
    }
    for (const path of block.querySelectorAll("g[data-item] > path:first-child")) {
      const [toScreen, length] = [path.getScreenCTM(), path.getTotalLength()];
      for (let along = 0; along <= length; along += 4) {
        const { x, y } = path.getPointAtLength(along).matrixTransform(toScreen);
        const dot = new DOMRect(x - 0.5, y - 0.5, 1, 1);
        const crossed = words.find(({ rect }) => meet(rect, dot));
        if (crossed) faults.push(`a wire crosses ${crossed.name}`);
      }
      wireCount++;
    }
  }
  return { faults, labels: labelCount, wires: wireCount };
}"""


class Marked:
    """A text and the operations that annotate it. An entity's id is its words."""

    def __init__(self, text):
        self.text = text
        self.operations = []
        self.relations = []

    def entity(self, label, *fragments, **fields):
        starts = [self.text.index(words) for words in fragments]
        spans = [[at, at + len(words)] for at, words in zip(starts, fragments, strict=True)]
        entity = {"id": " ".join(fragments), "label": label, "spans": spans, **fields}
        self.operations.append({"op": "add_entity", "entity": entity})
        return entity["id"]

    def relation(self, label, source, target):
        name = f"r{len(self.relations)}"
        self.relations.append({"id": name, "label": label, "source": source, "target": target})
        self.operations.append({"op": "add_relation", "relation": self.relations[-1]})


def note(lines=80):
    """120 relations: 60 within a line, 30 to the next line and 30 to one 45 lines on."""
    marked = Marked(
        "\n".join(
            f"On this day she took drug{n:04} {n:04} mg and later told the nurse of rash{n:04}."
            for n in range(lines)
        )
    )
    drugs = [marked.entity("Drug", f"drug{n:04}") for n in range(80)]
    rashes = [marked.entity("ADE", f"rash{n:04}") for n in range(80)]
    for n in range(60):
        marked.relation("Strength-Drug", marked.entity("Strength", f"{n:04} mg"), drugs[n])
    for n in range(30):
        marked.relation("ADE-Drug", rashes[2 * n + 1], drugs[2 * n])
    for n in range(30):
        marked.relation("ADE-Drug", rashes[n + 45], drugs[n])
    return marked


def awkward():
    marked = Marked(
        "Drug        Dose\r\n  warfarin  5 mg\r\n\r\n"
        "\tSevere muscle and joint pain 🤢 after atorvastatin\rand then\r\n   a fall.\n"
        "ظهر عليه طفح جلدي بعد Lyrica أسبوع"
    )
    statin = marked.entity("Drug", "atorvastatin", flagged=True, notes=["which dose?"])
    for ade in [
        marked.entity("ADE", "muscle", "pain"),
        marked.entity("ADE", "joint pain"),
        marked.entity("Reason", "joint pain", id="stacked"),
        marked.entity("ADE", "Severe muscle and joint pain 🤢"),
        marked.entity("ADE", "then\r\n   a fall"),
    ]:
        marked.relation("ADE-Drug", ade, statin)
    warfarin = marked.entity("Drug", "warfarin")
    marked.relation("Strength-Drug", marked.entity("Strength", "5 mg"), warfarin)
    marked.relation("ADE-Drug", marked.entity("ADE", "طفح جلدي"), marked.entity("Drug", "Lyrica"))
    return marked


@pytest.fixture
def show(admin, open_page):
    def show_(marked, **options):
        desk = Desk(admin, open_page, [marked.text], schema="n2c2", **options)
        desk.save(marked.operations)
        desk.page.reload()
        expect(desk.page.locator("[data-entity]").first).to_be_visible()
        return desk.page

    return show_


def find_in_page(page, words):
    """A test cannot open the find bar. A text fragment searches and scrolls as the bar does."""
    page.evaluate("void (document.hasFocus = () => false)")
    page.goto(f"{urldefrag(page.url).url}#:~:text={quote(words)}")


def assert_readable(page):
    survey = page.evaluate(SURVEY)
    assert survey["faults"] == []
    assert survey["labels"] > survey["wires"] > 0


def test_each_of_120_relations_can_be_read_and_selected(show):
    marked = note()
    page = show(marked)
    assert len(marked.relations) == 120
    for number, relation in enumerate(marked.relations):
        ends_of(page, relation["source"])
        if number % 10 == 0:
            assert_readable(page)
        label = page.locator(f'[data-relation="{relation["id"]}"]:not([data-stub="target"])')
        assert label.inner_text().startswith(relation["label"])
        label.click()
        expect(page.locator("[data-relation][data-selected]").first).to_have_attribute(
            "data-relation", relation["id"]
        )


def test_a_stub_names_its_far_end_and_jumps_there_and_back(show):
    page = show(note())
    stub = '[data-relation="r90"][data-stub="{}"]'.format
    expect(page.locator(stub("target"))).to_contain_text("rash0045")
    expect(page.locator('[data-entity="rash0045"]')).not_to_be_in_viewport()
    page.locator(stub("target")).click()
    expect(page.locator('[data-entity="rash0045"]')).to_be_in_viewport()
    page.locator(stub("source")).click()
    expect(page.locator('[data-entity="drug0000"]')).to_be_in_viewport()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_nested_split_and_right_to_left_entities_cover_nothing_at_any_width(show, theme):
    marked = awkward()
    page = show(marked, color_scheme=theme)
    assert violations(page) == []
    for width in (1280, 800, 1600):
        page.set_viewport_size({"width": width, "height": 800})
        ends_of(page, "Lyrica")
        assert_readable(page)
        expect(page.locator("[data-entity]")).to_have_count(10)
        drawn = page.locator("[data-relation]:not([data-stub='target'])")
        expect(drawn).to_have_count(len(marked.relations))


def test_a_relation_that_the_schema_forbids_is_marked_by_more_than_colour(show):
    page = show(awkward())
    forbidden = page.locator("[data-relation]:has([data-icon='invalid'])")
    assert set(forbidden.evaluate_all("(all) => all.map((x) => x.dataset.relation)")) == {"r2"}


def test_columns_and_line_breaks_stay_as_they_were_typed(show):
    page = show(awkward())
    (dose, _), (mg, _), (statin, _), (then, _) = [
        ends_of(page, words) for words in ("Dose", "5 mg", "atorvastatin", "and then")
    ]
    assert dose[0] == pytest.approx(mg[0], abs=0.5)
    assert dose[1] < mg[1] < statin[1] < then[1]


def test_only_lines_with_labels_get_room(show):
    marked = Marked("first\nsecond\nthird aspirin\nfourth")
    marked.entity("Drug", "aspirin")
    page = show(marked)
    a, b, c, d = [ends_of(page, word)[0][1] for word in ("first", "second", "third", "fourth")]
    assert b - a == d - c < c - b


def test_a_copy_holds_the_documents_own_characters_and_no_label(show):
    marked = awkward()
    page = show(marked, permissions=["clipboard-read", "clipboard-write"])

    def copied():
        page.keyboard.press("Control+c")
        return page.evaluate("navigator.clipboard.readText()")

    page.evaluate("getSelection().selectAllChildren(document.querySelector('[data-canvas]'))")
    assert copied() == marked.text
    select_words(page, "and joint pain 🤢 after")
    assert copied() == "and joint pain 🤢 after"


def test_a_long_document_draws_only_what_is_near_yet_all_of_it_can_be_found(show):
    page = show(note(lines=2_000))
    find_in_page(page, "nurse of rash1999")
    expect(page.locator("[data-entity]")).to_have_count(0)
    find_in_page(page, "took drug0040 0040 mg and later")
    expect(page.locator('[data-entity="drug0040"]')).to_be_in_viewport()
    assert_readable(page)


def test_a_match_that_the_browser_finds_far_away_stays_on_screen_once_labels_are_drawn(show):
    marked = Marked("".join(f"drug{n:04}\n" for n in range(1_000)))
    for n in [0, *range(700, 800)]:
        marked.entity("Drug", f"drug{n:04}")
    page = show(marked)
    find_in_page(page, "drug0790")
    expect(page.locator('[data-entity="drug0790"]')).to_be_in_viewport()


def test_labels_sit_on_their_words_after_each_jump_to_text_that_was_never_shown(show):
    marked = Marked("".join(f"drug{n:04}\n" for n in range(5_000)))
    stops = range(4_700, 0, -450)
    for n in [0, *stops]:
        marked.entity("Drug", f"drug{n:04}")
    page = show(marked)
    for n in stops:
        page.locator("[data-document]").evaluate(
            "(area, share) => area.scrollTo(0, share * area.scrollHeight)", n / 5_000
        )
        chip = page.locator(f'[data-entity="drug{n:04}"]')
        expect(chip).to_be_attached()
        (left, middle), (right, _) = ends_of(page, f"drug{n:04}")
        box = chip.bounding_box()
        assert left < box["x"] + box["width"] / 2 < right
        assert 0 < middle - box["y"] - box["height"] < 15
