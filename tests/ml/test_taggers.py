"""Every shipped recipe that is not a joint one, on tiny weights in the real file formats."""

import shutil
from unittest.mock import Mock

import pytest
from msgspec.structs import replace

from annotator.errors import InputError
from ml.messages import Order
from ml.recipes import built_in, load_recipe
from ml.recipes.taggers import TaggerRecipe
from ml.splits import Split
from tests.ml.tiny import make_encoder, toy_corpus
from tests.requirements import need_ml

need_ml()

import torch  # noqa: E402
from flair.data import Sentence  # noqa: E402
from huggingface_hub import constants  # noqa: E402

from ml import kinds  # noqa: E402
from ml.embeddings.converting import convert  # noqa: E402
from ml.embeddings.transformer import Transformer  # noqa: E402
from ml.inference import Tagger, load_tagger  # noqa: E402
from ml.tagger import lstm  # noqa: E402
from ml.tagger.network import Network  # noqa: E402
from ml.training import train  # noqa: E402
from tests.ml import published  # noqa: E402

CORPUS = toy_corpus(120, seed=1)
SPLIT = Split(CORPUS[:80], CORPUS[80:90], CORPUS[90:])
TAGGERS = [recipe for recipe in built_in() if isinstance(recipe, TaggerRecipe)]
SMALL = {"lstm_size": 32, "locked_dropout": 0.1}
SHORT_SGD = {"epochs": 10, "batch_size": 4}


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(constants, "HF_ASSETS_CACHE", str(folder / "cache"))
        pickles = [str(published.make_language_model(folder, d)) for d in ("forward", "backward")]
        for file in pickles:
            convert(file)
        yield {
            "encoder": str(make_encoder(folder)),
            "language_models": tuple(pickles),
            "elmo": str(published.make_elmo(folder)),
            "word_vectors": str(published.make_word_vectors(folder)),
        }


def tiny(recipe, weights, **training):
    sources = {key: path for key, path in weights.items() if getattr(recipe, key, None)}
    return replace(recipe, training=replace(recipe.training, **training), **sources)


def trained(recipe, folder, split=SPLIT):
    return train(Order(recipe, split, None, str(folder)), Mock()).manifest


def marks(layer):
    return [(entity.label, *entity.spans) for entity in layer.entities]


@pytest.mark.parametrize("recipe", TAGGERS, ids=lambda recipe: recipe.name)
def test_a_shipped_tagger_learns_and_is_stored_whole_without_pickles(recipe, weights, tmp_path):
    short = {"epochs": 1, "min_steps": 60} if recipe.name == "offline" else SHORT_SGD
    recipe = tiny(replace(recipe, **SMALL), weights, **short)
    # The score comes from the stored model, on posts that it has not seen.
    assert trained(recipe, tmp_path).test.modes["S1T1"].micro_f1 > 0.85
    assert {path.suffix for path in tmp_path.rglob("*.*")} <= {".json", ".safetensors", ".txt"}
    gone = {key: ("gone",) if key == "language_models" else "gone" for key in weights}
    network = Network.stored(tmp_path, tiny(recipe, gone))
    assert marks(Tagger(network, "float32").predict(["this rash"])[0]) == [("medC", (5, 9))]


@pytest.mark.parametrize("layers", ["last_four", "mix"])
def test_in_float32_the_spans_are_those_of_flairs_own_predict(layers, weights, tmp_path):
    torch.manual_seed(0)
    recipe = replace(load_recipe("paper-biobert"), layers=layers, lstm_size=8, **weights)
    network = Network.untrained(recipe, ["a", "b"]).eval()
    # Untrained and noisy, so that the words, the layers and the transitions all decide.
    for name, values in network.named_parameters():
        if values.requires_grad:
            values.detach().add_(torch.randn_like(values) * (0.5 if "choice" in name else 0.1))
    texts = [example.document.text for example in CORPUS[:40]]
    flairs = []
    for text in texts:
        windows = network.reader.windows(text)
        sentences = [Sentence(window.words) for window in windows]
        network.tagger.predict(sentences)
        flairs.append(
            [
                (span.tag, (window.tokens[span[0].idx - 1][0], window.tokens[span[-1].idx - 1][1]))
                for window, sentence in zip(windows, sentences, strict=True)
                for span in sentence.get_spans("entity")
            ]
        )
    network.store(tmp_path)
    ours = Tagger(Network.stored(tmp_path, recipe), "float32").predict(texts)
    assert list(map(marks, ours)) == flairs
    assert {label for spans in flairs for label, _ in spans} == {"a", "b"}


def test_the_lstm_for_a_gpu_and_that_for_a_cpu_agree():
    torch.manual_seed(0)
    network = torch.nn.LSTM(5, 4, bidirectional=True, batch_first=True)
    batch, lengths = torch.randn(3, 6, 5), [2, 6, 1]
    gpus, cpus = (run(network, batch, lengths) for run in (lstm.run_packed, lstm.run_mirrored))
    for row, length in enumerate(lengths):
        torch.testing.assert_close(cpus[row, :length], gpus[row, :length])


