"""Flair's `SequenceTagger`, built from a recipe, fed with our own tokens, stored without pickle."""

import logging
from collections.abc import Sequence
from pathlib import Path

import flair
import safetensors.torch
import torch
import transformers
from flair.data import Dictionary, Sentence
from flair.models import SequenceTagger
from torch import Tensor
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from ml.decoding import Decoded, Transitions, bio_transitions, decode
from ml.encoders import Encoder, pretrained
from ml.recipes import Recipe
from ml.spelling import SpellingEmbeddings
from ml.store import ENCODER, WEIGHTS

# Flair logs to stdout, and some of its messages quote the sentence.
logging.getLogger("flair").disabled = True
transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]

Words = Sequence[str]


class Network(SequenceTagger):
    """A batch is a list of windows' words, the longest first, as Flair's LSTM and CRF need."""

    embeddings: Encoder | SpellingEmbeddings

    def __init__(self, recipe: Recipe, labels: Sequence[str], encoder: Encoder | None) -> None:
        self.labels = labels
        self.tags = ["O", *(f"{prefix}-{label}" for label in labels for prefix in "BI")]
        dictionary = Dictionary(add_unk=False)
        for tag in self.tags:
            dictionary.add_item(tag)
        super().__init__(
            SpellingEmbeddings(recipe) if encoder is None else encoder,
            dictionary,
            "entity",
            tag_format="BIO",
            use_rnn=recipe.lstm_size > 0,
            hidden_size=recipe.lstm_size,
            use_crf=recipe.crf,
            reproject_embeddings=False,
            dropout=recipe.dropout,
            locked_dropout=0,
        )
        if recipe.crf:
            # Flair starts a CRF at random, which short training cannot make good.
            with torch.no_grad():
                allowed = bio_transitions(len(self.tags))
                for weights, scores in zip(self._transitions(), allowed, strict=True):
                    weights.copy_(scores)

    @classmethod
    def untrained(cls, recipe: Recipe, labels: Sequence[str]) -> "Network":
        return cls(recipe, labels, pretrained(recipe) if recipe.encoder else None)

    @classmethod
    def stored(cls, folder: Path, recipe: Recipe, labels: Sequence[str]) -> "Network":
        encoder = None
        if recipe.encoder:
            # A path that exists and is absolute is never taken for a hub name.
            encoder = Encoder(str((folder / ENCODER).resolve(strict=True)), recipe)
        network = cls(recipe, labels, encoder)
        safetensors.torch.load_model(network.head(), folder / WEIGHTS)
        return network

    def store(self, folder: Path) -> None:
        if isinstance(self.embeddings, Encoder):
            self.embeddings.store(folder / ENCODER)
        # Copies, because on a GPU an LSTM's weights share one buffer, which safetensors refuses.
        weights = {name: t.to("cpu", copy=True) for name, t in self.head().state_dict().items()}
        safetensors.torch.save_file(weights, folder / WEIGHTS)

    def head(self) -> torch.nn.Module:
        """The layers that are not pretrained."""
        return torch.nn.ModuleDict(
            {name: layer for name, layer in self.named_children() if not isinstance(layer, Encoder)}
        )

    def loss(self, batch: Sequence[Words], tags: Sequence[int], *, bfloat16: bool) -> Tensor:
        """The summed loss, given the tags of all the batch's words in a row."""
        with torch.autocast(flair.device.type, torch.bfloat16, enabled=bfloat16):
            vectors, lengths = self._embed(batch)
        scores = self.forward(vectors.float(), lengths)
        loss: Tensor = self.loss_function(scores, torch.tensor(tags, device=flair.device))
        return loss

    @torch.inference_mode()
    def best_tags(self, batch: Sequence[Words]) -> list[Decoded]:
        """Stands in for Flair's `predict`, whose confidence is not a probability."""
        vectors, lengths = self._embed(batch)
        if self.use_rnn:
            packed, _ = self.rnn(pack_padded_sequence(vectors, lengths, batch_first=True))
            vectors, _ = pad_packed_sequence(packed, batch_first=True)
        return decode(self.linear(vectors)[..., : len(self.tags)], lengths, self._transitions())

    def _embed(self, batch: Sequence[Words]) -> tuple[Tensor, torch.LongTensor]:
        # Given a text and not words, Flair would delete zero-width characters and shift offsets.
        sentences = [Sentence(list(words), use_tokenizer=False) for words in batch]
        embedded = self._prepare_tensors(sentences)
        # Tokens and their sentence form a cycle, which would keep the vectors alive.
        for sentence in sentences:
            sentence.clear_embeddings()
        return embedded

    def _transitions(self) -> Transitions:
        count = len(self.tags)
        if not self.use_crf:
            return Transitions(*(scores.to(flair.device) for scores in bio_transitions(count)))
        # Flair appends its start tag and its stop tag to ours.
        weights = self.crf.transitions
        return Transitions(
            weights[:count, count], weights[:count, :count], weights[count + 1, :count]
        )
