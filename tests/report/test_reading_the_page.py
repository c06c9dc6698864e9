"""What a reader sees on a phone, at a desk and on paper."""

import contextlib
import re
import shutil
import subprocess
from collections import Counter

import pandas as pd
import pytest
import toy
from termed import Termed

from typetoken.config.load import validate
from typetoken.corpus.selections.selection import Corpus
from typetoken.explore.word_pages import write_word_pages
from typetoken.files.versioned_json import read_stored
from typetoken.files.workspace import Workspace
from typetoken.plan.study import Study
from typetoken.report.page import write_report
from typetoken.report.questions import write_answer
from typetoken.report.section import Section

FORMS = {
    "Ehre": {"Ehre": 60, "Ehren": 30, "Ehr": 1},
    "ehren": {"ehren": 4, "ehrt": 2},
    "Herr": {"Herr": 90, "Herrn": 1},
    "geben": {"gab": 3},
    "alte_Welt": {"alte Welt": 2},
}
EARLY, LATE, MODEL = "1750–1799", "1850–1899", "gbert-sum-median-median"
ABOUT = {"Ehre": "has changed beyond chance <b>.", "alte_Welt": "is too rare to compare."}
CAVEAT = "This speaks of these texts, and not of their periods."
MEASURES = ("score", "distance", "control", "chance", "deviations", "p", "q")
SENSES = pd.DataFrame(
    [
        ("Ehre", 1, EARLY, 20, 25, 0.80, 0.61, 0.91, 0.001, 0.004, True, "Herr Mantel"),
        ("Ehre", 1, LATE, 8, 20, 0.35, 0.22, 0.61, 0.001, 0.004, True, "Herr Mantel"),
        ("Ehre", 2, EARLY, 5, 25, 0.20, None, None, 0.04, 0.05002, False, ""),
        ("Ehre", 2, LATE, 12, 20, 0.65, None, None, 0.04, 0.05002, False, ""),
    ],
    columns="word sense group occurrences sampled share low high p q flagged markers".split(),  # noqa: SIM905
)


def ranking(flagged):
    words = ["Ehre", "Herr", "ehren", "geben", *(f"Wort{number}" for number in range(150))]
    rows = pd.DataFrame({"model": MODEL, "word": words, "flagged": [w in flagged for w in words]})
    counts = dict.fromkeys(("least_count", "least_documents", "least_authors"), 123456)
    return rows.assign(**dict.fromkeys(MEASURES, 0.123456), **counts)


def write_comparisons(path):
    out = Section("change", "Periods or authors", path / "change")
    (genres := out.part("genres")).asks("Which words differ by genre?", "These do:", ["Herr"])
    genres.table("ranking", "Words by genre", ranking({"Herr"}))
    (periods := out.part("periods")).asks(
        f"Which words differ between {EARLY} and {LATE}?", "So has", ["ehren"],
        about=ABOUT, caveats=[CAVEAT],
    )  # fmt: skip
    periods.table("ranking", "Words by change", ranking({"Ehre", "ehren"}))
    periods.table("senses", "Each word's senses", SENSES)
    periods.table("sentences", "Typical", SENSES[["word", "sense"]].assign(sentence="Die [Ehre]."))
    near = dict.fromkeys(("neighbours", "gained", "lost", "kept"), "Unbescholtenheit " * 5)
    periods.table("words", "Each word", ranking(())[:3].assign(group=EARLY, **near))
    out.write(path / "change.json")


