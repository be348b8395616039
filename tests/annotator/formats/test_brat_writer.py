import re
import shutil
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.errors import InputError
from annotator.formats import Report, find_schema
from annotator.layer import Concept, Document, Entity, Layer, Relation
from annotator.schema import INFERRED, Attribute
from annotator.schemas import BUILT_IN, built_in
from tests.annotator.awkward import IDS, corpora
from tests.annotator.formats.files import content, exported, imported, save


def marked(text, *spans):
    return [(Document("a", text), Layer((Entity("e", "ADE", spans),)))]


def schema_in(folder):
    report = Report()
    schema = find_schema([folder], report, folder)
    assert report.errors == []
    return schema


def test_every_kind_of_line_is_written_as_brat_has_it(tmp_path):
    drug = Entity("d", "Drug", ((28, 35),), concepts=(Concept("RxNorm:1", "Lipitor"),))
    pain = Entity("p", "ADE", ((0, 6), (17, 21)), {"Severity": "high"}, notes=("both?",))
    layer = Layer((drug, pain), (Relation("r", "ADE-Drug", "p", "d", {"Speculated": True}),))
    exported("brat", [(Document("a", "muscle and joint pain after Lipitor"), layer)], tmp_path)
    assert (tmp_path / "a.ann").read_bytes() == (
        b"T1\tDrug 28 35\tLipitor\n"
        b"N1\tReference T1 RxNorm:1\tLipitor\n"
        b"T2\tADE 0 6;17 21\tmuscle pain\n"
        b"A1\tSeverity T2 high\n"
        b"#1\tAnnotatorNotes T2\tboth?\n"
        b"R1\tADE-Drug Arg1:T2 Arg2:T1\n"
        b"A2\tSpeculated R1\n"
    )
    assert schema_in(tmp_path).attributes == (
        Attribute("Severity", ("ADE",), ("high",)),
        Attribute("Speculated", ()),
    )
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"a.txt", "a.ann", "annotation.conf", "visual.conf"}


def test_windows_line_ends_are_exported_byte_for_byte(tmp_path):
    exported("brat", marked("Started warfarin.\r\nNow has a rash.", (29, 33)), tmp_path)
    assert (tmp_path / "a.txt").read_bytes() == b"Started warfarin.\r\nNow has a rash."
    assert (tmp_path / "a.ann").read_bytes() == b"T1\tADE 29 33\trash\n"


def test_an_entity_across_a_line_break_is_written_as_fragments_and_comes_back(tmp_path):
    exported("brat", marked("a joint \r\n pain", (2, 15)), tmp_path)
    assert (tmp_path / "a.ann").read_bytes() == b"T1\tADE 2 7;11 15\tjoint pain\n"
    assert imported(tmp_path)[0].layer.entities[0].spans == ((2, 15),)


def test_no_id_leaves_the_folder_or_collides_and_all_come_back_from_a_zip(tmp_path):
    out = tmp_path / "deep" / "out"
    exported("brat", [(Document(id, id), Layer()) for id in IDS], out)
    texts = list(tmp_path.rglob("*.txt"))
    assert {path.parent for path in texts} == {out}
    assert len({unicodedata.normalize("NFC", path.name).lower() for path in texts}) == len(IDS)
    assert not (out / "NUL.txt").exists()
    shutil.make_archive(tmp_path / "download" / "export", "zip", out)
    documents = [record.document for record in imported(tmp_path / "download")]
    assert {each.id: each.text for each in documents} == {id: id for id in IDS}


def test_a_label_with_a_space_is_respelled_without_taking_anothers_name(tmp_path):
    schema = INFERRED.grown(["Side effect", "Side_effect", "Übel keit"], [])
    report = exported("brat", [], tmp_path, schema)
    visual = (tmp_path / "visual.conf").read_text(encoding="utf-8")
    assert "\nSide_effect | Side_effect\nUbel_keit | Übel keit\n" in visual
    assert "twinmark.conf: the name 'Übel keit' is written as 'Ubel_keit'" in report.notes
    assert list(schema_in(tmp_path).entity_labels) == list(schema.entity_labels)


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_configuration_gives_the_same_labels_colours_and_valid_pairs(tmp_path, name):
    schema = built_in(name)
    exported("brat", [], tmp_path, schema)

    def described(schema):
        labels = schema.entity_labels
        return [(each.name, each.colour) for each in schema.entities + schema.relations], {
            (relation, a, b)
            for relation in schema.relation_labels
            for a in labels
            for b in labels
            if schema.allows(relation, a, b)
        }

    assert described(schema_in(tmp_path)) == described(schema)


def test_what_brat_cannot_hold_is_reported(tmp_path):
    entity = Entity("e", "ADE", ((0, 4),), notes=("two\nlines",), flagged=True, confidence=0.5)
    report = exported("brat", [(Document("a", "rash", {"k": 1}), Layer((entity,)))], tmp_path)
    assert report.notes == [
        "a: brat holds no item's origin or confidence",
        "a: brat holds no metadata",
        r"a: 'two\nlines' is trimmed and put on one line",
        "a: brat cannot hold the flag on T1",
    ]


def test_a_folder_that_holds_files_is_left_alone(tmp_path):
    with pytest.raises(InputError, match="the folder is not empty"):
        exported("brat", marked("rash", (0, 4)), save(tmp_path, {"a.txt": "mine"}))
    assert (tmp_path / "a.txt").read_bytes() == b"mine"


TYPE = r"[a-zA-Z0-9_-]+"
TYPES = rf"(?:{TYPE}|<ENTITY>|<RELATION>)(?:\|(?:{TYPE}|<RELATION>))*"
BRAT_GRAMMAR = {
    "annotation.conf": (
        rf"\[entities\]\n(?:{TYPE}\n)*\n"
        rf"\[relations\]\n(?:{TYPE}\tArg1:{TYPES}, Arg2:{TYPES}\n)*<OVERLAP>\t.*\n\n\[events\]\n\n"
        rf"\[attributes\]\n(?:{TYPE}\tArg:{TYPES}(?:, Value:[^\s,<>]+)?\n)*"
    ),
    "visual.conf": rf"\[labels\]\n(?:{TYPE} \| [^|<>\n]+\n)*\n\[drawing\]\n(?:{TYPE}\t.+\n)+",
}


@given(records=corpora(notes=st.sampled_from(["", "a\tb", "💊 #1"])))
def test_an_export_obeys_brats_rules_and_comes_back_equal(tmp_path_factory, records):
    out = tmp_path_factory.mktemp("brat")
    exported("brat", records, out)
    for name, grammar in BRAT_GRAMMAR.items():
        assert re.fullmatch(grammar, (out / name).read_bytes().decode())
    for ann in out.glob("*.ann"):
        text = ann.with_suffix(".txt").read_bytes().decode()
        for line in ann.read_bytes().decode().splitlines():
            assert re.match(r"[TRAN#]\d+\t", line)
            if entity := re.fullmatch(rf"T\d+\t{TYPE} ([\d ;]+)\t(.*)", line):
                spans = [slice(*map(int, span.split())) for span in entity[1].split(";")]
                assert entity[2] == " ".join(text[span] for span in spans)

    again = {record.document.id: record for record in imported(out)}
    assert len(again) == len(records)
    for document, layer in records:
        assert again[document.id].document == document
        assert content(document.text, again[document.id].layer) == content(document.text, layer)
    labels = {entity.label for _, layer in records for entity in layer.entities}
    assert set((schema_in(out) or INFERRED).entity_labels) == labels
