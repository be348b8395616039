"""Which writer makes which format."""

from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec import Struct

from annotator.errors import InputError
from annotator.formats import conll, jsonl
from annotator.formats.brat import writer
from annotator.formats.report import Report
from annotator.layer import Document, Layer
from annotator.schema import Schema


class Writer(Struct, frozen=True):
    title: str
    suffix: str | None
    """None where the format is a folder of files."""
    write: Callable[[Iterable[tuple[Document, Layer]], Path, Schema, Report], int]


WRITERS = {
    "brat": Writer("brat standoff", None, writer.write),
    "conll": Writer("CoNLL", ".conll", conll.write),
    "jsonl": Writer("Twinmark's JSONL", ".jsonl", jsonl.write),
}


def write(
    format: str,
    records: Iterable[tuple[Document, Layer]],
    out: Path,
    schema: Schema,
    report: Report,
) -> int:
    """Write the records as they come, and count them. What cannot be held goes to the report.

    A file is replaced. A folder must be new or empty, or old documents would mix with these.
    """
    if format not in WRITERS:
        raise InputError(f"{format!r} cannot be exported; the formats are {', '.join(WRITERS)}")
    chosen = WRITERS[format]
    try:
        (out.parent if chosen.suffix else out).mkdir(parents=True, exist_ok=True)
        if chosen.suffix is None and any(not file.name.startswith(".") for file in out.iterdir()):
            raise InputError(f"{out.name or out}: the folder is not empty; name a new or empty one")
        return chosen.write(records, out, schema, report)
    except OSError as error:
        kind = "file" if chosen.suffix else "folder"
        raise InputError(f"{out.name}: the {kind} cannot be written ({error.strerror})") from None
