"""What a store's shards count of themselves, and of each process that logs in as its own user."""

import contextlib
import functools
import re
import socket
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tests.support.node import Node, wait_for

COMMANDS, SENT, RECEIVED, MESSAGES = "commands", "bytes sent", "bytes received", "messages"
READS = "reads"
"""A shard's reads from its connections."""
BUS = "bus bytes"
MAPS = "bytes of slot maps"
"""The part of a shard's bytes sent that answers CLUSTER SLOTS."""
SCRIPT = "lua"
OBSERVER = "default"

Counts = dict[str, Counter[str]]
"""By the name of a process or a shard."""

_LINE = re.compile(r'\+(\S+) \[\d+ (\S+)\] "([^"]*)" ?(.*)')
_WORD = re.compile(r'"((?:[^"\\]|\\.)*)"')


class Command(NamedTuple):
    at_s: float
    shard: int
    client: str
    """An address, or SCRIPT."""
    name: str
    words: list[str]


class Reading(NamedTuple):
    at_s: float
    counts: Counts
    users: dict[tuple[int, str], str]
    """By shard and address."""


class Window(NamedTuple):
    seconds: float
    counts: Counts
    commands: list[Command]

    def rate(self, who: str, measure: str) -> float:
        return self.counts[who][measure] / self.seconds


def shard_name(number: int) -> str:
    return f"shard-{number}"


def url_for(user: str, url: str, nodes: Sequence[Node]) -> str:
    """Makes a user, so that what it does is counted apart."""
    for node in nodes:
        node.client.execute_command("ACL", "SETUSER", user, "on", "nopass", "~*", "&*", "+@all")
    return url.replace("://", f"://{user}:any@")


def read(nodes: Sequence[Node]) -> Reading:
    """The counters so far. Those of a connection go with it, so none may close between readings."""
    reading = Reading(time.time(), defaultdict(Counter), {})
    for number, node in enumerate(nodes):
        shard = reading.counts[shard_name(number)]
        for client in node.client.client_list():
            if (user := client["user"]) != OBSERVER:
                reading.users[number, client["addr"]] = user
                into, out = int(client["tot-net-in"]), int(client["tot-net-out"])
                reading.counts[user].update({SENT: into, RECEIVED: out})
                shard.update({RECEIVED: into, SENT: out})
        stats = node.client.info("commandstats")
        shard[COMMANDS] = sum(stat["calls"] for stat in stats.values())
        shard[READS] = node.client.info("stats")["total_reads_processed"]
        if not node.client.info("cluster")["cluster_enabled"]:
            continue
        shard[MAPS] = stats["cmdstat_cluster|slots"]["calls"] * _map_bytes(node)
        bus = dict(re.findall(r"(\w+):(\d+)", node.client.execute_command("CLUSTER", "INFO")))
        if "cluster_stats_bytes_sent" not in bus:
            raise RuntimeError("This store does not count its bus's bytes: use Valkey 9.1.")
        shard[BUS] = sum(int(bus[f"cluster_stats_bytes_{way}"]) for way in ("sent", "received"))
    return reading


@functools.cache
def _map_bytes(node: Node) -> int:
    with socket.create_connection(("127.0.0.1", node.port)) as line, line.makefile("rb") as answers:
        line.sendall(b"CLUSTER SLOTS\r\nQUIT\r\n")
        return len(answers.read().removesuffix(b"+OK\r\n"))


def between(first: Reading, last: Reading, commands: Sequence[Command]) -> Window:
    """`commands` must go back to the processes' start, to tell who has subscribed to what."""
    if closed := first.users.keys() - last.users.keys():
        raise RuntimeError(f"{len(closed)} connections to the store closed, with their counts.")
    counts = {name: counted - first.counts[name] for name, counted in last.counts.items()}
    listeners: dict[str, set[tuple[int, str]]] = defaultdict(set)
    for command in commands:
        sender = (command.shard, command.client)
        is_counted = first.at_s <= command.at_s < last.at_s
        if is_counted and sender in last.users:
            counts[last.users[sender]][COMMANDS] += 1
        if command.name in ("SSUBSCRIBE", "SUBSCRIBE"):
            for channel in command.words:
                listeners[channel].add(sender)
        elif command.name in ("SUNSUBSCRIBE", "UNSUBSCRIBE"):
            for channel in command.words:
                listeners[channel].discard(sender)
        elif command.name in ("SPUBLISH", "PUBLISH") and is_counted:
            for listener in listeners[command.words[0]] & last.users.keys():
                counts[last.users[listener]][MESSAGES] += 1
                counts[shard_name(listener[0])][MESSAGES] += 1
    within = [command for command in commands if first.at_s <= command.at_s < last.at_s]
    return Window(last.at_s - first.at_s, counts, within)


class Monitor:
    """Every command that the shards run, from now until it is closed."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes = nodes
        self._lines: list[list[bytes]] = [[] for _ in nodes]
        self._sockets = [socket.create_connection(("127.0.0.1", node.port)) for node in nodes]
        for line, lines in zip(self._sockets, self._lines, strict=True):
            line.sendall(b"MONITOR\r\n")
            threading.Thread(target=_listen, args=(line, lines), daemon=True).start()
        wait_for(lambda: all(self._lines), "MONITOR to start")

    def commands(self) -> list[Command]:
        """All so far, in order of time."""
        mark = f"mark-{time.time()}"
        for node in self._nodes:
            node.client.echo(mark)
        wait_for(
            lambda: all(any(mark.encode() in line for line in lines) for lines in self._lines),
            "MONITOR to catch up",
        )
        return sorted(self._parsed(), key=lambda command: command.at_s)

    def close(self) -> None:
        for line in self._sockets:
            line.close()

    def _parsed(self) -> Iterator[Command]:
        for shard, lines in enumerate(self._lines):
            for line in list(lines):
                if found := _LINE.match(line.decode()):
                    at_s, client, name, rest = found.groups()
                    yield Command(float(at_s), shard, client, name.upper(), _WORD.findall(rest))


def _listen(line: socket.socket, lines: list[bytes]) -> None:
    with contextlib.suppress(OSError), line.makefile("rb") as incoming:
        for text in incoming:
            lines.append(text)
