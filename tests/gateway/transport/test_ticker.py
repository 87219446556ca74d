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


def times_of_ticks(delays_s):
    """The times of a member's ticks, if the loop is held up this long in the first of them."""
    member, delays_s = Member(), list(delays_s)

    def hold_up():
        if delays_s:
            loop._jumping.now_s += delays_s.pop(0)
        Member.on_tick(member)

    async def play():
        member.on_tick = hold_up
        Ticker().add(member)
        await asyncio.sleep(20 * TICK_S)

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        loop = runner.get_loop()
        runner.run(play())
    return member.times_s


def test_ticks_that_come_late_do_not_put_off_the_later_ones():
    assert times_of_ticks([0, 1.1 * TICK_S])[-1] == pytest.approx(times_of_ticks([])[-1])


def test_the_ticks_that_a_freeze_has_missed_are_not_made_up():
    _, *after = times_of_ticks([10 * TICK_S])
    assert min(later - earlier for earlier, later in pairwise(after)) >= TICK_S / 2 - 1e-6
