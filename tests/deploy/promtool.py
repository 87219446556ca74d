"""promtool, which conda-forge lacks: the machine's own, or else Debian's or Ubuntu's."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import platformdirs

PACKAGES = ["promtool", "prometheus"]
"""It has a package of its own only in newer releases."""


def promtool() -> str:
    cache = platformdirs.user_cache_path("nertz", ensure_exists=True)

    def find() -> str | None:
        return shutil.which("promtool") or shutil.which("promtool", path=cache)

    if not find() and shutil.which("apt-get"):
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            for unpacked in _unpack(Path(scratch)):
                unpacked.replace(cache / "promtool")
    found = find()
    assert found, "This needs promtool on PATH: `brew install prometheus`, or the like."
    return found


def _unpack(scratch: Path) -> list[Path]:
    """Installing it would need root, and would start a Prometheus."""
    (scratch / "lists/partial").mkdir(parents=True)
    apt = ["apt-get", "-qq", f"-oDir::State::Lists={scratch}/lists", f"-oDir::Cache={scratch}"]
    apt.append("-oAcquire::Retries=5")
    subprocess.run([*apt, "update"])
    for name in PACKAGES:
        if subprocess.run([*apt, "download", name], cwd=scratch).returncode == 0:
            break
    for package in scratch.glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, scratch], check=True)
    return list(scratch.glob("usr/bin/promtool"))
