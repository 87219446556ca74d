"""What a load test found."""

from msgspec import Struct

from nertz.ops.load.plan import Plan
from nertz.ops.load.tally import Tally

BUSY_MAX = 0.85
LATE_MS_MAX = 10
LATE_SHARE_MAX = 0.25
"""Lateness matters only if it is past the time above, and is also this much of the delay."""


class Generator(Struct):
    processes: int
    busy: float
    late_p99_ms: float | None
    was_the_limit: bool


class Report(Struct):
    url: str
    tables: int
    seconds: int
    warm_up_s: int
    seed: int
    intents: int
    offered_per_s: float
    moves_per_s: float
    p50_ms: float | None
    p99_ms: float | None
    worst_ms: float | None
    hands: int
    refused: dict[str, int]
    errors: dict[str, int]
    generator: Generator


def report_of(plan: Plan, tally: Tally) -> Report:
    intents = tally.lateness.counts.total()
    p99_ms, late_ms = tally.delays.percentile_ms(99), tally.lateness.percentile_ms(99)
    was_late = (late_ms or 0) > max(LATE_MS_MAX, LATE_SHARE_MAX * (p99_ms or 0))
    return Report(
        url=plan.url,
        tables=plan.tables,
        seconds=plan.seconds,
        warm_up_s=plan.warm_up_s,
        seed=plan.seed,
        intents=intents,
        offered_per_s=round(intents / plan.seconds, 1),
        moves_per_s=round(tally.moves / plan.seconds, 1),
        p50_ms=tally.delays.percentile_ms(50),
        p99_ms=p99_ms,
        worst_ms=tally.delays.percentile_ms(100),
        hands=tally.hands,
        refused=dict(tally.refused.most_common()),
        errors=dict(tally.errors.most_common()),
        generator=Generator(
            plan.processes, round(tally.busy, 3), late_ms, was_late or tally.busy > BUSY_MAX
        ),
    )
