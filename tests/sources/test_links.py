import glob
import itertools
import os
from pathlib import Path

import pytest

from typetoken.config.sources import CorpusSource, Source
from typetoken.core.errors import InputError
from typetoken.plan.corpus import CorpusPlan
from typetoken.sources.locate import Locator

TEXTS = ["texts/early/a.txt", "texts/late/b.txt"]


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in map(Path, [*TEXTS, "elsewhere/c.txt"]):
        path.parent.mkdir(parents=True)
        path.write_text("The same text in each.")


def located(pattern):
    return [file.path for file in Locator().locate(Source(path=pattern), "corpus")]


@pytest.mark.parametrize("pattern", ["texts", "texts/**", "texts/**/*.txt", "texts/*/*", "texts/*"])
@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("texts/alias", "early"),
        ("texts/early/0.txt", "../late/b.txt"),
        ("texts/early/up", ".."),
        ("texts/early/study", "../.."),
        ("texts/early/here", "."),
    ],
)
def test_a_file_counts_once_under_its_real_name(pattern, link, target):
    os.symlink(target, link)
    assert located(pattern) == TEXTS


@pytest.mark.parametrize("pattern", ["texts", "texts/**/**/*.txt"])
def test_folders_that_all_link_to_each_other(pattern):
    for number in range(12):
        os.mkdir(f"texts/{number}")
    for first, second in itertools.permutations(range(12), 2):
        os.symlink(f"../{second}", f"texts/{first}/to{second}")
    assert located(pattern) == TEXTS


def test_a_link_to_further_texts_is_followed_once():
    for name in ("more", "same"):
        os.symlink("../elsewhere", f"texts/{name}")
    assert located("texts") == [*TEXTS, "texts/more/c.txt"]


def test_entries_that_reach_one_file_read_it_once():
    os.symlink("texts/early", "alias")
    os.link(TEXTS[1], "hard.txt")
    Path("table.csv").write_text("file,year\na.txt,1800\n")
    os.symlink("../table.csv", "texts/table.csv")
    sources = [CorpusSource(path="texts", metadata="table.csv")]
    sources += [CorpusSource(path=path) for path in ("alias", "hard.txt")]
    assert CorpusPlan(sources, Locator()).paths == TEXTS


def test_a_link_to_nothing_is_named():
    os.symlink("loop.txt", "texts/loop.txt")
    with pytest.raises(InputError, match=r"texts/loop\.txt"):
        located("texts")


def test_a_model_keeps_files_that_share_their_content():
    os.symlink("c.txt", "elsewhere/d.txt")  # as in the hub's cache
    assert len(Locator().locate_folder("elsewhere", "encoder").files) == 2


@pytest.mark.parametrize(
    "pattern",
    ["**/*.txt", "*/*/?.txt", "./texts/../e*/[a-c].txt", "texts/**/late/*", "{}/t*/**/a*"],
)
def test_without_links_patterns_mean_what_they_do_to_glob(pattern, tmp_path):
    pattern = pattern.format(tmp_path)
    assert located(pattern) == sorted(map(os.path.relpath, glob.glob(pattern, recursive=True)))
