"""Storing whole layers that a job made: gold, and a model's predictions."""

from collections.abc import Collection, Mapping

from annotator.layer import Layer
from webapp import bulk, stored
from webapp.corpus.models import StoredDocument
from webapp.corpus.queries import among, by_authors
from webapp.layers.discarding import make_way
from webapp.layers.models import Author, StoredLayer, WorkState
from webapp.layers.standings import adjust


def layers_on(documents: Collection[int], authors: Collection[int]) -> list[int]:
    """The keys of these authors' layers there, hidden ones included."""
    rows = StoredLayer.with_staged.filter(document__in=among(documents))
    return list(by_authors(rows, authors).values_list("pk", flat=True))


def put_layers(*, author: Author, layers: Mapping[int, Layer]) -> set[int]:
    """Store layers by document, in the caller's transaction. Imported ones are never replaced.

    Returns the documents that were left alone for that reason.
    """
    current = {}
    if keys := layers_on(layers.keys(), [author.pk]):
        rows = StoredLayer.with_staged.filter(pk__in=among(keys))
        make_way(rows)
        locked = rows.select_for_update().order_by("pk")
        fields = "document", "pk", "version", "imported", "body"
        current = {document: row for document, *row in locked.values_list(*fields)}
    new, bodies, versions, kept = {}, {}, {}, set()
    for document, layer in layers.items():
        body = stored.encode(layer)
        if document not in current:
            new[document] = body
            continue
        pk, version, imported, old_body = current[document]
        if imported:
            kept.add(document)
        elif body != old_body:
            bodies[pk], versions[pk] = body, version + 1
    bulk.update(StoredLayer, "body", bodies)
    bulk.update(StoredLayer, "version", versions)
    insert_layers(author=author, bodies=list(new.items()))
    if new or bodies:
        training = StoredDocument.with_staged.filter(training=True, pk__in=among(new))
        adjust(author.pk, submitted=len(new) and len(new) - training.count())
    return kept


def insert_layers(
    *, author: Author, bodies: list[tuple[int, str]], batch: int | None = None
) -> None:
    """As submitted work, each on its document. With a `batch`, they are an import's."""
    bulk.insert(
        StoredLayer,
        "document_id, body",
        bodies,
        author_id=author.pk,
        batch_id=batch,
        version=1,
        state=WorkState.SUBMITTED.value,
        skip_reason="",
        imported=batch is not None,
        trained_on=False,
        withheld=False,
    )


def mark_predictions(
    *,
    author: Author,
    documents: Collection[int],
    trained_on: Collection[int],
    withheld: Collection[int],
) -> None:
    """Of a model's layers on these documents, only those named keep or get each mark."""
    keys = among(layers_on(documents, [author.pk]))
    rows = StoredLayer.with_staged.filter(pk__in=keys, imported=False)
    changed = 0
    for mark, marked in ("trained_on", trained_on), ("withheld", withheld):
        on, off = {mark: True}, {mark: False}
        changed += rows.filter(**on).exclude(document__in=marked).update(**off)
        changed += rows.filter(**off, document__in=marked).update(**on)
    if changed:
        adjust(author.pk)
