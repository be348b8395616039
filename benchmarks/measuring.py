"""Timing, and a site to time."""

import statistics
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.workloads import Record, jsonl
from tests.site import Client, Site

Figure = tuple[str, float, str]
"""What was measured, its value and its unit."""


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def median(name: str, action: Callable[[], object], repeat: int = 3) -> Figure:
    return name, statistics.median(milliseconds(action) for _ in range(repeat)), "ms"


@contextmanager
def new_site() -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder:
        yield Site(Path(folder))


@contextmanager
def running_site() -> Iterator[tuple[Site, Client]]:
    """With its administrator, and a worker that has done a job."""
    with new_site() as site, site.serving():
        admin = site.administrator()
        admin.upload(admin.create_project("warm-up"), {"a.txt": b"text"})
        yield site, admin


def new_project(admin: Client) -> int:
    return admin.create_project(uuid.uuid4().hex, schema="bear")


def own_project(admin: Client, records: list[Record]) -> int:
    """The annotations are the administrator's own, so that the editor shows them."""
    project = new_project(admin)
    admin.upload(project, {"in.jsonl": jsonl(records)}, layer=admin.username)
    return project


def first_documents(admin: Client, project: int, count: int) -> list[int]:
    found: list[int] = []
    while len(found) < count:
        page = admin.get(f"/projects/{project}/documents", after=found[-1] if found else 0)
        found += [row["id"] for row in page["documents"]]
    return found[:count]


def save(admin: Client, project: int, document: int, version: int, **request: object) -> None:
    path = f"/projects/{project}/documents/{document}/edits"
    admin.post(path, base_version=version, request_id=str(uuid.uuid4()), **request)
