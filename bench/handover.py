"""python -m bench.handover: the longest wait of any move when one of two sequencers goes."""

import argparse
import itertools
import signal
import time

from bench.peers.figures import Bound, with_range
from bench.peers.flags import add_count, add_length
from bench.peers.run import Opening, Seen
from bench.processes import exit_on_signals
from bench.scale.crowd import Players, all_at
from bench.site import Site
from nertz.store.ids import DEFAULT_PARTITIONS

BOUNDS_S = {signal.SIGKILL: Bound(1.5, 1, " s"), signal.SIGTERM: Bound(0.25, 0.05, " s")}
WATCH_S = 2.5
RESTART_S = 4.5
"""For another sequencer to start, and to take its share."""


def measure(tables: int, times: int, warm_up_s: float) -> None:
    with Site() as site:
        url = site.start_store()
        address = site.start_gateway("gateway", url)
        site.start_the_rest(url, DEFAULT_PARTITIONS)
        site.start_role("leaving", "sequencer", url, DEFAULT_PARTITIONS)
        site.until_ready()
        players = Players(site, all_at(address, tables))
        signals = list(itertools.islice(itertools.cycle(BOUNDS_S), 2 * times))
        players.start(warm_up_s, len(signals) * (WATCH_S + RESTART_S))
        time.sleep(max(0, players.hear(Opening).opens_at_s - time.monotonic()))

        moments_s = []
        for number in signals:
            moments_s.append(site.kill("leaving", number))
            time.sleep(WATCH_S)
            site.start_role("leaving", "sequencer", url, DEFAULT_PARTITIONS)
            time.sleep(RESTART_S)
        seen, moves = players.hear(Seen), players.moves()

    print(f"{tables:,} tables; {seen.answered:.2%} of the moves were answered.")
    for number, bound in BOUNDS_S.items():
        waits_s = [
            max(move.delay_ms for move in moves if -0.1 < move.due_s - at_s < WATCH_S) / 1000
            for sent, at_s in zip(signals, moments_s, strict=True)
            if sent == number
        ]
        print(f"{number.name}: {with_range(waits_s, '.2f')}; worst {bound.beside(max(waits_s))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_count(parser, "--tables", 100, "of four players")
    add_count(parser, "--times", 5, "of each signal")
    add_length(parser, "--warm-up-s", 30, "so that the hands have logs to load")
    exit_on_signals()
    measure(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
