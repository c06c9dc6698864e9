"""A corpus taken through tokens and terms by the workflow's own steps, without Snakemake."""

import csv
import json

from typetoken.config.load import validate
from typetoken.corpus.counts import merge_counts, read_counts
from typetoken.corpus.documents import Passage
from typetoken.corpus.normalise import as_printed
from typetoken.corpus.prepared import Prepared
from typetoken.corpus.shards import Shard
from typetoken.corpus.terms.apply import apply_terms
from typetoken.corpus.terms.choose import choose_terms, write_terms
from typetoken.corpus.terms.classes import classify_words
from typetoken.corpus.terms.table import Terms, WordClasses
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.explore.text.contexts import find_contexts
from typetoken.explore.text.query import Query
from typetoken.plan.terms import TermsPlan
from typetoken.sources.locate import Locator

STUDY = {"corpus": [{"path": "a"}], "testsets": ["a"], "static": [{"name": "m", "path": "a"}]}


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

    def phrase(self, words):
        from typetoken.explore.text.concordance import drawn_contexts

        prepared = Prepared(text=self.text, seed=1, shards=[self.forms], terms=self.table)
        contexts = drawn_contexts(prepared, Query(words, self.term_of), 1000, None)
        return contexts, len(contexts)

    def listed(self):
        write_terms(self.table, [self.shard], self.folder / "terms.tsv")
        rows = (self.folder / "terms.tsv").read_text(encoding="utf-8").splitlines()
        return list(csv.DictReader(rows, delimiter="\t"))

    def classes(self):
        files = self.folder / "classes", self.folder / "classes.tsv"
        classify_words([self.forms], *files, self.term_of, self.plan.leave_out)
        return WordClasses(files[0])
