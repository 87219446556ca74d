"""The servers that are compared, and what they need."""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.site import Site
from nertz.embedded.conda_forge import fetch
from nertz.store.ids import DEFAULT_PARTITIONS

HERE = Path(__file__).resolve().parent
TARGETS = ("floor", "colyseus", "colyseus-durable", "boardgame", "nertz", "nertz-apart")
NODE_PIN = "24.16.0"
INSTALL_S_MAX = 300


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


def start_target(site: Site, target: str) -> str:
    """Returns the server's address, once it is ready."""
    if target == "nertz":
        return site.serve(settle_s=0)
    if target == "nertz-apart":
        url = site.start_store()
        address = site.start_gateway("gateway", url)
        site.start_the_rest(url, DEFAULT_PARTITIONS)
        return address
    port = site.new_port()
    if target == "floor":
        floor = site.folder / "floor"
        subprocess.run(["cc", "-O2", "-o", floor, HERE / "servers/floor.c"], check=True)
        site.start(target, [floor, port], {})
    else:
        node = ["node", HERE / "servers" / f"{target.removesuffix('-durable')}.js", port]
        if target.endswith("-durable"):
            site.start_store()
            node.append(site.store_socket)
        site.start(target, node, node_environment())
    site.until_ready(settle_s=0)
    return f"127.0.0.1:{port}"


def _say(news: str) -> None:
    print(news, file=sys.stderr)
