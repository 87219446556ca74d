"""The shipped Caddy and nginx files send a table's sockets to one gateway, while it lives."""

import pytest

from tests.deploy.caddyfile import shipped_caddy
from tests.deploy.local import lasting_ports
from tests.deploy.routing import Gateways, check_routing
from tests.support.proxies import NAME, Certificate, caddy, nginx, shipped_nginx

pytestmark = [
    pytest.mark.timeout(600),  # The first to run fetches the proxies.
    pytest.mark.parametrize("root", ["", "/games/nertz"]),
]


async def test_caddy_routes_sockets_by_table(root, tmp_path):
    [port] = lasting_ports(1)
    async with (
        Gateways() as gateways,
        caddy(tmp_path, port, shipped_caddy(port, gateways.addresses)),
    ):
        await check_routing(f"http://127.0.0.1:{port}{root}", gateways)


async def test_nginx_routes_sockets_by_table(root, tmp_path):
    [port], certificate = lasting_ports(1), Certificate(tmp_path)
    async with Gateways() as gateways:
        first, *others = gateways.addresses
        async with nginx(tmp_path, port, shipped_nginx(port, first, certificate, root, others)):
            await check_routing(f"https://{NAME}:{port}{root}", gateways, certificate.trust)
