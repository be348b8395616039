from importlib import import_module

import click

SUITES = (
    "files",
    "release",
    "server",
    "review",
    "editor",
    "study",
    "search",
    "live",
    "suggestions",
    "growth",
    "limits",
)


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
def main(suites: tuple[str, ...]) -> None:
    """Run some suites, or all, and print a Markdown table. Use an otherwise idle machine."""
    click.echo("| Measure | Result |\n|---|---|")
    for suite in suites or SUITES:
        for name, value, unit in import_module(f"benchmarks.{suite}").measure():
            figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
            click.echo(f"| {name} | {figure} {unit} |")


main()
