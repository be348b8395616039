"""Searching, fixing and exploring by command."""

import json

import pytest
from click.testing import CliRunner

from annotator.errors import InputError
from tests.webapp.cast import ANXIETY, ATIVAN, POST, Person, entity
from tests.webapp.reviewing import TREATS
from webapp.cli.fixing import fix, fixes
from webapp.cli.search import consistency, explore, reindex, search

AS_THERAPY = entity("e1", "treat_therapy", "Ativan")


def run(command, *arguments):
    return CliRunner().invoke(command, ["study", *arguments], catch_exceptions=False).stdout


def test_the_commands_find_a_mixed_phrase_fix_it_and_take_that_back(manager, alice):
    manager.add(
        {"id": "a", "text": POST, "entities": [ATIVAN]},
        {"id": "b", "text": POST, "entities": [AS_THERAPY]},
        {"id": "c", "text": POST, "entities": [AS_THERAPY, ANXIETY], "relations": [TREATS]},
    )
    assert run(search, "DROWSY", "--label=treat_therapy", "--limit=1").splitlines() == [
        "b: Ativan makes me [drowsy] but eased my severe anxiety",
        "  treat_therapy (gold): [Ativan] makes me drowsy but eased my severe anxiety",
        "2 documents; these are the first 1.",
    ]
    assert "c: [Ativan] makes me drowsy but eased my severe [anxiety]" in run(
        explore, "ativan", "--posts"
    )

    change = ["ativan", "--from=treat_therapy", "--to=env_dietary"]
    assert "This would fix 1 place." in run(fix, *change)
    assert run(consistency).startswith("ativan: treat_therapy 2, treat_drug 1\n")
    Person("outsider", manager.project)
    for username in "alice", "outsider", "nobody":
        with pytest.raises(InputError, match=f"{username} may not change this gold"):
            run(fix, *change, "--apply", f"--as={username}")
    (done,) = json.loads(run(fix, *change, "--apply", "--as=mia", "--json"))["fixes"]
    assert run(consistency).startswith("ativan: env_dietary 1, treat_drug 1, treat_therapy 1\n")

    run(fixes, f"--undo={done['sweep']}", "--as=mia")
    run(reindex)
    assert run(consistency).startswith("ativan: treat_therapy 2, treat_drug 1\n")
