"""Where studies are asked for. Each is made once for all who ask, and small ones are kept."""

import asyncio
import hashlib

from nertz.gateway import limits
from nertz.gateway.limits import Allowance
from nertz.gateway.studies.jobs import Answer, Job, Study
from nertz.gateway.studies.lane import Lane

KEPT_MAX = 256
KEPT_BYTES_MAX = 32 * 1024
"""For one answer."""

_Key = tuple[Study, int, bytes]


class Desk:
    def __init__(self) -> None:
        # Two, so that opening a replay never waits for the luck of somebody else's.
        self._quick, self._slow = Lane(), Lane()
        self._under_way: dict[_Key, asyncio.Task[Answer]] = {}
        self._kept: dict[_Key, Answer] = {}

    async def ask(self, job: Job, allowance: Allowance) -> Answer:
        # In a thread, since megabytes take some milliseconds.
        digest = await asyncio.to_thread(hashlib.sha256, job.file)
        key = (job.study, job.hand, digest.digest())
        if answer := self._kept.pop(key, None):
            # Put back, so that the first is always the longest unused.
            self._kept[key] = answer
            return answer
        if key in self._under_way:
            return await asyncio.shield(self._under_way[key])
        is_slow = job.study == Study.LUCK
        with allowance.holding(limits.SLOW_STUDIES if is_slow else limits.QUICK_STUDIES):
            making = self._make(key, job, self._slow if is_slow else self._quick)
            self._under_way[key] = asyncio.create_task(making)
            return await asyncio.shield(self._under_way[key])

    async def _make(self, key: _Key, job: Job, lane: Lane) -> Answer:
        try:
            answer = await lane.do(job)
        finally:
            del self._under_way[key]
        # A completed file holds names, which must not outlast their owners.
        if answer.holds and job.study != Study.COMPLETED and len(answer.body) <= KEPT_BYTES_MAX:
            self._kept[key] = answer
            if len(self._kept) > KEPT_MAX:
                del self._kept[next(iter(self._kept))]
        return answer
