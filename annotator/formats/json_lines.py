"""What formats with one JSON object a line have in common."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import Raw

from annotator.errors import InputError
from annotator.formats.record import Record
from annotator.formats.report import Report, quoted
from annotator.formats.sources import NOT_UTF8, Source, SourceError
from annotator.limits import MAX_JSON_CONTAINERS

SUFFIXES = (".jsonl", ".ndjson", ".json")

_HEAD_BYTES = 65_536
_ONE_A_LINE = "each line must be one JSON object, {…}, that holds a whole document"
_OPENS_A_ROW = re.compile(rb'(?:\xef\xbb\xbf)?\s*+\{ *"')
_TEXT_KEY = re.compile(rb'"((?:doc_)?text)"\s*+:', re.IGNORECASE)
_DECODER = msgspec.json.Decoder(dict[str, Any])

_T = TypeVar("_T")


class Line:
    """One object. Its keys are taken one by one, so that those left over are known."""

    def __init__(self, content: str, where: str, report: Report) -> None:
        self.where = where
        self.report = report
        self._content = content
        self.fields = _decode(content)

    def take(self, key: str) -> Any:
        """The value of a key in any letter case, or None."""
        return self.fields.pop(key if key in self.fields else self._spelling(key), None)

    def take_text(self, key: str) -> str:
        value = self.take(key)
        if not isinstance(value, str):
            raise self._lacks(key, "a string")
        return value

    def take_id(self, key: str) -> str:
        """A number keeps the digits that the file has."""
        key = key if key in self.fields else self._spelling(key)
        value = self.fields.pop(key, None)
        if isinstance(value, float):
            return bytes(msgspec.json.decode(self._content, type=dict[str, Raw])[key]).decode()
        if type(value) not in (str, int):
            raise self._lacks(key, "a string or a number")
        return str(value)

    def rest_as_meta(self, meta: dict[str, Any]) -> dict[str, Any]:
        for key, value in self.fields.items():
            if meta.setdefault(key, value) != value:
                raise InputError(f'{quoted(key)} has one value in "meta" and another beside it')
            self.report.summarise(self.where, f"the key {quoted(key)} is kept as metadata")
        return meta

    def note_unknown(self, item: dict[str, Any], known: Collection[str], kind: str) -> None:
        for key in item:
            if key not in known:
                self.report.summarise(self.where, f"{kind} key {quoted(key)} is not kept")

    def _spelling(self, key: str) -> str:
        return next((name for name in self.fields if name.lower() == key), key)

    def _lacks(self, key: str, kind: str) -> InputError:
        keys = ", ".join(map(quoted, list(_decode(self._content))[:8])) or "none"
        return InputError(f'a document needs "{key}", as {kind}; the keys here are {keys}')


def text_key(source: Source) -> str | None:
    """The first key like `text` or `doc_text` in a file of JSON lines, which tells its format."""
    with source.open() as file:
        head = file.read(_HEAD_BYTES)
    if source.suffix not in (".jsonl", ".ndjson") and not _OPENS_A_ROW.match(head):
        return None
    match = _TEXT_KEY.search(head)
    return match[1].decode().lower() if match else None


def read_lines(source: Source, report: Report, parse: Callable[[Line], Record]) -> Iterator[Record]:
    for index, (where, content) in enumerate(source.lines()):
        if index == 0 and "\0" in content:
            raise SourceError(where, NOT_UTF8)
        if index == 0 and (content == "{" or content.startswith("[")):
            raise SourceError(where, f"this is one large JSON value, but {_ONE_A_LINE}")
        try:
            record = parse(Line(content, where, report))
        except InputError as error:
            report.error(where, str(error))
        else:
            yield record


def typed(value: object, kind: type[_T], key: str) -> _T:
    """A key's value as the type that it must have. Tables turn 6 into 6.0 or "6": those pass."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        place = key + path.removesuffix("`")
        raise InputError(f"{place}: {cause[0].lower()}{cause[1:]}".removeprefix(".")) from None


@cache
def keys_of(kind: type[msgspec.Struct]) -> frozenset[str]:
    return frozenset(kind.__struct_fields__)


def _decode(content: str) -> dict[str, Any]:
    if not content.startswith("{"):
        raise InputError(_ONE_A_LINE)
    is_long = len(content) > MAX_JSON_CONTAINERS
    if is_long and content.count("{") + content.count("[") > MAX_JSON_CONTAINERS:
        raise InputError(f"a line may hold {MAX_JSON_CONTAINERS:,} objects and lists, not more")
    try:
        return _DECODER.decode(content)
    except UnicodeError:
        raise InputError(NOT_UTF8) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    except msgspec.MsgspecError as error:
        cause = str(error).removeprefix("JSON is malformed: ")
        if place := re.search(r" \(byte (\d+)\)", cause):
            rest = content.encode()[int(place[1]) :][:20].decode(errors="ignore")
            cause = f"{cause[: place.start()]} at {quoted(rest)}"
        raise InputError(f"this is not valid JSON: {cause[0].lower()}{cause[1:]}") from None
