"""Why training failed, in words that say what to do and never quote a document."""

import errno
import os
import traceback

from annotator.errors import InputError
from ml.availability import INSTALL_COMMAND
from ml.messages import Crash, Refusal

SAVE_MEMORY = (
    "Close other programs, lower batch_size or window in the recipe, or choose a smaller encoder."
)


def explain(error: Exception) -> Refusal | Crash:
    if isinstance(error, InputError):
        return Refusal(str(error))
    if is_out_of_memory(error):
        return Refusal(f"Training ran out of memory. {SAVE_MEMORY}")
    # Safetensors reports this in an error of its own.
    if os.strerror(errno.ENOSPC) in str(error):
        return Refusal("The disk is full. Free some space, and train again.")
    if isinstance(error, ImportError):
        return Refusal(f"A library could not be loaded ({error}). Run: {INSTALL_COMMAND}")
    # The error's own message is left out, since it may quote a document.
    return Crash("".join(traceback.format_tb(error.__traceback__)) + type(error).__name__)


def is_out_of_memory(error: Exception) -> bool:
    """Torch raises a plain `RuntimeError` on a CPU, and a subclass of it on a GPU."""
    return isinstance(error, MemoryError) or (
        isinstance(error, RuntimeError)
        and any(sign in str(error) for sign in ("allocate memory", "out of memory"))
    )
