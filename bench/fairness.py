"""Simulates two equal bots, one nearer to the server than the other, and counts what that decides.

A delay is a round trip, half of it each way. Each bot chooses from the events that have reached it,
and the real rules judge its plays as they arrive. As on the page, a bot does not wait for an answer
before it looks for its next play, unless it has turned up a card that has never shown: only the
server knows that one. Each deal is played with equal delays, and then with each seat far away.
"""

import argparse
import copy
import heapq
import itertools
import math
import random
import statistics
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from bench.peers.figures import markdown
from nertz.rules import timers
from nertz.rules.cards import Card
from nertz.rules.events import Event, Flipped, Moved, Refused
from nertz.rules.fold import fold
from nertz.rules.inputs import BotPlay, Open
from nertz.rules.intents import Move, Opponent, Play
from nertz.rules.judge import Cause, Deal, judge
from nertz.rules.rule_checks import read_rules
from nertz.rules.table import new_table
from nertz.strategy.bot import Bot
from nertz.strategy.skills import SKILLS

NEAR_MS = 20
RULES = read_rules({"preset": "classic", "countdown_s": 0})

Counts = dict[str, float]


class Hand:
    """One hand at two seats. The seed settles the decks, and each bot's random numbers."""

    def __init__(self, seed: str, level: Opponent, delays_ms: Sequence[int], waits: bool) -> None:
        self.races: list[tuple[int, bool]] = []
        """The winner of each race, and whether the loser had played first."""
        self._delays_ms, self._waits = delays_ms, waits
        self._table, self._shuffle = new_table("fairness"), random.Random(seed).shuffle
        self._bots = [Bot(seat, level, random.Random(f"{seed} {seat}")) for seat in (0, 1)]
        self._now_ms = 0.0
        self._agenda: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._sent_ms: dict[tuple[int, Card], float] = {}

        opening = self._judge(Open(RULES, 2, bots=[level, level])) + self._judge(Deal())
        if self._table.view.phase == "countdown":
            opening += self._judge(timers.countdown(RULES))
        self._views = [copy.deepcopy(self._table.view) for _ in self._bots]
        dealt = self._table.view.taken().values()
        self._shown = [{seat.pile.top, *itertools.chain(*seat.work), None} for seat in dealt]
        for bot in self._bots:
            for event in opening:
                bot.see(event)
            # Pages start together, by the server's clock.
            self._after(bot.look_ms(), partial(self._choose, bot))

    def play(self) -> dict[int, int]:
        """Returns the scores."""
        view = self._table.view
        while view.in_hand:
            self._now_ms, _, step = heapq.heappop(self._agenda)
            step()
        assert view.result
        return view.result.scores

    def _choose(self, bot: Bot) -> None:
        if play := bot.choose(self._views[bot.seat]):
            reach_ms = bot.reach_ms() if isinstance(play, Move) else 0
            self._after(reach_ms, partial(self._send, bot, play))
        else:
            self._after(bot.look_ms(), partial(self._choose, bot))

    def _send(self, bot: Bot, play: Play) -> None:
        if isinstance(play, Move):
            self._sent_ms[bot.seat, play.card] = self._now_ms
        self._after(self._delays_ms[bot.seat] / 2, partial(self._arrive, bot, play))

    def _arrive(self, bot: Bot, play: Play) -> None:
        seat, one_way_ms = bot.seat, self._delays_ms[bot.seat] / 2
        events = self._judge(BotPlay(seat, self._table.bookkeeping.seats[seat].last_seq, play))
        for hearer in self._bots:
            self._after(self._delays_ms[hearer.seat] / 2, partial(self._hear, hearer, events))
        match events, play:
            case [Refused(winner=int(winner)), *_], Move(card=card):
                self.races.append((winner, self._sent_ms[seat, card] < self._sent_ms[winner, card]))

        shows = {event.shows for event in events if isinstance(event, Moved | Flipped)}
        must_wait = self._waits and not shows <= self._shown[seat]
        self._shown[seat] |= shows
        # Otherwise the look began as the play was sent. It outlasts the trip, so by its end the
        # answer has come, and the bot's view is the one that the page would have predicted.
        look_ms = bot.look_ms() + (one_way_ms if must_wait else -one_way_ms)
        if look_ms < one_way_ms:
            raise ValueError("This level looks for less time than the round trip takes.")
        self._after(look_ms, partial(self._choose, bot))

    def _hear(self, bot: Bot, events: list[Event]) -> None:
        for event in events:
            fold(self._views[bot.seat], event)
            bot.see(event)

    def _judge(self, cause: Cause) -> list[Event]:
        return judge(self._table, cause, round(self._now_ms), self._shuffle).events

    def _after(self, wait_ms: float, step: Callable[[], None]) -> None:
        heapq.heappush(self._agenda, (self._now_ms + wait_ms, next(self._order), step))


