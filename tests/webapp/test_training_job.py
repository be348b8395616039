"""Training jobs, run in this process. Those without the marker also run on PostgreSQL."""

import shutil

import pytest
from django.utils import timezone

from ml import launch, store
from tests.ml.tiny import toy_corpus
from tests.ml.watching import joint_recipe, train_here
from tests.requirements import need_ml
from tests.webapp.cast import ATIVAN, Person, sweep, work_off
from tests.webapp.stored_models import records, store_model
from webapp import home
from webapp.assist import training
from webapp.jobs.models import Job
from webapp.projects.models import Project, Role
from webapp.projects.services import add_member
from webapp.purging import purge

CORPUS = toy_corpus(200, seed=1)


@pytest.fixture
def trainings(monkeypatch):
    """The orders that have been carried out."""
    need_ml()
    orders = []

    def run(order, watcher):
        orders.append(order)
        return train_here(order, watcher)

    monkeypatch.setattr(launch, "_run", run)
    for name in "models", "training":
        shutil.rmtree(home.folder(name))
    return orders


@pytest.fixture
def admin(project, trainings):
    person = Person("ada", project, is_superuser=True)
    add_member(project=project, user=person.user, role=Role.MANAGER)
    person.add(*records(CORPUS[:60]))
    return person


@pytest.fixture
def new(tmp_path):
    """A request for a model. Unless it `learns`, its heads stay as random as they began."""

    def request(name, learns=False):
        toml = joint_recipe(tmp_path, steps=40 if learns else 1)
        return {"name": name, "toml": toml if learns else toml.replace("2e-2", "1e-9")}

    return request


def done(job):
    assert job["state"] == "done", job["error"]
    return job["result"]


def kept(name):
    return len(list(home.folder(name).iterdir()))


def test_a_retrained_model_takes_over_only_if_it_is_better(admin, new):
    def newest(kind):
        return done(admin.get("jobs", kind=kind)["jobs"][0])

    first = done(admin.job("models", new("first")))["id"]
    done(admin.job("preannotations", {"model": first}))
    admin.add(*records(CORPUS[60:]))
    admin.ok("put", "retraining", {"model": new("latest", learns=True), "every": 100})
    sweep()
    work_off()
    won = newest("training")
    contest = won["contest"]
    assert (contest["champion"], contest["promoted"]) == ("first", True)
    assert contest["champion_f1"] < 0.5 < contest["f1"]
    assert 0 < contest["documents"] <= won["dev"]["documents"]
    assert (newest("preannotation")["layer"], newest("preannotation")["documents"]) == (
        "latest",
        200,
    )

    lost = done(admin.job("models", new("latest") | {"replace": True, "if_better": True}))
    assert (lost["contest"]["champion"], lost["id"]) == ("latest", None)
    assert admin.get("models")["in_use"] == won["id"]
    assert (kept("models"), kept("training")) == (2, 0)

    admin.ok("delete", f"models/{won['id']}")
    assert admin.get("models")["in_use"] == first
    assert "latest" not in [author["name"] for author in admin.get("authors")["authors"]]


@pytest.mark.models
def test_a_model_of_an_earlier_format_is_replaced_without_a_contest(
    project, admin, new, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(store, "FORMAT_VERSION", 2)
        store_model(project, "m", test={"t": {"entities": [ATIVAN]}})
    report = done(admin.job("models", new("m") | {"replace": True, "if_better": True}))
    assert (report["contest"]["champion"], report["contest"]["promoted"]) == (None, True)


@pytest.fixture
def unrecorded(admin, new, monkeypatch):
    """A job whose worker died between storing its model and recording it."""

    def die(*_):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):  # noqa: PT012
        patch.setattr(training, "_conclude", die)
        admin.job("models", new("m"))
    assert (kept("models"), admin.get("models")["models"]) == (1, [])
    Job.objects.update(due=timezone.now())


@pytest.mark.models
def test_a_finished_model_outlives_its_worker_and_is_not_trained_again(
    admin, unrecorded, trainings
):
    admin.add(*records(CORPUS[60:70]))
    sweep()
    work_off()
    (model,) = admin.get("models")["models"]
    assert model["report"]["documents"]["train"] == 48
    assert (len(trainings), kept("models"), kept("training")) == (1, 1, 0)
    # Most of the other posts are made from the same few sentences, and so are much like one.
    assert 48 < done(admin.job("preannotations", {"model": model["id"]}))["trained_on"] < 70


@pytest.mark.models
def test_a_model_that_was_never_recorded_goes_with_its_project(project, unrecorded):
    Project.objects.update(deleted=True)
    assert purge(project)
    assert (kept("models"), kept("training")) == (0, 0)


@pytest.mark.models
def test_a_score_says_when_the_layer_is_of_a_replaced_model(admin, new):
    def outdated():
        return admin.get("evaluation", layer="m")["outdated"]

    done(admin.job("preannotations", {"model": done(admin.job("models", new("m")))["id"]}))
    assert outdated() == []
    second = done(admin.job("models", new("m") | {"replace": True}))["id"]
    assert outdated() == ["m"]
    done(admin.job("preannotations", {"model": second}))
    assert outdated() == []
