"""The address that goes in a link, so that the link works for whoever gets it."""

import re
from collections.abc import Iterable
from ipaddress import ip_address, ip_network
from typing import NamedTuple

import ifaddr
import segno
from starlette.requests import HTTPConnection

_HOST = re.compile(r"(?P<name>[a-z0-9._-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?")

# In the order of how likely each is to be the home network.
_HOME_NETWORKS = [ip_network(net) for net in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_VIRTUAL_ADAPTERS = (
    "docker",
    "br-",
    "bridge",
    "veth",
    "virbr",
    "vbox",
    "vmnet",
    "tun",
    "utun",
    "wg",
    "tailscale",
)


class Origin(NamedTuple):
    url: str
    is_local: bool
    """Whether only this machine can open it."""


class Links(NamedTuple):
    public_url: str | None = None
    lan_url: str | None = None

    def origin(self, request: HTTPConnection) -> Origin:
        if self.public_url:
            return Origin(self.public_url, is_local=False)
        asked = asked_origin(request)
        return Origin(self.lan_url, is_local=False) if asked.is_local and self.lan_url else asked

    def table(self, request: HTTPConnection, table: str) -> str:
        return f"{self.origin(request).url}/t/{table}"


def qr_code(url: str) -> segno.QRCode:
    # A fixed mask: trying all eight is most of the work.
    return segno.make_qr(url, error="m", mask=2)


def asked_origin(request: HTTPConnection) -> Origin:
    """The address by which this visitor came, through a tunnel or not.

    Anyone can forge these headers, but the result is only ever shown back to the one who did.
    """
    scheme = "https" if _first_value(request, "x-forwarded-proto") == "https" else "http"
    for header in ("x-forwarded-host", "host"):
        if host := _HOST.fullmatch(_first_value(request, header)):
            return Origin(f"{scheme}://{host[0]}", is_local_host(host["name"]))
    _, port = request.scope["server"]
    return Origin(f"http://localhost:{port}", is_local=True)


def is_local_host(name: str) -> bool:
    try:
        address = ip_address(name.strip("[]"))
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def lan_address() -> str | None:
    return likeliest_lan_address(
        (adapter.name, ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    )


def likeliest_lan_address(adapters: Iterable[tuple[str, str]]) -> str | None:
    """Of the IPv4 addresses of named adapters, the one that a phone on the Wi-Fi can reach."""

    def unlikeliness(adapter: tuple[str, str]) -> tuple[bool, list[bool]]:
        name, address = adapter
        outside = [ip_address(address) not in network for network in _HOME_NETWORKS]
        return name.startswith(_VIRTUAL_ADAPTERS), outside

    usable = [
        (name, address)
        for name, address in adapters
        if not (ip_address(address).is_loopback or ip_address(address).is_link_local)
    ]
    return min(usable, key=unlikeliness)[1] if usable else None


def _first_value(request: HTTPConnection, header: str) -> str:
    return request.headers.get(header, "").split(",")[0].strip().lower()
