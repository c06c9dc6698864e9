"""What reading found in some files, kept so that `check` can show it."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from typetoken.core.progress import log
from typetoken.files.versioned_json import read_stored, write_stored

EXAMPLES, MAX_FIELDS = 3, 100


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
        for name, count in other.fields.items():
            self.fields.setdefault(name, Count()).merge(count)
        for name, value in other:
            if isinstance(value, Count):
                getattr(self, name).merge(value)
            elif isinstance(value, int):
                setattr(self, name, getattr(self, name) + value)

    def faults_of_metadata(self) -> Iterator[str]:
        if self.without_row.number:
            yield (
                f"{self.without_row.number:,} document(s) have no row in the 'metadata' table: "
                f"{self.without_row}."
            )
        if self.bad_years.number:
            yield f"{self.bad_years.number:,} date(s) give no year: {self.bad_years}."

    @contextmanager
    def collecting_warnings(self) -> Iterator[None]:
        """Keeps what the readers warn of, which a finished study would not show again."""

        def collect(record: logging.LogRecord) -> bool:
            if record.levelno >= logging.WARNING:
                self.warnings.add(record.getMessage().removeprefix("warning: "))
            return True

        log.addFilter(collect)
        try:
            yield
        finally:
            log.removeFilter(collect)

    def write(self, path: Path) -> None:
        write_stored(path, {"tally": self.model_dump(mode="json")})

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(**read_stored(path)["tally"])
