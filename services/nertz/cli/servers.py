"""`serve`, and the command of each role."""

from typing import TYPE_CHECKING

from nertz.cli import flags
from nertz.cli.stores import store_to_run, store_to_visit
from nertz.process.errors import OperatorError
from nertz.projector.retention import USUAL_RETENTION, Retention
from nertz.store.ids import DEFAULT_PARTITIONS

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
    trusted_proxies: flags.TrustedProxies = "",
    invite_code: flags.InviteCode = "",
    blocked_words: flags.BlockedWords = None,
    contact: flags.Contact = "",
    replicas: flags.Replicas = 0,
    partitions: flags.Partitions = 1,
    replay_days: flags.ReplayDays = flags.REPLAY_DAYS,
    memory_budget: flags.MemoryBudget = "",
    worker_count: flags.Workers = 1,
) -> None:
    """Run every role, on a store of its own unless one is given."""
    from nertz.cli import door, wiring, workers

    if replicas and not redis_url:
        raise OperatorError(
            "Its own store has no replica: leave out --replicas, or pass --redis-url."
        )
    retention = flags.read_retention(replay_days, memory_budget)
    front = door.open_door(
        host,
        port,
        lan,
        public_url,
        trusted_clients,
        trusted_proxies,
        invite_code,
        blocked_words,
        contact,
    )
    with store_to_run(redis_url, data, store_binary) as url:
        owns = not redis_url
        if worker_count > 1:
            workers.run(worker_count, url, front, replicas, partitions, retention, owns_store=owns)
        else:
            roles = wiring.ALL_ROLES
            wiring.run(url, roles, front, replicas, partitions, retention, owns_store=owns)


def gateway(
    host: flags.Host = LOOPBACK,
    lan: flags.Lan = False,
    port: flags.Port = 8000,
    public_url: flags.PublicUrl = None,
    redis_url: flags.RedisUrl = None,
    trusted_clients: flags.TrustedClients = "",
    trusted_proxies: flags.TrustedProxies = "",
    invite_code: flags.InviteCode = "",
    blocked_words: flags.BlockedWords = None,
    contact: flags.Contact = "",
    replicas: flags.Replicas = 0,
) -> None:
    """Serve the pages, the HTTP routes and the sockets."""
    from nertz.cli import door, wiring

    url = _required(redis_url)
    front = door.open_door(
        host,
        port,
        lan,
        public_url,
        trusted_clients,
        trusted_proxies,
        invite_code,
        blocked_words,
        contact,
    )
    wiring.run(url, ["gateway"], front, replicas)


def sequencer(
    redis_url: flags.RedisUrl = None,
    host: flags.Host = LOOPBACK,
    port: flags.HealthPort = None,
    replicas: flags.Replicas = 0,
    partitions: flags.Partitions = DEFAULT_PARTITIONS,
) -> None:
    """Judge intents, and write each table's log."""
    _run_role("sequencer", redis_url, host, port, replicas, partitions)


def projector(
    redis_url: flags.RedisUrl = None,
    host: flags.Host = LOOPBACK,
    port: flags.HealthPort = None,
    replicas: flags.Replicas = 0,
    replay_days: flags.ReplayDays = flags.REPLAY_DAYS,
    memory_budget: flags.MemoryBudget = "",
    rebuild: flags.Rebuild = False,
    data: flags.Data = None,
) -> None:
    """Keep the lobby, replays, profiles and ratings."""
    if rebuild:
        from nertz.cli import rebuilding

        with store_to_visit(redis_url, data) as url:
            rebuilding.run(url, replicas)
    else:
        retention = flags.read_retention(replay_days, memory_budget)
        _run_role("projector", redis_url, host, port, replicas, retention=retention)


def bots(
    redis_url: flags.RedisUrl = None,
    host: flags.Host = LOOPBACK,
    port: flags.HealthPort = None,
    replicas: flags.Replicas = 0,
) -> None:
    """Play the seats of house bots, and of people who are away."""
    _run_role("bots", redis_url, host, port, replicas)


def _run_role(
    role: "Role",
    redis_url: str | None,
    host: str,
    port: int | None,
    replicas: int,
    partitions: int = 1,
    retention: Retention = USUAL_RETENTION,
) -> None:
    from nertz.cli import door, wiring

    url, front = _required(redis_url), None if port is None else door.open_door(host, port)
    wiring.run(url, [role], front, replicas, partitions, retention)


def _required(redis_url: str | None) -> str:
    if not redis_url:
        raise OperatorError(
            "A role that runs alone needs a store: pass --redis-url redis://HOST:PORT, "
            "or run every role with `nertz serve`."
        )
    return redis_url
