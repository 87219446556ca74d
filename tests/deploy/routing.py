"""What every shipped proxy must do with sockets, shown on gateways that only say who they are."""

import asyncio
import contextlib
import random
import ssl
from collections import Counter

import httpx
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve

from nertz.store.ids import ALPHABET, RANDOM_LETTERS
from tests.deploy.local import lasting_ports
from tests.support.waiting import PATIENCE_S, eventually

GATEWAYS = 3
_DICE = random.Random(0)
TABLES = ["".join(_DICE.choices(ALPHABET, k=RANDOM_LETTERS)) + "00" for _ in range(60)]
"""All of one partition, since a site can have more gateways than partitions."""


class Gateways(contextlib.AsyncExitStack):
    def __init__(self, hosts=("127.0.0.1",) * GATEWAYS) -> None:
        super().__init__()
        self.ports = lasting_ports(len(hosts))
        self.hosts = dict(zip(self.ports, hosts, strict=True))
        self.addresses = [f"{host}:{port}" for port, host in self.hosts.items()]
        self._servers = {}

    async def __aenter__(self):
        for port in self.ports:
            await self.start(port)
        return self

    async def start(self, port: int) -> None:
        def answer(connection, request):
            return None if "Upgrade" in request.headers else connection.respond(200, str(port))

        async def greet(connection):
            await connection.send(str(port))
            await connection.wait_closed()

        server = serve(greet, self.hosts[port], port, process_request=answer)
        self._servers[port] = await self.enter_async_context(server)

    async def stop(self, port: int) -> None:
        self._servers[port].close()
        await self._servers[port].wait_closed()


async def gateway_of(table: str, url: str, trust: ssl.SSLContext | None) -> int:
    address = f"{url.replace('http', 'ws', 1)}/ws/tables/{table}"
    async with connect(address, ssl=trust, proxy=None, open_timeout=PATIENCE_S) as socket:
        return int(await socket.recv())


async def check_routing(url: str, gateways: Gateways, trust: ssl.SSLContext | None = None) -> None:
    async def homes() -> list[int]:
        return await asyncio.gather(*(gateway_of(table, url, trust) for table in TABLES))

    async with httpx.AsyncClient(verify=trust or False, trust_env=False) as http:
        pages = set()

        async def all_serve_pages():
            if (answer := await http.get(f"{url}/lobby", timeout=PATIENCE_S)).is_success:
                pages.add(int(answer.text))
            return pages == set(gateways.ports)

        await eventually(all_serve_pages)

    first = await homes()
    assert await homes() == first
    assert set(first) == set(gateways.ports)
    retries = [gateway_of(f"{TABLES[0]}?attempt={number}", url, trust) for number in range(2, 22)]
    assert len(set(await asyncio.gather(*retries))) > 1

    [(busiest, _)] = Counter(first).most_common(1)
    await gateways.stop(busiest)
    without = await homes()
    assert await homes() == without
    assert [now != was for was, now in zip(first, without, strict=True)] == [
        was == busiest for was in first
    ]

    async def all_are_back():
        return await homes() == first

    await gateways.start(busiest)
    await eventually(all_are_back)
