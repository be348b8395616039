"""Each row, printed as soon as it is known, and held against its target."""

import statistics
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
import httpx

from benchmarks.scale.watching import Watch

REQUESTS_AGAINST, REQUEST_RATIO = 10_000, 2
JOBS_AGAINST, JOB_RATIO = 100_000, 1.3
MAX_MIB = 500
QUICK_MILLISECONDS, QUICK_SHARE = 200, 0.95


class Table:
    def __init__(self) -> None:
        self.size = 0
        self.missed: list[str] = []
        self._earlier: dict[tuple[str, int], list[float]] = {}
        click.echo("| Tweets | Measure | Result | Target |\n|---|---|---|---|")

    def row(self, name: str, result: str, target: str = "", *, is_met: bool = True) -> None:
        if not is_met:
            self.missed.append(f"{name} at {self.size:,}")
        verdict = target and f"{'met' if is_met else 'MISSED'}: {target}"
        click.echo(f"| {self.size:,} | {name} | {result} | {verdict} |")

    @contextmanager
    def despite_failure(self, name: str) -> Iterator[None]:
        """A long run keeps its other rows."""
        try:
            yield
        except (AssertionError, httpx.HTTPError) as error:
            self.row(name, repr(error)[:300], "no failure", is_met=False)

    def job(self, name: str, watch: Watch) -> None:
        each = watch.seconds / self.size * 1e6
        result = f"{watch.seconds:.1f} s, {each:.0f} µs a document"
        result += f", {max(watch.cpu.values()):.1f} s of CPU in the busiest process"
        self._compared(name, each, result, JOBS_AGAINST, JOB_RATIO)

        peaks = sorted(watch.memory.items(), key=lambda pair: -pair[1])
        result = ", ".join([f"{process} {size:.0f}" for process, size in peaks]) + " MiB"
        self.row(f"{name}: memory", result, f"under {MAX_MIB}", is_met=peaks[0][1] < MAX_MIB)

        saves = sorted(watch.saves) or [float("inf")]
        quick = sum([each <= QUICK_MILLISECONDS for each in saves]) / len(saves)
        result = (
            f"{quick:.1%} of {len(watch.saves):,} within {QUICK_MILLISECONDS} ms, "
            f"95% within {saves[int(QUICK_SHARE * len(saves))]:.0f} ms, "
            f"slowest {saves[-1]:.0f} ms, {len(watch.failures)} failed"
        )
        result += "".join([f", as {failure[:200]}" for failure in watch.failures[:1]])
        is_met = quick >= QUICK_SHARE and not watch.failures
        self.row(f"{name}: saves", result, f"{QUICK_SHARE:.0%}, none fails", is_met=is_met)

    def request(self, name: str, timer: Callable[[], float], *, repeat: int, is_hot: bool) -> None:
        first, *others = [timer() for _ in range(1 + repeat)]
        median = statistics.median(others)
        result = f"{median:.1f} ms; the first took {first:.0f}"
        if is_hot:
            self._compared(name, median, result, REQUESTS_AGAINST, REQUEST_RATIO)
        else:
            self.row(name, result)

    def _compared(self, name: str, value: float, result: str, against: int, most: float) -> None:
        self._earlier.setdefault((name, self.size), []).append(value)
        if self.size > against and (earlier := self._earlier.get((name, against))):
            ratio = value / statistics.median(earlier)
            target = f"{ratio:.2f} times that at {against:,}, of {most} at most"
            self.row(name, result, target, is_met=ratio <= most)
        else:
            self.row(name, result)
