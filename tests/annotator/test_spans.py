from hypothesis import given
from hypothesis import strategies as st

from annotator.spans import Extents, closed_up, covered, extent, merged, overlap, size, trimmed
from tests.annotator.awkward import positions, texts


@st.composite
def marked_twice(draw):
    text = draw(texts.filter(len))
    span = st.sets(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted).map(tuple)
    spans = st.lists(span, min_size=1, max_size=3).map(tuple)
    return text, draw(spans), draw(spans)


def test_spans_that_overlap_or_touch_are_joined():
    assert merged([(8, 9), (0, 5), (1, 2), (5, 6)]) == ((0, 6), (8, 9))


def test_an_extent_does_not_depend_on_how_whitespace_was_marked():
    text = " joint\r\npain "
    assert extent(text, ((0, 13),)) == extent(text, ((8, 12), (1, 6))) == ((1, 6), (8, 12))


def test_trimming_drops_spaces_at_the_ends_and_blank_fragments():
    assert trimmed("a  joint pain  b", [(14, 15), (2, 13)]) == ((3, 13),)


def test_fragments_are_shown_with_an_ellipsis():
    assert covered("muscle and joint pain", [(0, 6), (17, 21)]) == "muscle … pain"


@given(marked_twice())
def test_extents_behave_as_sets_of_positions(marked):
    text, a, b = marked
    set_a, set_b = set(positions(text, a)), set(positions(text, b))
    assert size(extent(text, a)) == len(set_a)
    assert overlap(extent(text, a), extent(text, b)) == len(set_a & set_b)
    assert (extent(text, a) == extent(text, b)) == (set_a == set_b)
    assert set(positions(text, trimmed(text, a))) == set_a


@given(marked_twice())
def test_closing_up_keeps_sizes_and_overlaps(marked):
    text, *marks = marked
    before = [extent(text, spans) for spans in marks]

    after = closed_up(before)

    assert [size(each) for each in after] == [size(each) for each in before]
    assert overlap(*after) == overlap(*before)


@given(marked_twice())
def test_a_long_extent_is_the_same_whether_it_is_cut_or_searched_for(marked):
    piece, (first, *_), (last, *_) = marked
    text = piece * (2 + 600 // len(piece))
    spans = ((first[0], len(text) - last[0]),)

    assert Extents(text)[spans] == extent(text, spans)


def test_long_entities_share_the_words_that_they_have_in_common():
    extents = Extents("word " * 1000)

    assert extents[((0, 5000),)][500] is extents[((2495, 4000),)][1]
