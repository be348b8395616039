"""From a split corpus to a stored model with its scores. This runs in the child process."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import flair

from annotator.agreement import ENTITY_MODES, Counts, Scores, compare, score
from annotator.layer import Layer
from ml.availability import REQUIREMENTS
from ml.fitting import fit
from ml.inference import Tagger
from ml.lessons import prepare_lessons
from ml.messages import OnProgress, Order
from ml.network import Network
from ml.splits import Example
from ml.store import FORMAT_VERSION, Manifest, SplitPart, SplitRecord, write_manifest

_SCORED_TOGETHER = 256


def train(order: Order, on_progress: OnProgress) -> None:
    """Fill the order's folder. The last weights are kept, so dev is as unseen as test."""
    recipe, split, folder = order.recipe, order.split, Path(order.folder)
    flair.set_seed(recipe.seed)
    on_progress("Loading the encoder" if recipe.encoder else "Building the tagger", 0, 0)
    labels = sorted(_labels(split.train))
    network = Network.untrained(recipe, labels)
    on_progress("Preparing the documents", 0, 0)
    lessons = prepare_lessons(split.train, network.embeddings)
    steps = fit(network, lessons, recipe, on_progress)
    notes = [*split.notes, *lessons.notes]
    if unseen := _labels(split.dev + split.test).difference(labels):
        notes.append(f"Labels found only outside the train part: {', '.join(sorted(unseen))}.")
    tagger = Tagger(network)
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        labels=tuple(labels),
        recipe=recipe,
        seed=recipe.seed,
        versions={name: version(name) for name in REQUIREMENTS},
        device=flair.device.type,
        steps=steps,
        split=SplitRecord(
            order.split_field, _record(split.train), _record(split.dev), _record(split.test)
        ),
        dev=_evaluate(tagger, split.dev, "dev", on_progress),
        test=_evaluate(tagger, split.test, "test", on_progress),
        notes=tuple(notes),
    )
    on_progress("Saving the model", 0, 0)
    network.store(folder)
    write_manifest(folder, manifest)


def _labels(examples: Sequence[Example]) -> set[str]:
    return {entity.label for example in examples for entity in example.layer.entities}


def _record(examples: Sequence[Example]) -> SplitPart:
    entities = sum(len(example.layer.entities) for example in examples)
    return SplitPart(len(examples), entities, tuple(example.document.id for example in examples))


def _evaluate(
    tagger: Tagger, examples: Sequence[Example], part: str, on_progress: OnProgress
) -> Scores:
    """Against every gold entity, even those that tags cannot express. Gold is A."""
    counts = Counts()
    for start in range(0, len(examples), _SCORED_TOGETHER):
        on_progress(f"Scoring the {part} documents", start, len(examples))
        chunk = examples[start : start + _SCORED_TOGETHER]
        predictions = tagger.predict([example.document.text for example in chunk])
        for example, predicted in zip(chunk, predictions, strict=True):
            counts.add(compare(example.document.text, Layer(example.layer.entities), predicted))
    modes = score(counts).modes
    return Scores(counts.documents, {name: modes[name] for name in ENTITY_MODES})
