"""The port that a process listens on, and what it tells its operator about it."""

import socket
import sys
from pathlib import Path
from typing import NamedTuple

from nertz.cli.flags import read_contact, read_networks, read_public_url
from nertz.gateway.blocked_words import BlockedWords, read_blocked_words
from nertz.gateway.invitation import Invitation, digest_of
from nertz.gateway.links import Links, is_local_host, lan_address
from nertz.gateway.server import listen
from nertz.gateway.settings import Settings
from nertz.process.errors import OperatorError


class Door(NamedTuple):
    listener: socket.socket
    settings: Settings

    def directions(self) -> str:
        host, port, *_ = self.listener.getsockname()
        is_everywhere = host in ("0.0.0.0", "::")
        name = "127.0.0.1" if is_everywhere else f"[{host}]" if ":" in host else host
        lines = [f"Nertz is at http://{name}:{port}"]
        links = self.settings.links
        if links.lan_url:
            lines.append(f"On your home network it is at {links.lan_url}")
        if links.public_url:
            lines.append(f"Links to tables start with {links.public_url}")
        if len(lines) == 1 and is_local_host(host) and not is_everywhere:
            lines.append("Only this machine can reach it. To play with others, add --lan.")
        if self.settings.invitation:
            lines.append("It is invite-only. Send the code, or a link that ends with /#invite=CODE")
        return "\n".join(lines)


def open_door(
    host: str,
    port: int,
    lan: bool = False,
    public_url: str | None = None,
    trusted_clients: str = "",
    trusted_proxies: str = "",
    invite_code: str = "",
    blocked_words: Path | None = None,
    contact: str = "",
) -> Door:
    settings = Settings(
        links=Links(read_public_url(public_url)),
        trusted_clients=read_networks("--trusted-clients", trusted_clients),
        trusted_proxies=read_networks("--trusted-proxies", trusted_proxies),
        invitation=_invitation(invite_code),
        blocked_words=read_blocked_words(blocked_words) if blocked_words else BlockedWords(),
        contact=read_contact(contact),
    )
    host = host.strip().strip("[]").lower()
    if not lan:
        return Door(listen(host, port), settings)

    address = lan_address() if is_local_host(host) else host
    if address is None:
        raise OperatorError("This machine is on no network: connect it to one, or leave out --lan.")
    listener = listen("0.0.0.0", port)
    lan_url = f"http://{address}:{listener.getsockname()[1]}"
    return Door(listener, settings._replace(links=settings.links._replace(lan_url=lan_url)))


def _invitation(code: str) -> Invitation | None:
    if code and digest_of(code) == digest_of(""):
        raise OperatorError("--invite-code needs more than spaces and dashes.")
    return Invitation(digest_of(code)) if code else None


def listeners_for(first: socket.socket, workers: int) -> list[socket.socket]:
    """One for each worker, all on the port that `first` has taken."""
    if sys.platform != "linux":
        # Elsewhere SO_REUSEPORT sends every connection to one listener, so they share a queue.
        return [first] * workers
    # Only now: each server takes its port without this, and so a second one is refused.
    first.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    host, port, *_ = first.getsockname()
    return [first, *(listen(host, port, reuse_port=True) for _ in range(workers - 1))]
