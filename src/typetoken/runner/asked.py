"""Which extras a run includes: those that the config switches on, and those asked for by name.

One that was asked for stays in the study, so that a later run keeps it up to date.
"""

from collections.abc import Iterable, Sequence
from os.path import normpath
from pathlib import Path
from typing import Any

from typetoken.config.extras import Extras
from typetoken.config.schema import Config
from typetoken.core.hashing import fingerprint
from typetoken.files import older_releases
from typetoken.files.versioned_json import Note
from typetoken.files.workspace import Workspace

_TARGETS = {
    target: name
    for name in Extras.model_fields
    for target in (name, Workspace.EXTRA.format(extra=name))
} | {Workspace.VECTORS.format(model="recommended"): "recommend"}


class AskedNote(Note):
    VERSION = 3
    studies: dict[str, list[str]]  # the extras, by a fingerprint of the study's config files

    @classmethod
    def upgrade(cls, facts: dict[str, Any]) -> dict[str, Any]:
        return older_releases.upgrade_asked(facts)


def names_extra(argument: str) -> bool:
    return normpath(argument) in _TARGETS


def named_in(targets: Iterable[str]) -> set[str]:
    return {_TARGETS[normpath(target)] for target in targets if names_extra(target)}


def _by_study() -> dict[str, list[str]]:
    note = AskedNote.read(Path(Workspace.ASKED))
    return note.studies if note else {}


def asked_for(config: Config, configs: list[str], named: set[str]) -> list[str]:
    earlier = _by_study().get(fingerprint(configs), [])
    return sorted(named | {name for name in earlier if config.extras[name].run is None})


def remember(configs: list[str], asked: list[str]) -> None:
    AskedNote(studies=_by_study() | {fingerprint(configs): asked}).write(Path(Workspace.ASKED))


def switched_on(config: Config, names: Sequence[str]) -> Config:
    changed = {name: getattr(config, name).model_copy(update={"run": True}) for name in names}
    return config.model_copy(update=changed)
