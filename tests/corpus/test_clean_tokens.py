"""The default tokens: no punctuation sticks to a word, and each span cuts its printed form."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from termed import Termed
from toy import shared

from typetoken.corpus.normalise import Normaliser
from typetoken.corpus.shards import read_sentences, read_types


def sentences_of(corpus):
    types = read_types(corpus.shard.types).to_pylist()
    rows = (row for batch in read_sentences(corpus.shard.sentences) for row in batch.to_pylist())
    return " // ".join(" ".join(types[number] for number in row["words"]) for row in rows)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("german", "»Er schläft.« Es wird/ kalt…", "Er schläft // Es wird kalt"),
        (
            "german",
            "Es sind z. B. ca. zehn. Dr. Weiß kam.",
            "Es sind z. B. ca. zehn // Dr. Weiß kam",
        ),
        ("german", "Äpfel usw. Dann z.B. Plan B.", "Äpfel usw. Dann z.B. Plan B"),
        ("german", "Geht’s, hab' ich's heil'ge 3,5 km?", "Geht 's hab ich 's heil'ge 3,5 km"),
        ("german", "Obst- und Wein⸗Bau—so _nicht_", "Obst und Wein-Bau so nicht"),
        ("english", "I can’t. It's John's.", "I ca n't // It 's John 's"),
        ("english", "’Tis she'd lov’d th'earth's twill", "'T is she 'd lov'd th' earth 's twill"),
        ("german", "Bürger*innen, ein:e Ärzt:in", "Bürger*innen ein e Ärzt:in"),
        ("german", "Schüler_innen, Leser/-in, außen/innen", "Schüler_innen Leser/-in außen innen"),
        ("latin", "Cn. Pompeius venit. M. Cato abiit.", "Cn. Pompeius venit // M. Cato abiit"),
        ("dutch", "auto’s", "auto's"),
        ("french", "Qu’il l'aime aujourd’hui", "Qu' il l' aime aujourd'hui"),
        ("italian", "dell’acqua", "dell' acqua"),
        ("spanish", "¿Cuándo? ¡Ya!", "Cuándo // Ya"),
        ("malayalam", "“മലയാളം”, കേരളം।", "മലയാളം കേരളം"),
    ],
)
def test_words_and_sentences(tmp_path, punkt, language, text, expected):
    assert sentences_of(Termed(tmp_path, punkt, [text], language)) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("turkish", "IRMAK İzmir", "ırmak izmir"),
        ("greek", "ΟΔΟΣ", "οδος"),
        ("german", "IRMAK", "irmak"),
    ],
)
def test_lower_case_follows_the_language(tmp_path, punkt, language, text, expected):
    corpus = Termed(tmp_path, punkt, [text], language, lowercase=True)
    assert sentences_of(corpus) == expected
    assert [own[0].form for own in corpus.contexts(*expected.split()).values()] == text.split()


@pytest.mark.parametrize(
    ("file", "language", "expected"),
    [
        ("apostrophe-forms-differ/en.txt", "english", "I do n't sing // I do n't sing"),
        ("apostrophe-forms-differ/nl.txt", "dutch", "Drie auto's en drie auto's"),
        ("elision-french-italian/fr.txt", "french", "L' oiseau voit l' arbre et l' arbre"),
        ("elision-french-italian/it.txt", "italian", "Il colore dell' acqua piace all' amico"),
        (
            "punctuation-sticks-to-word/de.txt",
            "german",
            "Halt und Lauf im Regen Sie war sehr müde // Der Kater s",
        ),
        ("punctuation-sticks-to-word/es.txt", "spanish", "Cuándo llega el tren // Mañana"),
        ("punctuation-sticks-to-word/el.txt", "greek", "Ήρθε ο γάτος έφυγε"),
        ("sentence-cut-after-ca/a.txt", "german", "Im Stall standen ca. zwanzig Kühe"),
        (
            "stop-before-german-closing-quote/a.txt",
            "german",
            "schläft // Dann ging sie // Der Kater schläft // Dann",
        ),
    ],
)
def test_the_wild_cases(tmp_path, punkt, file, language, expected):
    lines = shared(f"cases/wild/{file}").read_text(encoding="utf-8").splitlines()
    assert expected in sentences_of(Termed(tmp_path, punkt, lines, language))


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("german", "Schilf\u200cinsel und Schilf\u200binsel", "Schilfinsel"),
        ("dutch", "tĳd en tijd", "tijd"),
        ("russian", "доро\u0301га и дорога", "дорога"),
        ("malayalam", "അവന്\u200d അവന്\u200d", "അവന്\u200d"),
    ],
)
def test_a_word_counts_once_whatever_its_shape(tmp_path, punkt, language, text, word):
    corpus = Termed(tmp_path, punkt, [text], language)
    assert corpus.counts[word] == 2
    assert {corpus.term_of(context.form) for context in corpus.contexts(word)[word]} == {word}


def test_a_gender_mark_is_no_gap_in_a_search_or_a_phrase(tmp_path, punkt):
    text = "Lehrer:innen und Schüler_innen haben Vertrauen in Lehrer."
    corpus = Termed(tmp_path, punkt, [text], phrases=["Vertrauen in"])
    for search in ("Lehrer:innen", "Schüler_innen", "Vertrauen_in"):
        assert (corpus.phrase(search)[1], corpus.counts[corpus.term_of(search)]) == (1, 1)


BITS = [
    *" " * 12, *".,;:!?\"'`´()[]«»‹›„“”‘’ʼ‚-‐–—⸗=*&%#@/_·¿¡。।\t\u00a0\u200b\u00ad…",
    ". ", "Haus", "Baͤr",
    "Waſſer", "ﬁnden", "İz", "e\u0301", "Dr", "z", "usw", "3", "s", "l", "n't",
    "γάτος", "കേരളം", "Theil",
]  # fmt: skip


@pytest.mark.parametrize(
    ("language", "options"),
    [
        ("german", {}),
        ("german", {"spelling": "modern", "lemmas": True, "phrases": ["Haus Bär"]}),
        ("french", {"lowercase": True}),
        ("english", {"historical": False}),
    ],
)
@given(
    lines=st.lists(
        st.lists(st.sampled_from(BITS), max_size=25).map("".join), min_size=40, max_size=40
    )
)
@settings(max_examples=8)
def test_no_term_has_punctuation_at_an_end_and_each_span_cuts_its_form(
    tmp_path_factory, punkt, language, options, lines
):
    lines = [f"Haus {line}".strip() + " Haus" for line in lines]
    corpus = Termed(tmp_path_factory.mktemp("odd"), punkt, lines, language, **options)
    normalise = Normaliser(corpus.text)
    for term, contexts in corpus.contexts(*corpus.counts).items():
        is_abbreviation = term.lower() in ("dr.", "usw.") or len(term.split(".")[0]) == 1
        bare = term.removesuffix("." * is_abbreviation).removeprefix("'").removesuffix("'")
        assert all(unicodedata.category(end)[0] in "LMN" for end in bare[0] + bare[-1]), term
        for context in contexts:
            assert term in (normalise(context.form), corpus.term_of(context.form)), context
