"""The commands that ask about words: from their options to a question, its reply and its files."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from typetoken.cli import replies
from typetoken.cli.terminal import log_plainly, show
from typetoken.config.questions import (
    KINDS,
    Frequency,
    Question,
    Senses,
    conditions_in,
    file_to_save,
    question_of,
    saved_questions,
)
from typetoken.core.errors import InputError, listing, suggestion
from typetoken.corpus.documents import folded
from typetoken.evaluation.testsets.tables import read_word_list
from typetoken.explore.opened import Finished, Opened
from typetoken.explore.questions.table import answer
from typetoken.explore.study_files import StudyFiles
from typetoken.files.atomic import atomic, fresh_file
from typetoken.files.inputs import InputFile
from typetoken.files.spreadsheets import write_tsv

_ENDINGS = (".pdf", ".png", ".tsv", ".txt")


def _export_name(options: Namespace) -> Path | None:
    """Fails at once if it is taken, and not after the work."""
    if not options.export:
        return None
    name = Path(os.path.abspath(options.export))
    name = name.with_suffix("") if name.suffix in _ENDINGS else name
    for ending in [".tsv"] if options.command == "concordance" else _ENDINGS:
        fresh_file(Path(f"{name}{ending}"), ending)
    return name


def _field(name: str, study: StudyFiles) -> list[str]:
    """The words of a field that the config lists, or that a saved question has."""
    fields = {field.name: field.words for field in study.config.evidence.fields}
    for saved in saved_questions().values():
        if isinstance(saved, Frequency) and saved.field:
            fields.setdefault(saved.field, saved.words)
    if not (words := next((fields[key] for key in fields if folded(key) == folded(name)), None)):
        advice = suggestion(name, fields) if fields else "Name its words before --field."
        raise InputError(f"The study has no word field '{name}'. {advice}")
    if isinstance(words, str):
        return read_word_list(InputFile(Path(words).expanduser(), language=study.config.language))
    return words


def _renamed(question: Senses, study: StudyFiles, names: Sequence[str]) -> None:
    from typetoken.explore.questions.labels import keep_labels, named

    reply, pairs = answer(question, study), (name.partition("=") for name in names)
    labels = named(
        reply.further["usages"], reply.labels, {a.strip(): b.strip() for a, _, b in pairs}
    )
    if len(labels):
        show([f"Wrote the names to {keep_labels(reply.word, labels)}.", ""])


def _write(
    question: Question, reply: Any, export: Path | None, saved: Path | None
) -> Iterator[str]:
    if export and question.kind == "concordance":
        with atomic(table := Path(f"{export}.tsv")) as draft:
            write_tsv(draft, *reply.every_row())
        yield f"Wrote {table}"
    elif export:
        from typetoken.explore.questions.export import export as write  # matplotlib is slow

        yield f"Wrote {export}{listing(write(reply, export))}"
    if saved:
        question.write(saved)
        yield f"Wrote {saved}. From now on 'typetoken run' answers it, and puts it in the report."


def ask(options: Namespace) -> None:
    log_plainly()
    kind, folder = KINDS[options.command], options.directory.resolve()
    export = _export_name(options)
    given: dict[str, Any] = {key: getattr(options, key, None) for key in kind.model_fields}
    given = {key: value for key, value in given.items() if value is not None}
    given |= {"ask": options.command, "where": conditions_in(options.where)}
    if labels := given.get("labels") and Path(given["labels"]).expanduser().resolve():
        given["labels"] = str(
            labels.relative_to(folder) if labels.is_relative_to(folder) else labels
        )
    os.chdir(folder)
    saved = options.save and file_to_save(options.save)
    study = Finished(folder) if kind.needs_vectors else Opened.as_checked(folder)
    if kind is Frequency and not given["words"]:
        if "field" not in given:
            raise InputError("Name some words, or a word field with --field.")
        given["words"] = _field(given["field"], study)
    question: Question = question_of(given, options.command)
    if isinstance(question, Senses) and options.name:
        _renamed(question, study, options.name)
    reply = answer(question, study)
    written = list(_write(question, reply, export, saved))  # first, since `| head` ends the output
    show([*getattr(replies, question.kind)(reply, question), *written])


def contexts(options: Namespace) -> None:
    from typetoken.explore.results import Results

    results, where = Results(options.directory), conditions_in(options.where)
    for context in results.contexts(options.word, options.count, where, options.group):
        show([str(context), f"    {context.source}"])


def explore(options: Namespace) -> None:
    from typetoken.browser.server import serve

    log_plainly()
    os.chdir(folder := options.directory.resolve())
    serve(folder, options.port, opens_browser=not options.no_browser)
