"""Word embeddings that need nothing pretrained: a word is the mean of its hashed features."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain

import flair
import torch
from flair.data import Sentence
from flair.embeddings import TokenEmbeddings

from ml.recipes import Recipe

# Stored weights depend on these, and on `_features`.
_BUCKETS = 2**15
_WIDTH = 64


class SpellingEmbeddings(TokenEmbeddings):
    def __init__(self, recipe: Recipe) -> None:
        self.name = "spelling"
        super().__init__()
        self.window = recipe.window
        self.table = torch.nn.EmbeddingBag(_BUCKETS, _WIDTH)
        # A feature that training never met then adds next to nothing.
        torch.nn.init.normal_(self.table.weight, std=0.01)
        self.norm = torch.nn.LayerNorm(_WIDTH)

    @property
    def embedding_length(self) -> int:
        return _WIDTH

    def sizes(self, words: Sequence[str]) -> list[int]:
        return [1] * len(words)

    def _add_embeddings_internal(self, sentences: list[Sentence]) -> None:
        tokens = [token for sentence in sentences for token in sentence]
        bags = [_features(token.text) for token in tokens]
        features = torch.tensor(list(chain(*bags)), device=flair.device)
        starts = torch.tensor([0, *accumulate(map(len, bags[:-1]))], device=flair.device)
        for token, vector in zip(tokens, self.norm(self.table(features, starts)), strict=True):
            token.set_embedding(self.name, vector)


@lru_cache(maxsize=2**16)
def _features(word: str) -> tuple[int, ...]:
    marked = f"<{re.sub(r'[0-9]', '0', word.casefold())}>"
    shape = "".join("A" if c.isupper() else "a" if c.isalpha() else "." for c in word[:4])
    grams = [marked[i : i + n] for n in (3, 4) for i in range(len(marked) - n + 1)]
    return tuple(zlib.crc32(name.encode()) % _BUCKETS for name in (marked, f" {shape}", *grams))
