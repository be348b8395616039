"""Training in a child process, so that cancelling is a signal and always frees the memory."""

import hashlib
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
from annotator.layer import Entity, Layer, Relation
from annotator.processes import python_path
from annotator.schema import Schema
from ml.availability import require
from ml.failures import SAVE_MEMORY
from ml.loop.curve import Watcher
from ml.messages import Crash, Curve, Ending, Order, Progress, Refusal, Remaining, Report, Trained
from ml.recipes import Recipe
from ml.recipes.taggers import LanguageModelRecipe, PretrainedRecipe
from ml.splits import Example, Needs, SplitRule, split_examples
from ml.store import FORMAT_VERSION, Manifest, check_free, read_manifest
from ml.workshop import Workshop

HEARTBEAT_SECONDS = 0.5

# On a CPU, torch keeps a bfloat16 kernel and its buffers for each shape of batch that it meets.
_SMALL_CACHES = {"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "32", "LRU_CACHE_CAPACITY": "32"}


def needs_of(recipe: Recipe) -> Needs:
    if isinstance(recipe, PretrainedRecipe):
        return "nothing"
    return "text" if isinstance(recipe, LanguageModelRecipe) else "entities"


def learns_dev(recipe: Recipe) -> bool:
    return not isinstance(recipe, PretrainedRecipe) and recipe.training.train_on_dev


def train_model(
    examples: Iterable[Example],
    recipe: Recipe,
    folder: Path,
    *,
    rule: SplitRule,
    schema: Schema | None,
    watcher: Watcher,
    workshop: Workshop | None = None,
    resume: bool = False,
) -> Manifest:
    """Train a model and store it as `folder`, which must be new or empty.

    The watcher is called on this thread about twice a second, whether or not anything moved.
    To cancel, raise from it. After any failure the workshop stays if it has a checkpoint, and
    training on the same recipe and data goes on from there. With `resume`, the data is that of the
    checkpoint, whatever has been annotated since. A caller who brings the workshop removes it.
    """
    require()
    check_free(folder)
    is_lent = workshop is not None
    workshop = workshop or Workshop(folder.with_name(f".unfinished-{folder.name}"))
    gathered = _gather(examples, watcher)
    split = workshop.earlier_split(gathered) if resume else None
    split = split or split_examples(gathered, rule, seed=recipe.seed, needs=needs_of(recipe))
    order = Order(recipe, split, schema, str(workshop.model), str(workshop.checkpoint))
    made_from = msgspec.json.encode((FORMAT_VERSION, order), order="deterministic")
    digest = hashlib.sha256(made_from).hexdigest()
    try:
        if not workshop.holds(digest):
            _run_to_the_end(order, workshop, watcher)
        workshop.deliver(digest, folder)
    except BaseException:
        if workshop.saved_at() is None:
            workshop.remove()
        raise
    if not is_lent:
        workshop.remove()
    return read_manifest(folder)


def _gather(examples: Iterable[Example], watcher: Watcher) -> list[Example]:
    gathered: list[Example] = []
    due = time.monotonic() + HEARTBEAT_SECONDS
    for example in examples:
        gathered.append(Example(example.document, _bare(example.layer)))
        if time.monotonic() >= due:
            watcher.progress("Reading the documents", len(gathered), 0)
            due = time.monotonic() + HEARTBEAT_SECONDS
    return gathered


def _bare(layer: Layer) -> Layer:
    """Only what a model learns. Notes and attributes may quote the text."""
    return Layer(
        tuple(Entity(e.id, e.label, e.spans) for e in layer.entities),
        tuple(Relation(r.id, r.label, r.source, r.target) for r in layer.relations),
    )


def _run_to_the_end(order: Order, workshop: Workshop, watcher: Watcher) -> None:
    """A child that died is started again if it had got further than the one before it."""
    while True:
        workshop.prepare(order.split)
        before = workshop.saved_at()
        ending, status = _run(order, watcher)
        if isinstance(ending, Trained):
            return
        if isinstance(ending, Refusal):
            raise InputError(ending.message)
        if isinstance(ending, Crash):
            raise ChildProcessError(f"Training crashed:\n{ending.trace}")
        if workshop.saved_at() != before:
            continue
        if status == -signal.SIGKILL:
            raise InputError(
                f"Training was killed, most likely because the memory ran out. {SAVE_MEMORY}"
            )
        raise ChildProcessError(f"Training ended with exit status {status}")


class _Exchange(threading.Thread):
    """Sends the order and keeps the newest reports, so that no pipe can block the heartbeat."""

    def __init__(self, order: Order, orders: IO[bytes], reports: IO[bytes]) -> None:
        super().__init__(daemon=True)
        self._order, self._orders, self._reports = order, orders, reports
        self._progress = Progress("Starting")
        self._news: dict[type, Curve | Remaining] = {}
        self.ending: Ending | None = None

    def run(self) -> None:
        # A child that dies mid-message is reported by its exit status.
        with suppress(BrokenPipeError, msgspec.DecodeError):
            self._orders.write(msgspec.json.encode(self._order) + b"\n")
            self._orders.flush()
            for line in self._reports:
                report = msgspec.json.decode(line, type=Report)
                if isinstance(report, Progress):
                    self._progress = report
                elif isinstance(report, Curve | Remaining):
                    self._news[type(report)] = report
                else:
                    self.ending = report

    def tell(self, watcher: Watcher) -> None:
        while self._news:
            _, report = self._news.popitem()
            if isinstance(report, Curve):
                watcher.curve(report.points)
            else:
                watcher.remaining(report.seconds)
        progress = self._progress
        watcher.progress(progress.step, progress.done, progress.total)


def _run(order: Order, watcher: Watcher) -> tuple[Ending | None, int]:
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
            exchange.tell(watcher)
            exchange.join(HEARTBEAT_SECONDS)
        return exchange.ending, child.wait()
    finally:
        child.kill()
        child.wait()
        exchange.join()
        child.stdout.close()
        with suppress(BrokenPipeError):
            child.stdin.close()


def _environment() -> dict[str, str]:
    return _SMALL_CACHES | os.environ | {"PYTHONPATH": python_path()}
