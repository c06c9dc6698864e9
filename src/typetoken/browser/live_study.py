"""The study that the server answers from. It follows checks and runs, and outlasts them."""

import threading
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from typetoken.config.encoders import SENSE_ENCODER
from typetoken.config.questions import Question, kept_label_files, saved_questions
from typetoken.core.errors import InputError
from typetoken.corpus.index.tokens import TokenIndex
from typetoken.corpus.prepared import Prepared
from typetoken.corpus.shards import Shard
from typetoken.explore.opened import Finished, Opened
from typetoken.explore.study_files import StudyFiles
from typetoken.explore.text.query import Query
from typetoken.files.workspace import Workspace

NEEDS_A_RUN = (
    "This needs word vectors, which no run has finished yet. List a model under 'static' in the "
    "config, start 'typetoken run' in a second terminal, and reload this page when it has ended."
)


def _held(study: StudyFiles, files: list[BinaryIO]) -> StudyFiles:
    """Makes it read its corpus through open files, which a run can neither replace nor delete."""

    def hold(path: Path) -> Path:
        files.append(path.open("rb"))
        return Path("/dev/fd", str(files[-1].fileno()))

    read = study.prepared
    held = {"shards": [Shard(*map(hold, shard)) for shard in read.shards]}
    if read.terms:
        held["of_terms"] = [Shard(*map(hold, shard)) for shard in read.of_terms]
    study.prepared = read.model_copy(update=held | {"terms": read.terms and hold(read.terms)})
    _ = study.index.stretches.fields, study.classes  # which are read when they are first used
    return study


class Snapshot:
    """The folder as one check or run left it. It must be the working directory."""

    def __init__(self, folder: Path, stamp: tuple[int, ...]) -> None:
        self.folder, self.stamp, self._files = folder, stamp, list[BinaryIO]()
        self.checked = _held(Opened.as_checked(folder), self._files)
        with suppress(InputError):  # a page that needs it says why
            _ = self.finished

    @cached_property
    def finished(self) -> StudyFiles:
        if not (self.folder / Workspace.MANIFEST).exists():
            raise InputError(NEEDS_A_RUN)
        finished = _held(Finished(self.folder), self._files)
        ours, theirs = (
            (index.key, index.prepared.seed, index.prepared.deduplicate, index.prepared.text)
            for index in (self.checked.index, finished.index)
        )
        if ours == theirs:  # then a page's parts share one pass over the corpus
            finished.index = self.checked.index
        return finished

    def files_for(self, question: Question) -> StudyFiles:
        return self.finished if question.needs_vectors else self.checked

    def index_with(self, key: str) -> TokenIndex:
        """A link to a sentence names its corpus, since a check may have read other texts since."""
        if self.checked.index.key.startswith(key):
            return self.checked.index
        with suppress(InputError):
            if self.finished.index.key.startswith(key):
                return self.finished.index
        raise InputError("The corpus has been read anew since. Go back, and reload that page.")

    def labels_of(self, word: str) -> list[Path]:
        return kept_label_files(Query(word, self.checked.index.lexicon).name)

    @property
    def known_paths(self) -> set[str]:
        """The encoders and tables of labels that the scholar has named in the study's files."""
        named = {SENSE_ENCODER, *(encoder.name for encoder in self.checked.config.all_encoders)}
        with suppress(InputError):  # the first page says what is wrong with a saved question
            for saved in saved_questions().values():
                named.update(getattr(saved, key, None) or "" for key in ("labels", "encoder"))
        return named

    def __del__(self) -> None:
        for file in self._files:
            file.close()


def _stamp() -> tuple[int, ...]:
    paths = map(Path, (Workspace.PREPARED, Workspace.MANIFEST))
    return tuple(path.stat().st_mtime_ns if path.exists() else 0 for path in paths)


class LiveStudy:
    def __init__(self, folder: Path) -> None:
        self._snapshot, self._reopening = Snapshot(folder, _stamp()), threading.Lock()

    def current(self) -> Snapshot:
        """While a run is at work on the corpus, that is the corpus as it was."""
        with suppress(InputError, OSError):
            if _stamp() != self._snapshot.stamp and self._reopening.acquire(blocking=False):
                try:
                    self._reopen()
                finally:
                    self._reopening.release()
        return self._snapshot

    def _reopen(self) -> None:
        stamp, old = _stamp(), self._snapshot
        if read := Prepared.read():
            new = Snapshot(old.folder, stamp)
            if Prepared.read() == read:  # or a run has replaced files meanwhile
                new.checked.encoders = old.checked.encoders
                self._snapshot = new
