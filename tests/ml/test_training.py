import errno
import json
import os
import shutil

import pytest
from msgspec.structs import replace

from annotator.errors import InputError
from annotator.layer import Document, Entity, Layer
from ml.failures import explain
from ml.messages import Order
from ml.recipes import load_recipe
from ml.splits import Example, Split
from ml.store import read_manifest
from tests.ml.tiny import toy_corpus
from tests.requirements import need_ml

need_ml()

import safetensors.torch  # noqa: E402
import torch  # noqa: E402
from flair.data import Sentence  # noqa: E402

from ml.fitting import fit  # noqa: E402
from ml.inference import Tagger  # noqa: E402
from ml.lessons import prepare_lessons  # noqa: E402
from ml.network import Network  # noqa: E402
from ml.training import train  # noqa: E402

LABELS = ["medC", "treat_drug"]
CORPUS = toy_corpus(100, seed=1)
TEXTS = [example.document.text for example in CORPUS]


def ignore(*_):
    pass


def trained_here(recipe, folder, split):
    folder.mkdir(exist_ok=True)
    train(Order(recipe, split, None, str(folder)), ignore)
    return read_manifest(folder)


@pytest.fixture
def encoder(recipe, tmp_path):
    return shutil.copytree(recipe.encoder, tmp_path / "encoder")


@pytest.mark.parametrize("kind", ["offline", "fine-tuned", "crf"])
def test_a_tagger_learns_and_predicts_the_same_once_stored(kind, recipe, tmp_path):
    recipe = {
        "offline": replace(load_recipe("offline"), epochs=1, min_steps=60, lstm_size=32),
        "fine-tuned": replace(recipe, min_steps=60),
        "crf": replace(recipe, min_steps=60, pooling="first_last", crf=True),
    }[kind]
    torch.manual_seed(0)
    network = Network.untrained(recipe, LABELS)
    fit(network, prepare_lessons(CORPUS[:80], network.embeddings), recipe, ignore)
    layers = Tagger(network).predict(TEXTS[80:])
    assert [[(e.label, e.spans) for e in layer.entities] for layer in layers] == [
        [(e.label, e.spans) for e in example.layer.entities] for example in CORPUS[80:]
    ]
    network.store(tmp_path)
    assert Tagger(Network.stored(tmp_path, recipe, LABELS)).predict(TEXTS[80:]) == layers


def test_a_crf_gives_the_tags_that_flair_itself_predicts(recipe):
    torch.manual_seed(0)
    network = Network.untrained(replace(recipe, lstm_size=8, crf=True), LABELS).eval()
    # Untrained and noisy, so that both the words and the transitions decide.
    network.crf.transitions.data += 0.2 * torch.randn_like(network.crf.transitions)
    batch = sorted((text.split() for text in TEXTS), key=len, reverse=True)
    sentences = [Sentence(words) for words in batch]
    network.predict(sentences, force_token_predictions=True)
    flairs = [[token.get_label("entity", "O").value for token in s] for s in sentences]
    ours = [[network.tags[tag] for tag in decoded.tags] for decoded in network.best_tags(batch)]
    assert ours == flairs
    assert len({tag for tags in flairs for tag in tags}) > 2


def test_the_seed_decides_the_weights(recipe, tmp_path):
    def weights(name, seed):
        short = replace(recipe, min_steps=5, seed=seed)
        trained_here(short, tmp_path / name, Split(CORPUS[:20], [], []))
        return (tmp_path / name / "tagger.safetensors").read_bytes()

    assert weights("first", 1) == weights("again", 1) != weights("other", 2)


def test_scores_count_gold_that_the_tagger_cannot_find(recipe, tmp_path):
    entities = (Entity("a", "medC", ((5, 14),)), Entity("b", "other", ((5, 9),)))
    nested = Example(Document("nested", "this back pain will not stop"), Layer(entities))
    manifest = trained_here(recipe, tmp_path, Split(CORPUS, [], [nested]))
    strict = manifest.test.modes["S1T1"]
    assert (strict.precision, strict.recall) == (1, 0.5)
    assert manifest.dev.modes["S1T1"].micro_f1 is None
    assert "Labels found only outside the train part: other." in manifest.notes


def test_training_that_diverges_is_stopped(recipe):
    network = Network.untrained(recipe, LABELS)
    torch.nn.init.constant_(network.linear.weight, float("inf"))
    with pytest.raises(InputError, match=r"diverged.*Lower learning_rate"):
        fit(network, prepare_lessons(CORPUS, network.embeddings), recipe, ignore)


def test_a_mistyped_folder_is_named(recipe, tmp_path):
    with pytest.raises(InputError, match="typo' is neither a folder nor a model"):
        Network.untrained(replace(recipe, encoder=str(tmp_path / "typo")), LABELS)


@pytest.mark.parametrize("name", ["config.json", "vocab.txt", "model.safetensors"])
def test_an_encoder_that_lacks_a_file_is_refused(recipe, encoder, name):
    (encoder / name).unlink()
    with pytest.raises(InputError, match="cannot be used"):
        Network.untrained(replace(recipe, encoder=str(encoder)), LABELS)


def test_pickled_weights_are_not_loaded(recipe, encoder):
    weights = encoder / "model.safetensors"
    torch.save(safetensors.torch.load_file(weights), encoder / "pytorch_model.bin")
    weights.unlink()
    with pytest.raises(InputError, match="safetensors weights"):
        Network.untrained(replace(recipe, encoder=str(encoder)), LABELS)


def test_an_encoders_own_code_is_not_run(recipe, encoder):
    (encoder / "own.py").write_text(f"open({str(encoder / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.A", "AutoModel": "own.B"}}
    (encoder / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="no code of its own"):
        Network.untrained(replace(recipe, encoder=str(encoder)), LABELS)
    assert not (encoder / "ran").exists()


def test_a_refused_allocation_is_explained_as_lack_of_memory():
    with pytest.raises(RuntimeError) as raised:
        torch.empty(2**60, dtype=torch.uint8)
    assert "lower batch_size" in explain(raised.value).message


def test_a_full_disk_is_named():
    assert "disk is full" in explain(OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))).message


def test_a_crash_is_reported_without_the_text_that_it_quotes():
    with pytest.raises(KeyError) as raised:
        {}[TEXTS[0]]
    trace = explain(raised.value).trace
    assert trace.endswith("KeyError")
    assert TEXTS[0] not in trace
