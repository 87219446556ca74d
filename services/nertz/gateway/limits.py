"""How fast one address or one socket may go. Each gateway counts for itself."""

from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import NamedTuple

from nertz.process.clock import Clock

Network = IPv4Network | IPv6Network

ADDRESSES_MAX = 50_000


class Rate(NamedTuple):
    burst: int
    per_s: float


FRAMES = Rate(burst=120, per_s=60)
GUESTS = Rate(burst=300, per_s=1)
TABLES = Rate(burst=120, per_s=0.5)


class Bucket:
    def __init__(self, rate: Rate, clock: Clock) -> None:
        self._rate = rate
        self._clock = clock
        self._left = float(rate.burst)
        self._at_ms = clock.steady_ms()

    def take(self) -> bool:
        now_ms = self._clock.steady_ms()
        earned = (now_ms - self._at_ms) * self._rate.per_s / 1000
        self._left, self._at_ms = min(self._rate.burst, self._left + earned), now_ms
        if self._left < 1:
            return False
        self._left -= 1
        return True


class Limits:
    def __init__(self, trusted: Sequence[Network], clock: Clock) -> None:
        self._trusted = trusted
        self._clock = clock
        self._buckets: dict[tuple[str, Rate], Bucket] = {}

    def allows(self, address: str, rate: Rate) -> bool:
        if self._is_trusted(address):
            return True
        # Taken out and put back, so that the first is always the longest unused.
        key = (address, rate)
        bucket = self._buckets[key] = self._buckets.pop(key, Bucket(rate, self._clock))
        if len(self._buckets) > ADDRESSES_MAX:
            del self._buckets[next(iter(self._buckets))]
        return bucket.take()

    def for_socket(self, address: str) -> Bucket | None:
        return None if self._is_trusted(address) else Bucket(FRAMES, self._clock)

    def _is_trusted(self, address: str) -> bool:
        if not self._trusted or not address:
            return False
        ip = ip_address(address)
        if isinstance(ip, IPv6Address) and ip.ipv4_mapped:
            ip = ip.ipv4_mapped
        return any(ip in network for network in self._trusted)
