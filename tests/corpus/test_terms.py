"""Spellings, lemmas, merged forms and phrases as terms; and the classes of words."""

import json

import numpy as np
import pytest
import toy
from peers import gensim_model, plain_vector
from termed import STUDY, Termed

import typetoken
from typetoken.config.load import validate
from typetoken.core.errors import InputError
from typetoken.corpus.documents import Passage, Tag
from typetoken.corpus.sampling.sample import sampled
from typetoken.embeddings.states.plan import requested_sentences
from typetoken.explore.text.contexts import Context
from typetoken.plan.study import Study

TEXT = [
    "Die Freyheiten des Buͤrgers ſind ſein Theil.",
    "Die Freiheit ging, und die Libertät kam.",
    "Bürgerliche Gesellschaften giebt es. In der bürgerlichen Gesellschaft ist Rath.",
    "Er war bürgerlich, Gesellschaft mied er.",
]
ALL = {
    "spelling": "modern",
    "lemmas": True,
    "merge": {"Freiheit": ["Libertät"]},
    "phrases": ["bürgerliche Gesellschaft"],
}


def test_old_spellings_change_but_loanwords_and_names_stay(tmp_path, punkt):
    old = "Theil That bey seyn daß Schloß Cultur Thränenquell "
    old += "marschiren Uebel Geheimniß vnd grosse heil'ge weis"
    new = "Teil Tat bei sein dass Schloss Kultur Tränenquell "
    new += "marschieren Übel Geheimnis und große heilige weiß"
    kept = "Thron Theater Panther These Fuß Schoß Masse Nathan Luther Carl Roth Meyer Rathaus hatt"
    lines = [f"Da ist {word}." for word in kept.split() * 10] + [
        f"Das ist ein {w}." for w in old.split()
    ]
    corpus = Termed(tmp_path, punkt, lines, spelling="modern")
    assert corpus.term_of.each(f"{old} {kept}".split()) == f"{new} {kept}".split()


def test_a_term_has_its_forms_and_quotes_each_as_printed(tmp_path, punkt):
    corpus = Termed(tmp_path, punkt, TEXT, **ALL)
    phrase = corpus.term_of("bürgerlichen Gesellschaft")
    assert (corpus.counts["Freiheit"], corpus.counts[phrase], corpus.counts["Gesellschaft"]) == (
        3,
        2,
        1,
    )
    found = corpus.contexts("Bürger", phrase)
    assert str(*found["Bürger"]) == "Die Freyheiten des [Buͤrgers] ſind ſein Theil."
    assert {c.form for c in found[phrase]} == {
        "Bürgerliche Gesellschaften",
        "bürgerlichen Gesellschaft",
    }
    listed = {(r["form"], r["count"], r["by"]) for r in corpus.listed() if r["term"] == "Freiheit"}
    assert listed == {
        ("Freyheiten", "1", "spelling, lemmas"),
        ("Freiheit", "1", ""),
        ("Libertät", "1", "merge"),
    }


def test_the_encoder_reads_modern_spelling_with_only_the_target_as_its_term(tmp_path, punkt):
    corpus = Termed(tmp_path, punkt, TEXT, **ALL)
    sample = sampled([corpus.shard], ["Bürger", "Teil", "geben", "bürgerliche_Gesellschaft"], 9, 1)
    batches = requested_sentences(sample, np.arange(len(sample.ids)), [corpus.shard.sentences])
    read = {
        str(Context(row["text"], start, end, {}))
        for batch in batches
        for row in batch.to_pylist()
        for start, end in zip(row["starts"], row["ends"], strict=True)
    }
    assert read == {
        "Die Freiheiten des [Bürger] sind sein Teil.",
        "Die Freiheiten des Bürgers sind sein [Teil].",
        "Bürgerliche Gesellschaften [geben] es.",
        "[bürgerliche Gesellschaft] gibt es.",
        "In der [bürgerliche Gesellschaft] ist Rat.",
    }


def test_stored_states_are_shared_only_where_the_encoder_reads_the_same(tmp_path_factory, punkt):
    def ids(word, **options):
        corpus = Termed(
            tmp_path_factory.mktemp("ids"), punkt, ["Väter ruhen.", "Vater ruht."], **options
        )
        return set(sampled([corpus.shard], [word], 9, 1).ids.tolist())

    merged = ids("Vater", merge={"Vater": ["Väter"]})
    assert ids("Vater") < merged
    assert not ids("Väter") & merged


def test_an_edited_table_overrules_the_rules(tmp_path, punkt):
    (tmp_path / "mine.csv").write_text(
        "term;form;count\nTheil;Theil;1\nRecht;Freiheit;2\n", "cp1252"
    )
    corpus = Termed(tmp_path, punkt, TEXT, **ALL | {"merge": str(tmp_path / "mine.csv")})
    assert (corpus.counts["Theil"], corpus.counts["Recht"], "Teil" in corpus.counts) == (
        1,
        2,
        False,
    )
    assert corpus.contexts("Bürger")["Bürger"][0].read[0].endswith("sein Theil.")


def test_any_phrase_is_found_but_not_across_punctuation(tmp_path, punkt):
    corpus = Termed(tmp_path, punkt, ["Ja, gnädige Frau!", "Gnädige Frau?", "Gnädige, Frau."])
    found, count = corpus.phrase("gnädige Frau")
    assert (sorted(map(str, found)), count) == (["Ja, [gnädige Frau]!", "[Gnädige Frau]?"], 2)


