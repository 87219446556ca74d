"""`./run test --containers`: the built image, under the real compose file."""

import asyncio
import os
import secrets
import subprocess

import httpx
import pytest
from testcontainers.compose import DockerCompose

from tests.deploy.local import lasting_ports
from tests.deploy.match import play_through_restarts
from tests.support.stores import has_docker_engine
from tests.support.waiting import eventually
from tools.prepare import ROOT


class Containers(DockerCompose):
    def ask(self, *words):
        subprocess.run([*self.docker_compose_command(), *words], cwd=ROOT, check=True)


class Restarts:
    def __init__(self, containers):
        self._containers = containers

    async def stop(self, name):
        await asyncio.to_thread(self._containers.ask, "stop", name)

    async def start(self, name):
        await asyncio.to_thread(self._containers.ask, "up", "--wait", "--no-deps", name)


@pytest.fixture
def containers(tmp_path, monkeypatch):
    if not has_docker_engine():
        message = (
            "--containers needs a Docker engine, and none answers: start one, or set DOCKER_HOST."
        )
        pytest.fail(message, pytrace=False)
    for name in [name for name in os.environ if name.startswith(("NERTZ_", "COMPOSE_"))]:
        monkeypatch.delenv(name)
    http, https, prometheus = lasting_ports(3)
    project = f"nertz-test-{secrets.token_hex(4)}"
    (tmp_path / ".env").write_text(f"""
        COMPOSE_PROJECT_NAME={project}
        NERTZ_HTTP_PORT=127.0.0.1:{http}
        NERTZ_HTTPS_PORT=127.0.0.1:{https}
        NERTZ_PROMETHEUS_PORT={prometheus}
    """)
    compose = Containers(ROOT, build=True, env_file=str(tmp_path / ".env"), profiles=["prometheus"])
    # Its volumes are deleted at the end, so it must not be a real site's project.
    assert compose.get_config()["name"] == project
    with compose:
        yield compose
        compose.ask("logs")
        compose.ask("down", "--rmi", "local")


@pytest.mark.timeout(1200)
async def test_a_match_on_the_built_image_outlives_a_restart_of_each_container(containers):
    site = f"http://127.0.0.1:{containers.get_service_port('caddy', 80)}"
    prometheus = f"http://127.0.0.1:{containers.get_service_port('prometheus', 9090)}"

    await play_through_restarts(site, Restarts(containers))

    assert containers.exec_in_container(["id", "-u"], "gateway-1")[0].strip() == "10001"
    async with httpx.AsyncClient() as http:
        assert (await http.get(f"{site}/metrics")).status_code == 404

        async def all_are_scraped():
            targets = (await http.get(f"{prometheus}/api/v1/targets")).json()["data"]
            return {target["health"] for target in targets["activeTargets"]} == {"up"}

        await eventually(all_are_scraped, patience_s=90)
