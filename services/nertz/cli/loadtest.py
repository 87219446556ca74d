"""`nertz loadtest`."""

import math
import sys
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from nertz.cli import flags

if TYPE_CHECKING:
    from nertz.ops.load.plan import Plan
    from nertz.ops.load.report import Report
    from nertz.ops.load.tally import Tally

SEATING_LINES = 10


def loadtest(
    url: Annotated[str, typer.Argument(metavar="URL", help="The site, or any link to it.")],
    tables: Annotated[int, typer.Option(metavar="N", min=1, help="Tables of four seats.")] = 25,
    seconds: Annotated[int, typer.Option(metavar="S", min=1, help="How long to measure.")] = 30,
    warm_up: Annotated[int, typer.Option(metavar="S", min=0, help="Seconds of play first.")] = 5,
    processes: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Processes to play from.", show_default="by tables and cores"
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed, the same schedule.")] = 0,
    invite_code: flags.InviteCode = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Play many tables on a site of yours, and measure how long each move takes."""
    from nertz.ops.load.address import read_site_url
    from nertz.ops.load.plan import Plan, processes_for
    from nertz.ops.load.run import run_load

    processes = min(processes or processes_for(tables), tables)
    plan = Plan(read_site_url(url), tables, seconds, warm_up, seed, processes, invite_code)
    report = run_load(
        plan,
        on_seated=lambda seated: _show_seating(plan, seated),
        on_second=lambda second, tally: _show_second(plan, second, tally),
    )
    print(msgspec.json.format(msgspec.json.encode(report).decode()) if as_json else _text(report))
    if report.errors:
        raise typer.Exit(1)


def _show_seating(plan: "Plan", seated: int) -> None:
    if seated == plan.tables or seated % max(10, math.ceil(plan.tables / SEATING_LINES)) == 0:
        print(f"Seated {seated:,} of {plan.tables:,} tables", file=sys.stderr)


def _show_second(plan: "Plan", second: int, tally: "Tally") -> None:
    if second <= plan.warm_up_s:
        line = f"Warming up, {second} of {plan.warm_up_s} s"
    else:
        line = (
            f"{second - plan.warm_up_s} of {plan.seconds} s: {tally.moves:,} moves, "
            f"p99 {_ms(tally.delays.percentile_ms(99))}"
        )
    print(f"{line}; errors: {_kinds(tally.errors)}" if tally.errors else line, file=sys.stderr)


def _text(report: "Report") -> str:
    from nertz.ops.load.target import TRUST_ADVICE

    generator = report.generator
    lines = [
        f"Site       {report.url}",
        f"Load       tables {report.tables:,}, seconds {report.seconds:,}, "
        f"intents {report.intents:,}, hands ended {report.hands:,}",
        f"Moves      {report.moves_per_s:,} a second, of {report.offered_per_s:,} offered",
        f"Delay      p50 {_ms(report.p50_ms)}, p99 {_ms(report.p99_ms)}, "
        f"worst {_ms(report.worst_ms)}",
        f"Refused    {_kinds(report.refused)}",
        f"Errors     {_kinds(report.errors)}",
        f"Generator  {'WAS' if generator.was_the_limit else 'was not'} the limit: "
        f"processes {generator.processes}, the busiest at {generator.busy:.0%} of a core, "
        f"p99 {_ms(generator.late_p99_ms)} late",
    ]
    if generator.was_the_limit:
        lines.append(
            "The delays are partly its own. Pass more --processes, or use another machine."
        )
    if "rate_limited" in report.errors:
        lines.append(f"This address went past its limits. {TRUST_ADVICE}")
    return "\n".join(lines)


def _ms(length_ms: float | None) -> str:
    return "none" if length_ms is None else f"{length_ms:,g} ms"


def _kinds(counts: dict[str, int]) -> str:
    return ", ".join(f"{kind} {count:,}" for kind, count in counts.items()) or "none"
