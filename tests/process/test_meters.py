from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from nertz.process.meters import DELAY_BOUNDS_MS, ROW_BYTES, Meters


@given(st.lists(st.integers(0, 20_000) | st.sampled_from(DELAY_BOUNDS_MS), min_size=1))
def test_each_delay_goes_in_the_first_bucket_that_holds_it(delays_ms):
    meters = Meters()

    meters.count_batch([], sorted(50_000 - delay for delay in delays_ms), 50_000)

    buckets = [next((ms for ms in DELAY_BOUNDS_MS if ms >= it), "longer") for it in delays_ms]
    counted = {series[1]: n for series, n in meters.totals().items() if series[0] == "delay"}
    assert Counter(counted) == Counter(buckets) + Counter(sum=sum(delays_ms))


def test_a_stamp_from_a_clock_that_is_ahead_takes_nothing_from_the_sum():
    meters = Meters()
    meters.count_batch(["applied"], [1500], 1000)
    assert (meters.totals()["delay", "sum"], meters.totals()["delay", 1]) == (0, 1)


def test_a_worker_that_replaces_another_keeps_its_counts_but_not_its_gauges(tmp_path):
    with (tmp_path / "rows").open("w+b", buffering=0) as file:
        file.write(bytes(2 * ROW_BYTES))
        first, dying, heir = (Meters.in_file(file.fileno(), row) for row in (0, 1, 1))
    first.add(("set aside",))
    dying.add(("set aside",), 2)
    with dying.following(("sockets",), lambda: 7):
        dying.totals()
    assert first.totals()["sockets",] == 7

    assert (heir.totals()["set aside",], first.totals()["sockets",]) == (3, 0)
