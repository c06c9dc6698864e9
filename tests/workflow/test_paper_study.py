"""studies/paper.yaml on fixtures in the real formats, and its report in a browser."""

import gzip
import itertools
import json
import random
import shutil

import formats
import pytest
import toy
import yaml
from backports import zstd
from toy import WORDS, Folder

HOSTILE = "<script>alert(1)</script>"


def write_oscar(folder):
    """A shard in the layout of each release. The last has the words capitalised."""
    folder.mkdir()
    documents = [toy.sentences(150, seed).rstrip() for seed in range(4)]
    records = [
        {"content": text, "warc_headers": {}, "metadata": {}}
        for text in (documents[2], documents[3].title())
    ]
    metadata = json.dumps({"headers": {}, "offset": 0, "nb_sentences": 150})
    for name, text in {
        "de_part_1.txt.gz": documents[0].replace(".\n", ".\n\n", 20),
        "de_part_2.txt.gz": documents[1],
        "de_meta_part_2.jsonl.gz": metadata,
        "de_meta_part_3.jsonl.gz": json.dumps(records[0]),
        "de_meta_part_4.jsonl.zst": json.dumps(records[1]),
    }.items():
        pack = zstd.compress if name.endswith("zst") else gzip.compress
        (folder / name).write_bytes(pack(text.encode()))


def write_sources(folder):
    draw, path = random.Random(0), folder.path
    pairs = [line.split("\t") for line in toy.ratings(40, 1).splitlines()[1:]]
    folder.write(
        "men.tsv",
        "e1\te2\tg1\tg2\tscore\n" + "".join(f"x\ty\t{a}\t{b}\t{s}\n" for a, b, s in pairs),
    )
    schm = "".join(f"{a}-{b}\t{s}\n" for a, b, s in pairs)
    toefl = "".join(" ".join(draw.sample(WORDS, 5)) + "\n" for _ in range(35))
    members = {"analogies/de_re-rated_Schm280.txt": schm, "analogies/de_toefl_subset.txt": toefl}
    formats.archive(path / "analogies.zip", members)
    simlex = "Word1,Word2,1,Average Score\n" + "".join(
        f"{a},{b},0,{s}\n" for a, b, s in pairs[::-1]
    )
    formats.archive(
        path / "simlex.zip", {"SimLex_ALL_Langs_TXT_Format/MSimLex999_German.txt": simlex}
    )
    # Each of 21 cues has two synonyms of its own, and stands in the entries of two other cues.
    entries = {
        WORDS[n]: [", ".join([WORDS[(n + 1) % 21], WORDS[(n + 2) % 21], *WORDS[21 + n : 63 : 21]])]
        for n in range(21)
    }
    formats.duden(path / "duden.epub", entries)
    folder.write(
        "norms.tsv",
        "".join(
            word + "".join(f"\t{draw.random():.3f}" for _ in range(4)) + "\n" for word in WORDS
        ),
    )
    links = [
        (name, *draw.sample(WORDS, 2))
        for name in ["has_material", "is_part_of", "has_pertainym"] * 14
    ]
    formats.germanet(path / "GN_V140_XML", [WORDS[n : n + 2] for n in range(0, 64, 2)], links)
    pages = {}
    for word in [*WORDS, *map(str.title, WORDS)]:
        forms = dict(zip(["Nominativ Plural", "Dativ Plural"], draw.sample(WORDS, 2), strict=True))
        origin = formats.derived(word[:2] + "ba", "e")
        pages[word] = formats.wiki_entry(
            word, "Substantiv", forms if word in WORDS[:20] else {}, origin
        )
    formats.wiktionary(path / "dewiktionary.xml.bz2", pages)
    folder.write("vocabulary.txt", "\n".join([*WORDS, *map(str.title, WORDS)]))
    rows = itertools.product([HOSTILE, "=Summe"], range(4))
    folder.write(
        "own.tsv", "".join(f"{name}\t{WORDS[n]}\t{WORDS[n + len(name)]}\n" for name, n in rows)
    )


