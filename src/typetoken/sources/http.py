"""Downloads that resume, retry and are verified."""

import os
import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from urllib.parse import quote, urlsplit

import requests

from typetoken import __version__
from typetoken.core.errors import InputError
from typetoken.core.hashing import file_sha256
from typetoken.core.progress import Progress, log

PAUSES = (1, 3, 9, 27)  # seconds before each new attempt that follows a fruitless one
MAX_PAUSE = 900  # that a server may ask for
TIMEOUT = 120
CONTACT_VARIABLE = "TYPETOKEN_CONTACT"


def shown(url: str) -> str:
    """The address for messages and logs: its login, query or fragment may hold a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


class RefusedError(InputError):
    """The server answered that there is no such file, or not for this user."""

    def __init__(self, url: str, status: int) -> None:
        self.status = status
        message = (
            f"{shown(url)} answers with HTTP {status}. Check the address, or get the file by "
            "hand and name it with 'path'."
        )
        if status == 403 and not os.environ.get(CONTACT_VARIABLE):
            message += (
                " Some servers, such as Wikimedia's, want to know who is asking: put your e-mail "
                f"or web address into the environment variable {CONTACT_VARIABLE}."
            )
        super().__init__(message)


def _user_agent() -> str:
    contact = quote(os.environ.get(CONTACT_VARIABLE, "").strip(), safe=" @:/+?=&#%;,<>")
    about = contact or "a study of word vectors"
    return f"typetoken/{__version__} ({about}) requests/{requests.__version__}"


def _requested_pause(response: requests.Response | None) -> float:
    """The seconds of its Retry-After, which is a number or a date."""
    value = "" if response is None else response.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return mktime_tz(date) - time.time() if date and date[0] <= 9999 else 0


def verify(path: Path, sha256: str | None, origin: str) -> None:
    """Delete the file and fail unless it has the hash."""
    if sha256 and (actual := file_sha256(path)) != sha256.lower():
        path.unlink()
        raise InputError(
            f"{origin} has the sha256 {actual}, not {sha256}. If it is the right file, "
            "correct 'sha256' in the config; otherwise run again to download it anew."
        )


def download(
    url: str, partial: Path, sha256: str | None, headers: Mapping[str, str] | None = None
) -> None:
    """Complete the file `partial`, keeping what an earlier run has already fetched."""
    if not sha256:
        partial.unlink(missing_ok=True)  # nothing would show that the file changed in between
    partial.touch()
    earlier = partial.stat().st_size
    pauses, longest = iter(PAUSES), earlier
    sent = {"user-agent": _user_agent(), "Accept-Encoding": "identity", **(headers or {})}
    while True:
        try:
            _append_rest(url, partial, sent)
            break
        except requests.RequestException as error:
            if partial.stat().st_size > longest:
                pauses, longest = iter(PAUSES), partial.stat().st_size
            pause = next(pauses, None)
            if pause is None:
                raise InputError(
                    f"{shown(url)} cannot be downloaded ({type(error).__name__}). Check the "
                    "connection and run again, or get the file by hand and name it with 'path'."
                ) from None
            seconds = max(pause, _requested_pause(error.response))
            if seconds > MAX_PAUSE:
                raise InputError(
                    f"{shown(url)} asks for a pause of {seconds / 60:,.0f} minutes. Run again then."
                ) from None
            log.info(f"{shown(url)}: {type(error).__name__}; trying again in {seconds:.0f} s")
            time.sleep(seconds)
    try:
        verify(partial, sha256, shown(url))
    except InputError:
        if not earlier:
            raise
        download(url, partial, sha256, headers)  # the earlier run may have seen another version


def _append_rest(url: str, partial: Path, headers: dict[str, str]) -> None:
    """Notes the file's version in `headers`, so that a retry gets a changed file whole."""
    have = partial.stat().st_size
    rest = {"Range": f"bytes={have}-"} if have else {}
    with requests.get(url, headers=headers | rest, stream=True, timeout=TIMEOUT) as response:
        if have and response.status_code == 416:
            return
        if 400 <= response.status_code < 500 and response.status_code not in (408, 429):
            raise RefusedError(url, response.status_code)
        response.raise_for_status()
        tag = response.headers.get("ETag", "W/")  # a weak one is not allowed in If-Range
        if version := response.headers.get("Last-Modified") if tag.startswith("W/") else tag:
            headers["If-Range"] = version
        resumed = re.match(rf"bytes {have}-", response.headers.get("Content-Range", ""))
        progress = Progress("MB", int(response.headers.get("Content-Length", 0)) / 1e6)
        with partial.open("ab" if resumed else "wb") as file:
            for block in response.iter_content(1 << 16):
                file.write(block)
                progress.advance(len(block) / 1e6)
