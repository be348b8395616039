"""A model on disk: a folder with a manifest, safetensors and tokeniser files, and no pickle."""

import os
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from annotator.agreement import Scores
from annotator.errors import InputError
from annotator.layer import Layer
from ml.loop.curve import Point
from ml.recipes import Recipe
from ml.splits import HeldOut, SplitRule

FORMAT_VERSION = 3
"""Rises whenever a network could not load, or would misread, the weights of the one before."""
MANIFEST = "manifest.json"
DOCUMENTS = "documents.json"
PREDICTIONS = "predictions.json"
SIZES = "sizes.json"

NO_SCORES = Scores(0, {})

Predictions = dict[HeldOut, dict[str, Layer]]
"""What a model's scores were taken from, by part and document id."""

_T = TypeVar("_T")


class PartSize(Struct, frozen=True):
    documents: int
    entities: int
    relations: int


class DataRecord(Struct, frozen=True):
    rule: SplitRule
    parts: dict[str, PartSize]
    digest: str
    """SHA-256 of each part's ids, texts, entities and relations."""


class Manifest(Struct, frozen=True):
    format_version: int
    labels: tuple[str, ...]
    relation_labels: tuple[str, ...]
    recipe: Recipe
    seed: int
    versions: dict[str, str]
    device: str
    steps: int
    curve: list[Point]
    data: DataRecord
    dev: Scores
    test: Scores
    notes: tuple[str, ...]
    """What the model could not represent, and what limits its scores. Never a document's text."""


class Documents(Struct, frozen=True):
    """Apart from the manifest, since it grows with the corpus."""

    ids: dict[str, list[str]]
    """By part."""
    learned: list[str]
    """The fingerprints of the texts whose annotations the model learned."""


class _Versioned(Struct):
    format_version: int


def read_manifest(folder: Path) -> Manifest:
    _check_version(folder)
    return _read(folder / MANIFEST, Manifest)


def _check_version(folder: Path) -> None:
    version = _read(folder / MANIFEST, _Versioned).format_version
    if version != FORMAT_VERSION:
        way_out = "Upgrade Twinmark." if version > FORMAT_VERSION else "Train the model again."
        raise InputError(
            f"The model in {folder} has format {version}, and this version of Twinmark reads "
            f"format {FORMAT_VERSION}. {way_out}"
        )


def write_manifest(folder: Path, manifest: Manifest) -> None:
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))


def write_documents(folder: Path, documents: Documents) -> None:
    (folder / DOCUMENTS).write_bytes(msgspec.json.encode(documents))


def write_predictions(folder: Path, predictions: Predictions) -> None:
    (folder / PREDICTIONS).write_bytes(msgspec.json.encode(predictions))


def write_sizes(folder: Path) -> None:
    """Last of all, so that a file which is lost or cut short can be noticed without torch."""
    files = [path for path in sorted(folder.rglob("*")) if path.is_file() and path.name != SIZES]
    sizes = {file.relative_to(folder).as_posix(): file.stat().st_size for file in files}
    (folder / SIZES).write_bytes(msgspec.json.encode(sizes))


def check_whole(folder: Path) -> None:
    """Of a model without a list of sizes, only the manifest can be checked."""
    read_manifest(folder)
    sizes = _read(folder / SIZES, dict[str, int]) if (folder / SIZES).exists() else {}
    for name, size in sizes.items():
        if not (folder / name).is_file() or (folder / name).stat().st_size != size:
            raise damaged(folder, OSError(f"{name} should have {size:,} bytes"))


@lru_cache(maxsize=4)
def read_learned(folder: Path) -> frozenset[str]:
    return frozenset(_read(folder / DOCUMENTS, Documents).learned)


def read_ids(folder: Path) -> dict[str, list[str]]:
    return _read(folder / DOCUMENTS, Documents).ids


def read_predictions(folder: Path) -> Predictions:
    return _read(folder / PREDICTIONS, Predictions)


def _read(file: Path, type: type[_T]) -> _T:
    try:
        return msgspec.json.decode(file.read_bytes(), type=type)
    except (OSError, msgspec.DecodeError) as error:
        # Another format has other files.
        if file.name != MANIFEST:
            _check_version(file.parent)
        raise damaged(file.parent, error) from None


def damaged(folder: Path, cause: Exception) -> InputError:
    return InputError(
        f"The model in {folder} is missing or damaged ({cause}). "
        "Restore the folder, or train the model again."
    )


def check_free(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is in use. Choose a new or empty folder for the model.")


def publish(staging: Path, folder: Path) -> None:
    """The model appears whole or not at all, even after a power cut."""
    flush_all(staging)
    folder.parent.mkdir(parents=True, exist_ok=True)
    staging.rename(folder)
    _flush(folder.parent)


def flush_all(folder: Path) -> None:
    for path in folder.rglob("*"):
        _flush(path)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
