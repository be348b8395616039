"""The server's half of the offset fixture. frontend/src/text/offsets.test.ts is the browser's."""

import json
from pathlib import Path

import pytest

from annotator.spans import covered

CASES = json.loads((Path(__file__).parents[1] / "fixtures/offsets.json").read_text("utf-8"))

pytestmark = pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])


def test_a_span_from_the_browser_covers_the_words_that_were_marked(case):
    assert covered(case["text"], [tuple(case["span"])]) == case["marked"]


def test_the_units_that_the_browser_is_held_to_are_those_of_utf_16(case):
    units = [len(case["text"][:offset].encode("utf-16-le")) // 2 for offset in case["span"]]
    assert units == case["units"]
