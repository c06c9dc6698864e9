import ast
import itertools
import zipfile

import pytest
from as_read import read_passages
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.tokenize import NLTKWordTokenizer
from nltk.tokenize.punkt import PunktSentenceTokenizer, load_punkt_params
from toy import shared

from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.corpus.normalise import Normaliser
from typetoken.corpus.reading.reader import read_portion, split
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.words import WordSplitter, nltk_tokens

BITS = [
    *" " * 14, *".,;:!?\"'`()[]{}<>«»„“”‘’‚-–—*&%$#@/_\t\u00a0\u200b…", "...", "--", "''",
    ". ", ". ", "Haus", "und", "Er", "Über", "z", "B", "Dr", "usw", "3", "1999", "Mai", "s", "n't",
    "'s", "'t", "is", "cannot", "Wanna", "gonna", "more'n", "²", "ß",
]  # fmt: skip
texts = (
    st.lists(st.sampled_from(BITS), min_size=1, max_size=25)
    .map("".join)
    .map(str.strip)
    .filter(bool)
)


@pytest.fixture(scope="module")
def splitters(punkt):
    parameters = read_parameters(punkt, "german")
    return SentenceSplitter(parameters), PunktSentenceTokenizer(parameters)


def words_of(sentences):
    splitter = WordSplitter(nltk_tokens)
    numbers, starts, bounds = splitter.split(sentences)
    types = list(splitter.vocabulary)
    found = [[types[n] for n in numbers[a:b]] for a, b in itertools.pairwise(bounds)]
    for sentence, words, first in zip(sentences, found, bounds, strict=False):
        assert all(map(sentence.startswith, words, starts[first:].tolist()[: len(words)]))
    return found


def nltk_words(sentence):
    return [
        token for token in NLTKWordTokenizer().tokenize(sentence) if any(map(str.isalnum, token))
    ]


@given(texts)
@settings(max_examples=2500)
def test_odd_text_is_split_as_by_nltk(splitters, text):
    assert splitters[0].split(text) == splitters[1].tokenize(text)
    assert words_of([text]) == [nltk_words(text)]


@pytest.mark.parametrize("corpus", ["wikipedia", "klexikon", "eltec", "gerdracor"])
def test_real_text_is_split_as_by_nltk(splitters, corpus):
    file = shared(f"data/corpora/{corpus}/{corpus}-00.jsonl.gz")
    passages = [
        p for p, *_ in itertools.islice(read_passages(file, Reading(), TextSettings()), 600)
    ]
    sentences = [sentence for passage in passages for sentence in splitters[0].split(passage)]
    assert sentences == [s for passage in passages for s in splitters[1].tokenize(passage)]
    assert words_of(sentences) == list(map(nltk_words, sentences))


def test_the_wheel_has_nltks_own_tables(punkt, monkeypatch):
    folder = shared("data/punkt/german")
    monkeypatch.setattr("nltk.data.path", [str(folder.resolve())])
    from nltk.data import FileSystemPathPointer

    theirs = load_punkt_params(FileSystemPathPointer(str(folder.resolve())))
    ours = read_parameters(punkt, "german")
    assert ours.collocations == set(theirs.collocations)
    for table in ("abbrev_types", "sent_starters", "ortho_context"):
        assert getattr(ours, table) == getattr(theirs, table)


def test_abbreviations_mend_punkts_splits(punkt, splitters):
    text = "Es sind z. B. ca. zehn."
    assert splitters[0].split(text) == splitters[1].tokenize(text) != [text]
    settings = TextSettings(tokens="nltk", abbreviations=["z.", "B.", "ca."])
    assert SentenceSplitter(read_parameters(punkt, "german"), settings).split(text) == [text]


def test_a_word_inside_another_is_no_occurrence():
    splitter = WordSplitter(nltk_tokens)
    numbers, starts, _ = splitter.split(['"Der Rat" im Rathaus gab Rat.'])
    assert starts[numbers == splitter.vocabulary["Rat"]].tolist() == [5, 25]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Tu\u0308r Tür", {}, ["Tür Tür"]),
        ("Waſſer Baͤr ﬁnden", {}, ["Wasser Bär finden"]),
        ("Waſſer Baͤr ﬁnden", {"historical": False}, ["Waſſer Baͤr ﬁnden"]),
        ("Maße Masse essen Essen", {}, ["Maße Masse essen Essen"]),
        ("Ver\u00adein\x00Haus", {}, ["Verein Haus"]),
        ("Maße Essen", {"lowercase": True}, ["maße essen"]),
        ("Gar-\nten", {"dehyphenate": False}, ["Gar-", "ten"]),
        ("Gar-\nten\nGar¬\nten", {"dehyphenate": True}, ["Garten", "Garten"]),
        ("Obst-\nund Weinbau", {"dehyphenate": True}, ["Obst- und Weinbau"]),
        ("Nord-\nAmerika", {"dehyphenate": True}, ["Nord-Amerika"]),
        ("Ein\nSatz.\n\nNoch\neiner", {"wrapped": True}, ["Ein Satz.", "Noch einer"]),
        ("Ein Gar-\n\nten", {"wrapped": True, "dehyphenate": True}, ["Ein Garten"]),
        ("Ich bin-\n\nNein", {"wrapped": True, "dehyphenate": True}, ["Ich bin-", "Nein"]),
    ],
)
def test_text_options(tmp_path, text, options, expected):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    options = dict(options)
    reading = Reading(wrapped=options.pop("wrapped", False))
    text = TextSettings(**options)
    found = read_passages(tmp_path / "a.txt", reading, text)
    assert [Normaliser(text).plain(passage.text) for passage in found] == expected


def test_splitting_a_file_loses_and_repeats_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("typetoken.corpus.reading.reader.BLOCK_CHARACTERS", 50)
    lines = [f"Zeile {number}" for number in range(200)]
    (tmp_path / "a.txt").write_text("\n".join(lines))
    split(tmp_path / "a.txt", [], tmp_path / "parts", Reading(shards=3), TextSettings())
    parts = [[p for p, *_ in read_portion(tmp_path / "parts", part)] for part in range(3)]
    assert min(map(len, parts)) > 50
    assert sorted(itertools.chain(*parts)) == sorted(lines)


@pytest.mark.parametrize("language", ["german", "french", "italian"])
def test_punkts_large_table_is_read_as_python_reads_it(punkt, language):
    source = zipfile.ZipFile(punkt).read(f"punkt/data/{language}.py").decode()
    expected = ast.literal_eval(source.partition("\nORTHO_CONTEXT = ")[2])
    assert read_parameters(punkt, language).ortho_context == expected != {}
