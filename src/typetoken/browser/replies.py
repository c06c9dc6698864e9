"""Questions are answered in the background, and the latest replies are kept."""

import threading
from collections.abc import Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from typetoken.browser.address import command_for
from typetoken.browser.live_study import Snapshot
from typetoken.config.questions import (
    KINDS,
    Concordance,
    Encoded,
    Passages,
    Question,
    Senses,
)
from typetoken.core.errors import InputError
from typetoken.core.process import return_memory
from typetoken.explore.questions.table import answer, answerer
from typetoken.explore.study_files import StudyFiles
from typetoken.explore.text.query import Query
from typetoken.explore.text.search import Search

KEPT = 24
IDLE_SECONDS = 1
MAX_GROUPS, MAX_LINES, MAX_HITS = 100, 1000, 2_000_000


def _hits_at_most(query: Query) -> int:
    """A phrase is no commoner than its rarest word."""
    lexicon = query.lexicon
    return sum(
        min(int(lexicon.counts[np.unique(lexicon.term_of[mask])].sum()) for mask in run)
        for run in query.masks
    )


def _checked_answer(question: Question, study: StudyFiles) -> Any:
    """Refuses before the search what no page could hold, or would take minutes."""
    search = Search(study.index, question)
    groups = 1 if getattr(question, "group", None) else len(search.names)
    lines = groups * (question.count or 0) if isinstance(question, Concordance | Passages) else 0
    texts = getattr(question, "words", None) or getattr(question, "word", "").splitlines()
    queries = (search.query(text, getattr(question, "as_written", False)) for text in texts)
    if groups > MAX_GROUPS:
        cause = f"'{search.by}' gives {groups:,} groups, and a page shows {MAX_GROUPS}"
    elif lines > MAX_LINES:
        cause = f"That gives {lines:,} quotations, and a page shows {MAX_LINES:,}"
    elif any(not query.term and _hits_at_most(query) > MAX_HITS for query in queries):
        cause = f"That pattern fits over {MAX_HITS:,} words"
    else:
        return answer(question, study)
    raise InputError(f"{cause}. Narrow it down, or run: {command_for(question)}")


class Replies:
    def __init__(self) -> None:
        for kind in KINDS:  # or the first page would wait for them
            answerer(kind)
        self._kept, self._lock = dict[Hashable, Future[Any]](), threading.Lock()
        # Those that wait for the encoder must not take the others' threads.
        self._searching, self._encoding = ThreadPoolExecutor(3), ThreadPoolExecutor(8)
        self._when_idle = threading.Timer(IDLE_SECONDS, return_memory)

    def to(self, question: Question, study: Snapshot) -> "Future[Any]":
        """Starts it unless it is under way or kept. A failure is given once, and not kept."""
        key: tuple[Hashable, ...] = study.stamp, question.kind, question.model_dump_json()
        if isinstance(question, Senses):
            key += tuple((f, f.stat().st_mtime_ns) for f in study.labels_of(question.word))
        with self._lock:
            if not (reply := self._kept.pop(key, None)):
                threads = self._encoding if isinstance(question, Encoded) else self._searching
                reply = threads.submit(self._answer, question, study)
            elif reply.done() and reply.exception():
                return reply
            self._kept[key] = reply
            for old in [old for old, kept in self._kept.items() if kept.done()][:-KEPT]:
                del self._kept[old]
            return reply

    def _answer(self, question: Question, study: Snapshot) -> Any:
        self._when_idle.cancel()
        try:
            return _checked_answer(question, study.files_for(question))
        finally:
            with self._lock:
                self._when_idle.cancel()
                self._when_idle = threading.Timer(IDLE_SECONDS, return_memory)
                self._when_idle.start()
