"""Reviewing one document near the limits, while someone else goes on saving."""

import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import msgspec

from benchmarks import measuring
from benchmarks.measuring import Figure, milliseconds
from benchmarks.workloads import document, jsonl, second_opinion, tweets

_PAUSE_SECONDS = 0.02


class _Difference(msgspec.Struct):
    id: str


class _Review(msgspec.Struct):
    version: int
    differences: list[_Difference]


def measure() -> Iterator[Figure]:
    large = document("large", 340_000, 75_000, 25_000)
    with measuring.running_site() as (_, admin), ThreadPoolExecutor() as pool:
        other = measuring.own_project(admin, tweets(1))
        (tweet,) = measuring.first_documents(admin, other, 1)
        project = measuring.own_project(admin, [large])
        admin.upload(project, {"b.jsonl": jsonl([second_opinion(large)])}, layer="second")
        admin.finish(project, admin.post(f"/projects/{project}/adjudications"))
        (number,) = measuring.first_documents(admin, project, 1)
        path = f"/projects/{project}/documents/{number}/review"

        start = time.perf_counter()
        reply = admin.http.get(path).raise_for_status()
        yield "Open the review", time.perf_counter() - start, "s"
        yield "Its size", len(reply.content) / 1e6, "MB"

        review = msgspec.json.decode(reply.content, type=_Review)
        step = {"request_id": str(uuid.uuid4()), "base_version": review.version}
        choice = step | {"difference": review.differences[0].id, "option": "reject"}
        headers = {"X-CSRFToken": admin.http.cookies["csrftoken"]}
        decided = pool.submit(admin.http.post, f"{path}/decisions", json=choice, headers=headers)
        saves: list[float] = []
        while not decided.done():
            save = partial(measuring.save, admin, other, tweet, len(saves) + 1, state="draft")
            saves.append(milliseconds(save))
            time.sleep(_PAUSE_SECONDS)
        yield "A decision", decided.result().raise_for_status().elapsed.total_seconds(), "s"
        yield f"The slowest of {len(saves)} saves meanwhile", max(saves), "ms"
