"""Merges do no harm: made-up cases, treebanks, and a tagger that reads whole sentences."""

from collections import Counter

import pytest
from termed import Termed
from toy import shared

from benchmarks.lemmas import outcomes
from typetoken.corpus.terms.forms import FormCounts
from typetoken.explore.text.found_forms import FoundForms
from typetoken.explore.text.search import Search

BOTH = {"lemmas": True, "spelling": "modern"}
LEMMAS = {"lemmas": True}
TODAYS = "Voraussetzung:1 voraussetzen:1 aussenden:1"


@pytest.mark.parametrize(
    ("path", "language", "text", "expected"),
    [
        ("capital-at-sentence-start/a.txt", "german", LEMMAS, "Liebe:3 lieben:1 weinen:1 Wein:0"),
        (
            "english-lemma-is-no-word/a.txt",
            "english",
            LEMMAS,
            "think:2 play:2 grow:2 develop:2 mix:2 sing:2 go:2 swear:2 thyself:1",
        ),
        ("lemma-of-another-word/de.txt", "german", LEMMAS, "Glied:2 Würde:2 Schuld:1 Halle:1"),
        ("lemma-of-another-word/en.txt", "english", LEMMAS, "bad:2 moral:1 wicked:1"),
        ("lemma-of-another-word/fr.txt", "french", LEMMAS, "tempête:1 moyenne:1"),
        ("lemma-of-another-word/nl.txt", "dutch", LEMMAS, "geloof:1 kaart:1"),
        ("modern-ss-becomes-sharp-s/a.txt", "german", BOTH, f"{TODAYS} aussehen:2"),
        ("modern-ss-becomes-sharp-s/a.txt", "german", LEMMAS, f"{TODAYS} aussehen:2"),
        ("modern-ss-becomes-sharp-s/a.txt", "german", {"spelling": "modern"}, f"{TODAYS} aussah:1"),
        ("noun-merged-with-verb/de.txt", "german", LEMMAS, "Sein:2 Werden:2 sein:2 werden:1"),
        (
            "noun-merged-with-verb/en.txt",
            "english",
            LEMMAS,
            "meaning:1 mean:1 understanding:1 understand:1 life:1 live:1",
        ),
        (
            "old-english-elisions/a.txt",
            "english",
            LEMMAS,
            "love:1 call:1 would:1 it:2 be:1 have:1 this:0",
        ),
        (
            "old-spelling-wrong-word/a.txt",
            "german",
            BOTH,
            "beißen:0 essen:0 wass:0 stylen:0 leiern:0 Leier:1",
        ),
        ("one-word-two-shapes/de.txt", "german", {}, "Auflage:2 Freiheit:2"),
        ("one-word-two-shapes/nl.txt", "dutch", {}, "vrijheid:2"),
        ("one-word-two-shapes/ru.txt", "russian", {}, "слово:2"),
        ("gender-forms-cut/a.txt", "german", {}, "Bürger*innen:1 Schüler_innen:1 innen:0"),
    ],
)
def test_words_that_were_miscounted(tmp_path, punkt, path, language, text, expected):
    lines = shared(f"cases/misread/{path}").read_text(encoding="utf-8").splitlines()
    counts = Termed(tmp_path, punkt, lines, language, **text).counts
    terms = [entry.partition(":")[0] for entry in expected.split()]
    assert " ".join(f"{term}:{counts.get(term, 0)}" for term in terms) == expected


@pytest.mark.parametrize(
    ("treebank", "most_wrong"),
    [("en_ewt-ud-dev", 0.01), ("fr_gsd-ud-dev", 0.015), ("de_gsd-ud-*", 0.02)],
)
def test_terms_are_a_treebanks_lemmas(treebank, most_wrong):
    files = sorted(shared("data/wild").glob(f"{treebank}.conllu.gz"))
    words = [word for file in files for word in outcomes(file, "second")]
    assert len(words) > 4000
    assert sum(word.is_moved_wrongly for word in words) < most_wrong * len(words)
    assert sum(word.reaches_lemma for word in words) >= 0.92 * len(words)


TWO_WAYS = [
    "They saw the lives end, and he lives in the house.",
    "She lives a life. The short lives were lived.",
    "Lifeless trees stood by the lift.",
]


def found_forms(corpus, text):
    found = FoundForms(query := (search := Search(corpus.index)).query(text))
    for block in search.blocks(query):
        found.add(block)
    return found


def test_one_form_is_two_words_in_counts_samples_and_searches(tmp_path, punkt):
    corpus = Termed(tmp_path, punkt, TWO_WAYS, "english", lemmas=True)
    assert (corpus.counts["life"], corpus.counts["live"]) == (3, 3)
    assert sorted(map(str, corpus.contexts("life")["life"])) == [
        "She lives a [life].",
        "The short [lives] were lived.",
        "They saw the [lives] end, and he lives in the house.",
    ]
    for term, count in corpus.counts.items():
        assert sum(n for _, n in found_forms(corpus, term).forms.counted) == count, term


def test_a_count_comes_with_its_forms_and_with_like_ones(tmp_path, punkt):
    corpus = Termed(tmp_path, punkt, TWO_WAYS, "english", lemmas=True)
    found = found_forms(corpus, "life")
    assert found.sentences() == [
        "Forms counted: lives 2, life 1.",
        "Like forms counted elsewhere: lives 2 (as live), lift 1.",
    ]
    assert FormCounts.read(corpus.table, [corpus.shard])["life"] == found.forms
    assert Counter(dict(found_forms(corpus, "the li*").forms.counted)) == Counter(
        ["the lives", "the lift"]
    )


def test_without_lemmas_other_endings_are_like_forms(tmp_path, punkt):
    corpus = Termed(tmp_path, punkt, ["Die Ehre und die Ehren. Ich ehre das Ehrenwort."])
    assert found_forms(corpus, "Ehre").sentences() == [
        "Like forms counted elsewhere: Ehren 1, ehre 1."
    ]


@pytest.mark.parametrize(
    ("language", "lines", "form", "term"),
    [
        ("german", ["Das is gut, und er is da."], "is", "is"),
        ("german", ["Ich habe es gehört.", *["Wir wollen es hören."] * 2], "gehört", "hören"),
        ("german", ["Er ist gefallen."], "gefallen", "gefallen"),
        ("english", ["The green leaves fell."], "leaves", "leaves"),
        ("french", ["Oui, dis-je.", "Alors dis-moi tout."], "dis-je", "dis-je"),
        ("french", ["Il vint ensuite."] * 10 + ["Il s'ensuit cela."], "ensuite", "ensuite"),
    ],
)
def test_a_form_in_doubt_goes_to_no_other_word(tmp_path, punkt, language, lines, form, term):
    assert Termed(tmp_path, punkt, lines, language, lemmas=True).term_of(form) == term
