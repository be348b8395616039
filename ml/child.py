"""The process that `ml.launch` starts. It reads an order, trains, and reports on stdout."""

import os
import shutil
import sys
import threading

import msgspec

from ml.failures import explain
from ml.messages import Order, Progress, Report


def main() -> None:
    # Reports get the pipe to themselves: whatever else is printed goes the way of stderr.
    reports = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    order = msgspec.json.decode(sys.stdin.buffer.readline(), type=Order)

    def abandon() -> None:
        shutil.rmtree(order.folder, ignore_errors=True)
        os._exit(1)

    def watch_parent() -> None:
        # The parent writes nothing more, so this returns only when it has died.
        os.read(sys.stdin.fileno(), 1)
        abandon()

    def send(report: Report) -> None:
        try:
            reports.write(msgspec.json.encode(report) + b"\n")
            reports.flush()
        except BrokenPipeError:
            abandon()

    threading.Thread(target=watch_parent, daemon=True).start()
    try:
        send(Progress("Loading Flair"))
        # Importing torch takes seconds, which must not pass unwatched.
        from ml.training import train

        train(order, lambda step, done, total: send(Progress(step, done, total)))
    except Exception as error:
        send(explain(error))
        os._exit(1)
    # Everything is written, and tearing torch down would only keep the parent waiting.
    os._exit(0)


if __name__ == "__main__":
    main()
