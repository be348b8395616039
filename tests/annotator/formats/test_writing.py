import pytest

from annotator.formats import WRITERS, Report, write
from annotator.layer import Document, Layer
from annotator.schema import INFERRED


def interrupted():
    yield Document("t1", "half of a corpus"), Layer()
    raise KeyboardInterrupt


@pytest.mark.parametrize("format", WRITERS)
def test_an_interrupted_export_leaves_no_file(format, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        write(format, interrupted(), tmp_path / "out", INFERRED, Report())
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_an_interrupted_export_keeps_the_earlier_one(tmp_path):
    out = tmp_path / "gold.jsonl"
    out.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        write("jsonl", interrupted(), out, INFERRED, Report())
    assert out.read_text() == "earlier"