def test_looking_ahead_gives_a_sentence_the_tags_of_the_window_that_it_starts(weights):
    torch.manual_seed(0)
    recipe = TaggerRecipe(name="noise", encoder=weights["encoder"], lstm_size=8, crf=True)
    whole = Network.untrained(recipe, ["a", "b"]).eval()
    whole.tagger.linear.bias.detach()[1] += 1
    single = Network(replace(recipe, by_sentence=True), ["a", "b"], whole.embeddings).eval()
    single.load_state_dict(whole.state_dict())
    first, second, third = "She gave me aspirin. ", "Now I have a rash! ", "All is well"

    def starts(network, text, stop, **options):
        entities = network.predict([text], **options)[0].entities
        return [(e.label, e.spans, e.confidence) for e in entities if e.spans[0][1] < stop - 1]

    ahead = starts(single, first + second + third, len(first), look_ahead=1)
    assert ahead == starts(whole, first + second, len(first))
    assert ahead != starts(single, first + second + third, len(first))


def test_frozen_embeddings_see_each_sentence_once_in_training(weights, monkeypatch):
    seen, features = [], Transformer.features
    monkeypatch.setattr(
        Transformer, "features", lambda self, batch: seen.extend(batch) or features(self, batch)
    )
    recipe = tiny(load_recipe("paper-biobert"), weights, epochs=3, train_on_dev=False)
    _, fitted = kinds.train(
        recipe, CORPUS[:8], CORPUS[8:12], schema=None, checkpoint=None, watcher=Mock()
    )
    assert len(fitted.curve) == 3
    assert len(seen) == len(set(seen)) >= 12


def test_a_language_model_learns_the_projects_text_and_a_tagger_stands_on_it(weights, tmp_path):
    tuning = tiny(
        load_recipe("paper-flair-tuning"), weights, epochs=8, batch_size=8, learning_rate=0.005
    )
    (folder := tmp_path / "tuned").mkdir()
    curve = trained(tuning, folder).curve
    # Untrained, it spreads its bets over 101 characters: a loss of 4.6.
    assert curve[-1].dev_loss < min(2.5, curve[0].dev_loss)
    with pytest.raises(InputError, match="finds nothing by itself"):
        load_tagger(folder)

    sources = weights | {"language_models": (str(folder),)}
    recipe = tiny(replace(load_recipe("paper-flair"), **SMALL), sources, **SHORT_SGD)
    (tagger := tmp_path / "tagger").mkdir()
    # Ten short epochs give between 0.55 and 0.9, depending on the seed and the processor.
    assert trained(recipe, tagger).test.modes["S1T1"].micro_f1 > 0.4
    for name in ("language-model-00", "language-model-01"):
        own, tuned = (path / name / "model.safetensors" for path in (tagger, folder))
        assert own.read_bytes() == tuned.read_bytes()


@pytest.fixture(scope="module")
def classifier(tmp_path_factory):
    tags = {"ati": "S-CHEM", "folic": "B-CHEM", "acid": "E-CHEM", "rash": "I-SIGN", "monday": "DAY"}
    encoder = published.make_token_classifier(tmp_path_factory.mktemp("classifier"), tags)
    return replace(load_recipe("pretrained"), encoder=str(encoder))


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({}, [("DAY", (0, 6)), ("CHEM", (9, 15)), ("CHEM", (16, 26)), ("SIGN", (35, 39))]),
        (
            {"CHEM": "Drug", "SIGN": "ADE"},
            [("Drug", (9, 15)), ("Drug", (16, 26)), ("ADE", (35, 39))],
        ),
    ],
)
def test_an_existing_classifier_is_used_with_its_labels_mapped(
    classifier, labels, expected, tmp_path
):
    source = shutil.copytree(classifier.encoder, tmp_path / "source")
    (folder := tmp_path / "model").mkdir()
    manifest = trained(
        replace(classifier, encoder=str(source), labels=labels), folder, Split([], [], [])
    )
    shutil.rmtree(source)
    assert set(manifest.labels) == {label for label, _ in expected}
    assert (
        marks(load_tagger(folder).predict(["Monday 💊 Ativan folic acid gave me rash"])[0])
        == expected
    )


def test_a_mapping_of_unknown_labels_is_refused_with_those_that_exist(classifier, tmp_path):
    with pytest.raises(InputError, match=r"maps LOC, ORG, PER, but .* are CHEM, DAY, SIGN"):
        trained(classifier, tmp_path)


def test_an_encoder_without_a_classifier_is_not_taken_for_one(classifier, weights, tmp_path):
    with pytest.raises(InputError, match="not a trained token classifier"):
        trained(replace(classifier, encoder=weights["encoder"]), tmp_path)
