"""Each expectation is worked out from the recipe in docs/testsets.md."""

import formats
import pytest
from toy import ROOT, shared

from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.corpus.terms.table import Terms
from typetoken.evaluation.testsets.build import BUILDERS, build
from typetoken.evaluation.testsets.catalogue import read_catalogue
from typetoken.evaluation.testsets.recipe import Ingredients, Recipe, members
from typetoken.files.inputs import InputFile


@pytest.fixture
def built(tmp_path):
    """Items as (label, words…). A source is a path, or the text of a file."""

    def run(builder, task, source, counts=None, seed=1, more=None, **options):
        files = {}
        for role, content in ({"source": source} | (more or {})).items():
            if isinstance(content, str):
                (tmp_path / role).write_text(content, encoding="utf-8")
            files[role] = InputFile(tmp_path / role if isinstance(content, str) else content)
        recipe = Recipe(builder=builder, task=task, files=[], min_count=counts and 1, **options)
        items = build(recipe, Ingredients(task, files, seed, counts or {}), Terms(TextSettings()))
        return [(item.label, *item.words) for item in items.items]

    return run


def test_every_catalogue_entry_can_be_built_and_credited():
    for entry in read_catalogue(ROOT / "resources/catalogue.yaml")[0].values():
        assert entry.builder in BUILDERS
        assert entry.licence
        assert entry.citation
        assert "source" in entry.sources or "path" in entry.needs


def test_men_takes_the_german_columns_and_drops_phrases(built):
    rows = "e1\te2\tg1\tg2\tscore\te1-tag\te2-tag\nsun\tsky\tSonne\tHimmel\t41\tn\tn\n"
    rows += "a\tb\tzu Hause\tHeim\t50\tn\tn\n"
    assert built("men", "relatedness", rows) == [(41, "Sonne", "Himmel")]


@pytest.mark.parametrize(
    "text",
    [
        ": schm280\nöl-opec\t8.5\nschlau-student\t4\n",
        "# note\nword1\tword2\tscore\nöl\topec\t8.5\nschlau\tstudent\t4\n",
    ],
)
def test_schm280_gets_its_case_back(built, text):
    assert built("schm280", "relatedness", "spring\tsport\t1\n") == [(1, "Sprung", "Sport")]
    assert built("schm280", "relatedness", text) == [(8.5, "Öl", "OPEC"), (4, "schlau", "Student")]


def test_simlex_takes_the_average(built):
    rows = "Word1,Word2,1,2,Average Score\nalt,neu,0,1,0.5\n"
    assert built("table", "similarity", rows) == [(0.5, "alt", "neu")]


def test_toefl(built):
    assert built("toefl", "choice", ": toefl\nflink schnell rot laut alt\n") == [
        (None, "flink", "schnell", "rot", "laut", "alt")
    ]
    with pytest.raises(InputError, match=r"line 1: .* found 4 words"):
        built("toefl", "choice", "flink schnell rot laut\n")


# Only Haus is in more than two entries. Its synonyms are Bau, Heim, Bude and Sippe; theirs are
# Grube, Höhle, Anstalt, Kiosk, Stand and Clan. Zelt is two steps further. Only Anwesen and
# Obdach stand in no entry without Haus, so the nearer of these two is the answer.
ENTRIES = [
    "Haus Bau Heim", "Bude Haus Anwesen", "Sippe Haus Obdach", "Bau Grube Höhle", "Heim Anstalt",
    "Kiosk Bude Stand", "Clan Sippe", "Stand Zelt",
]  # fmt: skip
NEAREST_FIRST = "Haus Zelt Kiosk Heim Clan Grube Obdach Anstalt Höhle Anwesen Bau".split()  # noqa: SIM905
QUESTION = [(None, "Haus", "Obdach", "Kiosk", "Clan", "Grube", "Anstalt")]


def test_duden(built, tmp_path):
    entries = {head: [", ".join(rest) + "."] for head, *rest in map(str.split, ENTRIES)}
    entries["Haus"] = ["Bau, eigene vier Wände;", "<i>(geh.):</i> Heim."]
    entries["Obdach"] = ["<b>1.</b> Zelt, Kiosk", "<small>vgl.</small> Zelt, Clan"]
    entries["2Obdach"] = ["Zelt, Kiosk"]
    # The angle to Haus grows along the list; the lengths differ and must not matter.
    norms = "Word\tAbstConc\tArou\tIMG\tVal\n" + "".join(
        f"{word}\t{10 * (n % 3 + 1)}\t{n * (n % 3 + 1)}\t0\t0\n"
        for n, word in enumerate(NEAREST_FIRST)
    )
    book = formats.duden(tmp_path / "duden.epub", entries)
    assert built("duden", "choice", book, more={"norms": norms}) == QUESTION


def test_openthesaurus_goes_by_frequency(built):
    text = "# Haus;Zelt\n" + "\n".join(entry.replace(" ", ";") for entry in ENTRIES)
    text = text.replace("Haus;Bau;Heim", "Haus;Bau;Heim (geh.; alt);(sein) eigener Herd;Wohn...")
    counts = {word: round(1000 * 1.3 ** (n * (-1) ** n)) for n, word in enumerate(NEAREST_FIRST)}
    assert built("openthesaurus", "choice", text, counts) == QUESTION


