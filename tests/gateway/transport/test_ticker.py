import asyncio
from collections import Counter
from itertools import pairwise

import pytest

from nertz.gateway.transport.ticker import GROUPS, TICK_S, Ticker
from tests.simulation.virtual_time import VirtualLoop


class Member:
    def __init__(self):
        self.times_s = []

    def on_tick(self):
        self.times_s.append(asyncio.get_running_loop().time())


@pytest.mark.parametrize("count", [1, 3, 4 * GROUPS])
def test_each_member_is_called_once_a_tick_in_small_groups_until_it_leaves(count):
    members, ticker = [Member() for _ in range(count)], Ticker()

    async def play():
        for _ in range(2):  # The second time, the ticker has stopped for want of members.
            groups = [ticker.add(member) for member in members]
            await asyncio.sleep(6 * TICK_S)
            for member, group in zip(members, groups, strict=True):
                group.discard(member)
            for member in members:
                gaps_s = [after - before for before, after in pairwise(member.times_s[-4:])]
                assert gaps_s == pytest.approx([TICK_S] * 3)
            assert max(Counter(member.times_s[-1] for member in members).values()) <= 4
            for member in members:
                member.times_s.clear()
            await asyncio.sleep(3 * TICK_S)
            assert not any(member.times_s for member in members)

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        runner.run(play())
