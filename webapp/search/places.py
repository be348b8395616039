"""Where a phrase has one label or none, and what fixing gold there would do."""

from collections.abc import Iterator
from itertools import groupby

from annotator.errors import InputError
from annotator.fixes import Place
from annotator.folding import locate, terms
from annotator.layer import Layer
from annotator.passages import in_context
from annotator.phrases import phrase
from annotator.spans import Span, covered
from webapp.corpus.queries import chunks_of
from webapp.projects.access import Access
from webapp.review import fixing
from webapp.review.payloads.sweeps import MAX_FIXED_PLACES
from webapp.search import scope
from webapp.search.consistency import mentions, prepared, unmarked_texts
from webapp.search.payloads import (
    FixCase,
    FixPreview,
    FixQuery,
    Occurrence,
    Occurrences,
    PlacesQuery,
)
from webapp.search.rows import unmarked

PLACES_A_PAGE = 20
PLACES_A_PREVIEW = 200

_IN_A_DOCUMENT = MAX_FIXED_PLACES - PLACES_A_PREVIEW
"""A page ends with a whole document. Fixing these brings that document's other places up."""


def occurrences(access: Access, query: PlacesQuery, count: int = PLACES_A_PAGE) -> Occurrences:
    author, own = prepared(access, query), phrase(query.phrase)
    rows = (
        unmarked_texts(author, own)
        if query.label is None
        else mentions(author).filter(phrase=own, label=query.label)
    )
    later = rows.filter(document__gt=query.after).values_list("document", flat=True)
    # Sorted by more than the document, which would have SQLite read all the items in that order.
    order = ["document"] if query.label is None else ["phrase", "label", "document"]
    keys = list(later.order_by(*order).distinct()[: count + 1]) if own else []
    found: list[Occurrence] = []
    for documents in chunks_of(keys[:count]):
        for key, layer in sorted(scope.layers_on(access, author, documents).items()):
            name, text = documents[key].id, documents[key].text
            for id, spans in sorted(_places(text, layer, own, query.label), key=lambda p: p[1]):
                place = Place(spans[0][0], spans[-1][1], id)
                found.append(Occurrence(key, name, place, in_context(text, {"entity": spans})))
            if len(found) >= count:
                return Occurrences(found, key if key != keys[-1] else None)
    return Occurrences(found, keys[count - 1] if len(keys) > count else None)


def preview_fix(access: Access, query: FixQuery) -> FixPreview:
    if query.label == query.to:
        raise InputError("That would change nothing. Choose another label.")
    fixing.check_label(access.project, query.to)
    asked = PlacesQuery(phrase=query.phrase, label=query.label, after=query.after, wait=query.wait)
    found = occurrences(access, asked, PLACES_A_PREVIEW)
    grouped = {key: list(some) for key, some in groupby(found.places, lambda o: o.document)}
    places = {key: [each.place for each in some] for key, some in grouped.items()}
    cases = [
        FixCase(key, each.name, each.place, each.pieces, ahead.version, losses, ahead.overrules)
        for key, ahead in sorted(fixing.forecasts(access, places, query.to).items())
        for each, losses in zip(grouped[key], ahead.losses, strict=True)
    ]
    return FixPreview(cases, found.next)


def _places(
    text: str, layer: Layer, own: str, label: str | None
) -> Iterator[tuple[str | None, tuple[Span, ...]]]:
    if label is None:
        for span in locate(unmarked(text, layer), terms(own, "whole"), _IN_A_DOCUMENT):
            yield None, (span,)
        return
    alike = [
        e for e in layer.entities if e.label == label and phrase(covered(text, e.spans)) == own
    ]
    for entity in alike[:_IN_A_DOCUMENT]:
        yield entity.id, entity.spans
