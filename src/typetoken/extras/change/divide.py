"""The step that divides the corpus into a comparison's groups, and checks that they will do."""

from pathlib import Path

from typetoken.config.base import Condition, Unit
from typetoken.config.extras import MAX_GROUPS
from typetoken.core.errors import InputError, amount, located_at, suggestion
from typetoken.core.progress import log
from typetoken.corpus.documents import field_named
from typetoken.corpus.selections.design import designed
from typetoken.corpus.selections.fields import value_of
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.stretches import Stretches


def divide(
    stretches: Path,
    groups: Path,
    by: str,
    conditions: list[Condition],
    width: int | None,
    unit: Unit,
    within: str | dict[str, int | None],
    config_key: str,
) -> None:
    corpus = Stretches.read(stretches)
    with located_at(config_key):
        constant = [within] if isinstance(within, str) else list(within)
        fields = [by, *(field for field in constant if field not in ("auto", "none"))]
        for needed in [*fields, "author"] if unit == "authors" else fields:
            if not field_named(needed, corpus.fields):
                advice = suggestion(needed, corpus.fields)
                raise InputError(f"no document has a '{needed}'. {advice}")
        divided = Groups.divide(corpus, by, width, conditions)
        _check(divided)
    if outside := len(divided.members(-1)):
        log.info(f"{outside:,} of {len(corpus.metadata):,} documents are in no group")
    designed(divided, unit, within).write(groups)


def _check(groups: Groups) -> None:
    by, documents = groups.field, groups.stretches.metadata
    if not 2 <= len(groups.names) <= MAX_GROUPS:
        raise InputError(
            f"'{by}' gives {amount(len(groups.names), 'group')}, but 2 to {MAX_GROUPS} are "
            "needed. List the 'groups', or for years give a fitting 'width'."
        )
    if empty := [name for n, name in enumerate(groups.names) if not len(groups.members(n))]:
        values = sorted({value_of(document, by) for document in documents} - {""})
        raise InputError(
            f"no document's {by} is '{empty[0]}'. "
            f"Choose from values such as: {', '.join(values[:: len(values) // 8 + 1])}."
        )