def test_the_corpuss_own_lemmas_and_classes_go_by_the_occurrence(tmp_path, punkt):
    def tagged(text, tags):
        own = [
            Tag(form, *tag.split("/"))
            for form, tag in zip(text[:-1].split(), tags.split(), strict=True)
        ]
        return Passage(text, json.dumps({"file": "a"}), own)

    passages = [
        tagged("Wolf weiß es.", "Wolf/PROPN wissen/VERB es/PRON"),
        tagged("Es iſt weiß.", "es/PRON sein/AUX weiß/ADJ"),
    ]
    corpus = Termed(tmp_path, punkt, passages, lemmas="given")
    assert corpus.counts == {"es": 2, "Wolf": 1, "wissen": 1, "sein": 1, "weiß": 1}
    assert list(map(corpus.classes().of, ["Wolf", "sein", "wissen"])) == [
        "name",
        "function",
        "content",
    ]
    with pytest.raises(InputError, match="no file of the corpus has lemmas"):
        Termed(tmp_path, punkt, TEXT, lemmas="given")


def test_the_corpuss_own_lemmas_are_modernised_as_its_forms_would_be(tmp_path, punkt):
    tags = [Tag(word, word, "") for word in ("die", "Cultur", "marschiren")]
    passages = [Passage("die Cultur marschiren", json.dumps({"file": "a"}), tags)]
    corpus = Termed(tmp_path, punkt, passages, lemmas="given", spelling="modern")
    assert corpus.counts == {"die": 1, "Kultur": 1, "marschieren": 1}


def test_a_cast_list_gives_names_but_not_roles(tmp_path, punkt):
    line = "Ach, da kommt Faust und der Wirt mit dem Wein zu Frau Minna."
    passages = [Passage(line, "{}", names=["Faust", "Der Wirt", "Frau Minna"]), *[line] * 5]
    classes = Termed(
        tmp_path, punkt, passages, leave_out={"names": True, "words": ["Wein"]}
    ).classes()
    words = ["Ach", "kommt", "Faust", "und", "Wirt", "Wein", "Frau", "Minna"]
    assert classes.wanted(words) == ["Ach", "kommt", "und", "Wirt", "Frau"]
    assert classes.wanted(words, content_only=True) == ["kommt", "Wirt", "Frau"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"text": {"spelling": "modern"}, "language": "french"}, "is for German"),
        ({"text": {"lemmas": "own"}}, "write true, false or given"),
        ({"text": {"merge": {"a": ["x"], "b": ["x"]}}}, "'x' counts as both 'a' and 'b'"),
        ({"text": {"phrases": ["Haus"]}}, "'Haus' is no phrase"),
        ({"text": {"lemmas": True}, "testsets": ["relations-derived"]}, "about inflected forms"),
    ],
)
def test_slips_are_named_before_any_job(tmp_path, monkeypatch, keys, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").write_text("Text")
    with pytest.raises(InputError, match=message):
        Study(validate(STUDY | keys), toy.ROOT)


@pytest.mark.slow
@pytest.mark.studies
def test_terms_go_through_a_whole_study(fresh):
    fresh.write("chronicle.jsonl", "".join(json.dumps(record) + "\n" for record in toy.chronicle()))
    fresh.write("pairs.tsv", fresh.read("pairs.tsv") + "bade bafi\tnüba\t1\nbaba\tnüba\t2\n")
    fresh.configure(
        corpus=[{"path": "chronicle.jsonl"}],
        text={"merge": {"baba": ["nüba"]}, "phrases": ["bade bafi"]},
        leave_out={"words": ["bago"]},
        static=[{"name": "counts", "algorithm": "ppmi", "dim": 8}],
        grid="none",
        change={
            "by": "year",
            "width": 50,
            "shuffles": 4,
            "words": ["nüba"],
            "models": ["toy-sum-median-median"],
        },
        evidence={"axes": [{"name": "a", "poles": [["nüba"], ["deba"]], "words": ["bade bafi"]}]},
    )
    assert "1 items are left out, since their words are one term" in fresh.run().output
    study, text = typetoken.Results(fresh.path), "".join(r["text"] for r in toy.chronicle())
    assert study.count("nüba") == text.count("baba") + text.count("nüba")
    assert (
        study.count("bade bafi")
        == text.count("bade bafi")
        > study.count("bade deba")
        == text.count("bade deba")
    )
    assert fresh.table("scores.tsv")[0]["items"] == "41"
    model = gensim_model(fresh.path / "results/vectors/toy-sum-median-median.bin")
    for term in ("baba", "bade_bafi"):
        as_read = [
            Context(
                c.sentence[: c.start] + term.replace("_", " ") + c.sentence[c.end :],
                c.start,
                c.end,
                {},
            )
            for c in study.contexts(term)
        ]
        assert model[term] == pytest.approx(plain_vector(fresh, as_read), abs=1e-4)
    near = [n.word for n in study.neighbours("baba")["counts"]]
    ranked = [row["word"] for row in fresh.table("change/ranking.tsv")]
    assert ("baku" in near, "baba" in ranked, "bago" in near + ranked) == (True, True, False)
    assert {row["word"] for row in fresh.table("evidence/axes.tsv")} == {"bade_bafi"}
