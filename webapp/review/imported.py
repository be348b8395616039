"""Changing imported gold. No rules make it, so its log is that of any layer's edits."""

from collections.abc import Collection, Iterator
from typing import NamedTuple
from uuid import UUID, uuid5

from annotator.edits import Operation, apply_edits
from annotator.fixes import reversal
from annotator.layer import Layer
from annotator.relabelling.names import renamed
from annotator.schema import Schema
from webapp import stored
from webapp.database.snapshots import snapshot
from webapp.layers.models import GOLD, Edit, StoredLayer
from webapp.layers.standings import adjust
from webapp.projects.access import Access
from webapp.review.storing import OutrunError, storing, until_stored


class Amendment(NamedTuple):
    row: StoredLayer
    operations: list[Operation]
    to: Layer


def hold(rows: Collection[StoredLayer]) -> None:
    """Lock layers, which must still be as they were read."""
    locked = StoredLayer.objects.filter(pk__in=[row.pk for row in rows]).order_by("pk")
    now = locked.select_for_update(of=["self"]).values_list("pk", "version")
    if set(now) != {(row.pk, row.version) for row in rows}:
        raise OutrunError


def change(access: Access, request_id: UUID, amendment: Amendment) -> None:
    """In the transaction that holds the row. It stays imported, so the rules still leave it."""
    row, operations, to = amendment
    found, row.body, row.version = row.body, stored.encode(to), row.version + 1
    row.save(update_fields=["body", "version"])
    adjust(row.author_id)
    Edit.objects.create(
        layer=row,
        request_id=request_id,
        version=row.version,
        state=row.state,
        user=access.person,
        operations=stored.encode(operations),
        replaced_body=found,
    )


@until_stored
def undo(access: Access, request_id: UUID, documents: Collection[int]) -> int:
    """Counts the documents that changed."""
    undoing = uuid5(request_id, "undo")
    with snapshot():
        amendments = list(_reversals(access.project.schema, request_id, undoing, documents))
    with storing(access.project, []):
        hold([each.row for each in amendments])
        for each in amendments:
            change(access, undoing, each)
    return len(amendments)


def _reversals(
    schema: Schema, request_id: UUID, undoing: UUID, documents: Collection[int]
) -> Iterator[Amendment]:
    gold = StoredLayer.objects.filter(document__in=documents, author__name=GOLD)
    for row in gold.filter(edits__request_id=request_id).order_by("pk"):
        fix = row.edits.get(request_id=request_id)
        later = row.edits.filter(version__gt=fix.version)
        # An edit without operations is an import, which has replaced all that the fix touched.
        if any(edit.request_id == undoing or not edit.operations for edit in later):
            continue
        now, made = row.layer, stored.decode(fix.operations, list[Operation])
        before = renamed(schema, stored.decode(fix.replaced_body, Layer))
        after = apply_edits(row.document.text, schema, before, made, allow_retired=True)
        if operations := reversal(before, after, now):
            if now != after:
                before = apply_edits(row.document.text, schema, now, operations, allow_retired=True)
            yield Amendment(row, operations, before)
