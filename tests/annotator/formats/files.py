"""Small files to read, and what becomes of them."""

import io
import zipfile

from annotator.formats import Report, read, write
from annotator.schema import INFERRED
from tests.annotator.awkward import positions


def save(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def packed(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def attempt(folder, files=None, format=None):
    report = Report()
    return list(read([save(folder, files or {})], report, format, root=folder)), report


def imported(folder, files=None, format=None):
    records, report = attempt(folder, files, format)
    assert report.errors == []
    return records


def refused(folder, files, format=None):
    """The one error, where nothing could be read."""
    records, report = attempt(folder, files, format)
    assert records == []
    [error] = report.errors
    return error


def exported(format, records, out, schema=INFERRED):
    report = Report()
    assert write(format, iter(records), out, schema, report) == len(records)
    return report


def content(text, layer):
    """What a layer says, whatever its items are called and however whitespace is marked."""
    index = {entity.id: number for number, entity in enumerate(layer.entities)}
    return (
        [
            (e.label, positions(text, e.spans), e.attributes, e.concepts, e.notes)
            for e in layer.entities
        ],
        [
            (r.label, index[r.source], index[r.target], r.attributes, r.notes)
            for r in layer.relations
        ],
    )
