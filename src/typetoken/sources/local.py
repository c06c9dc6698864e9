"""The local files that a path, a folder or a pattern stands for, whatever links lie among them."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from typetoken.core.errors import InputError
from typetoken.files.atomic import is_clutter, is_paperwork
from typetoken.files.inputs import InputFile
from typetoken.files.volumes import is_mets, read_volume, scans_with_text


def relative(path: str) -> str:
    """Paths inside the study's folder are relative, so that the folder can move."""
    return os.path.normpath(path).removeprefix(os.getcwd() + os.sep)


def inode(path: str) -> tuple[int, int]:
    """What all paths to one file or folder have in common."""
    try:
        status = os.stat(path or ".")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. If it is a link, mend or remove it.") from None
    return status.st_dev, status.st_ino


def _links_in(path: str) -> int:
    return sum(os.path.islink(part) for part in [Path(path), *Path(path).parents])


def without_aliases(paths: Iterable[str]) -> list[str]:
    """One path for each real file or folder: the one through the fewest links."""
    chosen: dict[tuple[int, int], str] = {}
    for path in sorted(paths):
        rival = chosen.setdefault(key := inode(path), path)
        if rival != path and _links_in(path) < _links_in(rival):
            chosen[key] = path
    return sorted(chosen.values())


def _entries(folder: str, pattern: str) -> Iterator[str]:
    """A wildcard follows no link upwards, which would take in all that lies round the texts."""
    for path in glob.glob(os.path.join(glob.escape(folder), pattern)):
        if glob.has_magic(pattern) and os.path.islink(path) and os.path.isdir(path):
            above = (outer.resolve() for outer in Path(path).absolute().parents)
            if any(outer.is_relative_to(os.path.realpath(path)) for outer in above):
                continue
        yield path


def _with_subfolders(folders: Iterable[str]) -> list[str]:
    """Enters each real folder once, and follows a link only when no plain folder is left."""
    entered: dict[tuple[int, int], str] = {}
    plain, links = sorted(folders, key=_links_in, reverse=True), list[str]()
    while plain or links:
        folder = plain.pop() if plain else links.pop(0)
        if (key := inode(folder)) not in entered:
            entered[key] = folder
            for inner in sorted(filter(os.path.isdir, _entries(folder, "*"))):
                (links if os.path.islink(inner) else plain).append(inner)
    return list(entered.values())


def _expand(pattern: str) -> list[str]:
    """Like a recursive glob, whose time would grow exponentially with links that form circles."""
    paths = [""]
    for part in Path(pattern).parts:
        folders = without_aliases(path for path in paths if os.path.isdir(path or "."))
        if part == "**":
            paths = _with_subfolders(folders)
        else:
            paths = [path for folder in folders for path in _entries(folder, part)]
    return [path for path in paths if os.path.isdir(path or ".") or not pattern.endswith("/")]


def matching_files(pattern: str, config_key: str) -> list[str]:
    """Files named by a path, a folder or a pattern. `config_key` names it in messages."""
    expanded = os.path.expanduser(pattern)
    matches = [expanded] if os.path.exists(expanded) else _expand(expanded)
    folders = _with_subfolders(path for path in matches if os.path.isdir(path or "."))
    files = {*matches, *(path for folder in folders for path in _entries(folder, "*"))}
    clutter = {path for path in files - {expanded} if is_clutter(os.path.basename(path))}
    paths = {relative(path) for path in files - clutter if not os.path.isdir(path or ".")}
    if not paths:
        cause = "matches no file" if matches or glob.has_magic(pattern) else "does not exist"
        raise InputError(
            f"{config_key}: '{pattern}' {cause}. Relative paths start at {os.getcwd()}."
        )
    return sorted(paths)


def find_texts_with_pages(pattern: str, config_key: str) -> tuple[dict[str, list[str]], list[str]]:
    """Like `find_texts`, with the pages for which each text stands if it is a METS file."""
    paths = set(matching_files(pattern, config_key))
    # If there is nothing else, they were asked for.
    texts = {path for path in paths if not is_paperwork(os.path.basename(path))} or paths
    texts -= scans_with_text(texts)
    pages: dict[str, list[str]] = {path: [] for path in without_aliases(texts)}
    parts: set[tuple[int, int]] = set()
    for path in pages:
        if is_mets(mets := InputFile(Path(path))):
            volume = read_volume(mets)
            pages[path] = [relative(str(page.path)) for page in volume.pages]
            parts.update(inode(str(part.path)) for part in volume.parts)
    if parts:
        read = {inode(page) for volume_pages in pages.values() for page in volume_pages}
        paths = {path for path in paths if inode(path) not in read}
        texts = {path for path in texts if inode(path) not in parts}
    return {path: pages[path] for path in pages if path in texts}, sorted(paths - texts)


def find_texts(pattern: str, config_key: str) -> tuple[list[str], list[str]]:
    """The texts among `matching_files`, each once, and the READMEs and scans beside them."""
    texts, left_out = find_texts_with_pages(pattern, config_key)
    return list(texts), left_out
