"""The `nertz` command, as real processes.

These calls block. A test that has sockets open makes them in a thread, since a gateway drops a
player whose socket does not answer a ping within seconds.
"""

import os
import re
import signal
import subprocess
import sys

from tests.support.waiting import PATIENCE_S

NERTZ = [sys.executable, "-m", "nertz.cli"]


def _environment(extra):
    return {k: v for k, v in os.environ.items() if not k.startswith("NERTZ_")} | (extra or {})


def nertz(*arguments, env=None, cwd=None):
    """Runs a command to its end."""
    command = [*NERTZ, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, env=_environment(env), cwd=cwd, timeout=120
    )


class Process:
    """A server that has said that it is running."""

    def __init__(self, *arguments, env=None, command=NERTZ):
        self.popen = subprocess.Popen(
            [*command, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=_environment(env),
            start_new_session=True,
        )
        self.first_line = self.popen.stdout.readline()
        assert self.first_line, self.popen.communicate()[1]
        self.url = next(iter(re.findall(r"http://\S+", self.first_line)), None)

    def stop(self, number=signal.SIGTERM):
        """Signals its whole group, as a terminal does. Returns its exit code and its stderr."""
        if self.popen.poll() is None:
            os.killpg(self.popen.pid, number)
        self.popen.wait(PATIENCE_S)
        self.rest = self.popen.stdout.read()
        return self.popen.returncode, self.popen.stderr.read()


class Processes:
    def __init__(self):
        self._started = []

    def start(self, *arguments, **options):
        self._started.append(Process(*arguments, **options))
        return self._started[-1]

    def stop_all(self):
        for process in self._started:
            with process.popen:
                process.stop()


def children_of(pid):
    """The Python ones, and so not a store."""
    listed = subprocess.run(["/bin/ps", "-Aww", "-o", "pid=,ppid=,args="], capture_output=True)
    rows = [row.split(maxsplit=2) for row in listed.stdout.splitlines()]
    return {int(row[0]) for row in rows if int(row[1]) == pid and b"process.children" in row[-1]}
