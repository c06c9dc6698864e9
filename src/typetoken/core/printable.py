"""Users' text, made safe to print."""

import sys
from typing import TextIO

_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def harmless(line: str) -> str:
    """The line with spaces for its control characters, which a terminal would obey."""
    return line.translate(_CONTROLS)


def harmless_text(text: str) -> str:
    """The same for several lines. Bytes of a file name that are no text become escapes."""
    return "\n".join(map(harmless, text.encode(errors="backslashreplace").decode().split("\n")))


def say(text: str, stream: TextIO | None = None) -> None:
    """Prints an error, a warning or a remark on standard error."""
    print(harmless_text(text), file=stream or sys.stderr, flush=True)
