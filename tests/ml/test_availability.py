import shlex
import subprocess
import sys
import tomllib

import pytest

from annotator.errors import InputError
from ml import availability
from tests.requirements import ROOT


def test_the_install_command_names_the_ml_extra_and_never_twinmark_itself():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert shlex.split(availability.INSTALL_COMMAND) == [
        *(sys.executable, "-m", "pip", "install"),
        *project["optional-dependencies"]["ml"],
    ]


def test_without_flair_the_refusal_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "flair", None)
    assert not availability.is_installed()
    with pytest.raises(InputError, match=r"pip install 'flair>="):
        availability.require()


def test_what_the_web_process_uses_loads_no_heavy_library():
    code = (
        "import sys, ml.availability, ml.launch, ml.recipes, ml.splits, ml.store, tests.ml.tiny;"
        "ml.availability.is_installed();"
        "print({'torch', 'flair', 'transformers', 'numpy', 'django'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"
