"""python -m bench.whole_hands: a move's delay among deals, house bots, pings and reaches."""

import argparse

from bench.peers.flags import add_count, add_length
from bench.peers.run import watch
from bench.processes import exit_on_signals
from bench.scale.crowd import Crowd
from bench.site import Site

BOTS = ["medium", "hard"]


def measure(tables: int, warm_up_s: float, seconds: float) -> None:
    with Site() as site:
        address = site.serve()
        pages = Crowd(site, "pages")
        pages.do("seat", address=address, tables=tables, bots=BOTS)
        pages.tell("play", warm_up_s=warm_up_s, seconds=seconds)
        run = watch(pages.tree, site.servers, seconds)
        done = pages.ask("done", dict[str, int])

    seen, cores = run.seen, run.cpu_us_per_move * run.seen.moves_per_s / 1e6
    print(f"p50 {seen.p50_ms:.1f} ms, p99 {seen.p99_ms:.1f} ms", *run.warnings())
    print(f"{cores:.2f} cores with the store, {run.rss_mb:.0f} MB; {seen.answered:.2%} answered")
    rates = (f"{count / seconds:,.1f} {name.replace('_', ' ')}" for name, count in done.items())
    print(f"Each second: {seen.moves_per_s:,.0f} moves of people, {', '.join(rates)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_count(parser, "--tables", 300, "of four people and two bots")
    add_length(parser, "--warm-up-s", 20, "before the window")
    add_length(parser, "--seconds", 100, "measured")
    exit_on_signals()
    measure(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
