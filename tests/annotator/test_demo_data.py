"""The demo is there to show the rules at work, so its layers must keep giving them work."""

from collections import Counter
from functools import cache

import pytest

from annotator.adjudication import (
    RULES,
    Rulebook,
    adjudicate,
    count_frequencies,
    differences,
    tally,
)
from annotator.agreement import Counts, compare, score
from annotator.formats import Report, read
from annotator.schemas import built_in
from tests.requirements import ROOT

NEVER_IN_THE_DEMO = {"votes", "minimum votes", "self-loop", "revised", "decision"}
NEVER_IN_N2C2 = {"general label", "keep other", "vague relation", "frequent relation"}

both_projects = pytest.mark.parametrize("project", ["bear", "n2c2"])


@cache
def records(project, name):
    report = Report()
    found = list(read([ROOT / "webapp/demo/data" / project / f"{name}.jsonl"], report))
    assert report.error_count == 0
    return found


def documents(project):
    for alice, ben in zip(records(project, "alice"), records(project, "ben"), strict=True):
        assert alice.document == ben.document
        yield alice.document.text, {"alice": alice.layer, "ben": ben.layer}


def outcomes(project):
    counts = count_frequencies(layer for _, pair in documents(project) for layer in pair.values())
    book = Rulebook(built_in(project), counts)
    return [adjudicate(text, pair, book) for text, pair in documents(project)]


@pytest.mark.parametrize(("project", "beyond_reach"), [("bear", set()), ("n2c2", NEVER_IN_N2C2)])
def test_the_differences_exercise_every_rule(project, beyond_reach):
    used = tally(fate for outcome in outcomes(project) for fate in outcome.fates)

    assert used.keys() == RULES.keys() - NEVER_IN_THE_DEMO - beyond_reach


def test_the_posts_leave_several_questions_of_each_kind_and_an_opposite_pair():
    made = outcomes("bear")

    asked = Counter(
        rule for each in made for d in differences(each) if d.state == "open" for rule in d.rules
    )

    assert min(asked["vague relation"], asked["broken by merging"], asked["attributes"]) >= 3
    assert any(outcome.opposites for outcome in made)


@both_projects
def test_agreement_is_like_that_of_real_annotators(project):
    counts = Counts()
    for text, pair in documents(project):
        counts.add(compare(text, *pair.values()))

    assert 0.7 <= score(counts).modes["S1T1"].micro_f1 <= 0.8


@both_projects
def test_some_documents_are_left_to_annotate(project):
    labelled = {record.document.id for record in records(project, "alice")}
    left = records(project, "unlabelled")

    assert len(left) >= 2
    assert all(record.layer is None and record.document.id not in labelled for record in left)


@both_projects
def test_every_document_says_where_it_comes_from(project):
    for name, provenance in ("alice", "synthetic, model-labelled"), ("unlabelled", "synthetic"):
        assert {r.document.meta["provenance"] for r in records(project, name)} == {provenance}
        assert all(record.document.meta["source"] for record in records(project, name))
