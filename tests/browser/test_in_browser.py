"""The explorer as a scholar meets it, in a corpus with markup in its text and metadata."""

import re
import threading

import pytest
import served
from playwright.sync_api import expect
from werkzeug.serving import make_server

from typetoken.browser.server import application
from typetoken.embeddings.encoders.encode import OccurrenceEncoder

expect.set_options(timeout=60_000)


@pytest.fixture
def screen(browser):
    """It must make no complaint, run no foreign script and ask no other server."""
    with browser.new_context() as context:
        page, complaints, asked = context.new_page(), [], set()
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: complaints.append(str(complaint)))
        page.on("request", lambda request: asked.update(re.findall("^http.*?//[^/]+", request.url)))
        yield page
        assert (complaints, len(asked)) == ([], 1)


def settled(screen):
    screen.wait_for_load_state()
    expect(screen.locator("[aria-busy]")).to_have_count(0)
    return screen.locator("main").inner_text()


@pytest.mark.parametrize(("address", "shown"), served.PAGES.items())
def test_each_page_fits_and_keeps_markup_as_text(explorer, screen, address, shown):
    screen.goto(explorer.root + address)
    settled(screen)
    expect(screen.locator(shown).first).to_be_visible()
    expect(screen.locator("[role=alert], main :is(script, b, i), img[src=x]")).to_have_count(0)
    screen.wait_for_load_state("networkidle")
    assert screen.evaluate("[...document.images].every(image => image.naturalWidth)")
    for width in (1280, 390):
        screen.set_viewport_size({"width": width, "height": 700})
        assert screen.evaluate("document.documentElement.scrollWidth") <= width


def test_from_a_number_to_its_sentences_to_the_document_to_a_word_and_back(explorer, screen):
    screen.goto(f"{explorer.root}word?q=Ein+baba&by=%3Cb%3Ekind")
    seen = [settled(screen)]
    assert all(kind in seen[0] for kind in served.KINDS)
    for link in ("#frequency .share a", ".lines .source", ".here a:text-is('fifi')"):
        with screen.expect_navigation():
            screen.locator(link).first.click()
        seen.append(settled(screen))
    assert f"Ein baba {served.MARKUP} bade {{{{ 7 * 7 }}}} & fifi." in seen[2]
    expect(screen.locator("h1")).to_have_text("fifi")
    expect(screen.get_by_label("Group by")).to_have_value(served.FIELD)
    screen.reload()
    assert settled(screen) == seen.pop()
    while seen:
        screen.go_back()
        assert settled(screen) == seen.pop()
    expect(screen.locator("#search")).to_have_value("Ein baba")


def test_the_keyboard_is_enough(explorer, screen):
    def enter():
        with screen.expect_navigation():
            screen.keyboard.press("Enter")
        settled(screen)

    def tab_to(selector):
        for _ in range(60):
            screen.keyboard.press("Tab")
            if screen.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"{selector} is out of reach")

    screen.goto(explorer.root)
    screen.keyboard.type("/baba")
    enter()
    tab_to("[name=width]")
    screen.keyboard.type("50")
    enter()
    assert screen.url == f"{explorer.root}word?q=baba&width=50"
    tab_to("nav [href^=keywords]")
    enter()
    tab_to("[name=where]")
    screen.keyboard.type("year=1810-")
    enter()
    expect(screen.locator("h1")).to_have_text("Keywords, by year (year: 1810-)")
    tab_to(".lists [href^=concordance]")
    enter()
    tab_to(".source")
    enter()
    expect(screen.locator("#here")).to_be_in_viewport()


def test_a_field_grows_by_clicking_and_is_kept(explorer, screen):
    screen.goto(f"{explorer.root}field?q=baba")
    added = screen.locator("#neighbours .chip").first.inner_text().removeprefix("+ ")
    screen.get_by_label(f"Add {added}").click()
    expect(screen.locator("#search")).to_have_value(f"baba, {added}")
    settled(screen)
    screen.locator("#frequency .keep summary").click()
    with screen.expect_download() as download:
        screen.locator("#frequency").get_by_text("PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    screen.locator("#frequency .keep input").fill("grown")
    screen.keyboard.press("Enter")
    expect(screen.get_by_role("status")).to_contain_text("questions/grown.yaml")
    assert f"- {added}" in explorer.folder.read("questions/grown.yaml")
    screen.get_by_label("Remove baba").click()
    expect(screen.locator("#search")).to_have_value(added)


def test_senses_are_taught_by_clicking(marked_up, screen, tmp_path):
    with served.Explorer(marked_up.copy(tmp_path / "study")) as explorer:
        screen.goto(f"{explorer.root}word?q=baba&width=50")
        screen.get_by_text("Find its senses").click()
        screen.get_by_text("Read and teach them").click()
        (draft := screen.get_by_label("named")).evaluate("field => field.value = 'half typed'")
        for field, name in (
            ("A name for sense 1", "old"),
            ("Move to a new sense", served.KINDS[0]),
        ):
            screen.get_by_label(field).last.fill(name)
            screen.keyboard.press("Enter")
            expect(screen.locator(".senses")).to_contain_text(f"Sense {name}")
        typed = screen.locator("[name=name]").evaluate_all("all => all.map(field => field.value)")
        assert list(filter(None, typed)) == [draft.input_value()] == ["half typed"]
        shares = screen.locator(".senses").inner_text()
        screen.get_by_role("button", name=f"Move to {served.KINDS[0]}").first.click()
        expect(screen.locator(".senses")).not_to_have_text(shares, use_inner_text=True)
        taught = settled(screen)
        assert len(list(explorer.folder.path.glob("labels/baba/*.tsv"))) == 3
        screen.reload()
        assert settled(screen) == taught
        screen.goto(f"{explorer.root}word?q=baba")
        expect(screen.locator(".senses")).to_contain_text("Sense old")


def test_a_page_says_so_if_the_server_is_gone_or_the_secret_is_missing(
    marked_up, browser, tmp_path
):
    with (
        served.Explorer(marked_up.copy(tmp_path / "study")) as explorer,
        browser.new_page() as page,
    ):
        assert page.goto(explorer.root.rsplit("/", 2)[0] + "/word?q=baba").status == 403
        assert "has printed" in page.content() and "baba" not in page.content()
        page.goto(f"{explorer.root}senses?q=baba")
        page.get_by_label("A name for sense 1").fill("lost")
        explorer.process.kill()
        explorer.process.wait()
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("The server does not answer")


def test_the_encoder_shows_progress_blocks_nothing_and_is_loaded_once(
    marked_up, screen, tmp_path, monkeypatch
):
    loaded, may_load, load = [], threading.Event(), OccurrenceEncoder.__init__

    def slowly(*arguments):
        loaded.append(may_load.wait(120))
        load(*arguments)

    monkeypatch.setattr(OccurrenceEncoder, "__init__", slowly)
    monkeypatch.chdir(folder := marked_up.copy(tmp_path / "study").path)
    server = make_server("127.0.0.1", 0, application(folder, "secret"), threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    root = f"http://127.0.0.1:{server.port}/secret/"
    try:
        for word in ("baba", "bade", "bafi", "deba"):
            screen.goto(f"{root}senses?q={word}&count=20")
            expect(screen.locator("main")).to_contain_text("has read 0 of 20 usages")
        screen.goto(f"{root}word?q=fifi")
        assert "log-Dice" in settled(screen)
        screen.go_back()
        may_load.set()
        assert "20 of" in settled(screen)
    finally:
        may_load.set()
        server.shutdown()
    assert loaded == [True]
