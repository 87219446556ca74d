"""`serve`, and the command of each role."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from nertz.cli import flags
from nertz.process.errors import OperatorError

if TYPE_CHECKING:
    from nertz.store.leases import Role

# The servers take most of a second to import, which `--help` and the offline commands need not
# wait for. So `wiring` is imported where it is used.

LOOPBACK = "127.0.0.1"


def serve(
    host: flags.Host = LOOPBACK,
    lan: flags.Lan = False,
    port: flags.Port = 8000,
    public_url: flags.PublicUrl = None,
    data: flags.Data = None,
    redis_url: flags.RedisUrl = None,
    store_binary: flags.StoreBinary = None,
    trusted_clients: flags.TrustedClients = "",
) -> None:
    """Run every role in one process, on a store of its own unless one is given."""
    from nertz.cli import door, wiring

    front = door.open_door(host, port, lan, public_url, trusted_clients)
    with contextlib.nullcontext(redis_url) if redis_url else _own_store(data, store_binary) as url:
        wiring.run(url, wiring.ALL_ROLES, front, owns_store=not redis_url)


def gateway(
    host: flags.Host = LOOPBACK,
    lan: flags.Lan = False,
    port: flags.Port = 8000,
    public_url: flags.PublicUrl = None,
    redis_url: flags.RedisUrl = None,
    trusted_clients: flags.TrustedClients = "",
) -> None:
    """Serve the pages, the HTTP routes and the sockets."""
    from nertz.cli import door, wiring

    url = _required(redis_url)
    wiring.run(url, ["gateway"], door.open_door(host, port, lan, public_url, trusted_clients))


def sequencer(
    redis_url: flags.RedisUrl = None, host: flags.Host = LOOPBACK, port: flags.HealthPort = None
) -> None:
    """Judge intents, and write each table's log."""
    _run_role("sequencer", redis_url, host, port)


def projector(
    redis_url: flags.RedisUrl = None, host: flags.Host = LOOPBACK, port: flags.HealthPort = None
) -> None:
    """Keep the lobby, the replays and the results."""
    _run_role("projector", redis_url, host, port)


def bots(
    redis_url: flags.RedisUrl = None, host: flags.Host = LOOPBACK, port: flags.HealthPort = None
) -> None:
    """Play the seats of house bots, and of people who are away."""
    _run_role("bots", redis_url, host, port)


def _run_role(role: "Role", redis_url: str | None, host: str, port: int | None) -> None:
    from nertz.cli import door, wiring

    wiring.run(_required(redis_url), [role], None if port is None else door.open_door(host, port))


def _own_store(data: Path | None, binary: Path | None) -> contextlib.AbstractContextManager[str]:
    from nertz.embedded import default_data, local_store

    folder = data.expanduser() if data else default_data()
    return local_store(folder, binary=binary, say=lambda news: print(news, file=sys.stderr))


def _required(redis_url: str | None) -> str:
    if not redis_url:
        raise OperatorError(
            "A role that runs alone needs a store: pass --redis-url redis://HOST:PORT, "
            "or run every role with `nertz serve`."
        )
    return redis_url
