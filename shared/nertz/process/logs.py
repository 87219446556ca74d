"""What a process writes to standard error: plain lines on a terminal, and JSON anywhere else."""

import json
import logging
import re
import sys
from datetime import UTC, datetime
from typing import TextIO

QUIET_S = 30
REMEMBERED_MAX = 1000
TEXT_CHARS_MAX = 8000

FIELDS = ("table", "role", "partition", "partitions", "version")
"""Those of a record's `extra` that JSON has."""

# Nothing logs these on purpose, but an error can quote whatever it was handed.
_SECRETS = re.compile(
    r"(?<=p[0-9a-z]{13}\.)[\w-]{32}|(?<=://)[^\s/]+(?=@)|(?<=password=)[^\s&]+", re.ASCII
)


class _NoRepeats(logging.Filter):
    """In an outage every retry fails the same way, which is worth saying only now and then."""

    def __init__(self) -> None:
        super().__init__()
        self._said_at_s: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        message = record.getMessage() + (repr(record.exc_info[1]) if record.exc_info else "")
        if record.created - self._said_at_s.get(message, 0) < QUIET_S:
            return False
        if len(self._said_at_s) >= REMEMBERED_MAX:
            self._said_at_s.clear()
        self._said_at_s[message] = record.created
        return True


class _Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = self.formatTime(record, "%H:%M:%S")
        lines = [f"{time} {record.levelname:<7} {_fit_to_log(record.getMessage())}"]
        if record.exc_info:
            # Indented, so that no line of an error's text can pass for a record.
            trace = _fit_to_log(self.formatException(record.exc_info))
            lines += [f"    {line}" for line in trace.split("\n")]
        return "\n".join(map(printable, lines))


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": _fit_to_log(record.getMessage()),
            "logger": record.name,
            "pid": record.process,
        }
        line |= {name: it for name in FIELDS if (it := getattr(record, name, None)) is not None}
        if record.exc_info:
            line["error"] = _fit_to_log(self.formatException(record.exc_info))
        return json.dumps(line, default=str)


def printable(text: str) -> str:
    """With an escape for each character that could steer a terminal, or start a line."""
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in text)


def handler_for(stream: TextIO) -> logging.Handler:
    handler = logging.StreamHandler(stream)
    handler.addFilter(_NoRepeats())
    handler.setFormatter(_Plain() if stream.isatty() else _Json())
    return handler


def start_logging() -> None:
    """Libraries say only what goes wrong."""
    logging.basicConfig(level=logging.WARNING, handlers=[handler_for(sys.stderr)])
    logging.getLogger("nertz").setLevel(logging.INFO)
    logging.captureWarnings(True)


def _fit_to_log(text: str) -> str:
    text, half = _SECRETS.sub("***", text), TEXT_CHARS_MAX // 2
    return text if len(text) <= TEXT_CHARS_MAX else f"{text[:half]} ... {text[-half:]}"
