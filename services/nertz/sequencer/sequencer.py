"""One partition's loop: read a batch of intents, decide each in order, and commit the events.

`LeaseRunner` runs one of these for each partition whose lease this process holds. It decides
through `TableCache`, and commits through `LogWriter`.
"""

import asyncio
from dataclasses import dataclass
from typing import NoReturn

from nertz.process.clock import Clock
from nertz.process.meters import Meters, Outcome
from nertz.process.tasks import first_of
from nertz.rules.events import Refused
from nertz.sequencer.sweeper import Sweeper
from nertz.sequencer.table_cache import TableCache
from nertz.sequencer.timers import TimerQueue
from nertz.store.coordination.consumer import StreamItem
from nertz.store.errors import BrokenLogError
from nertz.store.ids import is_table_id, partition_of
from nertz.store.tables.deferred import NewerRecord
from nertz.store.tables.intent_stream import IntentRecord
from nertz.store.tables.log_writer import Decision, LogWriter

HITCH_MS = 400
"""A step that takes this much longer than it should was an outage, however short."""
WAKE_MS_MIN, WAKE_MS_MAX = 3, 500
AHEAD_MS_MAX = 60_000
"""An intent's stream id gives its time, unless it is further ahead than this. One damaged id
carries all the later ids of its stream with it."""


@dataclass(frozen=True)
class Sequencer:
    writer: LogWriter
    tables: TableCache
    timers: TimerQueue
    sweeper: Sweeper
    clock: Clock
    meters: Meters

    async def run(self) -> None:
        await self.start()
        self.sweeper.wait_for_heartbeats()
        with self.meters.following(("tables", "sequencer"), lambda: len(self.tables.held)):
            await first_of(self._keep_stepping(), self._end_reads_on_time())

    async def start(self) -> None:
        await self.writer.resume()
        await self.sweeper.resume()

    async def step(self, block_ms: int = 0) -> int:
        """Deals with one batch of intents, and returns how many it read."""
        # Read the next intents in the stream's order, and load any table that is not in memory.
        began_ms = self.timers.now_ms()
        items, is_caught_up = await self.writer.read_intents(block_ms)
        intents = self._with_times(items)
        sweep = await self.sweeper.read(is_caught_up)
        decisions = await self.tables.load([one.table for one, _ in intents] + sweep.tables)

        # Decide, in memory. A timer ends only once every intent that came before it is decided.
        of_intents = [self.tables.decide(one.table, one.input, at_ms) for one, at_ms in intents]
        decisions += of_intents + self.sweeper.decide(sweep)
        while is_caught_up and (ended := self.timers.pop_ended(began_ms)):
            decisions.append(self.tables.decide(*ended, self.clock.now_ms()))

        # Commit. THE SINGLE WRITER: this is the only call that adds events to a table's log.
        while broken := await self.writer.commit(decisions):
            error = BrokenLogError("Its log refused an entry.")
            decisions = [self.tables.set_aside(table, error) for table in broken]

        if intents:
            outcomes, times_ms = [*map(_outcome_of, of_intents)], [at_ms for _, at_ms in intents]
            self.meters.count_batch(outcomes, times_ms, self.clock.now_ms())
        self.tables.release_idle()
        return len(items)

    def _with_times(
        self, items: list[StreamItem[IntentRecord]]
    ) -> list[tuple[IntentRecord | NewerRecord, int]]:
        """Pairs each intent with its time, and drops any that is damaged or not for us."""
        now_ms, intents = self.clock.now_ms(), []
        for item in items:
            one = NewerRecord.of(item.newer) if item.newer else item.record
            if one and (one.table in self.tables.held or self._is_ours(one.table)):
                intents.append((one, item.at_ms if item.at_ms <= now_ms + AHEAD_MS_MAX else now_ms))
        return intents

    def _is_ours(self, table: str) -> bool:
        return is_table_id(table) and partition_of(table) == self.writer.partition

    async def _keep_stepping(self) -> NoReturn:
        while True:
            began_ms, block_ms = self.clock.steady_ms(), self._time_to_spare_ms()
            await self.step(block_ms)
            if (lost_ms := self.clock.steady_ms() - began_ms - block_ms) > HITCH_MS:
                self.timers.put_back(lost_ms)

    def _time_to_spare_ms(self) -> int:
        """How long the next read may wait for an intent."""
        if self.writer.milestones.can_catch_up:
            return 0
        return self.timers.next_in_ms(at_most_ms=self.sweeper.due_in_ms())

    async def _end_reads_on_time(self) -> NoReturn:
        """An idle server ends a blocked read up to 100 ms late, which a countdown would show."""
        while True:
            await asyncio.sleep((self.timers.next_in_ms(WAKE_MS_MAX) + WAKE_MS_MIN) / 1000)
            if self.writer.is_blocked and not self.timers.next_in_ms(WAKE_MS_MAX):
                await self.writer.wake()


def _outcome_of(decision: Decision) -> Outcome:
    if not decision.events:
        return "failed" if decision.fault else "ignored"
    if isinstance(first := decision.events[0], Refused):
        return "beaten" if first.code == "beaten" else "refused"
    return "applied"
