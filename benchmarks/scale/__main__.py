import secrets
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import click
import psycopg

from benchmarks.scale.corpus import write_layers
from benchmarks.scale.study import FIRST_ANNOTATOR, Study
from benchmarks.scale.table import Table
from benchmarks.scale.watching import watched
from tests.servers import Postgres, Redis
from tests.site import Site

SIZES = (10_000, 100_000, 100_000, 100_000, 1_000_000)
"""Jobs at 100,000 take seconds, which is too short for one run to be a yardstick."""


@click.command()
@click.argument("sizes", nargs=-1, type=click.IntRange(1_000))
@click.option("--postgres", is_flag=True, help="Use throwaway PostgreSQL and Redis servers.")
@click.option("--pages", is_flag=True, help="Also time what the other pages ask for on opening.")
def main(sizes: tuple[int, ...], postgres: bool, pages: bool) -> None:
    """Take a new site of each size through the jobs, and print a Markdown table.

    Larger sizes are held against the median of a size that is named several times.
    A million tweets need 8 GB in the temporary folder. It exits 1 if a target is missed.
    """
    table = Table()
    for table.size in sorted(sizes) or SIZES:
        with table.despite_failure("The site"), _running_site(postgres) as site:
            _measure(site, table, pages)
    if table.missed:
        sys.exit(f"Missed: {'; '.join(table.missed)}.")


@contextmanager
def _running_site(postgres: bool) -> Iterator[Site]:
    with ExitStack() as stack:
        site = Site(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        if postgres:
            password = secrets.token_hex()
            database = stack.enter_context(Postgres(password, durable=True))
            site.env["TWINMARK_DATABASE_URL"] = f"{database.url}/postgres"
            site.env["TWINMARK_BROKER_URL"] = f"{stack.enter_context(Redis(password)).url}/0"
        stack.enter_context(site.serving())
        try:
            yield site
        finally:
            if "Traceback" in (log := site.log.read_text()):
                click.echo(log[-4000:], err=True)


def _measure(site: Site, table: Table, pages: bool) -> None:
    size, study = table.size, Study(site)
    first, second = write_layers(site.folder, size)
    jobs: dict[str, Callable[[], int]] = {
        "Import": partial(study.import_layer, first, FIRST_ANNOTATOR),
        "Import of a second layer": partial(study.import_layer, second, "second"),
        "Agreement": study.agreement,
        "Rules": study.rules,
        "Export": study.export,
    }
    for name, job in jobs.items():
        with table.despite_failure(name):
            annotator = study.elsewhere if name == "Import" else study.annotator
            with watched(site.process.pid, annotator) as watch:
                done = job()
            assert done > 0.99 * size, f"it did only {done:,} documents"
            table.job(name, watch)
    stored = _database_size(site)
    table.row("Database", f"{stored / 2**20:,.0f} MiB, {stored / size:,.0f} bytes a document")
    for name, timer in study.hot_requests(size).items():
        with table.despite_failure(name):
            table.request(name, timer, repeat=50, is_hot=True)
    for name, timer in study.page_requests().items() if pages else ():
        with table.despite_failure(name):
            table.request(name, timer, repeat=3, is_hot=False)


def _database_size(site: Site) -> int:
    if url := site.env.get("TWINMARK_DATABASE_URL"):
        with psycopg.connect(url) as connection:
            [(size,)] = connection.execute("SELECT pg_database_size(current_database())")
        return int(size)
    return sum([path.stat().st_size for path in site.home.glob("*.sqlite3*")])


if __name__ == "__main__":
    main()
