"""The servers that are compared, and what they need."""

import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from nertz.embedded import find_server
from nertz.embedded.conda_forge import fetch

HERE = Path(__file__).resolve().parent
TARGETS = ("floor", "colyseus", "colyseus-durable", "boardgame", "nertz")
NODE_PIN = "24.16.0"
INSTALL_S_MAX = 300


class Program(NamedTuple):
    name: str
    command: Sequence[object]
    env: dict[str, str]


def node_environment() -> dict[str, str]:
    """With the pinned Node and the pinned peers, which are installed if they are missing."""
    env = {"PATH": f"{fetch('nodejs', NODE_PIN, say=_say)}{os.pathsep}{os.environ['PATH']}"}
    manifest = (HERE / "package.json").read_bytes()
    version = hashlib.sha256(manifest).hexdigest()[:12]
    cache = Path(tempfile.gettempdir(), f"nertz-peers-{os.getuid()}-{version}")
    if not cache.exists():
        _say("Installing the peers; this happens once ...")
        # Built aside and renamed, so that an install cut short is never taken for a whole one.
        with tempfile.TemporaryDirectory(prefix="peers-") as scratch:
            staging = Path(scratch, "staging")
            staging.mkdir()
            (staging / "package.json").write_bytes(manifest)
            command = ["npm", "install", "--silent", "--ignore-scripts", "--no-package-lock"]
            subprocess.run(
                command, cwd=staging, env=os.environ | env, timeout=INSTALL_S_MAX, check=True
            )
            staging.rename(cache)
    return env | {"NODE_ENV": "production", "NODE_PATH": str(cache / "node_modules")}


def nertz(name: str, *arguments: object) -> Program:
    # A stray NERTZ_REDIS_URL would move the store out of the measured tree.
    env = {key: value for key, value in os.environ.items() if not key.startswith("NERTZ_")}
    return Program(name, [sys.executable, "-m", "nertz.cli", *arguments], env)


def durable_store(socket: Path) -> Program:
    command = [find_server(say=_say), "--port", 0, "--unixsocket", socket, "--dir", socket.parent]
    command += ["--save", "", "--appendonly", "yes", "--appendfsync", "always"]
    return Program("store", command, {})


def programs_of(target: str, port: int, scratch: Path) -> list[Program]:
    if target == "nertz":
        flags = ["--port", port, "--data", scratch / "data", "--trusted-clients", "127.0.0.0/8"]
        return [nertz(target, "serve", *flags)]
    if target == "floor":
        subprocess.run(["cc", "-O2", "-o", scratch / "floor", HERE / "servers/floor.c"], check=True)
        return [Program(target, [scratch / "floor", port], {})]
    node = ["node", HERE / "servers" / f"{target.removesuffix('-durable')}.js", port]
    if target != "colyseus-durable":
        return [Program(target, node, node_environment())]
    socket = scratch / "valkey.sock"
    return [durable_store(socket), Program(target, [*node, socket], node_environment())]


def _say(news: str) -> None:
    print(news, file=sys.stderr)
