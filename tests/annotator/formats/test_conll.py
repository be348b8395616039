import pytest
from hypothesis import given

from annotator.errors import InputError
from annotator.layer import Document, Entity, Layer, Relation
from annotator.schema import INFERRED
from tests.annotator.awkward import DOCTOR, corpora, positions
from tests.annotator.formats.files import exported
from tests.requirements import need_ml


def record(text, *marks):
    entities = [Entity(f"e{n}", label, tuple(spans)) for n, (label, *spans) in enumerate(marks)]
    return Document("a", text), Layer(tuple(entities))


def written(folder, *records, schema=INFERRED):
    report = exported("conll", records, folder / "train.conll", schema)
    return (folder / "train.conll").read_bytes().decode(), report.notes[1:]


def test_own_labels_appear_as_iob2_in_sentences(tmp_path):
    note = record("Took St. John's wort. Rash!", ("Herb", (5, 20)), ("Sign", (22, 26)))
    assert written(tmp_path, note, record(" "), record("ok")) == (
        "Took\tO\nSt\tB-Herb\n.\tI-Herb\nJohn\tI-Herb\n's\tI-Herb\nwort\tI-Herb\n.\tO\n\n"
        "Rash\tB-Sign\n!\tO\n\nok\tO\n\n",
        [],
    )


def test_a_token_is_cut_at_an_entitys_edge(tmp_path):
    lines, _ = written(tmp_path, record("40mg Lasix40", ("Dose", (0, 2)), ("Dose", (10, 12))))
    assert lines == "40\tB-Dose\nmg\tO\nLasix\tO\n40\tB-Dose\n\n"


def test_of_two_labels_on_a_token_one_wins_and_the_other_is_listed(tmp_path):
    assert written(tmp_path, record("rash", ("Reason", (0, 4)), ("ADE", (0, 4)))) == (
        "rash\tB-ADE\n\n",
        ["a: Reason 'rash' at 0–4 is left out: another entity has its tokens' tags"],
    )


def test_an_entity_in_fragments_stays_one_and_is_listed(tmp_path):
    assert written(tmp_path, record("muscle and joint pain", ("ADE", (0, 6), (17, 21)))) == (
        "muscle\tB-ADE\nand\tI-ADE\njoint\tI-ADE\npain\tI-ADE\n\n",
        ["a: ADE 'muscle … pain' at 0–21 is tagged from its first fragment to its last"],
    )


def test_whitespace_between_fragments_or_shared_by_entities_loses_nothing(tmp_path):
    note = record("joint\n\npain now", ("ADE", (0, 5), (7, 12)), ("Time", (11, 15)))
    assert written(tmp_path, note) == ("joint\tB-ADE\npain\tI-ADE\nnow\tB-Time\n\n", [])


def test_labels_with_spaces_stay_in_one_column_and_distinct(tmp_path):
    note = record("a b", ("side effect", (0, 1)), ("side_effect", (2, 3)))
    lines, notes = written(
        tmp_path, note, schema=INFERRED.grown(["side effect", "side_effect"], [])
    )
    _, first, _, second = lines.split()
    assert second == "B-side_effect" != first
    assert notes == [f"the label 'side effect' is written as {first[2:]}"]


def test_relations_and_metadata_get_one_line_each(tmp_path):
    layer = Layer((Entity("e", "ADE", ((0, 1),)),), (Relation("r", "x", "e", "e"),))
    _, notes = written(tmp_path, *[(Document(id, "x", {"k": 1}), layer) for id in "abc"])
    assert notes == [
        "a and 2 more: CoNLL holds no metadata",
        "a and 2 more: CoNLL holds no relations; export brat or JSONL for them",
    ]


def test_a_place_that_cannot_be_written_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match="the file cannot be written"):
        exported("conll", [], tmp_path)


@given(records=corpora())
def test_each_entity_decodes_to_its_characters_or_is_listed(tmp_path_factory, records):
    for document, layer in records:
        lines, notes = written(tmp_path_factory.mktemp("conll"), (document, layer))
        rows = [line.split() for line in lines.splitlines()]
        remaining = positions(document.text, [(0, len(document.text))])
        decoded, previous = [], "O"
        for token, tag in [row or ("", "O") for row in rows]:
            own, remaining = remaining[: len(token)], remaining[len(token) :]
            assert token == "".join(document.text[i] for i in own)
            if tag.startswith("B-"):
                decoded.append(own)
            elif tag != "O":
                assert tag[2:] == previous[2:]
                decoded[-1] += own
            previous = tag
        assert remaining == []
        marked = [positions(document.text, entity.spans) for entity in layer.entities]
        widened = [note for note in notes if note.endswith("to its last")]
        left_out = [note for note in notes if note.endswith("its tokens' tags")]
        assert len(decoded) + len(left_out) == len(marked)
        assert sum(each not in marked for each in decoded) <= len(widened)


def test_flair_reads_the_file_with_its_default_options(tmp_path):
    need_ml()
    from flair.datasets import ColumnCorpus

    text = f"\ufeff# -DOCSTART- #rash \u200b {DOCTOR} 40mg. \u200b\nO joint\npain"
    at = text.index
    marks = [
        ("ADE", (at("rash"), at("rash") + 4)),
        ("Dose", (at("40"), at("40") + 2)),
        ("O", (at("O j"), at("O j") + 1)),
        ("side effect", (at("joint"), len(text))),
    ]
    written(tmp_path, record(text, *marks), record("#"))
    corpus = ColumnCorpus(tmp_path, {0: "text", 1: "ner"})
    read = list(corpus.get_all_sentences())
    assert sorted(char for sentence in read for token in sentence for char in token.text) == sorted(
        "".join(text.split()) + "#"
    )
    spans = {(span.text, span.tag) for sentence in read for span in sentence.get_spans("ner")}
    assert spans == {("rash", "ADE"), ("40", "Dose"), ("O", "O_"), ("joint pain", "side_effect")}
