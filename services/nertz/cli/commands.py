"""The tree of commands."""

import sys

import typer

from nertz.cli import admin, backup, loadtest, replay, servers, simulate, status
from nertz.process.errors import OperatorError

app = typer.Typer(
    help="Nertz and Dutch Blitz online.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (servers.serve, servers.gateway, servers.sequencer, servers.projector, servers.bots):
    app.command()(command)
app.command()(status.status)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(simulate.simulate)
app.command()(loadtest.loadtest)
app.add_typer(admin.app, name="admin")
app.add_typer(replay.app, name="replay")


def run() -> None:
    try:
        app(prog_name="nertz")
    except OperatorError as error:
        sys.exit(str(error))
