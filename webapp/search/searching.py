"""Finding documents by their text, their metadata and their annotations."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.errors import InputError
from annotator.folding import locate, terms
from annotator.layer import Document, Entity, Layer, Relation
from annotator.passages import Marks, Piece, in_context
from annotator.spans import Span, extent
from webapp.corpus.queries import among, chunks_of
from webapp.corpus.selection import Selection
from webapp.layers.models import Author
from webapp.projects.access import Access
from webapp.search import scope
from webapp.search.indexing import Layers, Part, Texts
from webapp.search.models import IndexedItem, IndexedText
from webapp.search.payloads import Excerpt, Hit, ItemHit, SearchPage, SearchQuery
from webapp.search.rows import category, entries

HITS_A_PAGE = 25
MAX_TOTAL = 10_000
"""Counting stops here, so that common words are no slower than rare ones."""

_SHOWN = 5
"""Matches of each kind in one document."""
_OPENING = 200


def search(access: Access, query: SearchQuery) -> SearchPage:
    texts, items = _texts(access, query), _items(access, query)
    if texts is None and items is None:
        raise InputError("Say what to search for: some words, a label, a relation or a flag.")
    parts: list[Part] = [Layers(author) for author in items or ()]
    scope.prepare(access, parts + [Texts(access.project)] * (texts is not None), wait=query.wait)

    keys = _documents(texts, items, query)
    page = keys[:HITS_A_PAGE]
    marked = _marked(access, items or {}, page)
    hits = [
        _hit(key, document, query, _distinct(document.text, marked[key]))
        for documents in chunks_of(page)
        for key, document in documents.items()
    ]
    after = page[-1] if len(keys) > len(page) else None
    return SearchPage(hits, min(len(keys), MAX_TOTAL), len(keys) > MAX_TOTAL, after)


def _texts(access: Access, query: SearchQuery) -> QuerySet[IndexedText] | None:
    chosen = Selection(query.field, query.value)
    sought = {
        "categories": [] if chosen.field is None else [category(chosen.field, chosen.value or "")],
        "about": terms(query.meta, query.match),
        "words": terms(query.text, query.match),
    }
    rows = IndexedText.objects.all()
    for column, wanted in sought.items():
        rows = scope.holding(rows, column, wanted)
    return rows.filter(project=access.project) if any(sought.values()) else None


def _items(access: Access, query: SearchQuery) -> dict[Author, QuerySet[IndexedItem]] | None:
    phrase, note = terms(query.phrase, query.match), terms(query.note, query.match)
    wanted = Q()
    if query.relation:
        wanted &= Q(relation=query.relation)
    elif query.label or phrase:
        wanted &= Q(relation="")
    if query.label:
        wanted &= Q(label=query.label) | Q(target_label=query.label)
    if query.flagged:
        wanted &= Q(flagged=True)
    if query.noted or note:
        wanted &= Q(noted=True)
    if not wanted and not query.layer:
        return None
    _check_labels(access, query)

    def matching(author: Author) -> QuerySet[IndexedItem]:
        rows = scope.holding(scope.items(access, author).filter(wanted), "words", phrase)
        return scope.holding(rows, "notes", note)

    authors = [scope.named(access, query.layer)] if query.layer else scope.searchable(access)
    return {author: matching(author) for author in authors}


def _check_labels(access: Access, query: SearchQuery) -> None:
    schema = access.project.schema
    for kind, name, known in (
        ("entity", query.label, schema.entity_labels),
        ("relation", query.relation, schema.relation_labels),
    ):
        if name and name not in known:
            raise InputError(f"There is no {kind} label {name}. The schema has {', '.join(known)}.")


def _documents(
    texts: QuerySet[IndexedText] | None,
    items: dict[Author, QuerySet[IndexedItem]] | None,
    query: SearchQuery,
) -> list[int]:
    """In order, up to one past `MAX_TOTAL`."""
    after = query.after
    if texts is not None:
        if items and (query.flagged or query.noted or query.note):
            # Few items have a flag or a note, so finding them all beats a look-up for each text.
            first, *others = [rows.values("document") for rows in items.values()]
            texts = texts.filter(pk__in=first.union(*others, all=True))
        elif items is not None:
            marked = Q(pk__in=[])
            for rows in items.values():
                marked |= Q(Exists(rows.filter(document=OuterRef("pk"))))
            texts = texts.filter(marked)
        keys = texts.filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)
        return list(keys[: MAX_TOTAL + 1])
    found: set[int] = set()
    for rows in (items or {}).values():
        later = rows.filter(document__gt=after).order_by("document")
        found.update(later.values_list("document", flat=True).distinct()[: MAX_TOTAL + 1])
    return sorted(found)[: MAX_TOTAL + 1]


class _Marked(NamedTuple):
    """An item, with the layers that have it."""

    item: Entity | Relation
    marks: Marks
    layers: list[str]


def _marked(
    access: Access, items: dict[Author, QuerySet[IndexedItem]], documents: list[int]
) -> dict[int, list[_Marked]]:
    """The matching items of each document, layer by layer."""
    found: dict[int, list[_Marked]] = defaultdict(list)
    for author, rows in items.items():
        ids = defaultdict(set)
        for key, id in rows.filter(document__in=among(documents)).values_list("document", "item"):
            ids[key].add(id)
        for key, layer in scope.layers_on(access, author, ids).items():
            found[key] += [_Marked(*pair, [author.name]) for pair in _marks(layer, ids[key])]
    return found


def _distinct(text: str, marked: list[_Marked]) -> list[_Marked]:
    """In the order of the text. Items that would be shown alike are one."""
    found: dict[Hashable, _Marked] = {}
    for each in marked:
        item, extents = each.item, [extent(text, tuple(some)) for some in each.marks.values()]
        first = found.setdefault((item.label, item.flagged, item.notes, *extents), each)
        first.layers.extend([name for name in each.layers if name not in first.layers])
    return sorted(found.values(), key=lambda each: _reach(each.marks))


def _marks(layer: Layer, ids: set[str]) -> list[tuple[Entity | Relation, Marks]]:
    spans = {entity.id: entity.spans for entity in layer.entities}
    found: list[tuple[Entity | Relation, Marks]]
    found = [(e, {"entity": e.spans}) for e in layer.entities if e.id in ids]
    for relation in layer.relations:
        if relation.id in ids:
            ends: Marks = {"source": spans[relation.source], "target": spans[relation.target]}
            found.append((relation, ends))
    return found


def _reach(marks: Marks) -> Span:
    spans = [span for some in marks.values() for span in some]
    return min(spans)[0], max(end for _, end in spans)


def _hit(key: int, document: Document, query: SearchQuery, marked: list[_Marked]) -> Hit:
    text, excerpt = document.text, None
    if spans := locate(text, terms(query.text, query.match), _SHOWN):
        excerpt = Excerpt(*spans[0], in_context(text, {"entity": spans}))
    elif not marked:
        excerpt = Excerpt(0, 0, [Piece(text[:_OPENING] + "…" * (len(text) > _OPENING))])
    about = terms(query.meta, query.match)
    meta = [
        in_context(entry, {"entity": spans})
        for entry in entries(document)
        if (spans := locate(entry, about, _SHOWN))
    ]
    items = [
        ItemHit(
            *_reach(marks),
            pieces=in_context(text, marks),
            layers=layers,
            label=item.label,
            is_relation=isinstance(item, Relation),
            notes=item.notes,
            flagged=item.flagged,
        )
        for item, marks, layers in marked[:_SHOWN]
    ]
    return Hit(key, document.id, excerpt, meta[:_SHOWN], items, len(marked) - len(items))
