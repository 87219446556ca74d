"""A site as real processes, which the benchmarks see only from outside."""

import contextlib
import tempfile
import time
from pathlib import Path

from bench.peers.processes import Tree
from bench.peers.run import wait_until_ready
from bench.peers.targets import Program, durable_store, nertz
from tests.support.node import lasting_port, wait_for

BACK_ROLES = ("sequencer", "projector", "bots")
SETTLE_S = 2
"""For the roles to take their leases, and finish what they do only once."""


class Site(contextlib.ExitStack):
    """Leaving the `with` block stops every process, and deletes their files."""

    def __init__(self) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="scale-")))
        self.trees: dict[str, Tree] = {}
        self._ports: dict[str, int] = {}

    @property
    def servers(self) -> list[Tree]:
        return list(self.trees.values())

    def start_store(self) -> str:
        """One server that syncs each write, as `nertz serve` would run it. Returns its URL."""
        socket = self.folder / "store.sock"
        self._start(durable_store(socket))
        wait_for(socket.exists, "the store to listen")
        return f"unix://{socket}"

    def start_gateway(self, name: str, url: str, command: str = "gateway") -> str:
        """Returns its address."""
        port = self._ports[name] = lasting_port()
        flags = ["--redis-url", url, "--port", port, "--trusted-clients", "127.0.0.0/8"]
        self._start(nertz(name, command, *flags))
        return f"127.0.0.1:{port}"

    def start_role(self, name: str, role: str, url: str, partitions: int = 1) -> None:
        flags = ["--partitions", partitions] if role == "sequencer" else []
        self._start(nertz(name, role, "--redis-url", url, *flags))

    def start_the_rest(self, url: str, partitions: int = 1) -> None:
        """One of each role but the gateway. Returns once the site is ready."""
        for role in BACK_ROLES:
            self.start_role(role, role, url, partitions)
        self.until_ready()

    def serve(self, url: str) -> str:
        """Every role in one process. Returns its address, once it is ready."""
        address = self.start_gateway("serve", url, "serve")
        self.until_ready()
        return address

    def until_ready(self) -> None:
        for port in self._ports.values():
            wait_until_ready(port, self.servers)
        time.sleep(SETTLE_S)

    def kill(self, name: str) -> float:
        """With SIGKILL. Returns the moment."""
        tree, moment_s = self.trees.pop(name), time.monotonic()
        tree.root.kill()
        return moment_s

    def _start(self, program: Program) -> None:
        log = self.folder / f"{program.name}.log"
        self.trees[program.name] = self.enter_context(Tree(program.command, log, env=program.env))
