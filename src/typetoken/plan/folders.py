"""The `folder` of each corpus file, which tells it from others of its name."""

import glob
import itertools
import os
from collections import defaultdict
from collections.abc import Mapping

from typetoken.config.schema import Source
from typetoken.sources.local import relative


def folders_below(source: Source, paths: list[str]) -> dict[str, str]:
    """From the folder that the source names, so that moving all of it changes nothing."""
    root = relative(os.path.expanduser(source.path or ""))
    if not source.path or os.path.isfile(root):
        return dict.fromkeys(paths, "")
    if not os.path.isdir(root):
        root = "/".join(itertools.takewhile(lambda part: not glob.has_magic(part), root.split("/")))
    below = {
        folder: os.path.relpath(folder or ".", root or ".")
        for folder in set(map(os.path.dirname, paths))
    }
    return {path: _as_text(below[os.path.dirname(path)]) for path in paths}


def whole_folders(paths: list[str]) -> dict[str, str]:
    return {path: _as_text(os.path.dirname(path)) for path in paths}


def made_distinct(folders: Mapping[str, str]) -> dict[str, str]:
    """Files of several sources that would pass for one get as many outer folders as it takes."""
    alike, distinct = defaultdict(list), dict(folders)
    for path, folder in folders.items():
        alike[folder, os.path.basename(path)].append(path)
    for paths in (paths for paths in alike.values() if len(paths) > 1):
        for depth in itertools.count(1):
            outer = ["/".join(path.split("/")[-depth - 1 : -1]) for path in paths]
            if len(set(outer)) == len(paths) or depth > max(path.count("/") for path in paths):
                break
        distinct.update(zip(paths, map(_as_text, outer), strict=True))
    return distinct


def _as_text(folder: str) -> str:
    return "" if folder == "." else os.fsencode(folder).decode(errors="backslashreplace")
