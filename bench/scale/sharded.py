"""One counted run on a site with as many gateways, sequencers, partitions and shards."""

import contextlib
import time
from collections import Counter
from typing import NamedTuple

import httpx

from bench.peers.run import Opening, Seen
from bench.scale import traffic
from bench.scale.crowd import SEATS, Plan, Players
from bench.scale.site import Site
from bench.scale.traffic import Command, Counts, Monitor, shard_name
from nertz.store import keys
from nertz.store.ids import partition_of
from tests.support.rigs import ClusterRig

RULES = {"preset": "night-one", "countdown_s": 0}
NODE_TIMEOUT_MS = 15_000
"""The store's own default. The tests' rig has a tenth of it, and so ten times the gossip."""

QUIET_S = 0.5


class Counted(NamedTuple):
    counts: Counts
    moves: Counter[str]
    """Each gateway's, sequencer's and shard's share."""
    commands: list[Command]
    all_moves: int
    matches: int
    seconds: float


def count_run(size: int, tables: int, seconds: float, gap_ms: float, is_spread: bool) -> Counted:
    with Site() as site:
        rig = site.enter_context(ClusterRig(site.folder, shards=size, replicas=0))
        _arrange(rig)
        monitor = site.enter_context(contextlib.closing(Monitor(rig.nodes)))
        gateways = _start_roles(site, rig)
        plans = _plans(list(gateways), _open_tables(next(iter(gateways)), size, tables), is_spread)
        players = Players(site, plans)

        time.sleep(QUIET_S)
        first = traffic.read(rig.nodes)
        players.start(0, seconds, gap_ms)
        players.hear(Opening)
        seen = players.hear(Seen)
        last = traffic.read(rig.nodes)
        if seen.answered < 1 or seen.dropped_sockets:
            raise RuntimeError("The site did not keep up: lower --tables, or raise --gap-ms.")
        commands, moves, matches = monitor.commands(), players.moves(), players.ask("matches", int)

    in_window = [command for command in commands if first.at_s <= command.at_s < last.at_s]
    sequencers = _sequencers(size, in_window, last.users)
    shares: Counter[str] = Counter()
    for move in moves:
        table, seat = divmod(move.player, SEATS)
        partition = partition_of(players.tables[table])
        gateway = gateways[plans[table].gateways[seat]]
        shares.update([gateway, sequencers[partition], shard_name(partition)])
    counts = traffic.between(first, last, commands)
    return Counted(counts, shares, in_window, len(moves), matches, last.at_s - first.at_s)


def _arrange(rig: ClusterRig) -> None:
    """Gives partition n to shard n."""
    for partition, node in enumerate(rig.nodes):
        node.client.config_set("cluster-node-timeout", NODE_TIMEOUT_MS)
        if rig.primary_of(keys.intents(partition)) is not node:
            rig.migrate(keys.intents(partition), node)
            rig.until_healthy()


def _start_roles(site: Site, rig: ClusterRig) -> dict[str, str]:
    """Returns the gateways' names, by address."""

    def url_for(user: str) -> str:
        for node in rig.nodes:
            node.client.execute_command("ACL", "SETUSER", user, "on", "nopass", "~*", "&*", "+@all")
        return rig.url.replace("://", f"://{user}:any@")

    size, gateways = len(rig.nodes), {}
    for number in range(size):
        gateway, sequencer = f"gateway-{number}", f"sequencer-{number}"
        gateways[site.start_gateway(gateway, url_for(gateway))] = gateway
        site.start_role(sequencer, "sequencer", url_for(sequencer), partitions=size)
    for role in ("projector", "bots"):
        site.start_role(role, role, url_for(role))
    site.until_ready()
    return gateways


def _open_tables(address: str, partitions: int, each: int) -> list[str]:
    """In order of partition. A new table's is random, so some are opened in vain, and left."""
    opened: list[list[str]] = [[] for _ in range(partitions)]
    with httpx.Client(base_url=f"http://{address}", trust_env=False, timeout=30) as client:
        guest = client.post("/api/guests", json={"name": "Host"}).raise_for_status().json()
        client.headers["Authorization"] = f"Bearer {guest['token']}"
        while any(len(tables) < each for tables in opened):
            answer = client.post("/api/tables", json={"rules": RULES, "seats": SEATS})
            table = answer.raise_for_status().json()["table"]
            opened[partition_of(table)].append(table)
    return [table for tables in opened for table in tables[:each]]


def _plans(addresses: list[str], tables: list[str], is_spread: bool) -> list[Plan]:
    """Each gateway has as many sockets, and they are at tables of every partition."""
    steps = range(SEATS) if is_spread else [0] * SEATS
    return [
        Plan([addresses[(number + step) % len(addresses)] for step in steps], table)
        for number, table in enumerate(tables)
    ]


def _sequencers(
    size: int, commands: list[Command], users: dict[tuple[int, str], str]
) -> dict[int, str]:
    """Who holds each partition, going by who runs scripts on its lease."""
    partitions = {keys.lease(partition, "sequencer"): partition for partition in range(size)}
    held = {
        (partitions[key], users[command.shard, command.client])
        for command in commands
        if command.name.startswith(("EVAL", "FCALL"))
        for key in partitions.keys() & command.words
    }
    if not len(held) == len(dict(held)) == len(set(dict(held).values())) == size:
        raise RuntimeError(f"The sequencers did not keep one partition each: {sorted(held)}.")
    return dict(held)
