"""The settings that the code has: the flags that are also environment variables."""

import typer

from nertz.cli.commands import app

ROLES = ["gateway", "sequencer", "projector", "bots"]
SERVERS = ["serve", *ROLES]
COMMANDS = typer.main.get_command(app).commands


def settings_of(command) -> list:
    """With those of the commands under it."""
    below = getattr(command, "commands", {}).values()
    own = [flag for flag in command.params if flag.envvar]
    return own + [flag for each in below for flag in settings_of(each)]


def variables_of(*names: str) -> set[str]:
    return {flag.envvar for name in names for flag in settings_of(COMMANDS[name])}
