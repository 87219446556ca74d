"""Fetches a program from conda-forge into the user's cache directory."""

import asyncio
import fcntl
import shutil
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from threading import Thread

import platformdirs

CHANNEL = "conda-forge"
FETCH_S_MAX = 900


class FetchError(Exception):
    """A fetch failed. The message is the reason, on one line."""


def fetch(package: str, version: str, *, say: Callable[[str], None]) -> Path:
    """Returns the folder that holds the package's programs."""
    prefix = platformdirs.user_cache_path("nertz").absolute() / f"{package}-{version}"
    # A package has its own path written into it, so it cannot be built aside and renamed.
    # This file is written last instead.
    complete = prefix / "complete"
    if complete.exists():
        return prefix / "bin"
    say(f"Fetching {package} {version} from conda-forge; this happens once ...")
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with prefix.with_name(f"{prefix.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not complete.exists():
                shutil.rmtree(prefix, ignore_errors=True)
                _install_on_a_thread(f"{package} =={version}", prefix)
                complete.touch()
    except Exception as error:  # rattler's errors share no narrower class.
        reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise FetchError(reason) from error
    return prefix / "bin"


def _install_on_a_thread(spec: str, prefix: Path) -> None:
    # The caller may be inside an event loop. A daemon thread does not hold up Ctrl-C.
    outcome: Future[None] = Future()

    def work() -> None:
        try:
            outcome.set_result(asyncio.run(asyncio.wait_for(_install(spec, prefix), FETCH_S_MAX)))
        except BaseException as error:
            outcome.set_exception(error)

    thread = Thread(target=work, name="fetch", daemon=True)
    thread.start()
    thread.join()
    outcome.result()


async def _install(spec: str, prefix: Path) -> None:
    import rattler  # 25 MB, and most starts have no use for it.

    # Inside the prefix, so that what an interrupted fetch left is cleared with it.
    downloads = prefix / "downloads"
    records = await rattler.solve(
        [CHANNEL],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    shutil.rmtree(downloads)