def count_deal(seed: str, level: Opponent, fars_ms: Sequence[int], waits: bool) -> list[Counts]:
    """Plays a deal from both sides at each delay. All is counted for the nearer seat."""

    def played(delays_ms: list[int]) -> tuple[list[tuple[int, bool]], list[int]]:
        hand = Hand(seed, level, delays_ms, waits)
        scores = hand.play()
        return hand.races, [scores[0] - scores[1], scores[1] - scores[0]]

    def won(lead: int) -> float:
        return 0.5 if lead == 0 else lead > 0

    control = played([NEAR_MS, NEAR_MS])
    counted = []
    for far_ms in fars_ms:
        counts: Counts = defaultdict(float)
        for near, delays_ms in enumerate(([NEAR_MS, far_ms], [far_ms, NEAR_MS])):
            races, leads = control if far_ms == NEAR_MS else played(delays_ms)
            gain = won(leads[near]) - won(control[1][near])
            found = dict[str, float](
                hands=1,
                races=len(races),
                races_won=sum(winner == near for winner, _ in races),
                races_decided=races.count((near, True)),
                hands_won=won(leads[near]),
                gained=max(gain, 0),
                lost=max(-gain, 0),
                net=gain,
                lead=leads[near],
            )
            for name, amount in found.items():
                counts[name] += amount
        counted.append(counts)
    return counted


def ratio(deals: Sequence[Counts], part: str, whole: str) -> tuple[float, float]:
    """The ratio and its 95% margin. The unit is the deal, since its hands depend on each other."""
    total = sum(deal[whole] for deal in deals)
    if not total:
        return math.nan, math.nan
    mean = sum(deal[part] for deal in deals) / total
    spread = statistics.stdev(deal[part] - mean * deal[whole] for deal in deals)
    return mean, 1.96 * spread * math.sqrt(len(deals)) / total


FIGURES = {
    "races a hand": ("races", "hands", ".2f"),
    "races that the farther played first, and lost": ("races_decided", "races", ".1%"),
    "races that the nearer wins": ("races_won", "races", ".1%"),
    "hands that the nearer wins": ("hands_won", "hands", ".1%"),
    "hands that it wins, and lost at equal delays": ("gained", "hands", ".1%"),
    "hands that it loses, and won at equal delays": ("lost", "hands", ".1%"),
    "the difference: hands that distance decides": ("net", "hands", ".1%"),
    "the nearer's lead, in points a hand": ("lead", "hands", ".2f"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    about = f"round trips to set against {NEAR_MS} ms"
    parser.add_argument("delays_ms", type=int, nargs="*", default=[20, 80, 150, 300], help=about)
    parser.add_argument("--level", choices=SKILLS, default="hard")
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    about = "never wait for a card to show, which leaves only what late events and arrival decide"
    parser.add_argument("--no-waits", action="store_true", help=about)
    asked = parser.parse_args()
    deals = [
        count_deal(f"{asked.seed} {number}", asked.level, asked.delays_ms, not asked.no_waits)
        for number in range(asked.deals)
    ]
    columns = list(zip(*deals, strict=True))
    rows = [
        [name, *("{:{s}} ± {:{s}}".format(*ratio(it, part, whole), s=style) for it in columns)]
        for name, (part, whole, style) in FIGURES.items()
    ]
    print(markdown([f"{NEAR_MS} ms against", *(f"{ms} ms" for ms in asked.delays_ms)], rows))


if __name__ == "__main__":
    main()
