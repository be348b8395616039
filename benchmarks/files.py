"""Importing and exporting 10,000 annotated tweets."""

import itertools
from collections.abc import Iterator

from benchmarks.measuring import Figure, median, new_project, running_site
from benchmarks.workloads import jsonl, tweets


def measure() -> Iterator[Figure]:
    files = {"tweets.jsonl": jsonl(tweets())}
    with running_site() as (site, admin):
        yield median("Import JSONL, API", lambda: admin.upload(new_project(admin), files))
        project = admin.create_project("tweets", schema="bear")
        admin.upload(project, files)

        def download(format: str) -> bytes:
            job = admin.post(f"/projects/{project}/exports", format=format)
            admin.finish(project, job)
            return admin.request("GET", f"/projects/{project}/exports/{job['id']}").content

        for format in ("jsonl", "conll", "brat"):
            yield median(f"Export {format}, API", lambda format=format: download(format))
        archive = {"brat.zip": download("brat")}
        yield median("Import brat, API", lambda: admin.upload(new_project(admin), archive))

        names = (f"n{number}" for number in itertools.count())
        (site.folder / "in.jsonl").write_bytes(files["tweets.jsonl"])
        yield median("Import JSONL, command", lambda: site.run("import", next(names), "in.jsonl"))
        yield median(
            "Export jsonl, command",
            lambda: site.run("export", "tweets", next(names), "--format=jsonl"),
        )
