"""Real, empty servers for the tests."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from nertz.embedded import find_server, local_store
from nertz.embedded.finding import PINNED

IMAGE = f"valkey/valkey:{PINNED.number}-alpine"
DOCKER_SOCKET = Path("/var/run/docker.sock")
DOCKER_ANSWER_S_MAX = 5
START_S_MAX = 30
POLL_S = 0.02
LAST_SLOT = 16383


@contextmanager
def single_store(folder: Path) -> Iterator[str]:
    """One server: in a container where there is a Docker engine, else the embedded one."""
    with _container() if _has_docker_engine() else local_store(folder, say=_say) as url:
        yield url


@contextmanager
def cluster_store(folder: Path) -> Iterator[str]:
    """A Cluster of one node that holds every slot, and so refuses cross-slot commands."""
    folder.mkdir(parents=True, exist_ok=True)
    program = find_server(say=_say)
    port, bus_port = free_ports(2)
    settings = (
        f"--bind 127.0.0.1 --port {port} --cluster-enabled yes --cluster-port {bus_port}"
        " --cluster-announce-ip 127.0.0.1 --appendonly yes --appendfsync always"
        " --maxmemory-policy noeviction"
    )
    log = folder / "server.log"
    with log.open("wb") as output:
        node = subprocess.Popen(
            [program, *settings.split(), "--save", ""],
            cwd=folder,
            env=os.environ | {"LC_ALL": "C"},
            stdout=output,
            stderr=output,
        )

    def wait_for(condition: Callable[[], object]) -> None:
        deadline_s = time.monotonic() + START_S_MAX
        while node.poll() is None and time.monotonic() < deadline_s:
            with suppress(redis.ConnectionError):
                if condition():
                    return
            time.sleep(POLL_S)
        raise RuntimeError(f"The Cluster node did not come up:\n{log.read_text()}")

    try:
        with redis.Redis("127.0.0.1", port, retry=Retry(NoBackoff(), 0)) as client:
            wait_for(client.ping)
            client.cluster("ADDSLOTSRANGE", 0, LAST_SLOT)
            wait_for(lambda: client.execute_command("CLUSTER INFO")["cluster_state"] == "ok")
        yield f"redis+cluster://127.0.0.1:{port}"
    finally:
        node.kill()
        node.wait()


def free_ports(count: int) -> list[int]:
    """Loopback ports that were free a moment ago, all different."""
    with ExitStack() as held:
        listeners = [
            held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [listener.getsockname()[1] for listener in listeners]


def _has_docker_engine() -> bool:
    if os.environ.get("TEST_STORE") == "embedded":
        return False
    if not (os.environ.get("DOCKER_HOST") or DOCKER_SOCKET.exists()):
        return False
    import docker

    try:
        with closing(docker.from_env(timeout=DOCKER_ANSWER_S_MAX)) as engine:
            return bool(engine.ping())
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def _container() -> Iterator[str]:
    from testcontainers.community.valkey import ValkeyContainer

    command = "valkey-server --appendonly yes --appendfsync always --maxmemory-policy noeviction"
    with ValkeyContainer(IMAGE).with_command(command) as container:
        yield f"redis://{container.get_host()}:{container.get_exposed_port()}"


def _say(message: str) -> None:
    print(message, file=sys.stderr)
