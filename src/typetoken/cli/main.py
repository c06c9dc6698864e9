"""The typetoken command."""

import os
import pkgutil
import sys
from collections.abc import Sequence

from typetoken.cli.arguments import command_parser
from typetoken.core.errors import STOPPED, InputError
from typetoken.core.progress import harmless, say


def main(arguments: Sequence[str] | None = None) -> int:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    parser = command_parser()
    options, rest = parser.parse_known_args(arguments)
    if rest and "for_snakemake" not in options:
        parser.error(harmless(f"unrecognized arguments: {' '.join(rest)}"))
    options.for_snakemake = rest
    try:
        # Only now is the command's module imported, which may be slow.
        return pkgutil.resolve_name(f"typetoken.cli.{options.function}")(options) or 0
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, OSError) as error:
        say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        say(STOPPED)
        return 130
