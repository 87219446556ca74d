"""Lua scripts, and the lists of commands that some of them run in one atomic step."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from nertz.store.driver.resp import Arg

_READ_COMMANDS = Path(__file__).with_name("read_commands.lua").read_bytes()


class Script:
    """A Lua file that lies beside a module. A script cannot load a file, so one is pasted in."""

    def __init__(self, module_file: str, name: str) -> None:
        source = Path(module_file).with_name(name).read_bytes()
        self.source = source.replace(b"--include read_commands.lua", _READ_COMMANDS)
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest()


class Command(Struct):
    name: str
    key: str
    arguments: Sequence[Arg]

    @property
    def words(self) -> Sequence[Arg]:
        return self.name, self.key, *self.arguments


def flatten(commands: Sequence[Sequence[Arg]]) -> list[Arg]:
    """Turns commands' words into the arguments from which `read_commands.lua` gets them back."""
    args: list[Arg] = [len(commands)]
    for words in commands:
        args.append(len(words))
        args += words
    return args
