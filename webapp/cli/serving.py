"""Commands that run a site: all of it, or one process each."""

import os

import click
from django.conf import settings

from annotator.collector import collector_paused
from annotator.errors import InputError
from ml import availability
from ml.gpus import visible_gpus
from webapp import startup
from webapp.accounts.queries import needs_administrator
from webapp.jobs.sweeper import sweep_forever
from webapp.live.hosting import clear_socket, host_predictor
from webapp.projects.invitations import invite_administrator
from webapp.serving.children import Command, end_with_supervisor, is_supervised
from webapp.serving.supervisor import supervise
from webapp.serving.web import address, listen, serve_web
from webapp.serving.workers import POOLS, work

host_option = click.option("--host", default="127.0.0.1", show_default=True)
port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0: any free one.",
)
processes_option = click.option(
    "--processes", type=click.IntRange(1), default=2, show_default=True, help="For web requests."
)


@click.command()
@host_option
@port_option
@processes_option
@click.option("--demo", "with_demo", is_flag=True, help="Add two projects that anyone may try.")
def serve(host: str, port: int, processes: int, with_demo: bool) -> None:
    """Run the web server, the workers and the sweeper."""
    _check_broker()
    listener = listen(host, port)
    listener.set_inheritable(True)
    settings.DEMO = with_demo
    os.environ["TWINMARK_DEMO"] = "1" if with_demo else ""
    options = [f"--host={host}", f"--processes={processes}", f"--socket={listener.fileno()}"]
    gpus = [[f"--gpu={gpu}"] for gpu in visible_gpus()] or [[]]
    try:
        supervise(
            Command("twinmark-setup", ["set-up", address(host, listener.getsockname()[1])]),
            [
                Command("twinmark-web", ["web", *options]),
                Command("twinmark-worker", ["worker", "default"]),
                *(Command("twinmark-ml", ["worker", "ml", *gpu]) for gpu in gpus),
                Command("twinmark-sweep", ["sweeper"]),
            ],
        )
    finally:
        clear_socket()


@click.command("set-up", hidden=True)
@click.argument("url")
def set_up(url: str) -> None:
    """What `serve` must do in the database before its other processes start."""
    _prepare()
    with collector_paused():
        startup.migrate()
    if settings.DEMO:
        from webapp import demo

        demo.install()
    _announce(url)
    if settings.DEMO:
        click.echo(f"To try the demo, open {url} and pick a role.")
    if not availability.is_installed():
        click.echo(f"For neural models, run: {availability.INSTALL_COMMAND}")


@click.command()
@host_option
@port_option
@processes_option
@click.option("--socket", "descriptor", type=int, hidden=True)
def web(host: str, port: int, processes: int, descriptor: int | None) -> None:
    """Run the web server alone."""
    _prepare()
    if descriptor is None:
        listener = listen(host, port)
        _announce(address(host, listener.getsockname()[1]))
        descriptor = listener.detach()
    serve_web(descriptor, host, processes)


@click.command()
@click.argument("queue", type=click.Choice(list(POOLS)))
@click.option("--gpu", metavar="ID", help="The one GPU that it may use, by number or UUID.")
def worker(queue: str, gpu: str | None) -> None:
    """Run one worker alone: `ml` for models, `default` for all other jobs."""
    if gpu is not None:
        os.environ["CUDA_VISIBLE_DEVICES"] = gpu
    _prepare()
    if queue == "ml":
        host_predictor()
    work(queue)


@click.command()
def sweeper() -> None:
    """Run the sweeper alone. It hands on the jobs of workers that died."""
    _prepare()
    sweep_forever()


def _prepare() -> None:
    if is_supervised():
        end_with_supervisor()
    else:
        _check_broker()
        startup.migrate()


def _check_broker() -> None:
    if settings.BROKER_URL and not settings.BROKER_URL.startswith(
        ("redis://", "rediss://", "redis+socket://")
    ):
        raise InputError("TWINMARK_BROKER_URL must look like redis://host/0.")


def _announce(url: str) -> None:
    click.echo(f"Twinmark is at {url}")
    if needs_administrator():
        click.echo(
            f"Create the administrator with this one-time link: {url}{invite_administrator()}"
        )


COMMANDS = (serve, set_up, web, worker, sweeper)
