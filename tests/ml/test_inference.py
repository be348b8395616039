import shutil
import socket

import pytest

from annotator.errors import InputError
from annotator.layer import Layer, check_structure
from tests.ml.tiny import toy_corpus
from tests.requirements import need_ml

need_ml()

from ml.inference import load_tagger  # noqa: E402


@pytest.fixture
def tagger(trained):
    return load_tagger(trained.folder)


@pytest.fixture
def copy(trained, tmp_path):
    return shutil.copytree(trained.folder, tmp_path / "copy")


def marks(layer):
    return [(entity.label, *entity.spans) for entity in layer.entities]


def test_unseen_posts_get_their_entities_as_a_models_work(tagger):
    unseen = toy_corpus(50, seed=2)
    layers = tagger.predict([example.document.text for example in unseen])
    assert [marks(layer) for layer in layers] == [marks(example.layer) for example in unseen]
    entities = [entity for layer in layers for entity in layer.entities]
    assert all(e.origin == "model" and 0.5 < e.confidence <= 1 for e in entities)


@pytest.mark.parametrize(
    ("text", "label", "span"),
    [
        ("💊 Lyrica made me dizzy", "treat_drug", (2, 8)),
        ("\U0001f469\U0001f3fd\u200d\u2695\ufe0f gave me Ativan", "treat_drug", (14, 20)),
        ("Started warfarin.\r\nNow has a rash.", "medC", (29, 33)),
        ("\ufeffthis \u200b\u200b \u200c rash\u200b will not stop", "medC", (11, 15)),
        ("[SEP] [PAD] \x00 this rash", "medC", (19, 23)),
        ("x" * 10_000 + " gave me nausea", "medC", (10_009, 10_015)),
    ],
    ids=["emoji", "joined emoji", "CRLF", "zero width", "special tokens", "long token"],
)
def test_offsets_count_the_code_points_of_the_unchanged_text(tagger, text, label, span):
    [layer] = tagger.predict([text])
    check_structure(text, layer)
    assert (label, span) in marks(layer)


def test_blank_texts_keep_their_place_and_get_empty_layers(tagger):
    empty, blank, post = tagger.predict(["", " \r\n", "no more aspirin"])
    assert (empty, blank, marks(post)) == (Layer(), Layer(), [("treat_drug", (8, 15))])
    assert tagger.predict([]) == []


def test_a_text_with_nothing_for_the_encoder_to_read_is_no_error(tagger):
    [layer] = tagger.predict(["\u200b"])
    check_structure("\u200b", layer)


@pytest.mark.parametrize(
    ("phrase", "times"),
    [("She gave me warfarin today. ", 5000), ("she gave me warfarin and ", 1000)],
    ids=["25,000 words", "one sentence of 5,000"],
)
def test_a_long_text_is_tagged_to_its_end(tagger, phrase, times):
    [layer] = tagger.predict([phrase * times])
    starts = range(12, len(phrase) * times, len(phrase))
    assert marks(layer) == [("treat_drug", (start, start + 8)) for start in starts]


def test_a_text_is_tagged_alike_alone_and_among_others(tagger):
    texts = [example.document.text for example in toy_corpus(10, seed=3)]
    for text, together in zip(texts, tagger.predict(texts), strict=True):
        [alone] = tagger.predict([text])
        assert marks(alone) == marks(together)
        assert [e.confidence for e in alone.entities] == pytest.approx(
            [e.confidence for e in together.entities], abs=2e-4
        )


def test_a_model_loads_silently_without_the_network_or_its_first_encoder(copy, capfd, monkeypatch):
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address: attempts.append(address) or [])
    manifest = copy / "manifest.json"
    manifest.write_text(manifest.read_text().replace("tiny-bert", "gone"))
    assert marks(load_tagger(copy).predict(["this rash"])[0]) == [("medC", (5, 9))]
    assert (attempts, *capfd.readouterr()) == ([], "", "")


def test_a_model_stays_loaded_until_it_is_replaced(copy):
    first = load_tagger(copy)
    assert load_tagger(copy) is first
    (copy / "manifest.json").touch()
    assert load_tagger(copy) is not first


@pytest.mark.parametrize(
    "name", ["manifest.json", "tagger.safetensors", "encoder/model.safetensors"]
)
def test_a_damaged_model_is_refused(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:100])
    with pytest.raises(InputError, match="missing or damaged"):
        load_tagger(copy)


def test_a_missing_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="missing or damaged"):
        load_tagger(tmp_path / "gone")


@pytest.mark.parametrize(("version", "way_out"), [(2, "Train the model again"), (99, "Upgrade")])
def test_a_model_of_another_format_is_refused(tmp_path, version, way_out):
    (tmp_path / "manifest.json").write_text(f'{{"format_version": {version}}}')
    with pytest.raises(InputError, match=f"has format {version}.*{way_out}"):
        load_tagger(tmp_path)