@pytest.fixture(scope="module")
def plays(extras, punkt, tmp_path_factory):
    """A report on two comparisons and merged forms, with the toy study's scores."""
    path = tmp_path_factory.mktemp("plays")
    counts = sum(map(Counter, FORMS.values()), Counter())
    sentences = [f"Da ist {form} Nummer {n}." for n, form in enumerate(counts.elements())]
    merge = {term: list(forms) for term, forms in FORMS.items() if "_" not in term}
    corpus = Termed(path, punkt, sentences, merge=merge, phrases=["alte Welt"])
    write_comparisons(path)
    write_word_pages(
        Corpus([corpus.shard], count_file=path / "counts"), path / "counts", {}, [],
        [path / "change.json"], path / "pages.json", True, [], 1, corpus.term_of,
    )  # fmt: skip
    given = {
        "findings": extras.path / Workspace.FINDINGS,
        "scored": extras.path / Workspace.TABLES,
        "doubts": extras.path / Workspace.DOUBTS,
        "sections": {"change": path / "change.json"},
        "folders": {"change": path / "change"},
    }
    write_answer(**given, answer=path / "answer.txt")
    with contextlib.chdir(extras.path):
        manifest = extras.path / Workspace.MANIFEST
        outline = Study(validate(read_stored(manifest)["config"]), toy.ROOT).outline
        write_report(
            **given, figures=path / "none", manifest=manifest, report=path / "report.html",
            outline=outline, word_pages=path / "pages.json",
        )  # fmt: skip
    return path / "report.html"


@pytest.fixture(params=[390, 1280])
def screen(request, offline_page):
    offline_page.set_viewport_size({"width": request.param, "height": 720})
    return offline_page


def report_of(folder):
    return (folder.path / "results/report.html").as_uri()


def boxes(page, selector):
    script = "parts => parts.map(part => part.getBoundingClientRect().toJSON())"
    measured = page.eval_on_selector_all(selector, script)
    assert measured, selector
    return measured


def on_first_screen(page, selector):
    size = page.viewport_size
    return all(
        box["height"] and box["bottom"] <= size["height"] and box["right"] <= size["width"]
        for box in boxes(page, selector)
    )


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def enter(page, typed, heading):
    page.fill("#words-search", typed)
    page.keyboard.press("Enter")
    page.locator("#word h1", has_text=re.compile(f"^{heading}$")).wait_for()


def test_the_first_screen_has_the_named_words_and_the_sections(plays, screen):
    screen.goto(plays.as_uri())
    opening = texts(screen, "#report h1, .asked :is(h2, p)")
    assert opening[1:5] == [
        "Ehre has changed beyond chance <b>.",
        "alte Welt is too rare to compare.",
        "So has ehren.",
        CAVEAT,
    ]
    in_terminal = " ".join(plays.with_name("answer.txt").read_text(encoding="utf-8").split())
    assert in_terminal.startswith(" ".join(opening))
    assert on_first_screen(screen, "nav a, h1 + .asked p")
    screen.locator(".asked p a").nth(1).click()
    screen.locator("#word h1", has_text="alte Welt").wait_for()


def test_a_long_report_shows_its_links_at_once_and_gives_figures_the_whole_width(extras, screen):
    screen.goto(report_of(extras))
    assert on_first_screen(screen, "nav a, h1")
    screen.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    (report,) = boxes(screen, "#report")
    assert screen.locator("#answer figure").count()
    assert {box["width"] for box in boxes(screen, "figure")} == {report["width"]}
    if screen.viewport_size["width"] == 1280:
        assert max(box["right"] for box in boxes(screen, "figure img")) <= report["right"]


def test_search_finds_a_word_by_each_of_its_forms(plays, screen):
    screen.goto(plays.as_uri())
    for term, forms in FORMS.items():
        word = term.replace("_", " ")
        for form in forms:
            screen.fill("#words-search", form)
            assert texts(screen, "#words-matches a")[:1] == [word], form


def test_enter_on_a_form_opens_the_page_that_lists_it(plays, screen):
    screen.goto(plays.as_uri())
    for typed, term in (("Ehren", "Ehre"), ("ehren", "ehren"), ("gab", "geben"), ("HERRN", "Herr")):
        enter(screen, typed, term)
        assert screen.url.endswith(f"#word={term}")
        assert texts(screen, ".forms:not(.alike) li") == [
            f"{form} {n}" for form, n in FORMS[term].items()
        ]
        assert f"It occurs {sum(FORMS[term].values())} times" in texts(screen, "#word")[0]
        assert screen.locator(".typed").count() == (typed != term)
    screen.go_back()
    screen.locator("#word h1", has_text="geben").wait_for()
    enter(screen, "EHREN", "EHREN")  # which may be either
    assert texts(screen, "#word a") == ["Ehre", "ehren"]


