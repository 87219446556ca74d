"""What a process writes to standard error: warnings and worse."""

import logging

QUIET_S = 30
REMEMBERED_MAX = 1000


class _NoRepeats(logging.Filter):
    """In an outage every retry fails the same way, which is worth saying only now and then."""

    def __init__(self) -> None:
        super().__init__()
        self._said_at_s: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        message = record.getMessage() + (repr(record.exc_info[1]) if record.exc_info else "")
        if record.created - self._said_at_s.get(message, 0) < QUIET_S:
            return False
        if len(self._said_at_s) >= REMEMBERED_MAX:
            self._said_at_s.clear()
        self._said_at_s[message] = record.created
        return True


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_NoRepeats())
    form = "%(asctime)s %(levelname)s %(message)s"
    logging.basicConfig(level=logging.WARNING, format=form, handlers=[handler])
