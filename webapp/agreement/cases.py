"""The cases behind a number: finding the documents that have some, and quoting them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import combinations
from typing import NamedTuple

from msgspec import Struct

from annotator.agreement.alignment import Case, align, items_of, span_of
from annotator.agreement.counts import Counts, compare
from annotator.agreement.outcomes import CaseFilter, Kind, Outcome
from annotator.agreement.quoting import Quote, quotes
from annotator.agreement.totals import Authors
from annotator.errors import InputError
from annotator.layer import Layer
from annotator.spans import Extents, Span
from webapp.agreement import slices
from webapp.agreement.queries import PairQuery, Pairs
from webapp.corpus.queries import CHUNK_CHARACTERS, chunks
from webapp.corpus.selection import Selection
from webapp.layers.queries import annotators, selected, submitted_on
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
    start: int
    end: int
    kind: Kind
    a_name: str
    b_name: str
    a: Quote | None
    b: Quote | None


class CasePage(Struct):
    """A page can be short, or empty, and still have a `next`: each reply's search is bounded.

    `total` is known between annotators only.
    """

    total: int | None
    cases: list[QuotedCase]
    next: CasePlace | None


class _Found(NamedTuple):
    span: Span
    authors: Authors
    layers: tuple[Layer, Layer]
    case: Case


def case_page(
    project: Project, layers: PairQuery, selection: Selection, wanted: CaseFilter, at: CasePlace
) -> CasePage:
    pairs = Pairs(project, layers)
    search = _Search(project, pairs, selection, wanted)
    page = CasePage(search.total() if pairs.are_counted else None, [], None)
    if page.total == 0:
        return page
    documents, rest = (search.in_measures if pairs.are_counted else search.in_layers)(at.start)
    characters = 0
    for pk in documents:
        if len(page.cases) == CASES_A_PAGE or characters > CHUNK_CHARACTERS:
            return CasePage(page.total, page.cases, CasePlace(pk))
        name, text = project.documents.values_list("name", "text").get(pk=pk)
        characters += len(text)
        first = max(at.skip, 0) if pk == at.start else 0
        end = first + CASES_A_PAGE - len(page.cases)
        found = sorted(search.cases_in(pk, text), key=lambda one: one.span)
        for span, (a, b), both, case in found[first:end]:
            place, sides = (pk, name, *span), quotes(text, *both, case)
            names = pairs.name(a), pairs.name(b)
            page.cases.append(QuotedCase(*place, case.outcome.kind, *names, *sides))
        if end < len(found):
            return CasePage(page.total, page.cases, CasePlace(pk, end))
    return CasePage(page.total, page.cases, None if rest is None else CasePlace(rest))


class _Search:
    """Both ways of searching give some documents with cases, and where the rest begin."""

    def __init__(
        self, project: Project, pairs: Pairs, selection: Selection, wanted: CaseFilter
    ) -> None:
        self.project = project
        self.pairs = pairs
        self.selection = selection
        self.authors = [author.pk for author in pairs.chosen] or list(annotators(project))

        @cache
        def admits(authors: Authors, outcome: Outcome) -> bool:
            order = pairs.oriented(authors)
            return bool(order) and wanted.admits(outcome if order == authors else outcome.swapped())

        self.admits = admits

    def total(self) -> int:
        totals = slices.totals_of(self.project, slices.slice_of(self.selection))
        return sum(self._admitted(authors, pair.counts) for authors, pair in totals.items())

    def in_measures(self, start: int) -> tuple[Iterable[int], int | None]:
        slice = slices.slice_of(self.selection)
        window = list(slices.measures(self.project, slice, start=start, limit=SEARCHED + 1))
        documents = (
            pk
            for pk, body in window[:SEARCHED]
            if any(
                self._admitted(authors, counts)
                for authors, (counts, _) in slices.decode_measure(body).pairs.items()
            )
        )
        return documents, window[-1][0] if len(window) > SEARCHED else None

    def in_layers(self, start: int) -> tuple[Iterable[int], int | None]:
        chosen = selected(self.project, self.selection)
        chunk = next(chunks(chosen, after=start - 1), {})
        layers = submitted_on(chunk.keys(), self.authors)
        a, b = self.authors
        documents = []
        for pk, document in chunk.items():
            if len(layers[pk]) == 2:
                # One that is too dense to compare is in no number, and so has no cases.
                with suppress(InputError):
                    both = layers[pk][a], layers[pk][b]
                    if self._admitted((a, b), compare(document.text, *both, self.project.schema)):
                        documents.append(pk)
        return documents, max(chunk) + 1 if chunk else None

    def cases_in(self, document: int, text: str) -> Iterator[_Found]:
        layers = submitted_on([document], self.authors)[document]
        extents, schema = Extents(text), self.project.schema
        items = {author: items_of(extents, layer, schema) for author, layer in layers.items()}
        for authors in combinations(sorted(layers), 2):
            if order := self.pairs.oriented(authors):
                a, b = order
                for case in align(items[a], items[b]):
                    if self.admits(order, case.outcome):
                        span = span_of(case, items[a], items[b])
                        yield _Found(span, order, (layers[a], layers[b]), case)

    def _admitted(self, authors: Authors, counts: Counts) -> int:
        return sum([n for outcome, n in counts.outcomes.items() if self.admits(authors, outcome)])
