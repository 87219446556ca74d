"""One counted run on a site with as many gateways, sequencers, partitions and shards."""

import contextlib
import time
from collections import Counter
from typing import NamedTuple

import httpx

from bench.scale import traffic
from bench.scale.crowd import SEATS, Plan, Players
from bench.scale.traffic import Command, Monitor, Window, shard_name
from bench.site import Site
from nertz.store import keys
from nertz.store.ids import partition_of
from tests.support.rigs import ClusterRig

RULES = {"preset": "night-one", "countdown_s": 0}
NODE_TIMEOUT_MS = 15_000
"""The store's own default. The tests' rig has a tenth of it, and so ten times the gossip."""

QUIET_S = 0.5
IDLE_S = 5
RUSH_GAP_MS = 80
RUSHES_MAX = 20


class Counted(NamedTuple):
    idle: Window
    """With everyone seated, and nobody moving."""
    play: Window
    moves: Counter[str]
    """Each gateway's, sequencer's and shard's share of that play."""
    early_matches: int
    """That ended in that play. Each has the projector read a whole log, which swamps the bytes."""
    rush: Window
    """Fast play afterwards, since the other is too short for matches to end."""
    matches: int


def count_run(size: int, tables: int, seconds: float, gap_ms: float, is_spread: bool) -> Counted:
    with Site() as site:
        rig = site.enter_context(ClusterRig(site.folder, shards=size, replicas=0))
        shards = _arrange(rig)
        monitor = site.enter_context(contextlib.closing(Monitor(rig.nodes)))
        gateways = _start_roles(site, rig)
        plans = _plans(list(gateways), _open_tables(next(iter(gateways)), size, tables), is_spread)
        players = Players(site, plans)

        traffic.read(rig.nodes)  # The first asks more of the shards than the others do.
        time.sleep(QUIET_S)
        seated = traffic.read(rig.nodes)
        time.sleep(IDLE_S)
        idled = traffic.read(rig.nodes)
        seen = players.play(0, seconds, gap_ms).seen
        played = traffic.read(rig.nodes)
        if seen.answered < 1 or seen.dropped_sockets:
            raise RuntimeError("The site did not keep up: lower --tables, or raise --gap-ms.")
        moves, early_matches = players.moves(), players.ask("matches", int)
        matches = 0 if is_spread else _rush(players)
        rushed, commands = traffic.read(rig.nodes), monitor.commands()

    play = traffic.between(idled, played, commands)
    sequencers = _sequencers(size, play.commands, played.users)
    shares: Counter[str] = Counter()
    for move in moves:
        table, seat = divmod(move.player, SEATS)
        partition = partition_of(players.tables[table])
        gateway = gateways[plans[table].gateways[seat]]
        shares.update([gateway, sequencers[partition], shards[partition]])
    idle, rush = traffic.between(seated, idled, commands), traffic.between(played, rushed, commands)
    return Counted(idle, play, shares, early_matches, rush, matches)


def _rush(players: Players) -> int:
    """Plays until a match has ended for every four tables. Returns how many did."""
    before = players.ask("matches", int)
    for _ in range(RUSHES_MAX):
        players.play(0, 1, RUSH_GAP_MS)
        if 4 * (matches := players.ask("matches", int) - before) >= len(players.tables):
            break
    time.sleep(QUIET_S)
    return matches


def _arrange(rig: ClusterRig) -> list[str]:
    """Gives each shard one partition. Returns each partition's shard."""
    for node in rig.nodes:
        node.client.config_set("cluster-node-timeout", NODE_TIMEOUT_MS)
    streams = [keys.intents(partition) for partition in range(len(rig.nodes))]
    homes = [rig.primary_of(stream) for stream in streams]
    for partition, stream in enumerate(streams):
        if homes[partition] in homes[:partition]:
            homes[partition] = next(node for node in rig.nodes if node not in homes)
            rig.migrate(stream, homes[partition])
            rig.until_healthy()
    return [shard_name(rig.nodes.index(home)) for home in homes]


def _start_roles(site: Site, rig: ClusterRig) -> dict[str, str]:
    """Returns the gateways' names, by address."""

    def url_for(user: str) -> str:
        return traffic.url_for(user, rig.url, rig.nodes)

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