@pytest.fixture(scope="module")
def paper(once, with_punkt):
    def make(path):
        folder = with_punkt(Folder(path))
        write_oscar(path / "oscar")
        write_sources(folder)
        toy.save_encoder(path / "encoder")
        config = yaml.safe_load((toy.ROOT / "studies/paper.yaml").read_text())
        sources = {
            "men": "men.tsv",
            "schm280-original": "analogies.zip",
            "simlex999-original": "simlex.zip",
            "toefl": "analogies.zip",
            "duden": "duden.epub",
            "germanet": "GN_V140_XML",
            "wiktionary": "dewiktionary.xml.bz2",
        }
        testsets = [
            entry if isinstance(entry, dict) else {"name": entry} for entry in config["testsets"]
        ]
        for entry in testsets:
            entry["path"] = sources[entry["name"]]
            entry |= {"vocabulary": "vocabulary.txt"} if "vocabulary" in entry else {}
            entry |= {"norms": "norms.tsv"} if entry["name"] == "duden" else {}
        for model in config["static"]:
            model |= {"buckets": 100, "threads": 1, "epochs": 1}
        config["encoders"][0] |= {"model": "encoder", "contexts": 3}
        users_testset = {"name": "own", "task": "relation", "path": "own.tsv"}
        folder.configure(
            **config | {"corpus": [{"path": "oscar/de_*"}], "testsets": [*testsets, users_testset]}
        )
        folder.run()

    return Folder(once("paper", make))


@pytest.mark.slow
@pytest.mark.studies
def test_the_paper_study_has_every_table_figure_and_claim(paper):
    scores = paper.table("scores.tsv")
    assert len({(row["model"], row["testset"]) for row in scores}) == 9 * 8
    assert len(paper.table("grid.tsv")) == 8 * 9 * 6 * 8  # four layers have 8 vectorizations
    assert len(paper.table("tables/comparisons.tsv")) == 36
    assert {row["converged"] for row in paper.table("tables/comparisons.tsv")} == {"True"}
    assert [row["verdict"] != "not testable" for row in paper.table("tables/claims.tsv")] == [
        True
    ] * 10
    assert len(list((paper.path / "results/figures").glob("[!.]*"))) == 10 * 3
    assert set(json.loads(paper.read("work/findings.json"))["omitted"]) == {
        "unseen", "faithfulness", "faithfulness_means", "faithfulness_grid",
    }  # fmt: skip
    assert "'=Summe" in {row["relation"] for row in paper.table("tables/relations.tsv")}
    words = sum(len(toy.sentences(150, seed).split()) for seed in range(4))
    assert json.loads(paper.read("results/manifest.json"))["corpus"]["words"] == words


def test_without_the_licensed_sources_the_rest_runs(fresh):
    config = yaml.safe_load((toy.ROOT / "studies/paper.yaml").read_text())
    fresh.configure(testsets=config["testsets"], synonyms=config["synonyms"])
    output = fresh.run("--dry-run").output
    assert "duden is left out: no 'path' is given" in output
    assert "germanet is left out" in output
    assert "testset=wiktionary" in output


@pytest.mark.slow
@pytest.mark.studies
def test_the_report_works_offline_in_a_browser(paper, tmp_path, offline_page):
    page, alone = (
        offline_page,
        shutil.copy(paper.path / "results/report.html", tmp_path / "report.html"),
    )
    page.goto(alone.as_uri())
    assert page.locator(".headline").inner_text().startswith("On the test sets")
    assert page.locator(".advice").count() == 2 + 5
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 10

    page.get_by_text("Scores per relation").click()
    assert page.locator("#relations td", has_text=HOSTILE).first.inner_text() == HOSTILE

    for descending in (False, True):
        page.locator("#intervals th", has_text="score").click()
        values = list(map(float, page.locator("#intervals td:nth-child(5)").all_inner_texts()))
        assert values == sorted(values, reverse=descending)

    page.select_option("#explorer-view", "men")
    page.select_option("#explorer-aggregation", "l1medoid")
    cell = page.get_by_title("layer2-last-l1medoid")
    key = ["gbert", "layer2", "last", "l1medoid", "men"]
    (row,) = [row for row in paper.table("grid.tsv") if list(row.values())[:5] == key]
    assert float(cell.inner_text()) == pytest.approx(float(row["score"]), abs=6e-4)
    cell.click()
    assert "layer2-last-l1medoid" in page.locator("#explorer-detail").inner_text()