def test_synonym_pairs_and_as_many_random_ones(built):
    pairs = built("openthesaurus", "synonyms", "a;b;selten\nc;d\ne;f\n", dict.fromkeys("abcdef", 9))
    synonyms = {pair[1:] for pair in pairs if pair[0] == "synonyms"}
    others = {pair[1:] for pair in pairs if pair[0] == "random"}
    assert synonyms == {("a", "b"), ("c", "d"), ("e", "f")}
    assert len(others - synonyms) == 3


def test_choice_from_ratings(built):
    # Only the first pair is in the top quarter. Haus is rated with the cue, schnell is no noun.
    rows = "Auto\tWagen\t9\nAuto\tHaus\t1\nBaum\tSee\t2\nTür\tUhr\t3\n"
    rows = rows.replace("Tür\tUhr", "Tür\tschnell")
    counts = {"Auto": 5, "Wagen": 50, "Haus": 50, "schnell": 50, "See": 45, "Baum": 70, "Tür": 9}
    assert built("rated-choice", "choice", rows, counts) == [
        (None, "Auto", "Wagen", "See", "Baum", "Tür")
    ]


def test_germanet(built, tmp_path):
    synsets = [
        ["Holztisch"],
        ["Holz"],
        ["Bank"],
        ["Bank2"],
        ["Parkbank"],
        ["E-Auto"],
        ["hölzern", "steif"],
    ]
    links = [
        ("has_material", "Holztisch", "Holz"),
        ("has_pertainym", "hölzern", "Holz"),
        ("has_antonym", "steif", "Holz"),
        ("has_participle", "steif", "Holz"),
        ("has_location", "Parkbank", "Bank"),  # Bank is in two synsets
        ("has_material", "E-Auto", "Holz"),  # not letters only
    ]
    folder = formats.germanet(tmp_path / "GN", synsets, links)
    expected = [("has_material", "Holztisch", "Holz"), ("has_pertainym", "hölzern", "Holz")]
    assert built("germanet", "relation", folder) == expected
    packed = {f"GN_V140_XML/{file.name}": file.read_text("utf-8") for file in folder.iterdir()}
    assert built("germanet", "relation", formats.archive(tmp_path / "gn.zip", packed)) == expected


def test_wiktionary(built, tmp_path):
    def noun(plural, dative, genitive):
        return {"Nominativ Plural": plural, "Dativ Plural": dative, "Genitiv Singular": genitive}

    verb = {"Präsens_ich": "lache", "Präsens_du": "lachst", "Präteritum_ich": "lachte"}
    verb |= {"Konjunktiv II_ich": "lachte", "Partizip II": "gelacht"}
    entry, two_links = formats.wiki_entry, formats.derived("lesen", "ung") + ", ''[[Lied]]''"
    pages = {
        "Haus": entry("Haus", "Substantiv", noun("Häuser", "Häusern", "Hauses"))
        + entry("Haus", "Substantiv", noun("Hausa", "Hausb", "Hausc"), language="Dänisch"),
        "Frau": entry("Frau", "Substantiv", noun("Frauen", "Frauen", "Frau")),
        "lachen": entry("lachen", "Verb", verb),
        "ärmlich": entry(
            "ärmlich", "Adjektiv", {"Komparativ": "ärmlicher", "Superlativ": "—"},
            formats.derived("arm", "lich"),
        ),
        "Gebirge": entry("Gebirge", "Substantiv", origin=formats.derived("Berg", "e")),
        "Achtung": entry("Achtung", "Substantiv", origin="von ''[[achten]]'' und ''[[-ung]]''"),
        "Lesung": entry("Lesung", "Substantiv", origin=two_links),
        "Flexion:Haus": entry("Haus", "Substantiv", noun("x", "y", "z")),
    }  # fmt: skip
    assert built(
        "wiktionary", "relation", formats.wiktionary(tmp_path / "dump.xml.bz2", pages)
    ) == [
        ("inflection: noun Nominativ Plural", "Haus", "Häuser"),
        ("inflection: noun Dativ Plural", "Haus", "Häusern"),
        ("inflection: noun Genitiv Singular", "Haus", "Hauses"),
        ("inflection: verb Präsens ich", "lachen", "lache"),
        ("inflection: verb Präsens du", "lachen", "lachst"),
        ("inflection: verb Partizip II", "lachen", "gelacht"),
        ("inflection: adjective Komparativ", "ärmlich", "ärmlicher"),
        ("derivation: adjective -lich", "arm", "ärmlich"),
        ("derivation: noun -ung", "lesen", "Lesung"),
    ]


