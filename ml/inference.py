"""Finding entities in new texts with a stored model."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from safetensors import SafetensorError

from annotator.layer import Entity, Layer
from annotator.spans import Span
from annotator.tags import from_tags
from ml.decoding import Decoded
from ml.failures import is_out_of_memory
from ml.network import Network
from ml.store import MANIFEST, damaged, read_manifest
from ml.windows import Window, batches, cut_windows

BATCH_SIZE = 4096
"""In sub-words, padding included."""


class Tagger:
    def __init__(self, network: Network) -> None:
        self.network = network.eval()

    def predict(self, texts: Sequence[str]) -> list[Layer]:
        """A layer for each text.

        An entity's confidence is the model's probability of exactly that span with that label.
        """
        by_text = [cut_windows(text, self.network.embeddings) for text in texts]
        windows = [window for own in by_text for window in own]
        decoded: dict[int, Decoded] = {}
        for batch in batches(windows, range(len(windows)), lambda size: BATCH_SIZE // size):
            best = self.network.best_tags([windows[index].words for index in batch])
            decoded.update(zip(batch, best, strict=True))
        in_order = (decoded[index] for index in range(len(windows)))
        return [
            _layer([found for window in own for found in self._read(window, next(in_order))])
            for own in by_text
        ]

    def _read(self, window: Window, decoded: Decoded) -> Iterator[tuple[str, Span, float]]:
        tags = [self.network.tags[tag] for tag in decoded.tags]
        # With its index in place of each token's offsets, a span is its first and last token.
        for label, (first, last) in from_tags([(i, i) for i in range(len(tags))], tags):
            span = window.tokens[first][0], window.tokens[last][1]
            yield label, span, decoded.probability(first, last)


def _layer(found: list[tuple[str, Span, float]]) -> Layer:
    return Layer(
        tuple(
            Entity(f"e{number}", label, (span,), origin="model", confidence=round(confidence, 4))
            for number, (label, span, confidence) in enumerate(found, 1)
        )
    )


def load_tagger(folder: Path) -> Tagger:
    """The last two models stay loaded. One that was replaced on disk is loaded anew."""
    try:
        return _load(folder.resolve(), (folder / MANIFEST).stat().st_mtime_ns)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        if is_out_of_memory(error):
            raise
        raise damaged(folder, error) from None


@lru_cache(maxsize=2)
def _load(folder: Path, _written: int) -> Tagger:
    manifest = read_manifest(folder)
    return Tagger(Network.stored(folder, manifest.recipe, manifest.labels))
