"""The questions that can be asked of a corpus, as a command gives them and a file keeps them."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field
from ruamel.yaml import YAML

from typetoken.config.base import (
    CheckedCondition,
    Condition,
    Count,
    Keys,
    Range,
    Texts,
    Unit,
    check_distinct,
    check_name,
)
from typetoken.config.extras import Within
from typetoken.config.load import read_config, validated
from typetoken.core.errors import InputError, located_at, suggestion
from typetoken.files.atomic import atomic, fresh_file, is_clutter
from typetoken.files.versioned_json import check_version
from typetoken.files.workspace import Workspace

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


def _span_in(value: str) -> Range | None:
    """Of years with a hyphen, or of any numbers with a dash."""
    number = r"(-?\d+(?:\.\d+)?)?"
    ends = re.fullmatch(r"(\d{3,4})?-(\d{3,4})?", value) or re.fullmatch(
        f"{number}–{number}", value
    )
    if not (ends and any(ends.groups())):
        return None
    low, high = (float(end) if end else None for end in ends.groups())
    return Range(min=low, max=high)


def conditions_in(filters: Sequence[str]) -> dict[str, Condition]:
    """As a config's `where`. Several values of one field are alternatives."""
    where: dict[str, list[Range | bool | float | str]] = {}
    for text in filters:
        field, _, values = (part.strip() for part in text.partition("="))
        if not field or not values:
            raise InputError(f"--where {text}: write a field and a value, like year=1770-1799.")
        for value in map(str.strip, values.split("|")):
            span = _span_in(value)
            if span and span.min is not None and span.max is not None and span.min > span.max:
                raise InputError(f"--where {text}: the span ends before it begins.")
            # The text too, since an id may look like a span.
            where.setdefault(field, []).extend([value, span] if span else [value])
    return dict(where)


def within_of(text: str) -> str | dict[str, str | None]:
    """As a config's `within`, from such as 'genre', 'year=25' or 'genre,year=25'."""
    spans = (part.partition("=") for part in text.split(","))
    return {name: width or None for name, _, width in spans} if re.search("[=,]", text) else text


def alternatives_in(condition: Condition) -> list[str]:
    """Its values as `conditions_in` reads them."""
    each = condition if isinstance(condition, list) else [condition]
    texts = [_spelt(part) for part in each if not isinstance(part, Range)]
    spans = [part for part in each if isinstance(part, Range) and part not in map(_span_in, texts)]
    return [*texts, *(f"{_spelt(span.min)}–{_spelt(span.max)}" for span in spans)]


def _spelt(value: object) -> str:
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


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
    is_tested: ClassVar[bool] = False  # so that `within` and `unit` matter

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
    group: str | None = None  # the only one of those that `by` gives
    form: str | None = None  # the only one of those that it finds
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
    is_tested = True

    word: str
    as_written: bool = False
    window: Window = WINDOW
    count: Shown = 15
    content: bool = False


class Keywords(Question):
    is_tested = True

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

    is_tested = True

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


def _checked_name(name: str, others: Sequence[Path]) -> str:
    try:
        check_distinct("questions", [check_name(name), *(path.stem for path in others)])
    except ValueError as error:
        raise InputError(error) from None
    return name


def _files(pattern: str) -> list[Path]:
    return sorted(p for p in Path().glob(pattern) if p.is_file() and not is_clutter(p.name))


def label_folder(word: str) -> Path:
    name = re.sub(r"[^\w-]", lambda sign: f"%{ord(sign[0]):X}", word.replace(" ", "_"))
    return Path(Workspace.LABELS.format(word=name[:100]))


def kept_label_files(word: str | None = None) -> list[Path]:
    """Those of one word or of all. The later ones overrule the earlier."""
    return _files(f"{label_folder(word) if word else Workspace.LABELS.format(word='*')}/*")


def saved_questions() -> dict[Path, Question]:
    """Those of the study in the working directory."""
    saved: dict[Path, Question] = {}
    for path in _files(Workspace.QUESTION.format(question="*")):
        with located_at(path):
            _checked_name(path.stem, list(saved))
        saved[path] = read_question(path)
    return saved


def file_to_save(name: str) -> Path:
    """Fails at once if the name is taken."""
    name = _checked_name(name.removesuffix(".yaml"), [])
    path = fresh_file(Path(Workspace.QUESTION.format(question=name)))
    _checked_name(name, _files(Workspace.QUESTION.format(question="*")))
    return path
