"""A comparison taken through the workflow's own steps, without Snakemake and trained models."""

import json

import pandas as pd

from typetoken.config.extras import COLLOCATES, Comparison
from typetoken.config.text import TextSettings
from typetoken.corpus.documents import Passage
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.stretches import Stretches, list_stretches
from typetoken.corpus.shards import Shard
from typetoken.corpus.terms.table import FUNCTION, Terms
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.extras.change.collocates import count_collocates
from typetoken.extras.change.comparison import Asked, ComparedWords
from typetoken.extras.change.divide import divide
from typetoken.extras.change.measures import Files
from typetoken.extras.change.quotes import quote_groups
from typetoken.extras.change.summary import summarise
from typetoken.extras.change.words import choose_words
from typetoken.files.arrow import read_table, write_table
from typetoken.report.section import read_section

TEXT = TextSettings.model_validate({"language": "german"})


class Compared:
    def __init__(self, folder, punkt, records, function_words=(), deduplicate=False, **keys):
        folder.mkdir(exist_ok=True)
        options = Comparison(**{"by": "year", "width": 50} | keys)
        self._asked = Asked(options=options, models=[COLLOCATES], shown=options.words, ratings={})
        shard, self._folder = Shard(folder / "sentences", folder / "types"), folder
        self.shard = shard
        passages = (
            Passage(line, json.dumps({"file": "f"} | {k: v for k, v in r.items() if k != "text"}))
            for r in records
            for line in r["text"].splitlines()
        )
        write_shard(passages, SentenceSplitter(read_parameters(punkt, "german")), *shard)
        stretches, groups, classes, words, quotes, collocates = (
            folder / name
            for name in ("stretches", "groups", "classes", "words", "quotes", "collocates")
        )
        list_stretches([shard.sentences], stretches)
        divide(
            stretches,
            groups,
            options.by,
            options.groups,
            options.width,
            options.unit,
            options.within,
            "change",
        )
        rows = [{"term": w, "class": FUNCTION, "left_out": False} for w in [".", *function_words]]
        write_table(classes, "classes", pd.DataFrame(rows).to_dict("list"))
        self._corpus = Corpus([shard], stretches, None, {"only": groups}, deduplicate)
        given = self._corpus, groups
        choose_words(*given, classes, words, options.words, self._asked.choice, "", 1, Terms(TEXT))
        quote_groups(*given, words, quotes, options.usual_contexts, options.named_contexts, 1, TEXT)
        count_collocates(*given, words, collocates, 1)
        self.files = Files(words=words, quotes=quotes, collocates=collocates, trained={})
        self.groups, self.chosen = (
            Groups.read(groups, Stretches.read(stretches)),
            ComparedWords.read(words),
        )
        self.quotes = read_table(quotes, "quotes").to_pandas()

    def summarise(self):
        paths = (self._folder / name for name in ("classes", "out", "section"))
        settings = [], {"only": self._asked}, 1, Terms(TEXT)
        summarise({"only": self.files}, {"only": {}}, self._corpus, *paths, *settings)
        return read_section(self._folder / "section")

    def table(self, name):
        return pd.read_csv(self._folder / "out" / f"{name}.tsv", sep="\t", keep_default_na=False)
