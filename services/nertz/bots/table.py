"""The bots of one table. They follow the public feed, and queue up like anyone else."""

import asyncio
import random
from typing import NoReturn

from nertz.process.tasks import first_of
from nertz.rules.events import RulesChanged
from nertz.rules.inputs import BotPlay
from nertz.rules.intents import Move
from nertz.store.feed import Feed
from nertz.store.log import Entry
from nertz.store.site import Store
from nertz.strategy.bot import STAND_IN, Bot


async def play_table(store: Store, table: str, chance: random.Random) -> None:
    """Plays until it is cancelled, its feed is lost, or new rules may call for other seats."""
    loaded = await store.logs.load(table)
    if loaded is None:
        return
    # One for each seat, since any person may go away. It has watched their stock until then.
    bots = [Bot(number, STAND_IN, chance) for number in range(len(loaded.table.view.seats))]
    rules_changed = asyncio.Event()

    def show(entry: Entry) -> None:
        for event in entry.events:
            if isinstance(event, RulesChanged):
                rules_changed.set()
            for bot in bots:
                bot.see(event)

    feed = Feed(store.logs, loaded, show)
    playing = (_play_seat(store, feed, bot) for bot in bots)
    await first_of(feed.run(store.announcements), rules_changed.wait(), *playing)


async def _play_seat(store: Store, feed: Feed, bot: Bot) -> NoReturn:
    view, ledger = feed.table.view, feed.table.ledger
    while True:
        seat = view.taken().get(bot.seat)
        bot.level = (seat and seat.level) or STAND_IN
        was_playing = view.phase == "playing"
        await asyncio.sleep(bot.look_ms() / 1000 if was_playing else 0.1)

        seat = view.taken().get(bot.seat)
        if not (was_playing and view.phase == "playing") or seat is None or seat.is_present:
            continue
        if play := bot.choose(view):
            chosen = BotPlay(bot.seat, ledger.seats[bot.seat].last_seq, play)
            if isinstance(play, Move):
                await asyncio.sleep(bot.reach_ms() / 1000)
            await store.intents.append(view.table, chosen)
