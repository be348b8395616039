"""The folder of a training that is under way. It outlives a crash, and holds no document's text."""

import shutil
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from annotator.layer import Layer
from ml.splits import Example, Split, SplitRule
from ml.store import flush_all, publish, write_sizes

_T = TypeVar("_T")


class _Snapshot(Struct):
    parts: list[dict[str, Layer]]
    notes: tuple[str, ...]
    rule: SplitRule
    owner: str = ""


class _Receipt(Struct):
    order: str
    """A digest of all that the model was made from."""
    name: str


class Workshop:
    def __init__(self, folder: Path, owner: str = "") -> None:
        """`owner` names the training that will prepare it. An earlier one may have left it."""
        self.folder, self._owner = folder, owner
        self.checkpoint = folder / "checkpoint"
        self.model = folder / "model"
        self._snapshot = folder / "split.json"
        self._receipt = folder / "receipt.json"

    def prepare(self, split: Split) -> None:
        """A checkpoint of this data stays. The training loop takes it up if it has its recipe."""
        parts = [{e.document.id: e.layer for e in part} for part in split.parts().values()]
        # The snapshot must name every document that anything here has learned.
        if (kept := _read(self._snapshot, _Snapshot)) is None or kept.parts != parts:
            shutil.rmtree(self.checkpoint, ignore_errors=True)
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.checkpoint.mkdir(exist_ok=True)
        self._receipt.unlink(missing_ok=True)
        shutil.rmtree(self.model, ignore_errors=True)
        self.model.mkdir(mode=0o700)
        _write(self._snapshot, _Snapshot(parts, split.notes, split.rule, self._owner))

    def earlier_split(self, examples: Sequence[Example]) -> Split | None:
        """The data that the checkpoint was made from, though people have gone on annotating."""
        if self.saved_at() is None or (kept := _read(self._snapshot, _Snapshot)) is None:
            return None
        documents = {example.document.id: example.document for example in examples}
        try:
            train, dev, test = (
                [Example(documents[id], layer) for id, layer in part.items()] for part in kept.parts
            )
        except KeyError:
            return None
        return Split(train, dev, test, kept.notes, kept.rule)

    def owner_without(self, ids: Collection[str]) -> str | None:
        """The training that last prepared it, unless its data may hold one of these documents."""
        kept = _read(self._snapshot, _Snapshot)
        if kept is None or any(id in part for part in kept.parts for id in ids):
            return None
        return kept.owner

    def saved_at(self) -> int | None:
        """When a checkpoint or the finished model was last saved, if either was."""
        files = [*self.checkpoint.glob("*.safetensors"), *self.folder.glob(self._receipt.name)]
        return max((file.stat().st_mtime_ns for file in files), default=None)

    def deliver(self, order: str, folder: Path) -> None:
        """The receipt vouches for the model, so it is written once that is on the disk."""
        write_sizes(self.model)
        flush_all(self.model)
        _write(self._receipt, _Receipt(order, folder.name))
        publish(self.model, folder)

    def delivered_as(self) -> str | None:
        """The name of the folder that the model was moved to."""
        return receipt.name if (receipt := _read(self._receipt, _Receipt)) else None

    def take_back(self, folder: Path) -> None:
        with suppress(FileNotFoundError):
            folder.rename(self.model)

    def holds(self, order: str) -> bool:
        """Whether the finished model of this order is here."""
        receipt = _read(self._receipt, _Receipt)
        return receipt is not None and receipt.order == order and self.model.exists()

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _read(file: Path, type: type[_T]) -> _T | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=type)
    except (OSError, msgspec.DecodeError):
        return None


def _write(file: Path, content: Struct) -> None:
    draft = file.with_suffix(".new")
    draft.write_bytes(msgspec.json.encode(content))
    draft.replace(file)
