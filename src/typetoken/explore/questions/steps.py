"""The steps that ask questions: a saved one, and those for the senses that `evidence` lists."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from typetoken.config.questions import Senses, question_of
from typetoken.config.schema import Config
from typetoken.core.errors import located_at
from typetoken.corpus.prepared import Prepared
from typetoken.explore.questions.export import drawn, printable
from typetoken.explore.questions.senses import Divided, NoUsage
from typetoken.explore.questions.table import answer
from typetoken.explore.study_files import StudyFiles
from typetoken.files.versioned_json import write_stored
from typetoken.files.workspace import Workspace
from typetoken.report.section import Section
from typetoken.report.tables import write_frame

ROWS_SHOWN = 60
_TITLES = {
    "sentences": "Typical sentences", "usages": "Each usage", "members": "What each member adds",
    "documents": "Each document", "forms": "The forms that were counted",
}  # fmt: skip


def _study(config: Config, shards: list[str]) -> StudyFiles:
    prepared = Prepared.of(shards, config.text_settings, config.seed, config.deduplicate)
    return StudyFiles(Path(), config, prepared)


def answer_saved(
    folder: Path,
    section: Path,
    name: str,
    question: dict[str, Any],
    config: Config,
    shards: list[str],
    depends_on: dict[str, Any],
) -> None:
    """`depends_on` is that of the config which may change the reply, and only enters the recipe."""
    origin = Workspace.QUESTION.format(question=name)
    asked = question_of(question, origin)
    with located_at(origin):
        reply = answer(asked, _study(config, shards))
    out = Section(f"questions/{name}", reply.title, folder)
    out.asks(reply.title, " ".join([*reply.said, reply.size]), caveats=reply.caveats)
    for note in reply.notes or [reply.size]:
        out.say(note)
    if reply.draw:
        out.figure(asked.kind, f"{reply.title}. {reply.size}", partial(drawn, reply))
    out.table(asked.kind, reply.title, printable(reply.table), ROWS_SHOWN)
    for key, rows in reply.further.items():
        out.table(f"{asked.kind}-{key}", _TITLES[key], printable(rows), ROWS_SHOWN)
    if isinstance(reply, Divided) and len(reply.labels):
        write_frame(folder / Workspace.LABELS_USED, reply.labels)
    out.write(section)


def find_senses(
    senses: Path, words: list[str], config: Config, shards: list[str], depends_on: dict[str, Any]
) -> None:
    study, by_word = _study(config, shards), dict[str, list[dict[str, Any]]]()
    for word in study.index.lexicon.each(words):
        try:
            by_word[word] = list(map(asdict, answer(Senses(word=word), study).senses))
        except NoUsage:
            by_word[word] = []
    write_stored(senses, {"words": by_word})
