"""A pretrained transformer, from a hub or a folder, as Flair embeddings."""

from collections.abc import Sequence
from pathlib import Path

from flair.data import Sentence
from flair.embeddings import TransformerWordEmbeddings
from huggingface_hub.errors import (
    EntryNotFoundError,
    GatedRepoError,
    HFValidationError,
    LocalEntryNotFoundError,
    RepositoryNotFoundError,
)
from requests import RequestException

from annotator.errors import InputError
from ml.failures import is_out_of_memory
from ml.recipes import Recipe

_RESERVED_POSITIONS = 4
"""Two for the marks around a window, and two that RoBERTa's numbering skips."""


class Encoder(TransformerWordEmbeddings):
    def __init__(self, source: str, recipe: Recipe) -> None:
        super().__init__(
            source,
            subtoken_pooling=recipe.pooling,
            # Windows are cut to fit, and Flair's striding pads each to the encoder's full length.
            allow_long_sentences=False,
            use_context_separator=False,
            trust_remote_code=False,
            transformers_model_kwargs={"use_safetensors": True},
        )
        self.float()
        # Few of these rows get a gradient, yet updating them all is a large part of a step.
        self.model.get_input_embeddings().requires_grad_(False)
        positions = getattr(self.model.config, "max_position_embeddings", None)
        self.window: int = min(
            recipe.window, positions - _RESERVED_POSITIONS if positions else recipe.window
        )
        # Only a single word that fills a window by itself is ever truncated.
        self.tokenizer.model_max_length = self.window + self.tokenizer.num_special_tokens_to_add()
        self.truncate = True

    def sizes(self, words: Sequence[str]) -> list[int]:
        """How much of a window each word takes."""
        encoded = self.tokenizer(
            [[word] for word in words], is_split_into_words=True, add_special_tokens=False
        )
        return [max(1, len(pieces)) for pieces in encoded["input_ids"]]

    def store(self, folder: Path) -> None:
        self.model.save_pretrained(folder, safe_serialization=True)
        self.tokenizer.save_pretrained(folder)


def pretrained(recipe: Recipe) -> Encoder:
    """The recipe's encoder, tried on a sentence so that an unusable one is refused at once."""
    try:
        encoder = Encoder(str(Path(recipe.encoder).expanduser()), recipe)
        encoder.embed(Sentence(["A", "trial"], use_tokenizer=False))
    except Exception as error:
        if is_out_of_memory(error):
            raise
        # Transformers has no error of its own: what it raises depends on which file is wrong.
        raise InputError(_problem(recipe.encoder, error)) from None
    return encoder


def _problem(name: str, error: BaseException) -> str:
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, GatedRepoError):
            return f"The encoder {name!r} is gated. Ask the hub for access, and set HF_TOKEN."
        if isinstance(cause, RepositoryNotFoundError | HFValidationError):
            return (
                f"The encoder {name!r} is neither a folder nor a model on the Hugging Face hub. "
                "Check its spelling; for a private model, set HF_TOKEN."
            )
        if _is_failed_download(cause):
            return (
                f"The encoder {name!r} could not be downloaded. Check the connection to the "
                "Hugging Face hub, name a folder that holds a copy, or use the recipe “offline”."
            )
        cause = cause.__cause__ or cause.__context__
    reason = str(error).strip().partition("\n")[0] or type(error).__name__
    return (
        f"The encoder {name!r} cannot be used: {reason}\nIt must be a text encoder such as BERT, "
        "with config.json, a tokeniser and safetensors weights, that needs no code of its own."
    )


def _is_failed_download(error: BaseException) -> bool:
    if isinstance(error, EntryNotFoundError):
        # The hub answered that a file is missing, unless it could not be asked.
        return isinstance(error, LocalEntryNotFoundError)
    return isinstance(error, RequestException)
