"""A corpus taken through tokens and terms by the workflow's own steps, without Snakemake."""

import csv
import json
import shutil
from contextlib import chdir
from functools import cached_property
from pathlib import Path

from typetoken.config.load import validate
from typetoken.corpus.counts import merge_counts, read_counts
from typetoken.corpus.documents import Passage
from typetoken.corpus.index.tokens import TokenIndex
from typetoken.corpus.normalise import as_printed
from typetoken.corpus.prepared import Prepared
from typetoken.corpus.shards import Shard
from typetoken.corpus.terms.apply import apply_terms
from typetoken.corpus.terms.choose import choose_terms, write_terms
from typetoken.corpus.terms.classes import classify_words, write_classes
from typetoken.corpus.terms.table import Terms, WordClasses
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.explore.text.concordance import drawn_contexts
from typetoken.explore.text.sampled_contexts import find_contexts
from typetoken.explore.text.search import Search
from typetoken.files.workspace import Workspace
from typetoken.plan.terms import TermsPlan
from typetoken.sources.locate import Locator

STUDY = {"corpus": [{"path": "a"}], "testsets": ["a"], "static": [{"name": "m", "path": "a"}]}


def passages_of(records):
    """Each line of each record's text, with its other fields as metadata."""
    return [
        Passage(line, json.dumps({"file": "a"} | {k: v for k, v in own.items() if k != "text"}))
        for own in records
        for line in own["text"].splitlines()
    ]


class Termed:
    def __init__(self, folder, punkt, passages, language="german", leave_out=None, **text):
        config = validate(
            STUDY | {"language": language, "text": text, "leave_out": leave_out or {}}
        )
        self.folder, self.text, self.plan = (
            folder,
            config.text_settings,
            TermsPlan(config, Locator()),
        )
        self.forms = self.shard = Shard(folder / "forms", folder / "forms.counts")
        about = json.dumps({"file": "a"})
        passages = (Passage(as_printed(p), about) if isinstance(p, str) else p for p in passages)
        splitter = SentenceSplitter(read_parameters(punkt, self.text.language), self.text)
        write_shard(passages, splitter, *self.forms, self.text.for_tokens)
        self.table = folder / "table" if self.text.has_terms else None
        if self.table:
            self.shard = Shard(folder / "terms", folder / "terms.counts")
            choose_terms([self.forms], self.table, self.text, self.plan.merged, self.plan.phrases)
            apply_terms(self.forms, self.table, *self.shard, self.text)
        merge_counts([self.shard], folder / "counts", False)
        self.counts, self.term_of = read_counts(folder / "counts"), Terms(self.text, self.table)

    def contexts(self, *words, count=1000):
        return find_contexts([self.shard], list(words), count, 1, self.text)

    @property
    def prepared(self):
        shards = {"shards": [self.forms], "of_terms": [self.shard]}
        return Prepared(text=self.text, seed=1, terms=self.table, **shards)

    @cached_property
    def index(self):
        with chdir(self.folder):
            return TokenIndex(self.prepared)

    def phrase(self, words):
        search = Search(self.index)
        contexts = drawn_contexts(search, search.query(words), 1000)
        return contexts, len(contexts)

    def as_checked(self, monkeypatch, deduplicate=False, **config):
        """Makes its folder the working directory, as `check` would have left it."""
        prepared = self.prepared.model_copy(update={"deduplicate": deduplicate})
        config = STUDY | {"language": self.text.language} | config
        monkeypatch.setattr(Prepared, "read", lambda: (prepared, config))
        monkeypatch.chdir(self.folder)
        Path("work").mkdir(exist_ok=True)
        for name in (Workspace.PREPARED, Workspace.COUNTS):
            shutil.copy("counts", name)
        return self

    def listed(self):
        write_terms(self.table, [self.shard], self.folder / "terms.tsv")
        rows = (self.folder / "terms.tsv").read_text(encoding="utf-8").splitlines()
        return list(csv.DictReader(rows, delimiter="\t"))

    def classes(self):
        classes = self.folder / "classes"
        classify_words([self.forms], classes, self.term_of, self.plan.leave_out)
        write_classes(classes, self.folder / "classes.tsv")
        return WordClasses(classes)
