"""Celery workers."""

import os
import socket
import warnings

from django.db import connection

# CUDA does not survive a fork, and one job can fill a GPU. Other jobs share a process, so that a
# long import does not hold up agreement.
POOLS = {
    "default": ["--pool=threads", "--concurrency=3"],
    "ml": ["--pool=solo", "--prefetch-multiplier=1"],
}


def work(queue: str) -> None:
    # Django's checks would load every view into the worker.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    from celery.exceptions import SecurityWarning

    from webapp.jobs.broker import app

    # Celery warns root about what a message could run. Ours are JSON and hold one number.
    warnings.simplefilter("ignore", SecurityWarning)
    connection.close()
    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--queues={queue}",
            f"--hostname={queue}-{os.getpid()}@{socket.gethostname()}",
            "--without-gossip",
            "--without-mingle",
            "--without-heartbeat",
            *POOLS[queue],
        ]
    )
