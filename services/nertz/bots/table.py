"""The bots of one table. They follow the public feed, and queue up like anyone else."""

import asyncio
import random
from typing import NoReturn

from nertz.process.tasks import first_of
from nertz.rules.inputs import BotPlay
from nertz.rules.intents import Move
from nertz.store.feed import Feed
from nertz.store.log import Entry
from nertz.store.site import Store
from nertz.strategy.bot import STAND_IN, Bot


async def play_table(store: Store, table: str, chance: random.Random) -> None:
    """Plays until it is cancelled, or its feed is lost."""
    loaded = await store.logs.load(table)
    if loaded is None:
        return
    # One for each seat, since any person may go away. It has watched their stock until then.
    bots = [Bot(number, STAND_IN, chance) for number in range(len(loaded.table.view.seats))]

    def show(entry: Entry) -> None:
        for event in entry.events:
            for bot in bots:
                bot.see(event)

    feed = Feed(store.logs, loaded, show)
    await first_of(feed.run(store.announcements), *(_play_seat(store, feed, bot) for bot in bots))


async def _play_seat(store: Store, feed: Feed, bot: Bot) -> NoReturn:
    view, notes = feed.table.view, feed.table.ledger.seats[bot.seat]
    while True:
        seat = view.seats[bot.seat]
        bot.level = (seat and seat.level) or STAND_IN
        was_playing = view.phase == "playing"
        await asyncio.sleep(bot.look_ms() / 1000 if was_playing else 0.1)

        seat = view.seats[bot.seat]
        if not (was_playing and view.phase == "playing") or seat is None or seat.is_present:
            continue
        if play := bot.choose(view):
            chosen = BotPlay(bot.seat, notes.last_seq, play)
            if isinstance(play, Move):
                await asyncio.sleep(bot.reach_ms() / 1000)
            await store.intents.append(view.table, chosen)
