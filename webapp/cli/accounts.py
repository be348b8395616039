"""The command that lets someone back in."""

import click

from webapp import startup
from webapp.accounts.services import change_password


@click.command()
@click.argument("username")
def password(username: str) -> None:
    """Give someone a new password."""
    startup.migrate()
    new = click.prompt("New password", hide_input=True, confirmation_prompt=True)
    change_password(username=username, password=new)
    click.echo("The password is changed.")


COMMANDS = (password,)
