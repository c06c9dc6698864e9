"""A finished study as one zip file for a data repository, with only what may go out."""

import csv
import hashlib
import io
import json
import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path
from typing import IO, Any, NamedTuple

import jinja2
from ruamel.yaml import YAML

from typetoken import __version__
from typetoken.config.questions import read_question
from typetoken.core.errors import DamagedFileError, InputError, suggestion
from typetoken.core.hashing import file_sha256
from typetoken.evaluation.testsets.catalogue import read_catalogue
from typetoken.files import records
from typetoken.files.atomic import atomic
from typetoken.files.versioned_json import read_stored
from typetoken.files.workspace import Workspace
from typetoken.report.columns import column_meaning, table_description
from typetoken.report.methods import references
from typetoken.report.public import PublicStudy
from typetoken.report.tables import QUOTING, without_sentences

# What may go out besides the tables and figures of columns.yaml, by its path below the results.
_OTHER_FILES = (
    "report.html", "manifest.json", "answer.txt", "change/groups.json", "recommend/*recipe.yaml",
)  # fmt: skip
_VECTORS = (".bin", ".tensor.tsv", ".metadata.tsv", ".pbtxt")  # the last three are the projector's
_CITING_FIELDS = ("id", "author", "title", "year", "archive", "folder", "file")
_LONGEST_CELL = 2**30


def _unfinished(cause: str) -> InputError:
    return InputError(f"{cause}. Run the study in {Path.cwd()} to its end first.")


def read_manifest() -> dict[str, Any]:
    if not Path(Workspace.MANIFEST).exists():
        raise _unfinished(f"{Workspace.MANIFEST} does not exist")
    manifest = read_stored(Path(Workspace.MANIFEST))
    if manifest["typetoken"] != __version__:  # whose report may quote in ways unknown here
        raise _unfinished(f"The results are those of typetoken {manifest['typetoken']}")
    return manifest


def result_files(manifest: Mapping[str, Any]) -> dict[str, Path]:
    """The study's files by their paths below the results, each checked against its record."""
    made = {job["output"]: job["recipe"] for job in manifest["jobs"]}
    files = {}
    for output in [*filter(Workspace.is_result, made), Workspace.MANIFEST, Workspace.REPORT]:
        record = records.read(output)
        if not record or record.recipe != made.get(output, record.recipe):
            raise _unfinished(f"{output} is not the one that the manifest describes")
        for name, path in record.paths.items():
            if not path.is_file():
                raise _unfinished(f"{path} does not exist")
            if damage := record.damage(name):
                raise DamagedFileError(path, f"it {damage}")
            files[path.relative_to(Workspace.RESULTS).as_posix()] = path
    return dict(sorted(files.items()))


@dataclass(frozen=True)
class Contents:
    """What the user lets out besides the results."""

    sentences: bool
    vectors: bool
    fields: Sequence[str]  # of the documents' metadata, beyond those that cite a document

    def admits(self, name: str) -> bool:
        if name.endswith(_VECTORS):
            return self.vectors
        if name.endswith((".tsv", ".pdf", ".png")):
            return bool(table_description(name))
        return any(fnmatchcase(name, pattern) for pattern in _OTHER_FILES)

    def meaning(self, table: str, column: str) -> str | None:
        """What a column holds, or None if it stays out."""
        if _is_field(table, column):
            allowed = map(str.casefold, (*_CITING_FIELDS, *self.fields))
            meaning = f"The field '{column}' of the document's metadata."
            return meaning if column.casefold() in allowed else None
        return column_meaning(table, column) if self.sentences or column not in QUOTING else None


class Written(NamedTuple):
    tables: int
    figures: int
    fields: list[str]  # of the documents' metadata
    withheld_fields: list[str]


class _Zip:
    """Its files lie in one folder and have the study's date, so one study gives one archive."""

    def __init__(self, file: zipfile.ZipFile, folder: str, date: datetime) -> None:
        self._file, self._folder, self._date = file, folder, date.timetuple()[:6]

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        entry = zipfile.ZipInfo(f"{self._folder}/{name}", self._date)
        entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
        with self._file.open(entry, "w", force_zip64=name.endswith(_VECTORS)) as stream:
            yield stream

    def copy(self, name: str, path: Path) -> None:
        with path.open("rb") as source, self.open(name) as target:
            shutil.copyfileobj(source, target)

    def text(self, name: str, text: str) -> None:
        with self.open(name) as target:
            target.write(text.encode(errors="backslashreplace"))

    def table(self, name: str, rows: Iterable[Sequence[str]]) -> None:
        with self.open(name) as target, io.TextIOWrapper(target, "utf-8", newline="") as text:
            csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)

    def hashes(self) -> Iterator[str]:
        for name in self._file.namelist():
            with self._file.open(name) as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
            yield f"{digest}  {name.partition('/')[2]}\n"


def _is_field(table: str, column: str) -> bool:
    """Whether the user's metadata named the column, perhaps like one of the results."""
    return Path(table).name == Workspace.GROUP_TEXTS and column not in ("group", "words")


