"""Training in a child process, so that cancelling is a signal and always frees the memory."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO

import msgspec

from annotator.errors import InputError
from ml.availability import require
from ml.failures import SAVE_MEMORY
from ml.messages import Crash, OnProgress, Order, Progress, Refusal, Report
from ml.recipes import Recipe
from ml.splits import Example, split_examples
from ml.store import Manifest, read_manifest, staged

HEARTBEAT_SECONDS = 0.5

# On a CPU, torch keeps a bfloat16 kernel and its buffers for each shape of batch that it meets.
_SMALL_CACHES = {"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "32", "LRU_CACHE_CAPACITY": "32"}


def train_model(
    examples: Iterable[Example],
    recipe: Recipe,
    folder: Path,
    *,
    split_field: str | None,
    on_progress: OnProgress,
) -> Manifest:
    """Train a tagger and store it as `folder`, which must be new or empty.

    `on_progress` is called on this thread about twice a second, whether or not anything moved.
    To cancel, raise from it: the child is killed and nothing is left on disk.
    """
    require()
    split = split_examples(_gather(examples, on_progress), field=split_field, seed=recipe.seed)
    with staged(folder) as staging:
        _run(Order(recipe, split, split_field, str(staging)), on_progress)
        return read_manifest(staging)


def _gather(examples: Iterable[Example], on_progress: OnProgress) -> list[Example]:
    gathered: list[Example] = []
    due = time.monotonic() + HEARTBEAT_SECONDS
    for example in examples:
        gathered.append(example)
        if time.monotonic() >= due:
            on_progress("Reading the documents", len(gathered), 0)
            due = time.monotonic() + HEARTBEAT_SECONDS
    return gathered


class _Exchange(threading.Thread):
    """Sends the order and keeps the newest report, so that no pipe can block the heartbeat."""

    def __init__(self, order: Order, orders: IO[bytes], reports: IO[bytes]) -> None:
        super().__init__(daemon=True)
        self._order, self._orders, self._reports = order, orders, reports
        self.progress = Progress("Starting")
        self.failure: Refusal | Crash | None = None

    def run(self) -> None:
        # A child that dies mid-message is reported by its exit status.
        with suppress(BrokenPipeError, msgspec.DecodeError):
            self._orders.write(msgspec.json.encode(self._order) + b"\n")
            self._orders.flush()
            for line in self._reports:
                report = msgspec.json.decode(line, type=Report)
                if isinstance(report, Progress):
                    self.progress = report
                else:
                    self.failure = report


def _run(order: Order, on_progress: OnProgress) -> None:
    # The texts travel through a pipe and never lie in a file. What libraries print is dropped,
    # since they may quote those texts.
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", "ml.child"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=_environment(),
        start_new_session=True,
    )
    assert child.stdin is not None
    assert child.stdout is not None
    exchange = _Exchange(order, child.stdin, child.stdout)
    exchange.start()
    try:
        while exchange.is_alive():
            progress = exchange.progress
            on_progress(progress.step, progress.done, progress.total)
            exchange.join(HEARTBEAT_SECONDS)
        status = child.wait()
    finally:
        child.kill()
        child.wait()
        exchange.join()
        child.stdout.close()
        with suppress(BrokenPipeError):
            child.stdin.close()
    _check(exchange.failure, status)


def _environment() -> dict[str, str]:
    """The child imports this copy of Twinmark, wherever it lies."""
    paths = [str(Path(__file__).resolve().parents[1]), os.environ.get("PYTHONPATH")]
    return _SMALL_CACHES | os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}


def _check(failure: Refusal | Crash | None, status: int) -> None:
    if isinstance(failure, Refusal):
        raise InputError(failure.message)
    if isinstance(failure, Crash):
        raise RuntimeError(f"Training crashed:\n{failure.trace}")
    if status == -signal.SIGKILL:
        raise InputError(
            f"Training was killed, most likely because the memory ran out. {SAVE_MEMORY}"
        )
    if status:
        raise RuntimeError(f"Training ended with exit status {status}")
