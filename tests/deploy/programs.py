"""The deployments' own tools, from conda-forge."""

import os
import subprocess
from pathlib import Path

from nertz.embedded.conda_forge import fetch
from nertz.embedded.finding import PINNED
from tools.prepare import ROOT

DEPLOY = ROOT / "deploy"

PINS = {
    "actionlint": "1.7.12",
    "caddy": "2.11.2",
    "docker-compose": "5.5.1",
    "kustomize": "5.8.1",
    "nginx": "1.31.1",
    "traefik": "3.7.1",
    "valkey-server": PINNED.number,
}


def program(package: str) -> Path:
    return fetch(package, PINS[package], say=print) / package


def bare_environment() -> dict[str, str]:
    """So that no setting of the developer's own site counts."""
    return {"PATH": os.environ["PATH"]}


def output_of(*command: str | Path, env: dict[str, str] | None = None, cwd: Path = ROOT) -> str:
    """Fails with what the command said, if it failed."""
    done = subprocess.run(
        command, capture_output=True, text=True, cwd=cwd, env=bare_environment() | (env or {})
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
