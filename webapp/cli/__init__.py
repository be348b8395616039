"""The `twinmark` command."""

import gc
import sys

import click
from django.db import OperationalError

from annotator.collector import collector_paused
from annotator.errors import InputError
from webapp import startup


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="twinmark")
def twinmark() -> None:
    """Annotate text twice, measure agreement, and adjudicate one gold corpus.

    Data lives in $TWINMARK_HOME. No command needs a running server.
    """


def main() -> None:
    with collector_paused():
        startup.load_django()
        # These import Django's models, which can be done only once it is loaded.
        from webapp.cli import agreement, corpus, models, review, serving

        # What is loaded by now lives as long as the process, so no collection need walk it.
        gc.freeze()

    for module in (serving, corpus, agreement, review, models):
        for command in module.COMMANDS:
            twinmark.add_command(command)
    try:
        twinmark(prog_name="twinmark", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(1)
    except click.Abort:
        sys.exit(130)
    except InputError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except OperationalError as error:
        sys.exit(f"The database cannot be used: {error}")
