import pytest

from annotator.errors import InputError
from tests.ml.tiny import make_encoder
from tests.requirements import need_ml

need_ml()

import h5py  # noqa: E402
import numpy as np  # noqa: E402
import torch  # noqa: E402
import transformers  # noqa: E402
from flair.data import Sentence  # noqa: E402
from flair.embeddings import FlairEmbeddings, TransformerWordEmbeddings  # noqa: E402
from flair.models import LanguageModel  # noqa: E402

from ml.embeddings.characters import Characters  # noqa: E402
from ml.embeddings.elmo import Elmo  # noqa: E402
from ml.embeddings.shelf import Shelf  # noqa: E402
from ml.embeddings.table import WordTable  # noqa: E402
from ml.embeddings.transformer import Transformer  # noqa: E402
from ml.serving.precision import faster_precisions  # noqa: E402
from tests.ml.published import make_elmo, make_language_model  # noqa: E402

BATCH = [
    ["Ativan", "\u200b", "gave", "me", "hypotension"],
    ["rash"],
    ["naïve", "💊", "0.5", "an-overlong-word", "b.i.d.", "again", "!"],
    ["rash"],
]


def by_flair(embeddings):
    sentences = [Sentence(words) for words in BATCH]
    with torch.no_grad():
        embeddings.embed(sentences)
    return torch.stack([token.embedding for sentence in sentences for token in sentence])


def assert_close(ours, expected, tolerance=1e-4):
    torch.testing.assert_close(ours.cpu(), expected.cpu(), atol=tolerance, rtol=0)


def random_encoder(folder, family):
    """Four layers whose attention and biases all matter, with the tiny tokeniser."""
    torch.manual_seed(0)
    encoder = make_encoder(folder)
    # MPNet takes sub-word 1 for padding, whatever its configuration says.
    vocabulary = encoder / "vocab.txt"
    vocabulary.write_text(vocabulary.read_text().replace("[PAD]\n[UNK]", "[UNK]\n[PAD]"))
    transformers.AutoTokenizer.from_pretrained(encoder).save_pretrained(encoder)
    sizes = {"hidden_dim": 64} if family == "distilbert" else {"intermediate_size": 64}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=200, hidden_size=32, num_hidden_layers=4, num_attention_heads=2, **sizes
    )
    config.pad_token_id = 1
    model = transformers.AutoModel.from_config(config)
    for weights in model.parameters():
        weights.detach().add_(0.1 * torch.randn_like(weights))
    model.save_pretrained(encoder)
    return str(encoder)


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return random_encoder(tmp_path_factory.mktemp("bert"), "bert")


@pytest.fixture(scope="module")
def elmo(tmp_path_factory):
    return make_elmo(tmp_path_factory.mktemp("elmo"))


@pytest.mark.parametrize(
    ("layers", "pooling", "theirs"),
    [
        ("last", "first", {"layers": "-1"}),
        ("last_four", "first_last", {"layers": "-1,-2,-3,-4", "layer_mean": False}),
        ("mean", "mean", {"layers": "0,1,2,3,4"}),
    ],
)
@torch.no_grad()
def test_a_transformers_vectors_equal_stock_flairs(bert, layers, pooling, theirs):
    stock = TransformerWordEmbeddings(
        bert, subtoken_pooling=pooling, use_context_separator=False, **theirs
    )
    ours = Transformer.pretrained(bert, layers=layers, pooling=pooling)
    assert ours.embedding_length == stock.embedding_length
    assert_close(ours.vectors(BATCH), by_flair(stock))
    assert_close(by_flair(ours), by_flair(stock))
    ours.serve("float32")
    assert_close(ours.vectors(BATCH), by_flair(stock))


@pytest.mark.parametrize("family", ["bert", "roberta", "distilbert", "mpnet", "electra"])
@torch.no_grad()
def test_each_precision_stays_close_to_the_librarys_own_encoder(family, tmp_path):
    encoder = Transformer.pretrained(random_encoder(tmp_path, family))
    exact = encoder.vectors(BATCH)
    for precision in ("float32", *faster_precisions()):
        encoder.serve(precision)
        error = (encoder.vectors(BATCH) - exact).norm() / exact.norm()
        least, most = {"float32": (0, 1e-5), "bfloat16": (1e-4, 0.02), "int8": (1e-4, 0.06)}[
            precision
        ]
        assert least <= error < most


