"""The training loop. Flair's own writes pickles, and pads its batches by not sorting them."""

import math
import random
from collections.abc import Iterator, Sequence

import flair
import torch

from annotator.errors import InputError
from ml.lessons import Lessons
from ml.messages import OnProgress
from ml.network import Network
from ml.recipes import Recipe
from ml.windows import Window, batches

_WARM_UP_SHARE = 0.1
_MAX_GRADIENT_NORM = 1.0
_MIN_BATCHES = 8
"""In an epoch. On a small corpus, smaller batches learn as much for a fraction of the work."""
_BATCHES_SORTED_TOGETHER = 16
"""More would save padding, but make each epoch's batches more alike."""


def fit(network: Network, lessons: Lessons, recipe: Recipe, on_progress: OnProgress) -> int:
    """Train the network in place, and return the number of steps taken."""
    batch_size = min(recipe.batch_size, max(1, len(lessons.windows) // _MIN_BATCHES))
    per_epoch = math.ceil(len(lessons.windows) / batch_size)
    epochs = max(recipe.epochs, math.ceil(recipe.min_steps / per_epoch))
    total = epochs * per_epoch
    optimiser = _optimiser(network, recipe)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: _rate(step, total))
    numbers = {tag: number for number, tag in enumerate(network.tags)}
    shuffler = random.Random(recipe.seed)
    bfloat16 = _has_native_bfloat16()
    network.train()
    for epoch in range(epochs):
        step_text = f"Training, epoch {epoch + 1} of {epochs}"
        for step, batch in enumerate(_epoch(lessons.windows, batch_size, shuffler)):
            on_progress(step_text, epoch * per_epoch + step, total)
            words = [lessons.windows[index].words for index in batch]
            tags = [numbers[tag] for index in batch for tag in lessons.tags[index]]
            loss = network.loss(words, tags, bfloat16=bfloat16) / len(tags)
            torch.autograd.backward(loss)
            norm = torch.nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT_NORM)
            if not norm.isfinite():
                raise InputError(
                    f"Training diverged in epoch {epoch + 1}. "
                    "Lower learning_rate and encoder_learning_rate in the recipe."
                )
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    return total


def _epoch(windows: Sequence[Window], size: int, shuffler: random.Random) -> Iterator[list[int]]:
    order = shuffler.sample(range(len(windows)), len(windows))
    pool = size * _BATCHES_SORTED_TOGETHER
    for start in range(0, len(order), pool):
        group = list(batches(windows, order[start : start + pool], lambda _: size))
        yield from shuffler.sample(group, len(group))


def _optimiser(network: Network, recipe: Recipe) -> torch.optim.Optimizer:
    head = list(network.head().parameters())
    fresh = set(head)
    encoder = [w for w in network.parameters() if w.requires_grad and w not in fresh]
    groups = [
        # Decay would wear down the CRF's scores for impossible transitions.
        {"params": head, "lr": recipe.learning_rate, "weight_decay": 0},
        {"params": encoder, "lr": recipe.encoder_learning_rate},
    ]
    return torch.optim.AdamW(groups, fused=True)


def _rate(step: int, total: int) -> float:
    """The share of the full learning rate: up in a line, then down in a line."""
    warm_up = total * _WARM_UP_SHARE
    return min(1, (step + 1) / warm_up, (total - step) / (total - warm_up))


def _has_native_bfloat16() -> bool:
    """Where it is only emulated, it is slower than float32."""
    if flair.device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())
