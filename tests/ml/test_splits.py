import pytest
from msgspec.structs import replace

from annotator.errors import InputError
from annotator.layer import Document, Layer
from ml.splits import Example, split_examples
from tests.ml.tiny import toy_corpus


def parts(examples, field=None, seed=1):
    split = split_examples(examples, field=field, seed=seed)
    return [{e.document.id for e in part} for part in (split.train, split.dev, split.test)]


def marked(examples, value):
    return [replace(e, document=replace(e.document, meta={"part": value})) for e in examples]


def test_a_seeded_split_holds_out_a_tenth_twice():
    train, dev, test = parts(toy_corpus(200, seed=1))
    assert (len(train), len(dev), len(test), len(train | dev | test)) == (160, 20, 20, 200)


def test_the_seed_decides_the_split_and_the_order_of_documents_does_not():
    corpus = toy_corpus(200, seed=1)
    assert parts(corpus) == parts(corpus[::-1]) != parts(corpus, seed=2)


def test_texts_that_differ_in_case_and_spacing_stay_together():
    corpus = toy_corpus(100, seed=1)
    copies = [
        Example(Document(f"copy {e.document.id}", f" {e.document.text.upper()}\r\n"), Layer())
        for e in corpus
    ]
    for part in parts(corpus + copies):
        originals = {name for name in part if name.startswith("toy")}
        assert part - originals == {f"copy {name}" for name in originals}


def test_held_out_documents_mostly_stay_so_as_the_corpus_grows():
    corpus = toy_corpus(600, seed=1)
    assert len(parts(corpus[:300])[2] & parts(corpus)[2]) >= 24


def test_a_field_fixes_the_split_in_its_usual_spellings():
    corpus = toy_corpus(23, seed=1)
    examples = [
        *marked(corpus[:20], "Training"),
        *marked(corpus[20:21], " validation"),
        *marked(corpus[21:22], "TEST"),
        corpus[22],
    ]
    assert parts(examples, "part") == [{f"toy-{n}" for n in range(20)}, {"toy-20"}, {"toy-21"}]
    assert split_examples(examples, field="part", seed=1).notes == (
        "Documents left out for having no 'part': 1.",
    )


def test_a_fixed_split_owns_up_to_leaks_and_missing_parts():
    corpus = toy_corpus(20, seed=1)
    examples = marked(corpus, "train") + marked(corpus[:2], "test")
    no_dev, leak = split_examples(examples, field="part", seed=1).notes
    assert "no dev score" in no_dev
    assert "test part whose text was also trained on: 2" in leak


@pytest.mark.parametrize(
    ("examples", "field", "message"),
    [
        ([], None, "no annotated documents"),
        (toy_corpus(2, seed=1) * 50, None, "at least 3 different annotated texts.* found 2"),
        ([replace(e, layer=Layer()) for e in toy_corpus(50, seed=1)], None, "10 entities.* hold 0"),
        (marked(toy_corpus(20, seed=1), "train"), "split", "'split'. Their fields are: part"),
        (marked(toy_corpus(20, seed=1), 3), "part", "document 'toy-0' must be train, dev or test"),
    ],
)
def test_what_cannot_be_trained_on_is_refused(examples, field, message):
    with pytest.raises(InputError, match=message):
        split_examples(examples, field=field, seed=1)
