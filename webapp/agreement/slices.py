"""Reading and storing the totals of a slice.

A large slice keeps running totals. A small one is summed when it is asked for, so a field with a
value for every document stores no totals, and no reply reads more than a few hundred measures.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import comb
from typing import Any

from django.db.models import Count, QuerySet
from msgspec import msgpack

from annotator.agreement.totals import Authors, Measure, Totals, add_measure
from webapp.agreement.models import DocumentCounts, SliceDocument, SliceTotals
from webapp.corpus.selection import Selection
from webapp.projects.models import Project

SMALL = 100
"""The most documents that a slice has before its totals are kept."""

Slice = tuple[str, str]
EVERYTHING: Slice = ("", "")

decode_measure = msgpack.Decoder(Measure).decode
_decode_totals = msgpack.Decoder(Totals).decode


def slice_of(selection: Selection) -> Slice:
    return selection.field or "", selection.value or ""


def totals_of(project: Project, slice: Slice) -> dict[Authors, Totals]:
    rows = SliceTotals.objects.filter(project=project, field=slice[0], value=slice[1])
    totals = {(a, b): _decode_totals(body) for a, b, body in rows.values_list("a", "b", "totals")}
    if not totals and slice != EVERYTHING:
        for _, body in measures(project, slice):
            add_measure(totals, decode_measure(body))
    return totals


def documents_by_layers(project: Project) -> dict[int, int]:
    """How many counted documents have two annotators' layers, how many three, and so on."""
    in_pairs = Counter[int]()
    for totals in totals_of(project, EVERYTHING).values():
        in_pairs.update({layers: panel.documents for layers, panel in totals.panels.items()})
    return {layers: count // comb(layers, 2) for layers, count in in_pairs.items()}


def measures(
    project: Project, slice: Slice, *, start: int = 0, limit: int | None = None
) -> QuerySet[DocumentCounts, tuple[int, Any]]:
    """A slice's documents in order, each with its encoded measure."""
    rows = DocumentCounts.objects.order_by("pk").values_list("pk", "measure")
    if slice == EVERYTHING:
        return rows.filter(project=project, training=False, pk__gte=start)[:limit]
    members = SliceDocument.objects.filter(project=project, field=slice[0], value=slice[1])
    following = members.filter(document__gte=start).order_by("document_id")
    return rows.filter(pk__in=following.values("document")[:limit])


def values_after(project: Project, field: str, after: str) -> Iterator[str]:
    """A field's counted values in the database's order. Each costs one step in an index."""
    rows = SliceDocument.objects.filter(project=project, field=field).order_by("value")
    while value := rows.filter(value__gt=after).values_list("value", flat=True).first():
        yield value
        after = value


def kept_slices(project: Project) -> set[Slice]:
    rows = SliceTotals.objects.filter(project=project)
    return {EVERYTHING, *rows.values_list("field", "value").distinct()}


def outgrown(project: Project, small: Iterable[Slice]) -> Iterator[Slice]:
    """Those of these slices that are no longer small."""
    values: dict[str, list[str]] = {}
    for field, value in small:
        values.setdefault(field, []).append(value)
    for field, wanted in values.items():
        rows = SliceDocument.objects.filter(project=project, field=field, value__in=wanted)
        large = rows.values("value").annotate(size=Count("pk")).filter(size__gt=SMALL)
        yield from [(field, value) for value in large.values_list("value", flat=True)]


def totals_row(project: Project, slice: Slice, authors: Authors, totals: Totals) -> SliceTotals:
    return SliceTotals(
        project=project,
        field=slice[0],
        value=slice[1],
        a_id=authors[0],
        b_id=authors[1],
        totals=msgpack.encode(totals),
    )


def store_totals(rows: list[SliceTotals]) -> None:
    SliceTotals.objects.bulk_create(
        rows,
        update_conflicts=True,
        update_fields=["totals"],
        unique_fields=["project", "field", "value", "a", "b"],
    )


def remove_empty_totals(project: Project) -> None:
    rows = SliceTotals.objects.filter(project=project)
    totals = rows.values_list("pk", "totals").iterator()
    empty = [pk for pk, body in totals if not _decode_totals(body).counts.documents]
    rows.filter(pk__in=empty).delete()
