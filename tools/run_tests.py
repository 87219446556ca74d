"""Runs pytest on this checkout from whichever directory the user is in."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


class WholeSuiteByDefault:
    """Outside the project's root, pytest given no paths would search the current directory."""

    def pytest_configure(self, config: pytest.Config) -> None:
        if config.args_source is pytest.Config.ArgsSource.INVOCATION_DIR:
            config.args = [str(ROOT / path) for path in config.getini("testpaths")]


if __name__ == "__main__":
    os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", str(ROOT / ".hypothesis"))
    arguments = ["-c", str(ROOT / "pyproject.toml"), *sys.argv[1:]]
    sys.exit(pytest.main(arguments, plugins=[WholeSuiteByDefault()]))
