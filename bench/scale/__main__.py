"""python -m bench.scale SCENARIO: how the server bears many sockets, tables and processes."""

import argparse
import subprocess
import sys

from bench.processes import exit_on_signals
from bench.scale import calls, idle_sockets, idle_tables, roles, shares, soak, spectators, storm

SCENARIOS = {
    "idle-sockets": idle_sockets,
    "idle-tables": idle_tables,
    "roles": roles,
    "storm": storm,
    "soak": soak,
    "spectators": spectators,
    "shares": shares,
    "calls": calls,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.scale", description=__doc__)
    scenarios = parser.add_subparsers(dest="scenario", required=True)
    for name, scenario in SCENARIOS.items():
        about = str(scenario.__doc__)
        scenario.add_flags(scenarios.add_parser(name, help=about.split("\n")[0], description=about))
    asked = vars(parser.parse_args())
    exit_on_signals()
    try:
        SCENARIOS[asked.pop("scenario")].run(**asked)
    except (RuntimeError, OSError, subprocess.SubprocessError) as error:
        sys.exit(str(error))


main()
