"""A model on disk: a folder with a manifest, safetensors and tokeniser files, and no pickle."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from annotator.agreement import Scores
from annotator.errors import InputError
from ml.recipes import Recipe

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
WEIGHTS = "tagger.safetensors"
ENCODER = "encoder"
"""The fine-tuned encoder and its tokeniser, laid out as on a model hub."""


class SplitPart(Struct, frozen=True):
    documents: int
    entities: int
    document_ids: tuple[str, ...]


class SplitRecord(Struct, frozen=True):
    field: str | None
    """The metadata that fixed the split; none for a seeded one."""
    train: SplitPart
    dev: SplitPart
    test: SplitPart


class Manifest(Struct, frozen=True):
    format_version: int
    labels: tuple[str, ...]
    """Their order is that of the weights."""
    recipe: Recipe
    seed: int
    versions: dict[str, str]
    device: str
    steps: int
    split: SplitRecord
    dev: Scores
    test: Scores
    notes: tuple[str, ...]
    """What the tagger could not represent, and what limits its scores. Never a document's text."""


class _Versioned(Struct):
    format_version: int


def read_manifest(folder: Path) -> Manifest:
    try:
        content = (folder / MANIFEST).read_bytes()
        version = msgspec.json.decode(content, type=_Versioned).format_version
        if version != FORMAT_VERSION:
            raise InputError(
                f"The model in {folder} has format {version}, and this version of Twinmark reads "
                f"format {FORMAT_VERSION}. Upgrade Twinmark, or train the model again."
            )
        return msgspec.json.decode(content, type=Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise damaged(folder, error) from None


def write_manifest(folder: Path, manifest: Manifest) -> None:
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))


def damaged(folder: Path, cause: Exception) -> InputError:
    return InputError(
        f"The model in {folder} is missing or damaged ({cause}). "
        "Restore the folder, or train the model again."
    )


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A private folder to fill. It becomes `folder` if the block ends well, and else vanishes."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is in use. Choose a new or empty folder for the model.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=".unfinished-", dir=folder.parent))
    try:
        yield staging
        for path in staging.rglob("*"):
            _flush(path)
        staging.rename(folder)
        _flush(folder.parent)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _flush(path: Path) -> None:
    """Without this, a power cut could keep the rename and lose the weights."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
