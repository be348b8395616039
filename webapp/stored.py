"""Structs in text columns. They decode several times faster than through `JSONField`."""

from typing import TypeVar

import msgspec

_T = TypeVar("_T")


def encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


def decode(text: str, type: type[_T]) -> _T:
    return msgspec.json.decode(text, type=type)
