"""The manifests' ingresses under real Traefik: `./run test tests/deploy/traefik.py`.

A stand-in for Kubernetes serves the manifests. This file's name keeps it out of the default run,
since Traefik is a large download. It needs Linux, for more loopback addresses than one.
"""

import asyncio
import base64
import contextlib
import itertools
import json
import re

import httpx
import pytest
import yaml

from tests.deploy.local import lasting_ports
from tests.deploy.programs import DEPLOY, output_of, program
from tests.deploy.routing import GATEWAYS, TABLES, Gateways, check_routing, gateway_of
from tests.support.proxies import NAME, Certificate, running
from tests.support.waiting import eventually
from tools.prepare import ROOT

FLAGS = re.findall(r"--providers\.[\w./=-]+", (ROOT / "docs/hosting.md").read_text())
KINDS = ["ConfigMap", "EndpointSlice", "Ingress", "IngressClass", "Namespace", "Node", "Secret"]
KINDS_BY_PLURAL = {re.sub("s$", "se", kind.lower()) + "s": kind for kind in [*KINDS, "Service"]}

pytestmark = pytest.mark.timeout(600)


class Cluster(Gateways):
    """Traefik, the gateways' pods, and as much of Kubernetes's API as Traefik reads."""

    def __init__(self, folder, flags: list[str], pods: int = GATEWAYS) -> None:
        super().__init__([f"127.0.0.{number + 1}" for number in range(pods)])
        self._folder, self._flags = folder, flags
        self.certificate = Certificate(folder)
        self._port, api_port = lasting_ports(2)
        self.url = f"https://{NAME}:{self._port}"
        self._traefik = httpx.AsyncClient(base_url=f"http://127.0.0.1:{api_port}", trust_env=False)
        self._watchers: list[asyncio.StreamWriter] = []
        self._versions = itertools.count(1)
        self._objects = self._first_objects()

    async def __aenter__(self):
        await super().__aenter__()
        await self.enter_async_context(self._traefik)
        api = await self.enter_async_context(
            await asyncio.start_server(self._answer, "127.0.0.1", 0)
        )
        endpoint = f"endpoint=http://127.0.0.1:{api.sockets[0].getsockname()[1]}"
        command = [
            program("traefik"),
            "--global.checkNewVersion=false",
            "--api.insecure",
            f"--entryPoints.traefik.address=127.0.0.1:{self._traefik.base_url.port}",
            f"--entryPoints.websecure.address=127.0.0.1:{self._port}",
            "--entryPoints.websecure.http.tls=true",
            f"--providers.kubernetesIngress.{endpoint}",
        ]
        if self._flags:
            command += [*self._flags, f"--providers.kubernetesIngressNGINX.{endpoint}"]
        await self.enter_async_context(running(command, self._folder, self._port))
        await self._until_listed(self.ports[0], True)
        return self

    async def start(self, port: int) -> None:
        await super().start(port)
        if self._watchers:
            await self._announce(port, True)

    async def stop(self, port: int) -> None:
        await super().stop(port)
        await self._announce(port, False)

    async def _announce(self, port: int, is_ready: bool) -> None:
        change = {"type": "MODIFIED", "object": self._endpoints(port, is_ready)}
        for watcher in self._watchers:
            watcher.write(json.dumps(change).encode() + b"\n")
        await self._until_listed(port, is_ready)

    async def _until_listed(self, port: int, is_listed: bool) -> None:
        async def has_happened():
            with contextlib.suppress(httpx.TransportError, ValueError):
                services = (await self._traefik.get("/api/http/services")).json()
                providers = {it["provider"] for it in services if f':{port}"' in json.dumps(it)}
                return len(providers) == (2 if self._flags else 1) * is_listed

        await eventually(has_happened)

    def _first_objects(self) -> list[dict]:
        """Ours, and what the operator and the cluster add."""
        built = output_of(program("kustomize"), "build", DEPLOY / "kubernetes")
        pem = base64.b64encode(self.certificate.file.read_bytes()).decode()
        return [
            *yaml.safe_load_all(built.replace("nertz.example.org", NAME)),
            {
                "kind": "IngressClass",
                "metadata": {"name": "traefik"},
                "spec": {"controller": "traefik.io/ingress-controller"},
            },
            {
                "kind": "Secret",
                "metadata": {"name": "nertz-tls", "namespace": "nertz"},
                "data": {"tls.crt": pem, "tls.key": pem},
            },
            *(self._endpoints(port, True) for port in self.ports),
        ]

    def _endpoints(self, port: int, is_ready: bool) -> dict:
        conditions = {"ready": is_ready, "serving": is_ready}
        return {
            "apiVersion": "discovery.k8s.io/v1",
            "kind": "EndpointSlice",
            "metadata": {
                "name": f"pod-{port}",
                "namespace": "nertz",
                "labels": {"kubernetes.io/service-name": "nertz-gateway"},
                "resourceVersion": str(next(self._versions)),
            },
            "ports": [{"name": "http", "port": port}],
            "endpoints": [{"addresses": [self.hosts[port]], "conditions": conditions}],
        }

    async def _answer(self, reader, writer) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, EOFError):
            url = httpx.URL((await reader.readuntil(b"\r\n\r\n")).split()[1].decode())
            if "sendInitialEvents" in url.params:
                writer.write(b"HTTP/1.0 400 List first\r\n\r\n")
                return
            writer.write(b"HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n")
            group, _, plural = url.path.rpartition("/")
            kind = KINDS_BY_PLURAL.get(plural)
            if "watch" in url.params:
                self._watchers += [writer] * (kind == "EndpointSlice")
                await reader.read()
            else:
                items = [it for it in self._objects if it["kind"] == kind]
                listed = {"apiVersion": group.split("/", 2)[-1], "kind": f"{kind}List"}
                writer.write(json.dumps({**listed, "items": items}).encode())


async def test_with_the_manuals_flags_traefik_routes_sockets_by_table(tmp_path):
    async with Cluster(tmp_path, FLAGS) as cluster:
        await check_routing(cluster.url, cluster, cluster.certificate.trust)


async def test_without_them_a_socket_goes_to_any_gateway(tmp_path):
    async with Cluster(tmp_path, []) as cluster:
        trust = cluster.certificate.trust
        reached = {await gateway_of(TABLES[0], cluster.url, trust) for _ in cluster.ports}

    assert reached == set(cluster.ports)
