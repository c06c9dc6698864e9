"""The catalogue's sets in other languages than German, and samples of a test set."""

import hashlib
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import openpyxl
import pytest
from toy import ROOT, shared

from typetoken.config.load import validate
from typetoken.core.errors import InputError
from typetoken.corpus.terms.languages import FUNCTION_WORDS
from typetoken.corpus.terms.table import Terms
from typetoken.evaluation.testsets.build import build
from typetoken.evaluation.testsets.catalogue import read_catalogue
from typetoken.evaluation.testsets.recipe import Ingredients
from typetoken.plan.testsets import TestSetPlan
from typetoken.sources.fetch import fetch
from typetoken.sources.locate import Locator

CATALOGUE = ROOT / "resources/catalogue.yaml"
MULTI = "Vulic-2020-2244.tsv"
# Each set's file, its published number of pairs, and one pair as a reader finds it there.
PUBLISHED = {
    "en-multisimlex": (MULTI, 1888, ("arm", "muscle", 0.69)),
    "es-multisimlex": (MULTI, 1888, ("brazo", "músculo", 1.4)),
    "et-multisimlex": (MULTI, 1887, ("skulptuur", "kuju", 4.7)),  # one word has no translation
    "fi-multisimlex": (MULTI, 1888, ("veistos", "patsas", 5.4)),
    "fr-multisimlex": (MULTI, 1888, ("bras", "muscle", 2.6)),
    "pl-multisimlex": (MULTI, 1888, ("ściana", "cegła", 0.7)),
    "ru-multisimlex": (MULTI, 1888, ("скульптура", "статуя", 3.9)),
    "it-simlex999": ("simlex-italian.txt", 999, ("duro", "difficile", 7.77)),
    "sv-supersim-similarity": ("supersim_similarity.tsv", 1280, ("vinna", "lyckas", 4.6)),
    "sv-supersim-relatedness": ("supersim_relatedness.tsv", 1280, None),
}
CONCEPTS = """ID\tSIMLEX_IDS\tFRENCH\tFRENCH_IN_SOURCE\tFRENCH_SCORE
1\t1:2 2:1 3:1\tfemme (épouse)\tépouse femme femme\t5.5 0.5 1.0
2\t1:1 4:1\tmari\tmari mari\t5.5 2.0
3\t3:2 2:2\tpetit déjeuner (déjeuner)\tpetit déjeuner déjeuner\t1.0 0.5
4\t4:2\t[null]\t\t2.0
"""


def built(testset, language, counts=None, **keys):
    keys = {"static": [{"name": "m", "algorithm": "ppmi"}]} | keys
    config = validate(
        {"corpus": [{"path": "a"}], "language": language, "testsets": [testset]} | keys
    )
    planned = TestSetPlan(config, CATALOGUE, Locator()).planned[testset["name"]]
    files = {"source": planned.recipe.files[0].at(Path(planned.paths["source"]), language)}
    least = planned.recipe.min_count or 0
    frequent = {word: count for word, count in (counts or {}).items() if count >= least}
    given = Ingredients(planned.recipe.task, files, 1, frequent)
    return build(planned.recipe, given, Terms(config.text_settings))


def test_multisimlex_gives_each_pair_the_wording_that_was_rated(tmp_path):
    testset = {"name": "fr-multisimlex", "path": str(tmp_path / "a.tsv")}
    (tmp_path / "a.tsv").write_text(CONCEPTS, encoding="utf-8")
    items = built(testset, "french")
    assert items.items == [(("mari", "épouse"), 5.5), (("femme", "déjeuner"), 0.5)]
    assert (items.total, items.phrases) == (3, 1)
    (tmp_path / "a.tsv").write_text(CONCEPTS.replace("mari mari", "mari"), encoding="utf-8")
    with pytest.raises(InputError, match=r"a\.tsv, line 3: .* differ in number"):
        built(testset, "french")


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_published_files(name):
    (file, pairs, example), entry = PUBLISHED[name], read_catalogue(CATALOGUE)[0][name]
    items = built(
        {"name": name, "path": str(shared(f"data/eval/languages/{file}"))}, entry.language
    )
    assert items.total == pairs
    assert not example or example in [(*item.words, round(item.label, 2)) for item in items.items]
    # People rated nouns, verbs, adjectives and adverbs, which the closed classes should not hold.
    assert len(items.words & FUNCTION_WORDS[entry.language]) < 0.02 * len(items.words)


@pytest.mark.parametrize("name", ["fr-multisimlex", "it-simlex999"])
def test_a_download_has_the_catalogues_hash(name, serve, tmp_path):
    content = shared(f"data/eval/languages/{PUBLISHED[name][0]}").read_bytes()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(content)

    source = read_catalogue(CATALOGUE)[0][name].sources["source"]
    assert source.url.endswith(f"/{PUBLISHED[name][0]}")
    fetch(tmp_path / "file", source.model_copy(update={"url": f"{serve(Handler)}/file"}))
    assert hashlib.sha256((tmp_path / "file").read_bytes()).hexdigest() == source.sha256


@pytest.mark.parametrize(("min_count", "size"), [(5, 150), (10, 100)])
def test_a_sample_is_drawn_from_the_items_that_the_corpus_covers(tmp_path, min_count, size):
    """Of 1,000 pairs, 200 are common enough for the first model and 100 for the second."""
    (tmp_path / "a.tsv").write_text("".join(f"a{n}\tb{n}\t{n % 7}\n" for n in range(1000)))
    counts = {f"{side}{n}": 4 + (n < 200) + 5 * (n < 100) for side in "ab" for n in range(900)}
    testset = {"name": "mine", "task": "similarity", "path": str(tmp_path / "a.tsv"), "sample": 150}
    static = [{"name": "m", "algorithm": "ppmi", "min_count": min_count}]
    items = built(testset, "english", counts, static=static)
    assert len(items.items) == size
    assert min(counts[word] for word in items.words) >= min_count


def test_a_test_set_is_read_from_the_sheet_that_it_names(tmp_path):
    book = openpyxl.Workbook()
    for name, row in {"old": ["a", "b", 1], "new": ["c", "d", 2]}.items():
        sheet = book.create_sheet(name)
        sheet.append(["word1", "word2", "score"])
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    testset = {"name": "mine", "task": "similarity", "path": str(tmp_path / "a.xlsx")}
    assert built(testset | {"sheet": "new"}, "english").items == [(("c", "d"), 2)]
