"""Labels that only follow the year must get no flag in real addresses, and true changes must."""

import random
import re
import shutil
from dataclasses import replace

import pytest
from toy import Folder, shared

from typetoken.config.extras import WordChoice
from typetoken.config.sources import Reading
from typetoken.config.text import LeaveOut, TextSettings
from typetoken.corpus.reading.reader import CorpusReader
from typetoken.corpus.selections.design import designed
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.shards import Shard
from typetoken.corpus.terms.classes import classify_words
from typetoken.corpus.terms.table import Terms
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.explore.contrast import Divisions
from typetoken.explore.design import is_testable
from typetoken.explore.meaning.ranking import Ranking
from typetoken.extras.change.collocates import count_collocates, measure_collocates
from typetoken.extras.change.comparison import ComparedWords
from typetoken.extras.change.words import choose_words

pytestmark = [pytest.mark.slow, pytest.mark.planted]
TEXT = TextSettings(language="english")


class Addresses:
    def __init__(self, folder, punkt, author=None, changed=lambda passage: passage):
        self._folder, shard = folder, Shard(folder / "sentences", folder / "types")
        files = list(shared("data/corpora/sotu").iterdir())
        passages = map(changed, CorpusReader(Reading(author=author), TEXT).passages(files))
        write_shard(passages, SentenceSplitter(read_parameters(punkt, "english")), *shard)
        classify_words([shard], folder / "classes", Terms(TEXT), LeaveOut())
        self.corpus = Corpus([shard])

    def labelled(self, seed):
        texts = self.corpus.stretches
        pairs = zip(texts.described, texts.metadata, strict=True)
        described = [
            f'{{"label": "{label(facts["year"], facts["id"], seed)}", {text[1:]}'
            for text, facts in pairs
        ]
        return Groups.divide(replace(texts, described=described), "label")

    def flagged(self, groups):
        """By `collocates`, through the workflow's own steps."""
        (run := self._folder / "run").mkdir()
        groups.write(run / "groups")
        given, classes, choice = (
            (self.corpus, run / "groups"),
            self._folder / "classes",
            WordChoice(),
        )
        choose_words(*given, classes, run / "words", [], choice, "", 1, Terms(TEXT))
        count_collocates(*given, run / "words", run / "collocates", 1)
        words = list(ComparedWords.read(run / "words").words)
        measured = measure_collocates(run / "collocates", len(words), Divisions.of(groups, 1))
        shutil.rmtree(run)
        assert is_testable(groups, 0.05)
        return Ranking(measured, words, 0.05, True).table.query("flagged")["word"].tolist()


def label(year, name, seed):
    return "ab"[(year >= 1900) ^ (random.Random(f"{name} {seed}").random() < 0.1)]


@pytest.mark.parametrize("author", [None, "president"])
def test_a_label_that_only_follows_the_year_seldom_gets_a_flag(tmp_path, punkt, author):
    addresses = Addresses(tmp_path, punkt, author)
    flags = [addresses.flagged(designed(addresses.labelled(seed))) for seed in range(20)]
    plain = addresses.flagged(designed(addresses.labelled(0), within="none"))
    print(author, "flags:", flags, "and without strata:", len(plain))
    assert flags.count([]) >= 17
    assert plain


def test_a_change_that_is_planted_in_one_label_is_found(tmp_path, punkt):
    def changed(passage):
        name, year = (
            re.search(f'"{key}": "?(\\w+)', passage.document)[1] for key in ("id", "year")
        )
        is_b = label(int(year), name, 0) == "b"
        return passage._replace(text=re.sub(r"\bwar\b", "law", passage.text)) if is_b else passage

    addresses = Addresses(tmp_path, punkt, changed=changed)
    groups = designed(addresses.labelled(0))
    flagged = addresses.flagged(groups)
    print("flags:", flagged, "within", groups.within)
    assert groups.strata is not None
    assert flagged[0] == "law"


def test_the_parties_are_compared_within_their_times(tmp_path, punkt):
    addresses, parties = Addresses(tmp_path, punkt, "president"), ["Democratic", "Republican"]
    groups = designed(Groups.divide(addresses.corpus.stretches, "party", conditions=parties))
    assert (groups.unit, groups.known_authors, list(groups.within)) == (
        "authors",
        [15, 18],
        ["year"],
    )
    assert "international" not in addresses.flagged(groups)


def test_the_periods_themselves_still_differ(tmp_path, with_punkt):
    """With lemmas, as `init` has it. The singular gun alone occurs too seldom before 1900."""
    folder = with_punkt(Folder(tmp_path))
    periods = {"by": "year", "groups": ["1850-1899", "1950-2021"], "words": ["gun", "issue"]}
    folder.configure(
        language="english",
        corpus=[{"path": str(shared("data/corpora/sotu")), "author": "president"}],
        text={"lemmas": True},
        change=periods | {"models": ["collocates"]},
    )
    folder.run("results/change")
    flagged = {
        row["word"] for row in folder.table("change/ranking.tsv") if row["flagged"] == "True"
    }
    assert folder.table("change/control.tsv")[0]["unit"] == "authors"
    assert {"gun", "issue"} <= flagged
