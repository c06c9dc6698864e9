"""What reading found in some files, kept so that `check` can show it."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from typetoken.core.progress import log
from typetoken.corpus.documents import field_named
from typetoken.files.versioned_json import read_stored, write_stored
from typetoken.files.workspace import Workspace

EXAMPLES, MAX_FIELDS = 3, 100
MARKUP_SHARE = 0.01


class Count(BaseModel):
    """How often something was met, with its first examples."""

    number: int = 0
    examples: list[str] = []

    def add(self, example: object) -> None:
        self.number += 1
        self._keep(example)

    def merge(self, other: "Count") -> None:
        self.number += other.number
        for example in other.examples:
            self._keep(example)

    def __str__(self) -> str:
        return ", ".join(self.examples) + (", …" if self.number > len(self.examples) else "")

    def told(self, what: str, with_examples: bool) -> Iterator[str]:
        if self.number:
            yield f"{self.number:,} {what}" + (f": {self}." if with_examples else ".")

    def _keep(self, example: object) -> None:
        if len(self.examples) < EXAMPLES:
            text = str(example).encode(errors="backslashreplace").decode()
            if text not in self.examples:
                self.examples.append(text)


class Tally(BaseModel):
    formats: Counter[str] = Counter()  # how many files have each
    documents: int = 0
    kept: int = 0
    passages: int = 0
    wrapped: int = 0
    with_table: int = 0
    filtered_by: list[str] = []
    skipped: dict[str, bool] = {}  # whether each element under 'skip' was met
    years: tuple[int, int] | None = None  # the first and last of the documents that are kept
    dated_by: Counter[str] = Counter()  # how many of them have their year from each place
    fields: dict[str, Count] = {}
    left_out: Count = Count()
    without_row: Count = Count()
    without_year: Count = Count()
    bad_years: Count = Count()
    without_text: Count = Count()
    markup: Count = Count()
    warnings: Count = Count()

    def add_fields(self, metadata: dict[str, object]) -> None:
        for name, value in metadata.items():
            if name not in self.fields and len(self.fields) < MAX_FIELDS:
                self.fields[name] = Count()
            if name in self.fields:
                self.fields[name].add(value)

    def add_years(self, *years: int) -> None:
        known = [*years, *(self.years or ())]
        self.years = (min(known), max(known)) if known else None

    def merge(self, other: "Tally") -> None:
        self.formats += other.formats
        self.dated_by += other.dated_by
        self.add_years(*other.years or ())
        self.filtered_by = self.filtered_by or other.filtered_by
        for name, is_met in other.skipped.items():
            self.skipped[name] = self.skipped.get(name, False) or is_met
        for name, count in other.fields.items():
            self.fields.setdefault(name, Count()).merge(count)
        for name, value in other:
            if isinstance(value, Count):
                getattr(self, name).merge(value)
            elif isinstance(value, int):
                setattr(self, name, getattr(self, name) + value)

    def faults(self, with_examples: bool = True) -> Iterator[str]:
        """Examples are paths and values of fields, which a report does not pass on."""
        if self.documents and not self.kept:
            values = map(self._values_of, self.filtered_by if with_examples else ())
            yield " ".join(["'where' keeps no document.", *values])
        yield from self.faults_of_metadata(with_examples)
        if self.years or self.formats.keys() & {"tei", "mets"} or self.with_table:
            yield from self.without_year.told("document(s) have no year", with_examples)
        yield from self.without_text.told("document(s) have no text", with_examples)
        yield from self.faults_of_skip()
        if self.markup.number > MARKUP_SHARE * self.passages:
            yield f"the text holds tags such as {self.markup.examples[0]}. Remove them."
        yield from self.warnings.examples
        if self.warnings.number > len(self.warnings.examples):
            yield f"the logs in {Workspace.LOGS}/ have all {self.warnings.number:,} such notes."

    def faults_of_metadata(self, with_examples: bool = True) -> Iterator[str]:
        no_row = "document(s) have no row in the 'metadata' table"
        yield from self.without_row.told(no_row, with_examples)
        yield from self.bad_years.told("date(s) give no year", with_examples)

    def faults_of_skip(self) -> Iterator[str]:
        if unmet := [f"'{name}'" for name, is_met in self.skipped.items() if not is_met]:
            yield f"'skip' names {', '.join(unmet)}, which no text has. Check the spelling."

    def _values_of(self, name: str) -> str:
        if field := field_named(name, self.fields):
            return f"'{name}' has values such as: {self.fields[field]}"
        return f"None has '{name}'."

    @contextmanager
    def collecting_warnings(self, path: Path) -> Iterator[None]:
        """Keeps what the readers warn of, for `check` and the report, without the file's folder."""

        def collect(record: logging.LogRecord) -> bool:
            if record.levelno >= logging.WARNING:
                message = record.getMessage().removeprefix("warning: ")
                self.warnings.add(message.replace(str(path), path.name))
            return True

        log.addFilter(collect)
        try:
            yield
        finally:
            log.removeFilter(collect)

    def write(self, path: Path) -> None:
        write_stored(path, {"tally": self.model_dump(mode="json")})

    @classmethod
    def read(cls, *paths: Path) -> Self:
        """The sum of the stored tallies."""
        whole = cls()
        for path in paths:
            whole.merge(cls(**read_stored(path)["tally"]))
        return whole
