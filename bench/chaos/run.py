"""Bots play on real processes through one fault after another, and then everything is checked."""

import asyncio
import contextlib
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bench.chaos.faults import Fault, Faults
from bench.chaos.fleet import Fleet
from bench.chaos.players import Player, seat_a_table
from nertz.client import Pause
from nertz.process.tasks import first_of
from nertz.rules import events
from nertz.store.opening import open_store
from nertz.store.site import Store
from tests.support.audit import BrokenPromiseError, Log
from tests.support.rigs import ClusterRig, Rig, SentinelRig

RIGS: dict[str, Callable[[Path], Rig]] = {
    "single": Rig,
    "sentinel": SentinelRig,
    "cluster": ClusterRig,
}
RECOVERY_S_MAX = 60


@dataclass
class Report:
    faults: Counter[str] = field(default_factory=Counter)
    pauses_s: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """For each fault that came alone, the longest that any player then waited for an outcome."""
    events: int = 0
    hands: int = 0
    matches: int = 0
    sockets: int = 0


@dataclass
class Plan:
    store: str
    tables: int
    faults: int
    seed: int
    only: str = ""
    """A part of the names of the faults to use."""


async def run_chaos(plan: Plan, folder: Path, say: Callable[[str], None]) -> Report:
    """Raises BrokenPromiseError if anything was lost, repeated or reordered."""
    chance, report = random.Random(plan.seed), Report()
    async with contextlib.AsyncExitStack() as stack:
        rig = stack.enter_context(RIGS[plan.store](folder))
        fleet = Fleet(rig.url, int(rig.replicas > 0), folder)
        stack.push_async_callback(fleet.stop)
        await fleet.start()
        players: list[Player] = []
        for _ in range(plan.tables):
            players += await seat_a_table(stack, fleet, chance)

        async def do_harm() -> None:
            await _until_all_play(players)
            for faults in _rounds(Faults(fleet, rig, chance), plan, chance):
                pause_s = await _suffer(faults, rig, players)
                report.faults.update(faults.keys())
                if len(faults) == 1:
                    report.pauses_s[next(iter(faults))].append(pause_s)
                say(f"{report.faults.total():4} {' + '.join(faults)}: {pause_s:.2f} s")

        await first_of(do_harm(), *(player.play() for player in players))
        await _come_to_rest(players)
        async with open_store(rig.url) as store:
            await _audit(store, players, report)
        if "Traceback" in fleet.log.read_text():
            raise BrokenPromiseError(f"A service raised an error: see {fleet.log}.")
    return report


def _rounds(faults: Faults, plan: Plan, chance: random.Random) -> Iterator[dict[str, Fault]]:
    """Each kind once, in random order; three times more, three at a time; and so on."""
    everything = faults.of_services() | faults.of_the_store()
    names = [name for name in everything if any(part in name for part in plan.only.split(","))]
    left, passes = plan.faults, 0
    while left > 0:
        waiting, most = chance.sample(names, len(names)), 1 if passes % 4 == 0 else 3
        passes += 1
        while waiting and left > 0:
            # At most one for each role and one for the store, or nothing would be left to go on.
            victims = {_victim(name, faults): name for name in waiting}
            together = list(victims.values())[:most]
            waiting = [name for name in waiting if name not in together]
            left -= len(together)
            yield {name: everything[name] for name in together}


def _victim(name: str, faults: Faults) -> str:
    return "store" if name in faults.of_the_store() else name.partition(":")[0]


async def _suffer(faults: dict[str, Fault], rig: Rig, players: list[Player]) -> float:
    for player in players:
        player.worst_wait_s = 0
    await asyncio.gather(*(fault() for fault in faults.values()))
    await asyncio.gather(asyncio.to_thread(rig.until_healthy), _until_all_play(players))
    return max(player.worst_wait_s for player in players)


async def _until_all_play(players: list[Player]) -> None:
    since_s = time.monotonic()
    await _until(lambda: all(p.answered_at_s > since_s for p in players), "every player to play on")


async def _come_to_rest(players: list[Player]) -> None:
    """Pauses every hand, so that the logs stop growing and the clients have heard it all."""
    for _ in range(2):
        await asyncio.gather(*(player.table.send(Pause()) for player in players))
    await asyncio.sleep(3)  # Read models may lag by 2 s.


async def _audit(store: Store, players: list[Player], report: Report) -> None:
    by_table = defaultdict(list)
    for player in players:
        by_table[player.history.table].append(player.history)
    for table, histories in by_table.items():
        log = await Log.read(store, table)
        log.audit(histories)
        kinds = Counter(map(type, log.events))
        if kinds[events.Away] or kinds[events.Left]:
            raise BrokenPromiseError(f"Table {table}: an outage cost someone their place.")

        matches = [
            await store.archive.get(table, n + 1) for n in range(kinds[events.MatchEnded] + 1)
        ]
        hands = sum(len(match.hands) for match in matches if match)
        [career] = (await store.careers.of([histories[0].player or ""])).values()
        results = career.matches
        if (hands, results) != (kinds[events.HandEnded], kinds[events.MatchEnded]):
            raise BrokenPromiseError(f"Table {table}: its replays or results differ from its log.")
        report.events += len(log.events)
        report.hands += hands
        report.matches += results
        report.sockets += kinds[events.Connected]


async def _until(holds: Callable[[], bool], what: str) -> None:
    deadline_s = time.monotonic() + RECOVERY_S_MAX
    while not holds():
        if time.monotonic() > deadline_s:
            raise BrokenPromiseError(f"Waited {RECOVERY_S_MAX} s for {what}.")
        await asyncio.sleep(0.05)
