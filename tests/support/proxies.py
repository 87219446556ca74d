"""Real nginx and Caddy on loopback, with TLS, in front of a site."""

import asyncio
import contextlib
import getpass
import grp
import os
import re
import ssl
from collections.abc import Sequence
from pathlib import Path

import trustme

from tests.deploy.caddyfile import CADDY_ON_LOOPBACK
from tests.deploy.programs import DEPLOY, bare_environment, program
from tests.support.waiting import eventually

NAME = "localhost"


class Certificate:
    def __init__(self, folder: Path) -> None:
        authority = trustme.CA()
        self.file, self.authority = folder / "site.pem", folder / "authority.pem"
        authority.issue_cert(NAME).private_key_and_cert_chain_pem.write_to_path(self.file)
        authority.cert_pem.write_to_path(self.authority)
        self.trust = ssl.create_default_context(cafile=self.authority)


def shipped_nginx(
    port: int, upstream: str, certificate: Certificate, root: str = "", others: Sequence[str] = ()
) -> str:
    """Our example, with only its addresses, files and path changed, and without its port 80."""
    text = (DEPLOY / "nginx/nertz.conf").read_text().rpartition("server {")[0]
    text = re.sub(r"/etc/ssl/nertz\.\w+", str(certificate.file), text)
    [line] = re.findall(r"server 127.0.0.1:8000.*\n", text)
    gateways = [upstream.removeprefix("http://"), *others]
    for shipped, local in [
        (line, "".join(line.replace("127.0.0.1:8000", gateway) for gateway in gateways)),
        ("listen 443", f"listen 127.0.0.1:{port}"),
        ("listen [::]:443 ssl;", ""),
        ("location / ", f"location {root or '/'} "),
    ]:
        assert shipped in text
        text = text.replace(shipped, local)
    return text


def nginx(folder: Path, port: int, http: str):
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    # Run as root, it would look for a group that some systems lack.
    user = f"{getpass.getuser()} {grp.getgrgid(os.getgid()).gr_name}"
    config = folder / "nginx.conf"
    config.write_text(
        f"user {user}; daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
        f"http {{ access_log off; {scratch}\n{http}\n}}"
    )
    return running([program("nginx"), "-e", "stderr", "-c", config], folder, port)


def caddy(folder: Path, port: int, sites: str):
    config = folder / "Caddyfile"
    config.write_text(CADDY_ON_LOOPBACK + sites)
    return running([program("caddy"), "run", "--config", config], folder, port)


@contextlib.asynccontextmanager
async def running(command, folder: Path, port: int):
    log = folder / "proxy.log"
    with log.open("w") as output:
        environment = bare_environment() | {"HOME": str(folder)}
        process = await asyncio.create_subprocess_exec(*command, env=environment, stderr=output)

    async def listens():
        assert process.returncode is None, log.read_text()
        with contextlib.suppress(OSError):
            _, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.close()
            return True

    try:
        await eventually(listens)
        yield
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()
