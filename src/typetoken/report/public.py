"""The manifest and its config as strangers may see them, in the report and the archive.

Only the keys that are listed here go out. The manifest on disk keeps the true paths for reruns.
"""

import copy
import glob
import itertools
import os
import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any
from urllib.parse import urlparse, urlunparse

_URLS = {"url", "formerly"}
# Their texts may be paths.
_PATHS = {
    "path", "file", "metadata", "model", "norms", "vocabulary", "ratings", "merge", "options",
    "words", "phrases", "senses", "poles", "targets", "attributes", "gendered_nouns",
}  # fmt: skip
# Mappings whose keys are names from the user or from libraries.
_FREE_KEYS = {"where", "groups", "within", "merge", "options", "packages"}
_PLAIN = {
    # the manifest
    "typetoken", "written", "python", "platform", "config", "fingerprint", "types", "sentences",
    "inputs", "family", "depth", "width", "reader", "store", "absent", "unknown", "occurrences",
    "jobs", "step", "output", "recipe", "seconds", "peak_mb",
    # sources and their text
    "corpus", "member", "encoding", "hf", "files", "revision", "pypi", "sha256", "format", "field",
    "wrapped", "skip", "shards", "language", "deduplicate", "text", "tokens", "spelling", "lemmas",
    "historical", "dehyphenate", "lowercase", "abbreviations", "leave_out", "function_words",
    "names", "sheet", "documents",
    # models
    "seed", "name", "static", "algorithm", "engine", "architecture", "dim", "window", "min_count",
    "epochs", "buckets", "threads", "unseen", "encoders", "allow_pickle", "contexts", "precision",
    "cells", "keep", "device", "derived", "of", "through", "start", "weights", "scale", "remove",
    "pca", "retrofit", "thesaurus",
    # scores
    "testsets", "synonyms", "task", "sample", "grid", "items", "faithfulness", "comparison", "rope",
    # extras
    "run", "max_words", "recommend", "choose_on", "curves", "models", "sizes", "max_epochs",
    "stability", "runs", "unit", "change", "comparisons", "min_documents", "min_authors",
    "content_only", "reach", "by", "author", "shuffles", "error_rate", "evidence", "page_words",
    "axes", "associations", "fields", "resamples", "control_gender", "encoder",
}  # fmt: skip
PUBLIC_KEYS = _URLS | _PATHS | _FREE_KEYS | _PLAIN


def _public_url(url: str) -> str:
    """Without a user, a password, parameters, a query and a fragment, where tokens lie."""
    parts = urlparse(url)
    return urlunparse((parts.scheme, parts.netloc.rpartition("@")[2], parts.path, "", "", ""))


def encoders_in(config: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The keys of the listed encoders, and of those that a comparison brings."""
    listed, change = config["encoders"], config["change"]
    named = (keys.get("encoder") for keys in change.get("comparisons") or [change])
    names = {encoder["name"] for encoder in listed}
    return listed + [keys for keys in named if keys and keys["model"] not in names]


def _is_outside(path: PurePath) -> bool:
    return str(path).startswith(("/", "~")) or path.parts[:1] == ("..",)


class PublicStudy:
    """A study in the working directory. Folders outside it become `external-1` and so on."""

    def __init__(self, manifest: Mapping[str, Any]) -> None:
        inputs = [PurePath(entry["file"]) for entry in manifest["inputs"]]
        self._file_names = {path.name for path in inputs}
        taken = {path.parts[0] for path in inputs}
        names = map("external-{}".format, itertools.count(1))
        self._free_names = (name for name in names if name not in taken)
        self._stand_ins: dict[PurePath, PurePath] = {}
        # The config comes first, since its folders decide how the inputs below them are named.
        self._filtered(manifest["config"], "config")
        self.manifest: dict[str, Any] = self._filtered(manifest, "manifest")
        self.manifest["encoders"] = {
            name: self._filtered(facts, "encoders") for name, facts in manifest["encoders"].items()
        }

    @property
    def pinned_config(self) -> dict[str, Any]:
        """The config, with each encoder's commit on the hub, and its precision and reach."""
        config, read = copy.deepcopy(self.manifest["config"]), self.manifest["encoders"]
        for encoder in encoders_in(config):
            facts = read.get(encoder["name"], {})
            if re.fullmatch("[0-9a-f]{40}", facts.get("revision", "")):  # a folder's is shorter
                encoder["revision"] = facts["revision"]
            encoder["precision"] = facts.get("precision", encoder["precision"])
        reach = next((facts.get("reach") for facts in read.values()), None)
        for extra in (config["change"], config["evidence"]):
            for keys in extra.get("comparisons") or [extra] if reach and extra.get("run") else ():
                keys["reach"] = keys.get("reach") or reach
        return config

    def path(self, text: str) -> str:
        """A file or folder, named by the innermost of the config's folders that holds it."""
        path = PurePath(os.path.normpath(text))
        for folder in (path, *path.parents) if _is_outside(path) else ():
            if folder in self._stand_ins:
                return str(self._stand_ins[folder] / path.relative_to(folder))
        return self._configured_path(text)

    def source(self, text: str) -> str:
        """A document's description, which has its whole folder if a side table goes by folders."""
        for folder in sorted(self._stand_ins, reverse=True):
            before, spelt, after = text.partition(f"{folder}/")
            if spelt and (not before or before.endswith("(")):
                return f"{before}{self._stand_ins[folder]}/{after}"
        return text

    def _configured_path(self, text: str) -> str:
        """A file, folder or pattern. If it lies outside, its folder gets a stand-in."""
        path = PurePath(os.path.normpath(os.path.expanduser(text)))
        if not _is_outside(path):
            return text
        if os.path.isdir(path):
            folder = path
        elif os.path.isfile(path) or path.name in self._file_names:  # it may be gone by now
            folder = path.parent
        else:
            folder = next(f for f in (path, *path.parents) if not glob.has_magic(str(f)))
        if folder not in self._stand_ins:
            inside = PurePath(os.path.relpath(folder))
            stand_in = next(self._free_names) if _is_outside(inside) else inside
            self._stand_ins[folder] = PurePath(stand_in)
        return str(self._stand_ins[folder] / path.relative_to(folder))

    def _filtered(self, value: Any, key: str) -> Any:
        if isinstance(value, list):
            return [self._filtered(entry, key) for entry in value]
        if isinstance(value, Mapping) and key in _FREE_KEYS:
            return {name: self._filtered(entry, key) for name, entry in value.items()}
        if isinstance(value, Mapping):
            return {k: self._filtered(entry, k) for k, entry in value.items() if k in PUBLIC_KEYS}
        if isinstance(value, str) and key in _PATHS:
            return self.path(value) if key == "file" else self._configured_path(value)
        return _public_url(value) if key in _URLS else value
