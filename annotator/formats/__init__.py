"""Files in and out. Each format is read to, and written from, documents and layers."""

from annotator.formats.reading import READERS, find_schema, read
from annotator.formats.record import Record
from annotator.formats.report import Report
from annotator.formats.writing import WRITERS, write

__all__ = ["READERS", "WRITERS", "Record", "Report", "find_schema", "read", "write"]
