"""The file that takes an export's spellings back to the names that brat could not hold.

brat ignores it. It is found like `annotation.conf`, and written only where a name was changed.
"""

import re
import unicodedata
from pathlib import Path

import msgspec
from msgspec import Struct

from annotator.formats.names import Names
from annotator.formats.report import Report, quoted
from annotator.formats.sources import BYTE_ORDER_MARK, Source, SourceError
from annotator.schema import Schema

FILE_NAME = "twinmark.conf"

_MAX_LENGTH = 200_000_000
_MAX_STEM_BYTES = 200
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)", re.IGNORECASE)
_RESERVED_TYPE = re.compile(r"-*|ENTITY-NESTING|(?:SPAN|ARC|ATTRIBUTE)_DEFAULT")


class StandIns(Struct, frozen=True, omit_defaults=True):
    """Each maps a spelling in the files to the name that it stands for."""

    documents: dict[str, str] = {}
    types: dict[str, str] = {}
    values: dict[str, str] = {}
    concepts: dict[str, str] = {}

    def type(self, spelling: str) -> str:
        return self.types.get(spelling, spelling)

    def value(self, spelling: str) -> str:
        return self.values.get(spelling, spelling)


class Spellings:
    """The spellings of one export. Types are the names of labels and attributes."""

    def __init__(self, schema: Schema) -> None:
        self.documents = Names(_stem, key=_as_a_disk_compares)
        self.types = Names(_type, first=[*schema.entity_labels, *schema.relation_labels])
        self.values = Names(_value)
        self.concepts = Names(_concept)

    def write(self, folder: Path, report: Report) -> None:
        kinds = {
            "document id": self.documents,
            "name": self.types,
            "attribute value": self.values,
            "concept id": self.concepts,
        }
        for kind, names in kinds.items():
            for name, spelling in names.changed.items():
                report.note(FILE_NAME, f"the {kind} {quoted(name)} is written as {spelling!r}")
        maps = [{new: old for old, new in names.changed.items()} for names in kinds.values()]
        if any(maps):
            content = msgspec.json.format(msgspec.json.encode(StandIns(*maps)))
            (folder / FILE_NAME).write_bytes(content + b"\n")


def read_stand_ins(source: Source) -> StandIns:
    content = source.text(_MAX_LENGTH).removeprefix(BYTE_ORDER_MARK)
    try:
        return msgspec.json.decode(content, type=StandIns)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise SourceError(source.where, f"it is not as Twinmark wrote it ({error})") from None


def _stem(id: str) -> str:
    """A name that Linux, macOS and Windows all take for an ordinary, visible file."""
    stem = "".join([c if c.isprintable() and c not in '<>:"/\\|?*' else "_" for c in id])
    if not stem or stem.startswith(".") or _DEVICE.match(stem):
        stem = "_" + stem
    return stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore")


def _as_a_disk_compares(stem: str) -> str:
    key = unicodedata.normalize("NFD", stem).upper().casefold()
    return stem if key == stem else key


def _type(name: str) -> str:
    plain = "".join(
        [c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)]
    )
    spelling = re.sub(r"[^a-zA-Z0-9_-]", "_", plain)
    return f"_{spelling}" if _RESERVED_TYPE.fullmatch(spelling) else spelling


def _value(value: str) -> str:
    return re.sub(r"[\s,|<>]", "_", value) or "_"


def _concept(id: str) -> str:
    spelling = re.sub(r"\s", "_", id)
    return spelling if re.fullmatch(r"[^:]+:.+", spelling) else f"Concept:{spelling or '_'}"
