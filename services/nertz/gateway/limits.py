"""How much one address, player or socket may have, and how fast. Each gateway counts for itself.

A school or a family shares one address, so an address is allowed far more than a player.
"""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import NamedTuple
from weakref import WeakValueDictionary

from nertz.process.clock import Clock

Network = IPv4Network | IPv6Network

BUCKETS_MAX = 100_000
READS_AT_ONCE = 4
UNKNOWN_ADDRESS = "unknown"


class Rate(NamedTuple):
    what: str
    burst: int
    per_s: float


class Count(NamedTuple):
    what: str
    most: int


REQUESTS = Rate("requests from your address", burst=3000, per_s=100)
HELLOS = Rate("new sockets from your address", burst=3000, per_s=100)
READS = Rate("events being read for your address", burst=500_000, per_s=20_000)
INTENTS = Rate("intents from your address", burst=4000, per_s=1000)
INTENTS_OF_A_PLAYER = Rate("intents of yours", burst=120, per_s=60)
GUESTS = Rate("new players from your address", burst=300, per_s=1 / 5)
TABLES = Rate("new tables from your address", burst=120, per_s=1 / 20)
TABLES_OF_A_PLAYER = Rate("new tables of yours", burst=40, per_s=1 / 60)
CHANGES_OF_A_PLAYER = Rate("changes to your name and devices", burst=20, per_s=1 / 10)
REPORTS = Rate("reports from your address", burst=30, per_s=1 / 300)
REPORTS_OF_A_PLAYER = Rate("reports of yours", burst=10, per_s=1 / 600)
MISSES = Rate("links to tables that do not exist", burst=60, per_s=1 / 2)
INVITE_GUESSES = Rate("wrong invite codes from your address", burst=30, per_s=1 / 10)
HELLOS_OF_A_PLAYER = Rate("new sockets of yours", burst=120, per_s=2)
FRAMES = Rate("frames", burst=120, per_s=60)
FLOOD_FRAMES = Rate("frames", burst=1000, per_s=120)
UPLOADED_BYTES = Rate("bytes of files from your address", burst=128 * 2**20, per_s=2**20)
FLOOD_BYTES = Rate("bytes", burst=96 * 1024, per_s=24 * 1024)

SOCKETS = Count("sockets from your address", 500)
SOCKETS_OF_A_PLAYER = Count("sockets of yours", 20)
UPLOADS = Count("files from your address", 8)
ALL_UPLOADS = Count("files at this gateway", 24)
QUICK_STUDIES = Count("replays being read for your address", 8)
SLOW_STUDIES = Count("deals being played again for your address", 4)
WATCHERS = Count("spectators at this table", 1000)
WATCHERS_WITH_A_NAME = Count("spectators at this table", 100)
"""Counted apart, so that a crowd keeps nobody from sitting down."""


class LimitError(Exception):
    def __init__(self, limit: Rate | Count) -> None:
        advice = "Wait a little" if isinstance(limit, Rate) else f"The most is {limit.most}. Wait"
        super().__init__(f"There are too many {limit.what}. {advice}, then try again.")


class Bucket:
    def __init__(self, rate: Rate, clock: Clock) -> None:
        self._rate = rate
        self._clock = clock
        self._left = float(rate.burst)
        self._at_ms = clock.steady_ms()

    def has(self, amount: int = 1) -> bool:
        now_ms = self._clock.steady_ms()
        earned = (now_ms - self._at_ms) * self._rate.per_s / 1000
        self._left, self._at_ms = min(self._rate.burst, self._left + earned), now_ms
        return self._left >= amount

    def overdraw(self, amount: int) -> None:
        self._left -= amount

    def take(self, amount: int = 1) -> bool:
        if not self.has(amount):
            return False
        self._left -= amount
        return True


def read_address(host: str) -> IPv4Address | IPv6Address:
    """Raises ValueError. An IPv4 client of an IPv6 listener comes back as IPv4."""
    ip = ip_address(host)
    return ip.ipv4_mapped if isinstance(ip, IPv6Address) and ip.ipv4_mapped else ip


class Limits:
    def __init__(self, trusted: Sequence[Network], clock: Clock) -> None:
        self._trusted = trusted
        self.clock = clock
        self._buckets: dict[tuple[Rate, str], Bucket] = {}
        self._turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self.counts: Counter[tuple[Count, str]] = Counter()

    def of(self, address: str) -> "Allowance":
        try:
            ip = read_address(address)
        except ValueError:
            return Allowance(self, UNKNOWN_ADDRESS, is_trusted=False)
        # One household has a whole /64 of IPv6 addresses.
        who = ip_network((ip.packed, 64), strict=False) if ip.version == 6 else ip
        return Allowance(self, str(who), any(ip in network for network in self._trusted))

    def turns_of(self, address: str) -> asyncio.Semaphore:
        return self._turns.setdefault(address, asyncio.Semaphore(READS_AT_ONCE))

    def bucket(self, rate: Rate, who: str) -> Bucket:
        # Taken out and put back, so that the first is always the longest unused.
        key = (rate, who)
        known = self._buckets.pop(key, None)
        bucket = self._buckets[key] = known or Bucket(rate, self.clock)
        if len(self._buckets) > BUCKETS_MAX:
            del self._buckets[next(iter(self._buckets))]
        return bucket


class Allowance(NamedTuple):
    """The limits as one client meets them. Each is its address's, unless `whose` says otherwise."""

    limits: Limits
    address: str
    is_trusted: bool

    def has(self, rate: Rate) -> bool:
        return self.is_trusted or self.limits.bucket(rate, self.address).has()

    def spend(self, rate: Rate, whose: str | None = None, amount: int = 1) -> None:
        if not self.is_trusted and not self.limits.bucket(rate, whose or self.address).take(amount):
            raise LimitError(rate)

    @contextlib.asynccontextmanager
    async def reading(self) -> AsyncIterator[Callable[[int], None]]:
        """A turn at reading logs, and a way to say how many events that came to.

        Only then is the cost known, so reads queue: a burst cannot start them all on credit.
        """
        if self.is_trusted:
            yield lambda events: None
            return
        async with self.limits.turns_of(self.address):
            if not self.has(READS):
                raise LimitError(READS)
            yield self.limits.bucket(READS, self.address).overdraw

    @contextlib.contextmanager
    def holding(self, count: Count, whose: str | None = None) -> Iterator[None]:
        counts, key = self.limits.counts, (count, whose or self.address)
        if not self.is_trusted and counts[key] >= count.most:
            raise LimitError(count)
        counts[key] += 1
        try:
            yield
        finally:
            counts[key] -= 1
            if not counts[key]:
                del counts[key]

    def own_bucket(self, rate: Rate) -> Bucket | None:
        return None if self.is_trusted else Bucket(rate, self.limits.clock)
