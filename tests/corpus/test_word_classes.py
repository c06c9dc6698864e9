"""Function words are closed classes, and neither peoples nor God are names."""

import gzip
from collections import Counter

import conllu
import pytest
from termed import Termed
from toy import shared

from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.corpus.reading.reader import CorpusReader
from typetoken.corpus.terms.languages import CODES, FUNCTION_WORDS

# Sentences, and then their content words, function words and names.
CASES = {
    "french": (
        "La femme et l'homme ont une fille. Pierre dit que sa mère et son père ont le temps. "
        "Alors Pierre prie le bon Dieu avec un Anglais et les Prussiens. Elle aime Pierre.",
        "femme homme fille mère père temps dit Dieu Anglais Prussiens",
        "et l' ont une que sa le avec",
        "Pierre",
    ),
    "english": (
        "May God bless the American people, as Americans say. Then Smith met an Indian chief and "
        "the Austro-Hungarian envoy in Mexico. We trust in Providence and in a Catholic priest.",
        "God American Americans Indian Austro-Hungarian Providence Catholic people",
        "the as an and in",
        "Smith Mexico",
    ),
    "dutch": (
        "De man en de vrouw zagen Jan met een Nederlandse vriend. Hij dankte God voor het kind.",
        "man vrouw kind Nederlandse God",
        "en de met een voor het",
        "Jan",
    ),
    "latin": (
        "Tum Cn. Pompeius cum rege in urbem venit. Et Romani et Galli dicunt, quod Deus rex est. "
        "Sed Caesar non venit.",
        "rege urbem rex Romani Galli Deus",
        "cum in et quod est non",
        "Caesar",
    ),
    "polish": (
        "Tam Anna i Polacy mają dom, a Bóg to wie.",
        "dom wie Polacy Bóg",
        "i a to",
        "Anna",
    ),
    "russian": ("Там Иван и его жена, а дом дал Бог.", "жена дом Бог", "и его а", "Иван"),
}


def assert_classes(corpus, content, function, names):
    classes = corpus.classes()
    lists = {"content": content, "function": function, "name": names}
    expected = {word: kind for kind, words in lists.items() for word in words.split()}
    assert {word: classes.of(corpus.term_of(word)) for word in expected} == expected


def test_every_language_has_its_closed_classes():
    assert FUNCTION_WORDS.keys() == CODES.keys()
    assert all(word == word.lower() for words in FUNCTION_WORDS.values() for word in words)


@pytest.mark.parametrize("language", CASES)
def test_a_short_common_word_or_a_people_is_a_content_word(tmp_path, punkt, language):
    text, *lists = CASES[language]
    assert_classes(Termed(tmp_path, punkt, [text] * 5, language), *lists)


def test_latin_has_sentences_and_lemmas(tmp_path, punkt):
    corpus = Termed(tmp_path, punkt, [CASES["latin"][0], "Haec urbs est."], "latin", lemmas=True)
    sentences = {context.sentence for context in corpus.contexts("urbs")["urbs"]}
    assert sentences == {"Tum Cn. Pompeius cum rege in urbem venit.", "Haec urbs est."}
    assert corpus.counts["rex"] == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "language", "lists"),
    [
        (
            "eltec-fra.tar.xz",
            "french",
            (
                "femme homme fille mère père temps Dieu Allemands Prussiens",
                "de le que dans être",
                "Pierre Jeanne Marie Paris",
            ),
        ),
        (
            "sotu/sotu-00.jsonl.gz",
            "english",
            (
                "American Americans Indian Indians British Mexican Cuban Jewish God",
                "the of shall",
                "Mexico Washington China Turkey John",
            ),
        ),
    ],
)
def test_in_real_corpora_with_lemmas(tmp_path, punkt, path, language, lists):
    reader = CorpusReader(Reading(), TextSettings(language=language))
    passages = reader.passages([shared(f"data/corpora/{path}")])
    assert_classes(Termed(tmp_path, punkt, passages, language, lemmas=True), *lists)


def test_the_french_list_against_a_treebank():
    with gzip.open(shared("data/wild/fr_gsd-ud-dev.conllu.gz"), "rt", encoding="utf-8") as file:
        words = [word for sentence in conllu.parse_incr(file) for word in sentence]
    every = Counter(word["upos"] for word in words)
    listed = Counter(w["upos"] for w in words if w["form"].lower() in FUNCTION_WORDS["french"])
    closed = ("DET", "ADP", "PRON", "CCONJ", "SCONJ")
    assert sum(listed[tag] for tag in closed) > 0.95 * sum(every[tag] for tag in closed)
    assert listed["NOUN"] < 0.01 * every["NOUN"]
