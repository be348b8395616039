"""How many statements the routes send that people call all day, whatever the corpus's size."""

import pytest
from django.db import connection

from tests.webapp.cast import ANXIETY, ATIVAN, DROWSY, POST, add, work_off
from tests.webapp.reviewing import Desk, dispute

# Three of each are the session, the person and their role. BEGIN and COMMIT are not counted.
MOST = {
    "save": 8,
    "submit": 19,
    "load a document": 18,
    "next document": 12,
    "list": 6,
    "dashboard": 35,
    "decide": 27,
}
MOST_WITH_A_PLAN = MOST | {"load a document": 21, "next document": 16, "dashboard": 37}


def counted(request):
    sent = []

    def note(execute, statement, *rest):
        sent.append(statement)
        return execute(statement, *rest)

    with connection.execute_wrapper(note):
        assert request().status_code == 200
    return sum(not statement.startswith("BEGIN") for statement in sent)


@pytest.fixture
def one_round(manager, alice, ben, adjudicator):
    """Adds documents, works on the next two, and counts the statements of each route."""

    def run(name, documents):
        records = [{"id": f"{name}{n}", "text": POST} for n in range(documents)]
        manager.add(*records)
        first, second = (manager.project.documents.get(name=f"{name}{n}").pk for n in (0, 1))
        desk = Desk(adjudicator, dispute(alice, ben, adjudicator, first))
        alice.edit(second, add(ATIVAN))
        work_off()
        reads = {
            "load a document": lambda: alice.send("get", f"documents/{second}/work"),
            "next document": lambda: alice.send("post", "queue"),
            "list": lambda: alice.send("get", "documents"),
            "dashboard": lambda: manager.send("get", "progress"),
        }
        # The first call after an import may count the corpus, and adds to the audit log.
        counts = {route: (request(), counted(request))[1] for route, request in reads.items()}
        return counts | {
            "save": counted(lambda: alice.edit(second, add(DROWSY), base_version=1)),
            "submit": counted(
                lambda: alice.edit(second, add(ANXIETY), base_version=2, state="submitted")
            ),
            "decide": counted(lambda: desk.choose("label", "alice")),
        }

    return run


@pytest.mark.parametrize("planned", [False, True], ids=["open", "planned"])
def test_the_hot_routes_send_few_statements_and_no_more_for_a_larger_corpus(
    one_round, manager, planned
):
    if planned:
        manager.ok("put", "plan", {"plan": {"annotators": 2}})
    # The first round makes each person's first rows.
    _, small, large = one_round("a", 3), one_round("b", 3), one_round("c", 200)
    assert large == small
    most = MOST_WITH_A_PLAN if planned else MOST
    assert {route: count for route, count in large.items() if count > most[route]} == {}
