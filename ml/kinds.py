"""From a recipe of any kind to a trained network."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import flair
import msgspec

from annotator.schema import Schema
from ml.joint.network import JointNetwork
from ml.loop.checkpoints import Checkpoint
from ml.loop.curve import Watcher
from ml.loop.fitting import Fitted, fit
from ml.loop.learner import Learner
from ml.recipes import Recipe
from ml.recipes.joint import JointRecipe
from ml.recipes.taggers import LanguageModelRecipe, PretrainedRecipe, TaggerRecipe
from ml.serving.allocator import keep_freed_memory
from ml.splits import Example
from ml.store import FORMAT_VERSION
from ml.tagger.adopted import AdoptedNetwork
from ml.tagger.language_model import LanguageModelNetwork
from ml.tagger.network import Network


def train(
    recipe: Recipe,
    train: Sequence[Example],
    dev: Sequence[Example],
    *,
    schema: Schema | None,
    checkpoint: Path | None,
    watcher: Watcher,
) -> tuple[Learner[Any] | AdoptedNetwork, Fitted]:
    """`checkpoint` is a folder. Training goes on from it if it is of this recipe and this data."""
    watcher.progress("Loading the pretrained weights", 0, 0)
    if isinstance(recipe, PretrainedRecipe):
        return AdoptedNetwork.pretrained(recipe), Fitted(0, [], [])
    keep_freed_memory()
    settings = recipe.training
    learned = [*train, *dev] if settings.train_on_dev else train
    flair.set_seed(recipe.seed)
    network = _untrained(recipe, learned, schema)
    fingerprint = hashlib.sha256(msgspec.json.encode((FORMAT_VERSION, recipe, schema, len(train))))
    for example in (*train, *dev):
        fingerprint.update(msgspec.json.encode(example, order="deterministic"))
    saved = Checkpoint(checkpoint, fingerprint.hexdigest()) if checkpoint else None
    return network, fit(
        network, settings, train, dev, seed=recipe.seed, checkpoint=saved, watcher=watcher
    )


def _untrained(
    recipe: JointRecipe | TaggerRecipe | LanguageModelRecipe,
    examples: Sequence[Example],
    schema: Schema | None,
) -> Learner[Any]:
    match recipe:
        case JointRecipe():
            return JointNetwork.untrained(recipe, examples, schema)
        case TaggerRecipe():
            labels = {entity.label for example in examples for entity in example.layer.entities}
            return Network.untrained(recipe, sorted(labels))
        case LanguageModelRecipe():
            return LanguageModelNetwork.untrained(recipe)
