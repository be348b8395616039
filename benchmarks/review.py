"""Agreement and the rules, on doubly annotated documents."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from benchmarks import measuring
from benchmarks.measuring import Figure, median, milliseconds
from benchmarks.workloads import Record, jsonl, note, second_opinion, tweets
from tests.site import Client, wait_for

REPEAT = 3


def measure() -> Iterator[Figure]:
    workloads = {
        "the long document": [note(10)],
        "ten times the long document": [note(100)],
        "10,000 tweets": tweets(),
    }
    with measuring.running_site() as (_, admin):
        for name, records in workloads.items():
            times = defaultdict(list)
            for _ in range(REPEAT):
                project = measuring.own_project(admin, records)
                times["Agreement from nothing"].append(_agreement(admin, project, records))
                times["The rules"].append(milliseconds(partial(_rules, admin, project)))
            for what, values in times.items():
                yield f"{what}, {name}", statistics.median(values), "ms"

        yield median("Dashboard reply", partial(admin.get, f"/projects/{project}/agreement"), 20)
        yield median("Gold summary", partial(admin.get, f"/projects/{project}/gold"), 20)
        documents = measuring.first_documents(admin, project, 5)
        for document in documents:
            measuring.save(admin, project, document, 1, state="draft")
        _counted(admin, project)

        def submit() -> None:
            measuring.save(admin, project, documents.pop(), 2, state="submitted")
            _counted(admin, project)

        yield median("From a submit to the updated scores", submit, 5)


def _counted(admin: Client, project: int) -> None:
    wait_for(lambda: not admin.get(f"/projects/{project}/agreement")["pending"])


def _agreement(admin: Client, project: int, records: list[Record]) -> float:
    """From the end of the second annotator's import."""
    admin.upload(project, {"b.jsonl": jsonl(list(map(second_opinion, records)))}, layer="second")
    return milliseconds(partial(_counted, admin, project))


def _rules(admin: Client, project: int) -> None:
    admin.finish(project, admin.post(f"/projects/{project}/adjudications"))
