"""One real Valkey, Redis or Sentinel on a loopback port, which can be killed and frozen."""

import os
import random
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from nertz.embedded import find_server

WAIT_S_MAX = 90

DURABLE = """
appendonly yes
appendfsync always
save ""
maxmemory-policy noeviction
repl-diskless-sync-delay 0
"""

_handed_out: set[int] = set()


def lasting_port() -> int:
    """Below the range that connections are given, so that it is still free after a restart."""
    while True:
        port = random.SystemRandom().randrange(10_000, 30_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            if port not in _handed_out:
                _handed_out.add(port)
                return port


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline_s = time.monotonic() + WAIT_S_MAX
    while time.monotonic() < deadline_s:
        with suppress(redis.RedisError):
            if condition():
                return
        time.sleep(0.05)
    raise TimeoutError(f"Waited {WAIT_S_MAX} s for {what}.")


class Node:
    def __init__(self, folder: Path, settings: str, *, is_sentinel: bool = False) -> None:
        self.port = lasting_port()
        self._folder = folder / str(self.port)
        self._folder.mkdir(parents=True)
        # In a file, because the server writes its new role there after a failover.
        self._file = self._folder / "server.conf"
        self._file.write_text(f"bind 127.0.0.1\nport {self.port}\n{settings}\n")
        self._flags = ["--sentinel"] if is_sentinel else []
        self.client: Any = redis.Redis(
            "127.0.0.1",
            self.port,
            protocol=2,
            decode_responses=True,
            socket_timeout=5,
            retry=Retry(NoBackoff(), 0),
        )
        self.start()

    def start(self) -> None:
        program = find_server(say=lambda news: print(news, file=sys.stderr))
        with (self._folder / "server.log").open("ab") as log:
            self._process = subprocess.Popen(
                [str(program), str(self._file), *self._flags],
                cwd=self._folder,
                env=os.environ | {"LC_ALL": "C"},
                stdout=log,
                stderr=log,
            )

    def until_up(self) -> None:
        wait_for(self.client.ping, f"the server in {self._folder}")

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        self.client.close()

    def freeze(self) -> None:
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self._process.send_signal(signal.SIGCONT)

    def drop_clients(self) -> None:
        for kind in ("normal", "pubsub"):
            self.client.client_kill_filter(_type=kind)

    @property
    def replication(self) -> dict[str, Any]:
        return dict(self.client.info("replication"))

    def has_replicas(self, count: int) -> bool:
        info = self.replication
        links = [link for link in info.values() if isinstance(link, dict)]
        return info["role"] == "master" and [link["state"] for link in links] == ["online"] * count