def test_a_words_page_has_its_verdicts_first_and_names_each_comparison(plays, screen):
    screen.goto(f"{plays.as_uri()}#word=Ehre")
    assert texts(screen, "#word h2") == [
        f"Which words differ between {EARLY} and {LATE}? (periods)",
        "Which words differ by genre? (genres)",
        "Senses by group in the comparison “periods”",
        "Forms that count as it",
        "Like forms that count elsewhere",
        "Words by genre in the comparison “genres”",
        "Words by change in the comparison “periods”",
        "Neighbours",
        "Sentences",
        "Typical in the comparison “periods”",
    ]
    unchanged = f"does not differ beyond chance, by {MODEL}."
    assert texts(screen, "#word .asked p") == [f"Ehre {ABOUT['Ehre']}", CAVEAT, f"Ehre {unchanged}"]
    assert on_first_screen(screen, "#word .asked p")
    assert (
        max(cell["right"] for cell in boxes(screen, "#word td"))
        <= boxes(screen, "#word")[0]["right"] + 1
    )
    enter(screen, "Herr", "Herr")
    verdicts = [f"Herr {unchanged}", CAVEAT, f"Herr differs beyond chance by {MODEL}."]
    assert texts(screen, "#word .asked p") == verdicts


def test_sense_shares_are_bars_with_intervals_and_name_their_sample(plays, screen):
    screen.goto(f"{plays.as_uri()}#word=Ehre")
    (track, *_), bars = boxes(screen, ".track"), boxes(screen, ".senses .bar")
    ends = [line[end] for line in boxes(screen, ".interval") for end in ("left", "right")]
    drawn = [(x - track["left"]) / track["width"] for x in (*(bar["right"] for bar in bars), *ends)]
    assert drawn == pytest.approx([*SENSES["share"], 0.61, 0.91, 0.22, 0.61], abs=0.005)
    assert track["width"] > 300
    assert texts(screen, ".share")[1:3] == [
        f"{LATE} 35 % (22 to 61; 8 of 20)",
        f"{EARLY} 20 % (5 of 25)",
    ]
    assert texts(screen, ".senses p") == [
        "Sense 1, often near Herr, Mantel. The difference is beyond chance (q = 0.004).",
        "Sense 2. The difference is within chance (q = 0.051).",
    ]
    (caption,) = texts(screen, ".senses figcaption")
    assert f"25 in {EARLY}, 20 in {LATE}." in caption
    assert "weighted" in caption  # since 8 of 20 are not 35 %


@pytest.mark.parametrize(
    ("study", "address"), [("finished", ""), ("extras", ""), ("extras", "#word=baba")]
)
def test_each_table_explains_each_of_its_columns(request, offline_page, study, address):
    """If this fails, add to src/typetoken/report/columns.yaml."""
    offline_page.goto(report_of(request.getfixturevalue(study)) + address)
    script = """tables => tables.map(table => [
        table.id,
        [...table.querySelectorAll('th')].map(header => header.textContent),
        [...table.parentElement.nextElementSibling?.querySelectorAll('dt') ?? []]
            .map(term => term.textContent),
    ])"""
    tables = offline_page.eval_on_selector_all(f"{'#word' if address else ''} .rows", script)
    assert len(tables) >= 3
    assert [(name, head) for name, head, explained in tables if head != explained] == []


def test_the_meanings_are_those_of_the_table_at_hand(plays, screen):
    screen.goto(plays.as_uri())
    meanings = {}
    for table in ("change-periods/ranking", "intervals"):
        part = screen.locator(f"details:has([id='{table}'])")
        part.evaluate("part => part.open = true")
        meanings[table] = part.locator("dt:text-is('score') + dd").inner_text()
    assert "change" in meanings["change-periods/ranking"]
    assert "test set" in meanings["intervals"]


