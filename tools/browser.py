"""Makes sure of a browser for the tests: the system's, Playwright's, or a package manager's."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import Error, sync_playwright

from tests.support.chromium import chromium_path

DOWNLOAD_S_MAX = 600
INSTALL_COMMANDS = {
    "apt-get": ["apt-get update", "env DEBIAN_FRONTEND=noninteractive apt-get install -y chromium"],
    "dnf": ["dnf install -y chromium"],
    "pacman": ["pacman -S --noconfirm chromium"],
    "zypper": ["zypper --non-interactive install chromium"],
    "brew": ["brew install --cask google-chrome"],
}


def ensure_browser() -> bool:
    return (
        chromium_path() is not None
        or _playwrights_own_starts()
        or _download_playwrights_own()
        or _install_a_package()
    )


def _playwrights_own_starts() -> bool:
    # That it is on disk is not enough: on a bare Linux it lacks libraries.
    with sync_playwright() as playwright:
        try:
            playwright.chromium.launch().close()
        except Error:
            return False
    return True


def _download_playwrights_own() -> bool:
    _say("Fetching Playwright's Chromium for the browser tests ...")
    command = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    try:
        subprocess.run(command, capture_output=True, check=True, timeout=DOWNLOAD_S_MAX)
    except subprocess.SubprocessError:
        return False
    return _playwrights_own_starts()


def _install_a_package() -> bool:
    installer = next(filter(shutil.which, INSTALL_COMMANDS), None)
    if installer is None:
        return False
    needs_sudo = installer != "brew" and os.geteuid() != 0
    if needs_sudo and not shutil.which("sudo"):
        return False
    prefix = ["sudo"] if needs_sudo else []
    _say(f"That did not work. Installing a browser with {' '.join([*prefix, installer])} ...")
    for command in INSTALL_COMMANDS[installer]:
        done = subprocess.run([*prefix, *command.split()], capture_output=True, text=True)
        if done.returncode != 0:
            _say(done.stderr.strip())
    return chromium_path() is not None


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        if not ensure_browser():
            _say("The browser tests will fail until you install Chromium or Chrome.")
    except KeyboardInterrupt:
        sys.exit(130)
