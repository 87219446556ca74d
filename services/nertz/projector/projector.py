"""One partition's milestones. Each write can be repeated, so a kill at any point is harmless."""

import asyncio
import logging

from nertz.rules.events import HandEnded, MatchEnded
from nertz.rules.view import View
from nertz.store.archive import Cover, PackedHand
from nertz.store.errors import StoreError
from nertz.store.leases import Lease
from nertz.store.lobby import Listing
from nertz.store.log import Standing
from nertz.store.milestones import Marked, Milestone, SetAside
from nertz.store.records import FormatError, unpack
from nertz.store.results import Summary
from nertz.store.site import Store

BLOCK_MS = 2000
CONFIRM_POLL_S = 0.01

log = logging.getLogger(__name__)


class Projector:
    def __init__(self, store: Store, lease: Lease) -> None:
        self._store = store
        self._milestones = store.milestones(lease)

    async def run(self) -> None:
        await self.start()
        while True:
            await self.step(BLOCK_MS)

    async def start(self) -> None:
        await self._milestones.resume()

    async def step(self, block_ms: int = 0) -> None:
        for _, record in await self._milestones.read(block_ms):
            try:
                marked = unpack(record, Marked).what
                if isinstance(marked, SetAside):
                    await self._store.lobby.remove(marked.table)
                elif await self._stands(marked):
                    await self._project(marked)
            except (StoreError, FormatError):
                raise
            except Exception:
                log.exception("A milestone was skipped")
        await self._milestones.trim_due(self._store.clock.now_ms())
        await self._milestones.commit()

    async def _stands(self, milestone: Milestone) -> bool:
        """Waits until replicas hold it, since a replay gives decks away. False if it is lost."""
        table, position = milestone.view.table, milestone.entry.position
        while True:
            standing = await self._store.logs.standing(table, position)
            if standing is not Standing.UNCONFIRMED:
                return standing is Standing.CONFIRMED
            await asyncio.sleep(CONFIRM_POLL_S)

    async def _project(self, milestone: Milestone) -> None:
        view = milestone.view
        hand_end = next((e for e in milestone.entry.events if isinstance(e, HandEnded)), None)
        match_end = next((e for e in milestone.entry.events if isinstance(e, MatchEnded)), None)
        if hand_end or match_end:
            hand = await self._pack(milestone, hand_end) if hand_end else None
            cover = Cover(view.rules, match_end.winner if match_end else None)
            await self._store.archive.put(view.table, view.match, cover, hand)
        if match_end:
            await self._store.results.add(_summary(milestone, match_end))

        if view.public and view.closed:
            await self._store.lobby.remove(view.table)
        elif view.public:
            await self._store.lobby.put(_listing(view))

        if view.closed:
            self._milestones.drop_later(view.table)
        elif milestone.is_checkpoint and milestone.entry.events[0].seq > 1:
            now_ms = self._store.clock.now_ms()
            self._milestones.trim_later(view.table, milestone.entry.events[-1].seq, now_ms)

    async def _pack(self, milestone: Milestone, end: HandEnded) -> PackedHand:
        view = milestone.view
        decks, events = await self._store.logs.hand(view.table, milestone.dealt_seq, end.seq)
        return PackedHand(view.hand, milestone.dealt_to, decks, events)


def _summary(milestone: Milestone, end: MatchEnded) -> Summary:
    view = milestone.view
    return Summary(
        table=view.table,
        match=view.match,
        rules=view.rules,
        public=view.public,
        fixed_decks=view.fixed_decks,
        ended_at_ms=end.at_ms,
        hands=view.hand if view.result else view.hand - 1,
        winner=end.winner,
        totals=end.totals,
        entrants=milestone.entrants,
    )


def _listing(view: View) -> Listing:
    people = [seat.name for seat in view.people().values()]
    bots = len(view.taken()) - len(people)
    return Listing(view.table, view.rules.preset, view.phase, len(view.seats), people, bots)