def _header(table: Path) -> list[str]:
    with table.open(encoding="utf-8", newline="") as file:
        return next(csv.reader(file, delimiter="\t"), [])


def _rows(table: Path, columns: Sequence[str], study: PublicStudy) -> Iterator[Sequence[str]]:
    filters = {"source": study.source} | dict.fromkeys(("archive", "folder", "file"), study.path)
    yield columns
    with table.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            yield [filters.get(column, str)(row[column]) for column in columns]


def _fields(headers: Mapping[str, Iterable[str]]) -> list[str]:
    return sorted({c for table, header in headers.items() for c in header if _is_field(table, c)})


def _check_fields(asked: Iterable[str], known: Sequence[str]) -> None:
    for field in asked:
        if field.casefold() not in map(str.casefold, known):
            hint = suggestion(field, known) if known else "Only 'change' lists documents."
            raise InputError(f"The results have no field '{field}'. {hint}")


def _literal(text: str) -> str:
    """The user's text as a span of code in Markdown, on one line."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{' '.join(text.split())}{padding}{fence}"


def _readme(manifest: Mapping[str, Any], tables: Iterable[str], root: Path, **included: Any) -> str:
    entries, config = read_catalogue(root / "resources/catalogue.yaml")[0], manifest["config"]
    named = [testset["name"] for testset in config["testsets"] if "task" not in testset]
    text = Path(__file__).with_name("readme.md.jinja").read_text(encoding="utf-8")
    templates = jinja2.Environment(
        undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    templates.filters["literal"] = _literal
    return templates.from_string(text).render(
        manifest=manifest,
        tables={path: table_description(path)["about"] for path in tables},
        references=references([Path(path).stem for path in tables if path.startswith("tables/")]),
        testsets={name: entries[name] for name in named if name in entries},
        **included,
    )


def _add_questions(
    out: _Zip, manifest: Mapping[str, Any], study: PublicStudy, contents: Contents
) -> None:
    """Each saved one, with the labels that it was answered by in a table beside it."""
    for entry in manifest["inputs"]:
        if fnmatchcase(entry["file"], Workspace.QUESTION.format(question="*")):
            if not (path := Path(entry["file"])).is_file() or file_sha256(path) != entry["sha256"]:
                raise _unfinished(f"{path} is not the question that was answered")
            keys = {
                key: value for key, value in read_question(path).plain.items() if key != "labels"
            }
            if "encoder" in keys:
                keys["encoder"] = study.path(keys["encoder"])
            labels = Path(Workspace.REPLY.format(question=path.stem), Workspace.LABELS_USED)
            if labels.exists():
                keys["labels"] = path.with_suffix(".tsv").as_posix()
                columns = [c for c in _header(labels) if contents.sentences or c not in QUOTING]
                out.table(keys["labels"], _rows(labels, columns, study))
            with out.open(entry["file"]) as stream:
                YAML().dump(keys, stream)


def write_archive(target: Path, root: Path, contents: Contents) -> Written:
    """Archive the study in the working directory. `root` has the catalogue and the citation."""
    csv.field_size_limit(_LONGEST_CELL)
    study = PublicStudy(manifest := read_manifest())
    files = {name: path for name, path in result_files(manifest).items() if contents.admits(name)}
    listed = [name for name in files if name.endswith(".tsv") and table_description(name)]
    headers = {name: _header(files[name]) for name in listed}
    _check_fields(contents.fields, _fields(headers))
    tables = {n: [c for c in header if contents.meaning(n, c)] for n, header in headers.items()}
    meanings = [(n, c, str(contents.meaning(n, c))) for n, kept in tables.items() for c in kept]
    fields = _fields(tables)
    answer = Path(Workspace.ANSWER)
    said = answer.read_text(encoding="utf-8").strip() if answer in files.values() else ""
    with atomic(target) as draft, zipfile.ZipFile(draft, "w") as file:
        out = _Zip(file, target.stem, datetime.fromisoformat(manifest["written"]))
        facts = {"answer": said, "contents": contents, "fields": fields}
        out.text("README.md", _readme(study.manifest, tables, root, **facts))
        out.copy("CITATION.cff", root / "CITATION.cff")
        with out.open("study.yaml") as stream:
            YAML().dump(study.pinned_config, stream)
        _add_questions(out, manifest, study, contents)
        out.table("columns.tsv", [("table", "column", "meaning"), *meanings])
        for name, path in files.items():
            if name in tables:
                out.table(path.as_posix(), _rows(path, tables[name], study))
            elif path == Path(Workspace.MANIFEST):
                stored = {"version": 1} | study.manifest
                out.text(path.as_posix(), json.dumps(stored, ensure_ascii=False, indent=1) + "\n")
            elif path == Path(Workspace.REPORT) and not contents.sentences:
                out.text(path.as_posix(), without_sentences(path.read_text(encoding="utf-8")))
            else:
                out.copy(path.as_posix(), path)
        out.text("SHA256SUMS", "".join(out.hashes()))
    withheld = [field for field in _fields(headers) if field not in fields]
    return Written(len(tables), sum(name.endswith(".pdf") for name in files), fields, withheld)
