"""Errors that the user can mend, and the wording that messages share."""

import difflib
import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
STOPPED = "Stopped; run again to go on."


class InputError(ValueError):
    """Bad input. The message names the place, the cause and the remedy."""


class DamagedFileError(InputError):
    """A file that the study wrote earlier no longer holds what it wrote."""

    def __init__(self, path: object, cause: object) -> None:
        super().__init__(
            f"{path} is damaged ({cause}). Delete it or move it away, and run again to rebuild it."
        )


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that proposes the nearest known name, or lists them all."""
    names = sorted(known)
    nearest = difflib.get_close_matches(word, names, n=1, cutoff=0.5)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]


@contextmanager
def located_at(location: object) -> Iterator[None]:
    """Puts the location before the message of any fault inside the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{location}: {error}") from None


def amount(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
