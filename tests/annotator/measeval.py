"""MeasEval's doubly annotated documents, on which independent scorers gave reference values."""

from functools import cache

from annotator.formats import Report, read
from tests.requirements import corpus


@cache
def measeval():
    """Each document's text with its two layers."""
    first, second = (
        {record.document.id: record for record in read([corpus(f"measeval-iaa/{name}")], Report())}
        for name in ("annotator1", "annotator2")
    )
    return [(record.document.text, record.layer, second[id].layer) for id, record in first.items()]
