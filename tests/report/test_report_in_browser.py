"""The report in a browser, from file://."""

import json
import re
from urllib.parse import quote

import pytest
import toy

import typetoken
from typetoken.config.extras import Extras
from typetoken.report.tables import without_sentences

PHONE = {"width": 390, "height": 800}


@pytest.fixture
def page(grouped, offline_page):
    return opened(grouped, offline_page)


def opened(folder, page):
    page.goto((folder.path / "results/report.html").as_uri())
    return page


def heading(page, text):
    page.locator("h1:visible", has_text=re.compile(f"^{re.escape(text)}$")).wait_for(timeout=5000)


def look_up(page, word):
    page.fill("#words-search", word)
    page.keyboard.press("Enter")
    heading(page, word)


def focused(page):
    return page.evaluate("document.activeElement.textContent")


def test_it_opens_with_what_was_asked_and_has_no_empty_section(page):
    question = page.locator("h1").inner_text()
    assert re.match("What became of baba |Does the use of baku differ between ", question)
    assert page.title().startswith(question)
    sections = page.locator("#report section").all()
    assert sections[0].locator("h2").inner_text() == "The groups compared"
    assert all(section.locator("table, figure, .advice").count() for section in sections)
    assert len(sections) == page.locator("nav a").count()
    assert "Scores per relation, because" in page.locator("#left-out").text_content()
    reasons = page.locator("#report section:not(:has(#answer))").get_by_text(", because")
    assert reasons.count()
    assert not reasons.locator("visible=true").count()
    targets = page.eval_on_selector_all(
        "nav a, .onward", "links => links.map(a => a.hash.slice(1))"
    )
    assert page.evaluate("ids => ids.filter(id => !document.getElementById(id))", targets) == []
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")


def test_it_has_each_extra_and_no_grid_that_was_not_scored(extras, offline_page):
    page = opened(extras, offline_page)
    missing = [name for name in Extras.model_fields if not page.locator(f"#section-{name}").count()]
    assert missing == []
    assert not page.locator("#section-grid").count()
    methods = page.locator("#methods").inner_text()
    assert "(weighted equally) and retrofitted to mine" in methods
    page.fill("#words-search", "ÖMA")
    page.locator("#words-matches a").click()
    heading(page, "löma")
    near = typetoken.Results(extras.path).neighbours("löma")["counts"][0]
    listed = page.locator(".neighbours li").first.inner_text().replace("\xa0", " ")
    assert f": {near.word} {near.cosine:.2f} ({100 * near.share:.0f} %), " in listed


def test_a_word_has_an_address_that_survives_reload_and_back(page):
    look_up(page, "löma")
    assert page.url.endswith(f"#word={quote('löma')}")
    link = page.locator(".neighbours a").nth(2)
    neighbour = link.inner_text()
    link.focus()
    page.keyboard.press("Enter")
    heading(page, neighbour)
    assert page.evaluate("document.activeElement.tagName") == "H1"
    page.reload()
    heading(page, neighbour)
    page.go_back()
    heading(page, "löma")
    assert focused(page) == neighbour
    page.go_back()
    page.locator("#report").wait_for()


def test_words_in_tables_and_figures_are_links_and_back_returns_there(page):
    page.get_by_text("Words by change").first.click()
    for links in ("[id$=ranking] a", "figure:has(img[alt^='The value in each group']) a"):
        link = page.locator(links).first
        word = link.get_attribute("aria-label") or link.inner_text()
        link.scroll_into_view_if_needed()
        scrolled = page.evaluate("scrollY")
        link.click()
        heading(page, word)
        page.go_back()
        link.wait_for()
        assert page.evaluate("scrollY") == scrolled > 0
    texts = page.eval_on_selector_all(
        "#report td", "cells => cells.filter(c => !c.querySelector('a')).map(c => c.textContent)"
    )
    assert not set(texts) & set(toy.WORDS)


@pytest.mark.slow
@pytest.mark.studies
def test_every_neighbour_leads_to_a_page(finished, offline_page):
    finished.configure(evidence={"page_words": 1})
    finished.run()
    page = opened(finished, offline_page)
    data = json.loads(page.locator("#words-data").text_content())
    assert data["full"] < len(data["words"])  # some are there only as neighbours
    short = data["words"][-1]
    look_up(page, short)
    assert page.locator(".sentences mark").all_inner_texts() == [short]
    page.locator(".neighbours a").first.click()
    page.get_by_role("heading", name="Neighbours", exact=True).wait_for()
    assert short in page.locator(".neighbours a").all_inner_texts()
    assert set(page.locator(".neighbours a").all_inner_texts()) <= set(data["words"])


@pytest.mark.slow
@pytest.mark.studies
def test_the_methods_name_the_filter_and_no_chance_is_zero(explored, offline_page):
    page = opened(explored, offline_page)
    methods = page.locator("#methods").inner_text()
    assert "We kept the documents whose year is at least 1800." in methods
    assert "5 random halves" in methods
    chances = page.locator("td:is([data-column=p], [data-column=q])").all_text_contents()
    assert "< 0.001" in chances
    assert "0.000" not in chances


