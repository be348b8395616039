"""The cases behind a number, found through the stored measures and quoted from the layers."""

from collections.abc import Iterator
from itertools import combinations

from msgspec import Struct

from annotator.agreement.alignment import Case, align, items_of, start_of
from annotator.agreement.outcomes import CaseFilter, Kind
from annotator.agreement.quoting import Quote, quotes
from annotator.agreement.totals import Authors
from annotator.errors import InputError
from annotator.layer import Layer
from webapp.agreement import slices
from webapp.agreement.queries import PairQuery, Pairs
from webapp.corpus.queries import CHUNK_CHARACTERS
from webapp.corpus.selection import Selection
from webapp.layers.queries import submitted_on
from webapp.projects.models import Project

CASES_A_PAGE = 20
SEARCHED = 2_000
"""The most documents that one reply looks through."""


class CasePlace(Struct):
    """A place in the list: a document, and how many of its cases are already shown."""

    start: int = 0
    skip: int = 0


class QuotedCase(Struct):
    """`a` or `b` is null where that annotator marked nothing to pair with the other's item."""

    document: int
    name: str
    kind: Kind
    a_name: str
    b_name: str
    a: Quote | None
    b: Quote | None


class CasePage(Struct):
    """A page can be short, or empty, and still have a `next`: each reply's search is bounded."""

    total: int
    cases: list[QuotedCase]
    next: CasePlace | None


def case_page(
    project: Project, layers: PairQuery, selection: Selection, wanted: CaseFilter, at: CasePlace
) -> CasePage:
    pairs = Pairs(project, layers)
    if not pairs.are_counted:
        raise InputError("Cases are listed between two different annotators only.")
    slice = slices.slice_of(selection)
    search = _Search(project, pairs, wanted, slice)
    page = CasePage(search.total, [], None)
    if not search.total:
        return page
    window = list(slices.measures(project, slice, start=at.start, limit=SEARCHED + 1))
    characters = 0
    for pk, body in window[:SEARCHED]:
        if not search.has_cases(body):
            continue
        if len(page.cases) == CASES_A_PAGE or characters > CHUNK_CHARACTERS:
            page.next = CasePlace(pk)
            return page
        name, text = project.documents.values_list("name", "text").get(pk=pk)
        characters += len(text)
        first = max(at.skip, 0) if pk == at.start else 0
        end = first + CASES_A_PAGE - len(page.cases)
        found = search.cases_in(pk, text)
        for (a, b), both, case in found[first:end]:
            names = pairs.name(a), pairs.name(b)
            page.cases.append(
                QuotedCase(pk, name, case.outcome.kind, *names, *quotes(text, *both, case))
            )
        if end < len(found):
            page.next = CasePlace(pk, end)
            return page
    if len(window) > SEARCHED:
        page.next = CasePlace(window[SEARCHED][0])
    return page


_Found = tuple[Authors, tuple[Layer, Layer], Case]


class _Search:
    """The slice's totals say which outcomes are wanted, and how many cases have them."""

    def __init__(
        self, project: Project, pairs: Pairs, wanted: CaseFilter, slice: slices.Slice
    ) -> None:
        self.pairs = pairs
        self.total = 0
        self.outcomes = {}
        for authors, totals in slices.totals_of(project, slice).items():
            if order := pairs.oriented(authors):
                counts = totals.counts.outcomes
                self.outcomes[authors] = admitted = {
                    outcome
                    for outcome in counts
                    if wanted.admits(outcome if order == authors else outcome.swapped())
                }
                self.total += sum(counts[outcome] for outcome in admitted)

    def has_cases(self, measure: bytes) -> bool:
        return any(
            not self.outcomes[authors].isdisjoint(counts.outcomes)
            for authors, (counts, _) in slices.decode_measure(measure).pairs.items()
            if authors in self.outcomes
        )

    def cases_in(self, document: int, text: str) -> list[_Found]:
        """In the order of the text."""
        people = {author for authors in self.outcomes for author in authors}
        layers = submitted_on([document], people)[document]
        placed = [
            case
            for authors in combinations(sorted(layers), 2)
            if self.outcomes.get(authors)
            for case in self._between(authors, layers, text)
        ]
        return [found for _, found in sorted(placed, key=lambda case: case[0])]

    def _between(
        self, authors: Authors, layers: dict[int, Layer], text: str
    ) -> Iterator[tuple[int, _Found]]:
        a, b = (items_of(text, layers[author]) for author in authors)
        order = self.pairs.oriented(authors) or authors
        both = layers[order[0]], layers[order[1]]
        for case in align(a, b):
            if case.outcome in self.outcomes[authors]:
                shown = case if order == authors else Case(case.b, case.a, case.outcome.swapped())
                yield start_of(case, a, b), (order, both, shown)
