"""A site as real processes, which the benchmarks see only from outside."""

import contextlib
import os
import signal
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import httpx

from bench.processes import Tree
from nertz.embedded.finding import find_server
from tests.support.node import lasting_port, wait_for

NERTZ = (sys.executable, "-m", "nertz.cli")
BACK_ROLES = ("sequencer", "projector", "bots")
READY_S_MAX = 300
SETTLE_S = 2
"""For the roles to take their leases, and finish what they do only once."""


def environment() -> dict[str, str]:
    """Ours without Nertz's settings: a stray NERTZ_REDIS_URL would point at another store."""
    return {name: value for name, value in os.environ.items() if not name.startswith("NERTZ_")}


class Site(contextlib.ExitStack):
    """Leaving the `with` block stops every process, and deletes their files."""

    def __init__(self) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="bench-")))
        self.store_socket = self.folder / "store.sock"
        self.trees: dict[str, Tree] = {}
        self._ports: list[int] = []

    @property
    def servers(self) -> list[Tree]:
        return list(self.trees.values())

    def start(self, name: str, command: Sequence[object], env: dict[str, str]) -> None:
        self.trees[name] = self.enter_context(Tree(command, self.folder / f"{name}.log", env=env))

    def new_port(self) -> int:
        """A port for an HTTP server, which `until_ready` will wait for."""
        self._ports.append(lasting_port())
        return self._ports[-1]

    def start_store(self) -> str:
        """One server that syncs each write, as `nertz serve` would run it. Returns its URL."""
        program = find_server(say=partial(print, file=sys.stderr))
        where = ["--port", 0, "--unixsocket", self.store_socket, "--dir", self.folder]
        durable = ["--save", "", "--appendonly", "yes", "--appendfsync", "always"]
        self.start("store", [program, *where, *durable], {})
        wait_for(self.store_socket.exists, "the store to listen")
        return f"unix://{self.store_socket}"

    def start_gateway(self, name: str, url: str) -> str:
        """Returns its address."""
        return self._start_trusting(name, "gateway", "--redis-url", url)

    def start_role(self, name: str, role: str, url: str, partitions: int = 1) -> None:
        flags = ["--partitions", partitions] if role == "sequencer" else []
        self.start(name, [*NERTZ, role, "--redis-url", url, *flags], environment())

    def start_the_rest(self, url: str, partitions: int = 1) -> None:
        """One of each role but the gateway. Returns once the site is ready."""
        for role in BACK_ROLES:
            self.start_role(role, role, url, partitions)
        self.until_ready()

    def serve(self, *flags: str, url: str | None = None, settle_s: float = SETTLE_S) -> str:
        """Every role in one process, on the store at `url` or its own. Returns its address."""
        store = ["--redis-url", url] if url else ["--data", str(self.folder / "data")]
        address = self._start_trusting("serve", "serve", *store, *flags)
        self.until_ready(settle_s=settle_s)
        return address

    def until_ready(self, settle_s: float = SETTLE_S) -> None:
        deadline_s = time.monotonic() + READY_S_MAX
        while not all(map(_is_ready, self._ports)):
            for server in self.servers:
                server.check_running()
            if time.monotonic() > deadline_s:
                raise self.servers[-1].failure(f"was not ready in {READY_S_MAX} s.")
            time.sleep(0.2)
        time.sleep(settle_s)

    def kill(self, name: str, number: int = signal.SIGKILL) -> float:
        """Returns the moment."""
        tree, moment_s = self.trees.pop(name), time.monotonic()
        tree.root.send_signal(number)
        return moment_s

    def _start_trusting(self, name: str, *arguments: str) -> str:
        """All of a benchmark's players have one address, so it is held to no limit."""
        port = self.new_port()
        flags = ["--port", port, "--trusted-clients", "127.0.0.0/8"]
        self.start(name, [*NERTZ, *arguments, *flags], environment())
        return f"127.0.0.1:{port}"


def _is_ready(port: int) -> bool:
    try:
        return httpx.get(f"http://127.0.0.1:{port}/readyz", trust_env=False).is_success
    except httpx.HTTPError:
        return False
