"""What passes between `ml.launch` and its child process: one line of JSON each."""

from collections.abc import Callable

from msgspec import Struct

from ml.recipes import Recipe
from ml.splits import Split

OnProgress = Callable[[str, int, int], None]
"""Takes the step's text, how much of it is done, and its total: 0 where that is unknown."""


class Order(Struct, frozen=True):
    recipe: Recipe
    split: Split
    split_field: str | None
    folder: str


class Progress(Struct, frozen=True, tag=True):
    step: str
    done: int = 0
    total: int = 0


class Refusal(Struct, frozen=True, tag=True):
    """The message of an `InputError`."""

    message: str


class Crash(Struct, frozen=True, tag=True):
    trace: str


Report = Progress | Refusal | Crash
