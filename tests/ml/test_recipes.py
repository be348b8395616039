import pytest

from annotator.errors import InputError
from ml.recipes import BUILT_IN, DEFAULT, load_recipe, parse_recipe
from tests.requirements import ROOT


def test_every_recipe_file_is_listed_under_its_own_name():
    assert sorted(BUILT_IN) == sorted(path.stem for path in ROOT.glob("ml/recipes/*.toml"))
    assert [load_recipe(name).name for name in BUILT_IN] == list(BUILT_IN)
    assert DEFAULT in BUILT_IN


def test_an_unknown_name_is_answered_with_the_known_ones():
    with pytest.raises(InputError, match=r"no recipe '\.\./fast'.*quick, accurate, offline"):
        load_recipe("../fast")


def test_a_recipe_saved_by_notepad_is_read():
    recipe = parse_recipe(b'\xef\xbb\xbfname = "mine"\r\nepochs = 3\r\n', "mine.toml")
    assert (recipe.name, recipe.epochs) == ("mine", 3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'name = "x"\nepoch = 3', "unknown field `epoch`"),
        (b'name = "x"\nepochs = 0', r">= 1 .*epochs"),
        (b'name = "x"\nlearning_rate = nan', "learning_rate"),
        (b'name = "x"\npooling = "max"', "'max' .*pooling"),
        (b'name = "x"\nepochs = ', "Invalid value"),
        (b"epochs = 3", "missing required field `name`"),
        ('name = "x"'.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_wrong_recipe_is_refused_with_its_file_and_cause(content, cause):
    with pytest.raises(InputError, match=rf"^mine\.toml: .*{cause}"):
        parse_recipe(content, "mine.toml")
