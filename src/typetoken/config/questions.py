"""The questions that can be asked of a corpus, as a command gives them and a file keeps them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field
from ruamel.yaml import YAML

from typetoken.config.base import CheckedCondition, Count, Keys, Texts, Unit
from typetoken.config.extras import Within
from typetoken.config.load import read_config, validated
from typetoken.core.errors import InputError, suggestion
from typetoken.files.atomic import atomic
from typetoken.files.versioned_json import check_version

VERSION = 1
MAX_COUNT, MAX_WINDOW, MAX_WORDS, MAX_CHARACTERS = 10_000, 50, 200, 5000
WINDOW, USAGES = 5, 100


def checked_count(count: int) -> int:
    if not 0 < count <= MAX_COUNT:
        raise InputError(f"The count must lie between 1 and {MAX_COUNT:,}, not {count}.")
    return count


def _as_conditions(value: Any) -> Any:
    if not isinstance(value, Mapping | None):
        raise ValueError("it must map fields to conditions, as in {'author': '*Goethe*'}.")
    return value or {}


Shown = Annotated[int, AfterValidator(checked_count)]
Window = Annotated[Count, Field(le=MAX_WINDOW)]
Asked = Annotated[Texts, Field(min_length=1, max_length=MAX_WORDS)]


class Scope(Keys):
    """The documents that are asked about, their groups, and the design of a test between those."""

    by: str | None = None
    width: Count | None = None
    where: Annotated[dict[str, CheckedCondition], BeforeValidator(_as_conditions)] = {}
    within: Within = "auto"
    unit: Unit = "auto"


class Question(Scope):
    needs_vectors: ClassVar[bool] = False  # which a run has trained

    title: str | None = None

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    @property
    def plain(self) -> dict[str, Any]:
        """What is asked comes before the scope. Defaults are kept, since they may change."""
        values = self.model_dump(mode="json", exclude_none=True)
        own = {key: value for key, value in values.items() if key not in Scope.model_fields}
        return {"version": VERSION, "ask": self.kind} | own | values

    def write(self, path: Path) -> None:
        with atomic(path) as draft:
            YAML().dump(self.plain, draft)


class Concordance(Question):
    word: str
    as_written: bool = False
    near: str | None = None
    window: Window = WINDOW
    count: Count | None = None
    all: bool = False
    sort: Literal["year", "left", "word", "right"] = "year"


class Frequency(Question):
    words: Asked
    field: str | None = None  # the name under which they count together
    as_written: bool = False


class Collocates(Question):
    word: str
    as_written: bool = False
    window: Window = WINDOW
    count: Shown = 15
    content: bool = False


class Keywords(Question):
    count: Shown = 15
    content: bool = False


class Neighbours(Question):
    needs_vectors = True

    words: Asked
    minus: Annotated[Texts, Field(max_length=MAX_WORDS)] = []
    count: Shown = 10
    content: bool = False
    group: str | None = None


class Passages(Question):
    needs_vectors = True

    text: Annotated[str, Field(max_length=MAX_CHARACTERS)]
    count: Shown = 10
    other_words: bool = False
    model: str | None = None


class Encoded(Question):
    """A question that an encoder reads usages for."""

    count: Shown = USAGES
    encoder: str | None = None


class Senses(Encoded):
    word: str
    all: bool = False
    labels: str | None = None


class Compare(Encoded):
    words: Asked


KINDS: dict[str, type[Question]] = {
    kind.__name__.lower(): kind
    for kind in (
        Concordance,
        Frequency,
        Collocates,
        Keywords,
        Neighbours,
        Passages,
        Senses,
        Compare,
    )
}


def question_of(values: Mapping[str, Any], origin: str) -> Question:
    """From plain values, among which `ask` names the kind."""
    keys = {key: value for key, value in values.items() if key != "version"}
    if (kind := str(keys.pop("ask", ""))) not in KINDS:
        raise InputError(f"{origin}: 'ask' must name a question. {suggestion(kind, KINDS)}")
    return validated(keys, origin, KINDS[kind])


def read_question(path: Path) -> Question:
    values = read_config(path, "Write one with --save.")
    check_version(path, values.get("version", VERSION), VERSION)
    return question_of(values, str(path))
