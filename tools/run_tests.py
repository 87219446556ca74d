"""Runs pytest on this checkout from whichever directory the user is in."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
CONTAINERS = ROOT / "tests/deploy/containers.py"
"""What `--containers` stands for. Its name keeps it out of the default run."""


class WholeSuiteByDefault:
    """Outside the project's root, pytest given no paths would search the current directory."""

    def pytest_configure(self, config: pytest.Config) -> None:
        if config.args_source is pytest.Config.ArgsSource.INVOCATION_DIR:
            config.args = [str(ROOT / path) for path in config.getini("testpaths")]


if __name__ == "__main__":
    os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", str(ROOT / ".hypothesis"))
    asked = [str(CONTAINERS) if word == "--containers" else word for word in sys.argv[1:]]
    arguments = ["-c", str(ROOT / "pyproject.toml"), *asked]
    sys.exit(pytest.main(arguments, plugins=[WholeSuiteByDefault()]))
