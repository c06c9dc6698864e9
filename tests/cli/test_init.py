"""What `init` writes for each language, and how it tells the language of the texts."""

import os
from pathlib import Path
from typing import get_args

import pytest
from toy import ROOT, shared

from typetoken.cli.main import main
from typetoken.cli.starter import language_of
from typetoken.config.load import read_config, validate, with_defaults
from typetoken.config.text import Language
from typetoken.core.errors import InputError
from typetoken.plan.study import Study
from typetoken.sources.local import find_texts

# One thought in each language, written for this test.
SAMPLES = {
    "czech": "Když se večer vrátil domů, byla už tma a nikdo na něj nečekal.",
    "danish": "Da han kom hjem efter mørket, var der ingen til ham, men hvad gør det mig?",
    "dutch": "Toen hij naar huis kwam, was het al donker en wachtte er niemand op hem.",
    "english": "When he came home it was dark, and nobody in the house had waited for him.",
    "estonian": "Kui ta koju tuli, oli juba pime ja keegi ei oodanud teda, sest kõik magasid.",
    "finnish": "Kun hän tuli kotiin, oli jo pimeää eikä kukaan odottanut häntä.",
    "french": "Quand il est rentré chez lui, la nuit était tombée et sa femme ne veillait plus.",
    "german": "Als er nach Hause kam, war es schon dunkel, und niemand hatte auf ihn gewartet.",
    "greek": "Όταν γύρισε στο σπίτι ήταν ήδη νύχτα και κανείς δεν τον περίμενε.",
    "italian": "Quando tornò a casa era già notte, e nessuno lo aspettava più nella sua stanza.",
    "latin": "Cum domum rediit, iam nox erat neque quisquam eum exspectabat.",
    "malayalam": "അവൻ ഒരു ദിവസം ഇവിടെ വന്നു പക്ഷേ അവൾ അവിടെ ഇല്ല.",
    "norwegian": "Da han kom hjem etter mørket, var det ingen til ham, men hva gjør det meg?",
    "polish": "Kiedy wrócił do domu, było już ciemno i nikt na niego nie czekał, bo wszyscy spali.",
    "portuguese": "Quando ele voltou para casa já era noite, e ninguém o esperava no quarto.",
    "russian": "Когда он вернулся домой, было уже темно, и никто его не ждал.",
    "slovene": "Ko se je vrnil domov, je bilo že temno in nihče ga ni čakal, ker so vsi spali.",
    "spanish": "Cuando volvió a su casa ya era de noche, y nadie lo esperaba en el jardín.",
    "swedish": "När han kom hem var det redan mörkt, och ingen hade väntat på honom.",
    "turkish": "Eve döndüğünde hava çok karanlıktı ve onu hiç kimse beklemiyordu.",
}  # fmt: skip
ENGLISH = "google-bert/bert-base-uncased"
MULTILINGUAL = "google-bert/bert-base-multilingual-cased"


@pytest.fixture
def init(tmp_path, monkeypatch):
    """Runs `init` on these texts, and gives the study that it has written."""

    def run(texts, *options):
        monkeypatch.chdir(tmp_path)
        os.mkdir("texts")
        for number, text in enumerate(texts):
            Path(f"texts/{number}.txt").write_text(text, encoding="utf-8")
        if main(["init", *options]):
            return None
        given = with_defaults(read_config(Path("study.yaml")), read_config(ROOT / "config.yaml"))
        return Study(validate(given), ROOT)

    return run


@pytest.mark.parametrize("language", get_args(Language))
def test_each_language_is_recognised_and_gets_a_study_that_can_start(init, capsys, language):
    study = init([SAMPLES[language]])
    assert study.config.language == language
    assert f"The texts seem to be {language.title()}" in capsys.readouterr().out
    assert (study.config.text.spelling == "modern") == (language == "german")
    assert ("gbert" in study.config.encoders[0].model) == (language == "german")
    assert {(m.engine, m.epochs) for m in study.config.static if m.algorithm != "ppmi"} == {
        ("fast", "auto")
    }


@pytest.mark.parametrize(
    ("language", "testsets", "model"),
    [
        ("German", "schm280 gur350 simlex999 simlex-choice-derived", "deepset/gbert-base"),
        ("english", "en-men en-ws353-similarity", ENGLISH),
        ("french", "fr-multisimlex", MULTILINGUAL),
        ("italian", "it-simlex999", MULTILINGUAL),
        ("swedish", "sv-supersim-similarity sv-supersim-relatedness", MULTILINGUAL),
        ("latin", "", MULTILINGUAL),
    ],
)  # fmt: skip
def test_the_named_language_decides(init, capsys, language, testsets, model):
    study = init([SAMPLES["dutch"]], "--language", language)
    assert "seem" not in capsys.readouterr().out
    assert study.testsets.scored == testsets.split()
    assert [encoder.model for encoder in study.config.encoders] == [model]
    assert bool(study.encoders) == bool(testsets)


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["1850 1851", "baba deba fifi"], "is not clear."),
        ([SAMPLES["french"], SAMPLES["german"]], "parts look like French and German"),
        (["La nit era fosca i el seu germà no volia tornar de la muntanya amb els altres nois "
          "perquè tenia molta por del llop. " * 5], "is not clear."),  # Catalan
    ],
)  # fmt: skip
def test_a_doubtful_language_is_asked_for(init, capsys, texts, cause):
    assert init(texts) is None
    said = capsys.readouterr().err
    assert cause in said
    assert "--language" in said
    assert not os.path.exists("study.yaml")


@pytest.mark.parametrize(
    ("path", "language"),
    [
        ("corpora/eltec-fra.tar.xz", "french"),
        ("corpora/sotu", "english"),
        ("corpora/gerdracor-tei.tar.xz", "german"),
        ("wild/eebo-A00002.xml.gz", "english"),
        ("wild/vertical", "slovene"),
    ],
)
def test_the_language_of_real_texts(path, language):
    assert language_of(find_texts(str(shared(f"data/{path}")), "")[0]) == (language, 1)


def test_unreadable_texts_name_their_fault_and_the_way_on(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"rede": "Guten Tag", "ort": "Bonn"}\n')
    with pytest.raises(InputError, match=r"(?s)a\.jsonl.*--language"):
        language_of([str(tmp_path / "a.jsonl")])