def test_wiktionarys_structured_origins_compounds_and_genitives(built, tmp_path):
    entry, cars = formats.wiki_entry, ["Nominativ Plural", "Dativ Plural", "Genitiv Singular"]
    structured = entry(
        "Lesung", "Substantiv", origin="*''strukturell:''\n:" + formats.derived("lesen", "ung")
    )
    compound = (
        "Kompositum aus ''[[Land]]'' und ''[[Zeitung]]'' mit dem Ableitungsmorphem ''[[-ung]]''"
    )
    pages = {
        "Lesung": structured.replace("\n:*", "\n*"),
        "Landzeitung": entry("Landzeitung", "Substantiv", origin=compound),
        "Auto": entry("Auto", "Substantiv", dict.fromkeys(cars, "Autos")),
    }
    (tmp_path / "export").mkdir()
    for title, page in pages.items():
        formats.wiktionary(tmp_path / f"export/{title}.xml.bz2", {title: page})
    assert built("wiktionary", "relation", tmp_path / "export") == [
        ("inflection: noun Genitiv Singular", "Auto", "Autos"),
        ("derivation: noun -ung", "lesen", "Lesung"),
    ]


def test_germanets_reverted_relations(built, tmp_path):
    folder = formats.germanet(
        tmp_path / "GN", [["Radnabe"], ["Rad"]], [("is_part_of", "Radnabe", "Rad")]
    )
    links = folder / "gn_relations.xml"
    links.write_text(links.read_text().replace('dir="one"', 'dir="revert" inv="has_part"'))
    assert built("germanet", "relation", folder) == [
        ("is_part_of", "Radnabe", "Rad"),
        ("has_part", "Rad", "Radnabe"),
    ]


def test_a_linked_file_is_one_member(tmp_path):
    (tmp_path / "b.xml").write_text("<m/>")
    (tmp_path / "a.xml").symlink_to(tmp_path / "b.xml")
    assert [file.name for file in members(InputFile(tmp_path), r"\.xml$", "XML")] == ["b.xml"]


def test_a_broken_dump_names_its_line(built):
    with pytest.raises(InputError, match="line 2: broken XML"):
        built("wiktionary", "relation", "<m>\n<page></m>")


def test_morphynet(built):
    rows = [
        "lesen Lesung V N ung suffix", "lesen Lesung N N ung suffix", "Glück Unglück N N un prefix",
        "China Chinese N N ese suffix", "Berg Gebirge N N e suffix", "Öl ölig N J ig suffix",
        "Öl ölen N V en suffix",
    ]  # fmt: skip
    assert built("morphynet", "relation", "\n".join(rows).replace(" ", "\t")) == [
        ("derivation: noun -ung", "lesen", "Lesung"),
        ("derivation: adjective -ig", "Öl", "ölig"),
    ]


NOUNS = (
    "lemma,pos,nominativ plural,nominativ plural 1,genitiv singular,dativ plural\n"
    'Wort,Substantiv,,Wörter,Worts,Wörtern\nUhr,Substantiv,Uhren,,Uhr,Uhren\nRom,"Substantiv,Toponym",,,Roms,\n'
)
INFLECTED = [
    ("inflection: noun Nominativ Plural", "Wort", "Wörter"),
    ("inflection: noun Dativ Plural", "Wort", "Wörtern"),
    ("inflection: noun Genitiv Singular", "Wort", "Worts"),
]


def test_nouns(built):
    assert built("nouns", "relation", NOUNS) == INFLECTED


def test_analogy_pairs_that_share_a_question_form_a_relation(built):
    questions = "a a_prime b b_prime\na A b B\nx X y Y\nc C b B\n".replace(" ", "\t")
    found = built("nouns-and-analogies", "relation", NOUNS, more={"analogies": questions})
    groups = {}
    for label, first, _ in found[len(INFLECTED) :]:
        groups.setdefault(label, set()).add(first)
    assert sorted(map(sorted, groups.values())) == [["a", "b", "c"], ["x", "y"]]


def test_a_relation_needs_more_than_ten_pairs_within_the_vocabulary(built):
    rows = "".join(f"{r}\t{r}{n}\tb\n" for r, size in (("x", 12), ("y", 11)) for n in range(size))
    words = "b\n" + "".join(f"{r}{n}\n" for r in "xy" for n in range(1, 12))
    found = built("table", "relation", rows, more={"vocabulary": words}, min_pairs=11)
    assert found == [("x", f"x{n}", "b") for n in range(1, 12)]


def test_samples_are_per_relation_seeded_and_nested(built):
    rows = "".join(f"{r}\t{r}{n}\tb\n" for r in "xy" for n in range(30))
    small, large = (built("table", "relation", rows, sample=size) for size in (3, 9))
    assert [item[0] for item in small] == list("xxxyyy")
    assert set(small) < set(large)
    assert built("table", "relation", rows, seed=2, sample=3) != small


def test_published_files_have_their_published_sizes(built):
    assert (
        len(built("men", "relatedness", shared("data/eval/MEN_de/MEN_dataset_de_full.tsv"))) == 2994
    )
    simlex = built("table", "similarity", shared("data/eval/multilingual/MSimLex999_German.txt"))
    assert (len(simlex), simlex[1]) == (999, (9.69, "klug", "intelligent"))


def test_test_words_are_spelt_as_the_corpus_is(built):
    assert built("table", "similarity", "Tu\u0308r\tWaſſer\t1\n") == [(1, "Tür", "Wasser")]
