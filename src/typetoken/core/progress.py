"""Progress as occasional log lines, which read as well in a cluster log as in a terminal."""

import logging
import time

from typetoken.core.printable import harmless_text

SECONDS_BETWEEN_LINES = 20


def _make_harmless(record: logging.LogRecord) -> bool:
    record.msg, record.args = harmless_text(record.getMessage()), None
    return True


log = logging.getLogger("typetoken")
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
