"""The limit on open files. Each socket is one, and a shell often allows only 256 or 1,024."""

import contextlib
import resource

FILES_MAX = 2**20


def raise_open_file_limit() -> int:
    """Raises the soft limit as far as the system allows, and returns it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return FILES_MAX
    wanted = FILES_MAX if hard == resource.RLIM_INFINITY else hard
    # macOS has no hard limit, yet refuses more than a number that it does not tell.
    while wanted > soft:
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return wanted
        wanted = wanted * 7 // 8
    return soft
