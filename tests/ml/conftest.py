from typing import NamedTuple

import pytest

from ml import launch
from ml.recipes import parse_recipe
from ml.splits import SplitRule
from tests.ml.tiny import make_recipe, toy_corpus
from tests.ml.watching import Recorder, train_here
from tests.requirements import need_ml


class Trained(NamedTuple):
    folder: object
    manifest: object


def pytest_itemcollected(item):
    if "recipe" in item.fixturenames or hasattr(item.module, "need_ml"):
        item.add_marker("models")


@pytest.fixture
def on_cpu(monkeypatch):
    """For a test that makes its own tensors, so that it also passes on a machine with a GPU."""
    import flair
    import torch

    monkeypatch.setattr(flair, "device", torch.device("cpu"))


@pytest.fixture(scope="session")
def recipe(tmp_path_factory):
    need_ml()
    path = make_recipe(tmp_path_factory.mktemp("recipe"))
    return parse_recipe(path.read_bytes(), path.name)


@pytest.fixture(scope="session")
def trained(tmp_path_factory, recipe):
    folder = tmp_path_factory.mktemp("trained") / "toy"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(launch, "_run", train_here)
        manifest = launch.train_model(
            toy_corpus(100, seed=1),
            recipe,
            folder,
            rule=SplitRule(),
            schema=None,
            watcher=Recorder(),
        )
    return Trained(folder, manifest)