def menus(page):
    return [menu.input_value() for menu in page.locator("#explorer select").all()]


def test_the_grid_speaks_of_a_frame_only_if_one_is_in_view(finished, screen):
    screen.goto(report_of(finished))
    framed = set()
    for aggregation in texts(screen, "#explorer-aggregation option"):
        screen.select_option("#explorer-aggregation", aggregation)
        framed.add(says := "has a frame" in screen.locator("#explorer-best").inner_text())
        assert says == bool(screen.locator("#explorer .best").count())
        if says:
            (box,), name = boxes(screen, "#explorer .scroll"), texts(screen, "#explorer-best a")[0]
            (frame,) = boxes(screen, f".best[title='{name}']")
            assert box["left"] <= frame["left"] < frame["right"] <= box["right"] + 1
    assert framed == {True, False}


def test_the_grids_menus_follow_the_address_back_and_forward(finished, screen):
    screen.goto(report_of(finished))
    first = menus(screen)
    other = next(a for a in texts(screen, "#explorer-aggregation option") if a != first[2])
    screen.locator("#explorer-best a").click()
    screen.select_option("#explorer-view", "pairs")
    screen.select_option("#explorer-aggregation", other)
    chosen = f"#grid=toy&scores=pairs&aggregation={other}"
    for step, address, expected in (
        (screen.go_back, "", first),
        (screen.go_forward, chosen, ["toy", "pairs", other]),
    ):
        step()
        screen.locator(f"#explorer-table button[title$='-{expected[2]}']").first.wait_for()
        assert (screen.evaluate("location.hash"), menus(screen)) == (address, expected)


def test_the_grids_labels_stand_beside_their_menus(finished, screen):
    screen.goto(report_of(finished))
    pairs = zip(boxes(screen, "#explorer label"), boxes(screen, "#explorer select"), strict=True)
    for label, menu in pairs:
        assert label["height"] < 1.5 * menu["height"]
        assert label["left"] < menu["left"] < menu["right"] <= screen.viewport_size["width"]


def printed(page, tmp_path):
    """The text of each sheet of A4, as far as it lies between the margins."""
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext, from poppler")
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    command = ["pdftotext", "-layout", "-x", "40", "-W", "516", "-H", "842", "report.pdf", "-"]
    return subprocess.check_output(command, cwd=tmp_path, encoding="utf-8").split("\f")


def test_printed_tables_have_whole_cells_and_a_header_on_each_sheet(plays, screen, tmp_path):
    screen.goto(plays.as_uri())
    screen.get_by_text("Words by change").click()
    sheets = printed(screen, tmp_path)
    row = re.compile(rf"{MODEL} +Wort\d+ +no( +0\.12[34]){{7}}( +123,456){{3}}\n")
    with_rows = [sheet for sheet in sheets if row.search(sheet)]
    assert len(with_rows) > 2
    assert all(re.search(r"model +word +flagged +score +distance", sheet) for sheet in with_rows)
    # The opened table is whole. Of the closed one there are the first 20 rows, 16 of this kind.
    assert len(row.findall(text := "".join(sheets))) == 150 + 16
    assert " ".join(text.split()).count("Only the first 20 rows are printed.") == 1
    assert (text.count("Unbescholtenheit"), text.count(EARLY)) == (3 * 4 * 5, 1 + 2 + 3)
    assert not screen.locator("[id='change-genres/ranking']").is_visible()


def test_a_printed_word_page_explains_its_columns(plays, offline_page, tmp_path):
    offline_page.goto(f"{plays.as_uri()}#word=Ehre")
    text = "".join(printed(offline_page, tmp_path))
    assert len(re.findall(rf"{MODEL} +(yes|no)( +0\.12[34]){{7}}( +123,456){{3}}", text)) == 2
    assert len(re.findall(r"flagged +Whether", text)) == 2
