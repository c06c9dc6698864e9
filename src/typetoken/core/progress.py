"""Messages to the user, made safe to print, and progress as occasional log lines."""

import logging
import sys
import time
from typing import TextIO

_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")

SECONDS_BETWEEN_LINES = 20

log = logging.getLogger("typetoken")


def harmless(line: str) -> str:
    """The line with spaces for its control characters, which a terminal would obey."""
    return line.translate(_CONTROLS)


def harmless_text(text: str) -> str:
    """The same for several lines. Bytes of a file name that are no text become escapes."""
    return "\n".join(map(harmless, text.encode(errors="backslashreplace").decode().split("\n")))


def say(text: str, stream: TextIO | None = None) -> None:
    """Prints an error, a warning or a remark on standard error."""
    print(harmless_text(text), file=stream or sys.stderr, flush=True)


def _make_harmless(record: logging.LogRecord) -> bool:
    record.msg, record.args = harmless_text(record.getMessage()), None
    return True


log.addFilter(_make_harmless)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class Progress:
    def __init__(self, unit: str, total: float | None = None) -> None:
        self.unit, self.total, self.done = unit, total, 0.0
        self._started = self._shown = time.monotonic()

    def advance(self, amount: float = 1) -> None:
        self.done += amount
        now = time.monotonic()
        if now - self._shown < SECONDS_BETWEEN_LINES or not self.done:
            return
        self._shown = now
        if self.total:
            left = (now - self._started) * max(self.total - self.done, 0) / self.done
            log.info(
                f"{self.done:,.0f} of {self.total:,.0f} {self.unit}, about {duration(left)} left",
                extra={"status": {"ends_at": time.time() + left}},  # for the run's progress bar
            )
        else:
            log.info(f"{self.done:,.0f} {self.unit}")


def size(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.1f} MB"