def test_a_scalar_mix_weighs_the_layers_and_is_learned_from_shelved_features(bert):
    mix = Transformer.pretrained(bert, layers="mix", fine_tune=False)
    with torch.no_grad():
        mix.choice.shares.copy_(torch.tensor([1.0, 0, 0, 0, 3]).log())
        mix.choice.scale.fill_(2)
    bottom, top = (
        by_flair(TransformerWordEmbeddings(bert, layers=layer, subtoken_pooling="mean"))
        for layer in ("0", "-1")
    )
    assert_close(mix.vectors(BATCH), 0.5 * bottom + 1.5 * top)
    shelved = mix.from_features(Shelf(mix).features(BATCH))
    assert_close(shelved, 0.5 * bottom + 1.5 * top, tolerance=0.04)
    shelved.square().sum().backward()
    learning = [name for name, weights in mix.named_parameters() if weights.grad is not None]
    assert learning == ["choice.shares", "choice.scale"]


def test_a_frozen_encoder_has_no_dropout_in_training(bert):
    encoder = Transformer.pretrained(bert, fine_tune=False).train()
    assert torch.equal(encoder.vectors(BATCH), encoder.vectors(BATCH))


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_a_character_models_vectors_equal_stock_flairs(direction, tmp_path):
    file = make_language_model(tmp_path, direction)
    ours = Characters(LanguageModel.load_language_model(file))
    assert_close(ours.vectors(BATCH), by_flair(FlairEmbeddings(str(file))))


def sigmoid(values):
    return 1 / (1 + np.exp(-values))


def elmo_word(file, codes):
    """One word at a time, and one window of characters at a time, as the paper describes it."""
    letters = file["char_embed"][()][[258, *codes, 259, *[260] * (10 - len(codes))]]
    found = []
    for n in range(3):
        kernel = file[f"CNN/W_cnn_{n}"][0]
        windows = [letters[start : start + len(kernel)] for start in range(13 - len(kernel))]
        scores = [np.einsum("wd,wdf->f", window, kernel) for window in windows]
        found += list(np.maximum(0, np.max(scores, 0) + file[f"CNN/b_cnn_{n}"]))
    word = np.array(found)
    for highway in (file["CNN_high_0"], file["CNN_high_1"]):
        carry = sigmoid(word @ highway["W_carry"] + highway["b_carry"])
        new = np.maximum(0, word @ highway["W_transform"] + highway["b_transform"])
        word = carry * new + (1 - carry) * word
    return word @ file["CNN_proj/W_proj"] + file["CNN_proj/b_proj"]


def elmo_direction(file, direction, words):
    layers = [np.array(words)]
    for number in (0, 1):
        cell = file[f"RNN_{direction}/RNN/MultiRNNCell/Cell{number}/LSTMCell"]
        c, h, outputs = np.zeros(24), np.zeros(16), []
        for x in layers[-1]:
            i, j, f, o = np.split(np.concatenate([x, h]) @ cell["W_0"] + cell["B"], 4)
            c = np.clip(sigmoid(f + 1) * c + sigmoid(i) * np.tanh(j), -0.8, 0.8)
            h = np.clip((sigmoid(o) * np.tanh(c)) @ cell["W_P_0"], -0.9, 0.9)
            outputs.append(h + x if number else h)
        layers.append(np.array(outputs))
    return np.stack(layers, 1)[1:-1]


def test_elmo_equals_a_plain_computation_from_its_files(elmo, tmp_path):
    sentences = []
    with h5py.File(elmo / "elmo_tiny_weights.hdf5") as file:
        for words in BATCH:
            spelled = [[256], *(word.encode()[:10] for word in words), [257]]
            rows = [elmo_word(file, codes) for codes in spelled]
            both = elmo_direction(file, 0, rows), elmo_direction(file, 1, rows[::-1])[::-1]
            sentences.append(np.concatenate(both, -1))
    expected = torch.tensor(np.concatenate(sentences)).float()
    assert_close(by_flair(Elmo.pretrained(str(elmo), "last_four")), expected.flip(1).flatten(1))
    Elmo.pretrained(str(elmo), "last").store(tmp_path / "stored")
    assert_close(Elmo.stored(tmp_path / "stored", "mean").vectors(BATCH), expected.mean(1))


@pytest.mark.parametrize("start", ["", "\ufeff", "3 2\r\n"], ids=["GloVe", "BOM", "word2vec"])
def test_word_vectors_are_found_in_any_case_and_with_any_digits(start, tmp_path):
    (tmp_path / "words.txt").write_text(
        f"{start}rash 1 2 \r\nb00 3 4\r\nat home 5 6\r\n\r\n", "utf-8"
    )
    table = WordTable.pretrained(str(tmp_path / "words.txt"))
    assert table.vectors([["RASH", "B12"], ["home"]]).tolist() == [[1, 2], [3, 4], [0, 0]]


def test_a_file_that_holds_no_word_vectors_is_refused_without_being_quoted(tmp_path):
    (tmp_path / "note.txt").write_text("rash 1 2\nMaria has lupus\n")
    with pytest.raises(InputError, match="line 2 is not a word and its numbers") as raised:
        WordTable.pretrained(str(tmp_path / "note.txt"))
    assert "lupus" not in str(raised.value)
