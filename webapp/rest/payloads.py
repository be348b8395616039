"""JSON in and out. A struct is the one definition of a payload: its checks, type and schema."""

from collections.abc import Mapping
from typing import IO, Any, TypeVar

import msgspec
from django.conf import settings
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from annotator.errors import InputError
from annotator.formats.record import holds_nul

_T = TypeVar("_T")

_NUL_REFUSAL = "Text may not hold the NUL character."


class JSONParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        content = stream.read(limit + 1)
        if len(content) > limit:
            raise InputError(f"A request may hold {limit // 2**20} MiB of JSON at most.")
        if holds_nul(content):
            raise InputError(_NUL_REFUSAL)
        try:
            return msgspec.json.decode(content)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise InputError(f"The request is not JSON: {error}") from None


class JSONRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else msgspec.json.encode(data, enc_hook=str)


def body(request: Request, type: type[_T]) -> _T:
    return _convert(request.data, type, strict=True)


def query(request: Request, type: type[_T]) -> _T:
    return from_strings(request.query_params.dict(), type)


def from_strings(fields: Mapping[str, Any], type: type[_T]) -> _T:
    """Read a query or a form. An empty field counts as absent."""
    if any("\0" in str(value) for value in fields.values()):
        raise InputError(_NUL_REFUSAL)
    return _convert({name: value for name, value in fields.items() if value}, type, strict=False)


def _convert(data: object, type: type[_T], *, strict: bool) -> _T:
    try:
        return msgspec.convert(data, type, strict=strict)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from None
