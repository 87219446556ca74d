"""Finds the work that no intent brings: tables to take over, dead gateways, and long deadlines."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nertz.process.clock import Clock
from nertz.rules.inputs import Disconnect, gateway_of
from nertz.sequencer.table_cache import LOADS_AT_ONCE, TableCache
from nertz.sequencer.table_state import TableState
from nertz.sequencer.timers import TimerQueue
from nertz.store.coordination.leases import Leases
from nertz.store.coordination.processes import ProcessList
from nertz.store.tables.log_writer import Decision, LogWriter
from nertz.store.tables.wakeups import WakeupIndex, Wakeups

SWEEP_MS = 1000
HEARTBEAT_WAIT_MS = 1500
"""A store that restarts forgets all heartbeats, so a new sequencer gives gateways time for one."""


class Sweep(NamedTuple):
    """What one step has read from the store."""

    taken_over: list[str]
    overdue: Sequence[str] = ()
    gateways: set[str] | None = None
    """The living gateways, or None if this step did not look."""

    @property
    def tables(self) -> list[str]:
        return [*self.taken_over, *self.overdue]


@dataclass
class Sweeper:
    writer: LogWriter
    tables: TableCache
    timers: TimerQueue
    wakeups: WakeupIndex
    leases: Leases
    processes: ProcessList
    clock: Clock

    def __post_init__(self) -> None:
        self._to_take_over: list[str] = []
        self._next_sweep_ms = self._heartbeats_due_ms = 0
        self._swept_at_ms = self.timers.now_ms()

    async def resume(self) -> None:
        active = await self.wakeups.active(self.writer.partition)
        self._to_take_over = sorted(active | await self.wakeups.with_bots(self.writer.partition))
        self.timers.give_grace(self._to_take_over)

    def wait_for_heartbeats(self) -> None:
        self._heartbeats_due_ms = self.clock.steady_ms() + HEARTBEAT_WAIT_MS

    def due_in_ms(self) -> int:
        return 0 if self._to_take_over else self._next_sweep_ms - self.clock.steady_ms()

    async def read(self, is_caught_up: bool) -> Sweep:
        """Reads what is due. Call it after reading intents, whose gateways had registered."""
        # A few at a time, so that after a takeover the tables that are played at come first.
        some = self._to_take_over[:LOADS_AT_ONCE]
        del self._to_take_over[:LOADS_AT_ONCE]
        if self.clock.steady_ms() < self._next_sweep_ms:
            return Sweep(some)
        if not is_caught_up:
            await self.writer.milestones.measure()
            return Sweep(some)
        self._next_sweep_ms = self.clock.steady_ms() + SWEEP_MS
        if self.tables.too_new:
            await self.processes.give_way("sequencer")
        # Side by side, since the batch that has been read waits for these.
        is_full, overdue, gateways, _ = await asyncio.gather(
            self.writer.is_full(),
            self.wakeups.overdue(self.writer.partition, self.clock.now_ms()),
            self.leases.living("gateway"),
            self.writer.milestones.measure(),
        )
        if is_full:
            # Nobody can move or reconnect, so the time since the last sweep does not count.
            self.timers.put_back(max(0, self.timers.now_ms() - self._swept_at_ms))
            self.writer.downtime.note_down()
            return Sweep(some)
        self._swept_at_ms = self.timers.now_ms()
        return Sweep(some, sorted(overdue), gateways)

    def decide(self, sweep: Sweep) -> list[Decision]:
        held, now_ms = self.tables.held, self.clock.now_ms()
        # A table that could not be loaded, as when its id is damaged, needs nothing more.
        missing = [table for table in sweep.tables if not self.tables.knows(table)]
        decisions = [Decision(table, wakeups=Wakeups()) for table in missing]
        if sweep.gateways is None:
            return decisions
        if self.clock.steady_ms() >= self._heartbeats_due_ms:
            decisions += self._disconnect(self.tables.gateways - sweep.gateways, now_ms)
        if not sweep.gateways:
            self.writer.downtime.note_down()
            return decisions
        self.writer.downtime.note_up(now_ms)
        return decisions + [self._expire(held[one], now_ms) for one in sweep.overdue if one in held]

    def _disconnect(self, dead_gateways: set[str], now_ms: int) -> list[Decision]:
        decisions = [
            self.tables.decide(state.id, Disconnect(socket), now_ms)
            for state in (list(self.tables.held.values()) if dead_gateways else ())
            for socket in state.sockets
            if gateway_of(socket) in dead_gateways
        ]
        self.tables.gateways -= dead_gateways
        return decisions

    def _expire(self, state: TableState, now_ms: int) -> Decision:
        held_until_ms = self.writer.downtime.held_until_ms(public=state.table.view.public)
        # An outage puts off all but a try's deadline, since its decks become public on time.
        ends_ms = {
            one: one.at_ms if one.kind == "try" else max(one.at_ms, held_until_ms)
            for one in state.deadlines
        }
        if ended := [one for one, at_ms in ends_ms.items() if at_ms <= now_ms]:
            return self.tables.decide(state.id, ended[0], now_ms)
        # With its old deadline it would be loaded at each sweep, and keep others waiting.
        due_ms = min(ends_ms.values(), default=None)
        return Decision(state.id, wakeups=state.wakeups._replace(deadline_ms=due_ms))
