"""The other files of a deployment, each under its own tool."""

import re
import subprocess
import sys
from pathlib import Path

from tests.deploy.programs import DEPLOY, output_of, program
from tests.deploy.promtool import promtool
from tests.deploy.settings import variables_of
from tools.prepare import ROOT

UNIT = (DEPLOY / "nertz.service").read_text()


def test_promtool_accepts_the_config_and_the_alerts_fire_when_they_should():
    output_of(promtool(), "check", "config", DEPLOY / "prometheus/prometheus.yml")
    output_of(promtool(), "test", "rules", DEPLOY / "prometheus/alerts.test.yml")


def test_actionlint_accepts_the_workflow():
    output_of(program("actionlint"), ROOT / ".github/workflows/ci.yml")


def test_the_unit_sets_only_what_serve_reads():
    assert set(re.findall(r"NERTZ_\w+", UNIT)) < variables_of("serve")


if sys.platform == "linux":

    def test_systemd_accepts_the_unit(tmp_path):
        nertz, unit = Path(sys.executable).with_name("nertz"), tmp_path / "nertz.service"
        unit.write_text(UNIT.replace("/opt/nertz/bin/nertz", f'"{nertz}"'))

        done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)

        # It only warns of a key that it does not know, and of faults in the machine's own units.
        assert (done.returncode, "nertz.service" in done.stderr) == (0, False), done.stderr
