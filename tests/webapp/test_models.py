"""Training and pre-annotation, on real workers."""

import msgspec
import pytest

from tests.ml.tiny import make_recipe, toy_corpus
from tests.requirements import need_ml
from tests.site import Site
from tests.webapp.cast import jsonl

UNSEEN = "👩🏽‍⚕️ gave me Ativan"


def records(examples):
    return [
        {"id": example.document.id, "text": example.document.text}
        | msgspec.to_builtins(example.layer)
        for example in examples
    ]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A site whose project `source` has a model called `tagger`."""
    need_ml()
    with Site(tmp_path_factory.mktemp("site")).serving() as site:
        admin = site.admin = site.administrator()
        site.project = admin.create_project("source", schema="bear")
        admin.add_documents(site.project, records(toy_corpus(80, seed=1)))
        recipe = make_recipe(site.folder).read_text()
        job = admin.post(f"/projects/{site.project}/models", name="tagger", toml=recipe)
        site.report = admin.finish(site.project, job)
        (site.model,) = admin.get(f"/projects/{site.project}/models")["models"]
        yield site


def preannotate(site, project):
    job = site.admin.post(f"/projects/{project}/preannotations", model=site.model["id"])
    return site.admin.finish(project, job)


def test_a_trained_model_suggests_entities_in_unseen_text(trained):
    assert trained.report["test"]["modes"]["S1T1"]["micro_f1"] > 0.8
    project = trained.admin.create_project("unseen")
    (document,) = trained.admin.add_documents(project, [{"id": "new", "text": UNSEEN}])
    preannotate(trained, project)

    annotator = trained.admin.invite(project, "alice")
    work = annotator.get(f"/projects/{project}/documents/{document}/work")
    (suggestion,) = work["suggestions"]["entities"]
    assert (suggestion["label"], suggestion["spans"]) == ("treat_drug", [[14, 20]])
    assert 0 < suggestion["confidence"] <= 1
    assert work["layer"]["body"] == {}
    labels = annotator.get(f"/projects/{project}")["schema"]["entities"]
    assert [label["name"] for label in labels] == ["medC", "treat_drug"]


def test_a_score_says_how_many_of_its_documents_were_trained_on(trained):
    assert preannotate(trained, trained.project)["documents"] == 80
    scores = trained.admin.get(f"/projects/{trained.project}/evaluation", layer="tagger")
    assert (scores["documents"], scores["trained_on"]) == (80, 64)


def test_annotators_get_no_suggestions_where_the_model_would_recite_gold(trained):
    assert preannotate(trained, trained.project)["trained_on"] == 64
    annotator = trained.admin.invite(trained.project, "ben")

    def with_suggestions(person):
        path = f"/projects/{trained.project}/documents"
        first = person.get(path)
        rows = first["documents"] + person.get(path, after=first["next"])["documents"]
        return sum(bool(person.get(f"{path}/{row['id']}/work")["suggestions"]) for row in rows)

    assert 0 < with_suggestions(annotator) <= 80 - 64 < with_suggestions(trained.admin)


def test_a_fixed_schema_reports_the_labels_that_it_lacks(trained):
    (trained.folder / "schema.toml").write_text('[[entities]]\nname = "medC"\n')
    (trained.folder / "in.jsonl").write_bytes(jsonl({"id": "n", "text": "Lyrica gave me nausea"}))
    trained.run("import", "fixed", "in.jsonl", "--schema", "schema.toml")

    report = trained.json("preannotate", "fixed", "tagger")
    assert (report["entities"], report["missing_labels"]) == (1, {"treat_drug": 1})


def test_a_model_stays_with_the_managers_of_its_project(trained):
    project = trained.admin.create_project("elsewhere")
    manager = trained.admin.invite(project, "otto", "manager")

    assert manager.get(f"/projects/{project}/models")["models"] == []
    with pytest.raises(AssertionError, match="404"):
        manager.post(f"/projects/{project}/preannotations", model=trained.model["id"])
    with pytest.raises(AssertionError, match="only an administrator"):
        manager.post(f"/projects/{project}/models", name="m", encoder=str(trained.folder))


@pytest.mark.parametrize(("name", "cause"), [("tagger", "ask to replace"), ("gold", "is taken")])
def test_training_does_not_overwrite_what_has_its_name(trained, name, cause):
    assert cause in trained.run("train", "source", name, check=False).stderr