def test_a_words_page_shows_each_group(grouped, page):
    study = typetoken.Results(grouped.path)
    look_up(page, "baba")
    rows = [
        row.locator("td").all_inner_texts() for row in page.locator(".frequency tbody tr").all()
    ]
    lists = page.locator(".neighbours").first.locator("li").all()
    assert [row[0] for row in rows] == ["whole corpus", *study.groups]
    for number, group in enumerate(study.groups, 1):
        texts = toy.texts_by_group(grouped)[group]
        assert int(rows[number][1]) == sum(text.count("baba") for text in texts.values())
        near = study.neighbours("baba", group=group)["counts"]
        assert lists[number].locator("a").all_inner_texts() == [other.word for other in near]
        quoted = page.locator(".sentences").nth(number - 1).locator("li").all_inner_texts()
        sources = [re.search(r"(t\d+)\)$", line)[1] for line in quoted]
        assert len(set(sources)) == len(sources) >= 2
        for source, line in zip(sources, quoted, strict=True):
            assert line.partition(" =1+1</script><img")[0] in texts[source]
    assert page.locator("#word th", has_text="sense").count()


def test_a_word_without_a_page_shows_no_other(page):
    for typed in ("öma", "constructor", "<b>&word=baba+%"):
        look_up(page, typed)
        assert "has no page for" in page.locator("#word").inner_text()
        assert not page.locator("#word :is(.neighbours, .sentences, b)").count()
        assert ("löma" in page.locator("#word a").all_inner_texts()) == (typed == "öma")


@pytest.mark.parametrize(
    ("study", "encoder"),
    [("finished", "toy"), pytest.param("explored", "other", marks=toy.EXPLORED)],
)
def test_the_grid_points_to_its_best_cell_and_keeps_its_choice(
    request, offline_page, study, encoder
):
    page = opened(folder := request.getfixturevalue(study), offline_page)
    rows = [row for row in folder.table("grid.tsv") if row["encoder"] == encoder]
    scores = {
        f"{r['vectorization']}-{r['pooling']}-{r['aggregation']}": float(r["score"]) for r in rows
    }

    def cells():
        script = "cells => cells.map(cell => [cell.title, cell.textContent])"
        return dict(page.eval_on_selector_all("#explorer-table button", script))

    page.select_option("#explorer-encoder", encoder)
    page.select_option("#explorer-view", "pairs")
    best = page.locator("#explorer-best a")
    assert scores[best.inner_text()] == max(scores.values())
    best.click()
    page.locator(f".best[title='{best.inner_text()}']").wait_for()
    for aggregation in {row["aggregation"] for row in rows}:
        page.select_option("#explorer-aggregation", aggregation)
        assert cells() == {
            n: f"{s:z.3f}" for n, s in scores.items() if n.endswith(f"-{aggregation}")
        }
    before = cells()
    page.goto("about:blank")
    for step in (page.go_back, page.reload):
        step()
        chosen = [menu.input_value() for menu in page.locator("#explorer select").all()]
        assert (chosen, cells()) == ([encoder, "pairs", aggregation], before)


def test_on_a_phone_scores_are_in_sight_and_wide_parts_say_so(page):
    page.set_viewport_size(PHONE)
    page.evaluate("document.querySelectorAll('details').forEach(own => own.open = true)")
    rights = "cells => Math.max(...cells.map(cell => cell.getBoundingClientRect().right))"
    assert page.eval_on_selector_all("#report .rows td", rights) <= PHONE["width"]
    assert page.locator("#intervals td[data-column=score]").first.is_visible()
    page.locator("figure .sideways").first.wait_for()
    silent = """boxes => boxes.filter(box =>
        box.scrollWidth > box.clientWidth + 1 && box.previousElementSibling.hidden).length"""
    assert page.eval_on_selector_all(".scroll", silent) == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    look_up(page, "baba")  # the fixture checks this page's width


def test_in_print_nothing_is_cut_off(page):
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 680, "height": 1000})  # A4 less its margins
    page.evaluate("document.querySelectorAll('details').forEach(own => own.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 680
    cut = "boxes => boxes.filter(box => box.scrollHeight > box.clientHeight + 1).length"
    assert page.eval_on_selector_all(".scroll", cut) == 0
    assert not page.locator("nav").is_visible()
    page.emulate_media(media="screen")


def test_without_its_sentences_it_still_works(grouped, offline_page, tmp_path):
    whole = grouped.read("results/report.html")
    sentence = re.compile(rf"(?:(?:{'|'.join(toy.SYLLABLES)}){{2}}[\] ]+\[?){{2}}\w+\.")
    assert sentence.search(whole)
    bare = without_sentences(whole)
    assert not sentence.search(bare)
    (tmp_path / "report.html").write_text(bare, encoding="utf-8")
    offline_page.goto(f"{(tmp_path / 'report.html').as_uri()}#word=baba")
    assert offline_page.locator(".neighbours a").count()
    assert not offline_page.locator(".sentences").count()
