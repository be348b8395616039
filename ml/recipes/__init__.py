"""How a model is built and trained, as TOML files: those that ship with Twinmark, and users'."""

from importlib.resources import files
from typing import Annotated, Literal

from msgspec import Meta, Struct

from annotator.errors import InputError
from annotator.toml import parse_toml

BUILT_IN = ("quick", "accurate", "offline")
DEFAULT = "quick"

Rate = Annotated[float, Meta(gt=0, le=1)]


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    """Every model stores its recipe, so a new field needs a default that changes nothing."""

    name: Annotated[str, Meta(min_length=1, max_length=100)]
    description: str = ""
    encoder: str = ""
    """A hub name or a folder. Without one, words are embedded by their spelling, from scratch."""
    pooling: Literal["first", "first_last", "mean"] = "mean"
    """How a word's sub-words become one vector."""
    window: Annotated[int, Meta(ge=16, le=4096)] = 160
    """How many sub-words of consecutive sentences are read together."""
    lstm_size: Annotated[int, Meta(ge=0, le=2048)] = 0
    """The width of a BiLSTM above the embeddings; 0 for none."""
    crf: bool = False
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.1
    epochs: Annotated[int, Meta(ge=1, le=1000)] = 8
    min_steps: Annotated[int, Meta(ge=0, le=1_000_000)] = 200
    """A small corpus gets more epochs, until the weights have been updated this often."""
    batch_size: Annotated[int, Meta(ge=1, le=1024)] = 16
    learning_rate: Rate = 2e-3
    """For the weights that start at random."""
    encoder_learning_rate: Rate = 5e-5
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 1


def load_recipe(name: str) -> Recipe:
    if name not in BUILT_IN:
        raise InputError(f"There is no recipe {name!r}. Choose one of {', '.join(BUILT_IN)}.")
    file_name = f"{name}.toml"
    return parse_recipe(files(__name__).joinpath(file_name).read_bytes(), file_name)


def parse_recipe(content: bytes, file_name: str) -> Recipe:
    return parse_toml(content, file_name, Recipe)
