"""The newest complete export of a wiki, whose files are packed into one zip archive."""

import re
import tempfile
import zipfile
from pathlib import Path

from typetoken.core.errors import InputError
from typetoken.core.progress import log
from typetoken.sources.http import RefusedError, download, shown


def is_export(url: str) -> bool:
    return bool(re.search(r"/mediawiki_content_current/\w+/$", url))


def download_export(url: str, target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        _download_newest(url, target, Path(folder, "file"))


def _download_newest(url: str, target: Path, scratch: Path) -> None:
    download(url, scratch, None)
    dates = set(re.findall(r"\d{4}-\d\d-\d\d(?=/)", scratch.read_text(errors="replace")))
    for date in sorted(dates, reverse=True):
        folder = f"{url}{date}/xml/bzip2/"
        try:
            download(f"{folder}SHA256SUMS", scratch, None)
        except RefusedError as refusal:
            if refusal.status != 404:
                raise
            log.info(f"The export of {date} is unfinished.")  # that list is written last
            continue
        listed = re.findall(r"([0-9a-f]{64})\s+\*?(\S+\.bz2)", scratch.read_text(errors="replace"))
        if not listed:
            raise InputError(f"{shown(folder)}SHA256SUMS lists no files. Run again later.")
        with zipfile.ZipFile(target, "w") as archive:
            for sha256, name in listed:
                scratch.unlink()
                download(folder + name, scratch, sha256)
                archive.write(scratch, name)
        return
    raise InputError(
        f"{shown(url)} has no finished export. Get one by hand and name it with 'path'."
    )
