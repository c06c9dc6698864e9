"""Which store a pass uses. Where its config leaves a choice, a folder stays with what it has."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from typetoken.config.extras import REACH
from typetoken.core.cells import kept_planes
from typetoken.core.hashing import fingerprint
from typetoken.embeddings.encoders.families import FAMILIES, Card, gains_from_int8
from typetoken.embeddings.states.store import Store, parts_in
from typetoken.files import older_releases
from typetoken.files.arrow import read_facts
from typetoken.files.workspace import Workspace


class Choice(BaseModel):
    """It is no part of a recipe, since it depends on the machine."""

    precisions: list[str]  # the fastest first
    is_cut: bool = False  # to the words round each target
    reach: int | None = None  # their number, if the config names one


def precisions_for(named: str, int8_is_fastest: bool) -> list[str]:
    """Half precision moves some scores by more than 0.005, so `auto` never takes it."""
    if named != "auto":
        return [named]
    return ["int8", "float32"] if int8_is_fastest else ["float32", "int8"]


def _store(card: Card, precision: str, planes: list[str], reach: int | None) -> Store:
    family = FAMILIES[card.reader]
    key = fingerprint(card.revision, precision, planes, family.forward_version)
    key = fingerprint(key, reach) if reach else key
    return Store(
        key=key, precision=precision, planes=planes, depth=card.depth, width=card.width,
        reach=reach, pooled=family.pools, tuned=card.is_tuned,
    )  # fmt: skip


def _stored(card: Card) -> dict[str, dict[str, Any]]:
    """The folder's stores of this encoder by their keys, the oldest first."""
    firsts = []
    for folder in Path(Workspace.STORES).glob("*/"):
        if listings := [folder / f"{part}.arrow" for part in parts_in(folder, ".arrow")]:
            firsts.append(min(listings, key=os.path.getmtime))
    each = (read_facts(path, "part")["store"] for path in sorted(firsts, key=os.path.getmtime))
    return {
        facts["key"]: facts
        for facts in each
        if facts["key"] == _store(card, facts["precision"], facts["planes"], facts.get("reach")).key
    }


def _usual_reach(stored: dict[str, dict[str, Any]]) -> int | None:
    return None if any(map(older_releases.predates_reach, stored.values())) else REACH


def usual_reach(card: Card) -> int | None:
    """Of change and senses in this folder. None stands for whole sentences."""
    return _usual_reach(_stored(card))


def store_for(card: Card, keep: Sequence[str], choice: Choice) -> Store:
    stored, precisions = _stored(card), choice.precisions
    if precisions[1:] and not gains_from_int8(card):
        precisions = [precision for precision in precisions if precision != "int8"]
    used = (facts["precision"] for facts in stored.values() if facts["precision"] in precisions)
    precision, planes = next(used, precisions[0]), kept_planes(keep, card.depth)
    reach = choice.reach or (_usual_reach(stored) if choice.is_cut else None)
    store = _store(card, precision, planes, reach)
    return Store(**stored[store.key]) if store.key in stored else store
