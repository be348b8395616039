"""The texts on which a model would show an annotator how others have labelled them."""

from collections.abc import Mapping
from itertools import chain

from annotator.suggesting.likeness import Fingerprint, Likenesses
from annotator.suggesting.words import Words
from ml.store import read_ids
from webapp.assist.models import TrainedModel
from webapp.corpus.queries import CHUNK_DOCUMENTS


class Recited:
    """Those that it learned, and those that are much the same as one.

    A model keeps one digest of each text, so likeness is judged on its project's documents.
    """

    def __init__(self, model: TrainedModel) -> None:
        self._model, self._learned = model, Likenesses()
        parts = chain.from_iterable(read_ids(each.folder).values() for each in model.networks)
        ids = sorted(set(chain.from_iterable(parts)))
        for start in range(0, len(ids), CHUNK_DOCUMENTS):
            rows = model.project.documents.filter(name__in=ids[start : start + CHUNK_DOCUMENTS])
            for text in filter(model.has_learned, rows.values_list("text", flat=True)):
                self._learned.add(Fingerprint(Words(text)))

    def among(self, texts: Mapping[int, str]) -> tuple[set[int], set[int]]:
        """The keys of those that it learned, and of all that it would recite."""
        learned = {key for key, text in texts.items() if self._model.has_learned(text)}
        others = texts.keys() - learned
        alike = {key for key in others if self._learned.has_like(Fingerprint(Words(texts[key])))}
        return learned, learned | alike
