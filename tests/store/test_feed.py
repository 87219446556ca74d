import contextlib

from nertz.process.tasks import in_background
from nertz.rules.intents import Flip
from nertz.store import keys
from nertz.store.feed import Feed
from nertz.store.log import PAGE_ENTRIES
from nertz.store.records import pack
from tests.support.waiting import eventually


async def new_feed(stepped, table):
    heard = []
    loaded = await stepped.store.logs.load(table)
    return Feed(stepped.store.logs, loaded, heard.append), heard


@contextlib.asynccontextmanager
async def following(stepped, table, feed):
    async with in_background(feed.run(stepped.store.announcements)):
        await eventually(lambda: subscribers(stepped, table))
        yield


def subscribers(stepped, table):
    return stepped.raw.pubsub_shardnumsub(keys.log(table))[0][1]


async def flip(stepped, table, times=1):
    for _ in range(times):
        await stepped.send(table, "ana", Flip)
    await stepped.settle()


async def caught_up(stepped, table, feed, heard):
    loaded = await stepped.store.logs.load(table)
    await eventually(lambda: feed.position == loaded.position)
    events = [event for entry in heard for event in entry.events]
    assert events == stepped.events(table)[-len(events) :]
    assert feed.table == loaded.table


async def test_a_feed_gets_what_came_before_it_subscribed_and_all_that_follows(stepped):
    table = await stepped.playing()
    feed, heard = await new_feed(stepped, table)
    await flip(stepped, table, PAGE_ENTRIES + 5)

    async with following(stepped, table, feed):
        await flip(stepped, table, 3)
        await caught_up(stepped, table, feed, heard)

    assert len(heard) == PAGE_ENTRIES + 8
    await eventually(lambda: not subscribers(stepped, table))


async def test_a_feed_that_loses_its_subscription_reads_the_log(stepped, raw):
    table = await stepped.playing()
    feed, heard = await new_feed(stepped, table)
    async with following(stepped, table, feed):
        raw.client_kill_filter(_type="pubsub")
        await flip(stepped, table)
        await caught_up(stepped, table, feed, heard)


async def test_an_announcement_out_of_turn_is_not_believed(stepped):
    table = await stepped.playing()
    feed, heard = await new_feed(stepped, table)
    await flip(stepped, table, 2)
    first, second = await stepped.store.logs.after(table, feed.position)

    for entry in (second, first, first):
        feed.hear(pack(entry))

    assert heard == [first]


async def test_a_feed_whose_position_has_gone_from_the_log_is_lost(stepped, raw):
    table = await stepped.playing()
    feed, heard = await new_feed(stepped, table)
    await flip(stepped, table, 2)
    raw.xtrim(keys.log(table), maxlen=1, approximate=False)

    await feed.run(stepped.store.announcements)

    assert (feed.is_lost, heard) == (True, [])
