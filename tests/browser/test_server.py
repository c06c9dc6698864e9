"""The explorer's answers, files and guards, without a browser."""

import csv
import io
import json
import re
import shlex
import signal
import socket
import subprocess
import sys
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psutil
import pytest
import requests
import served
from served import Explorer

from typetoken import Results
from typetoken.browser.address import Address, command_for
from typetoken.cli.arguments import command_parser
from typetoken.config.questions import KINDS, conditions_in, question_of, read_question
from typetoken.explore.questions.labels import read_labels

SENSES = "senses?q=baba&width=50"
TEACH = "teach?word=baba&width=50"


def text_of(page, path):
    return [" ".join(element.text_content().split()) for element in page.xpath(path)]


def hits_at(explorer, link):
    (heading,) = text_of(explorer.page(link.get("href")), "//*[@id='concordance']/h3")
    return int(re.search(r"([\d,]+) times", heading)[1].replace(",", ""))


def test_counts_equal_a_plain_count_and_lead_to_just_their_sentences(explorer):
    expected = Counter()
    for record in served.records():
        expected[record[served.FIELD]] += len(re.findall(r"\bbaba\b", record["text"]))
    page = explorer.page("word?q=baba&by=%3Cb%3Ekind")
    rows = page.xpath("//*[@id='frequency']//*[@class='share']")
    assert {row[0].text: int(row.find(".//a").text) for row in rows} == expected
    assert [hits_at(explorer, row.find(".//a")) for row in rows] == list(expected.values())


@pytest.mark.parametrize(
    "address", ["keywords?width=50", "field?q=baba,bade&where=year=1820-1879&width=25"]
)
def test_other_counts_lead_to_as_many_sentences(explorer, address):
    links = explorer.page(address).xpath(
        "//*[@class='lists wide' or @class='share']//a[starts-with(@href, 'concordance')]"
    )
    assert links
    assert [hits_at(explorer, link) for link in links] == [int(link.text) for link in links]


def test_a_form_of_several_terms_leads_to_the_sentences_of_each(fresh):
    lemmas = [("Essen", "Essen")] * 3 + [("Essen", "essen")] * 2 + [("isst", "essen")]
    rows = (f"1\t{form}\t{lemma}" + "\t_" * 7 + "\n\n" for form, lemma in lemmas)
    fresh.write("meal.conllu", "".join(rows))
    corpus = [{"path": "meal.conllu"}]
    fresh.configure(corpus=corpus, testsets=[], encoders=[], text={"lemmas": "given"})
    fresh.typetoken("check")
    with Explorer(fresh) as explorer:
        page = explorer.page("concordance?q=essen")
        links = page.xpath("//ul[contains(@class, 'forms')]//a[contains(@href, 'form=Essen')]")
        assert [(link.text, hits_at(explorer, link)) for link in links] == [("2", 2), ("3", 3)]


def test_a_collocates_count_leads_to_the_sentences_with_both(explorer):
    word, count = explorer.page("collocates?q=baba").xpath("//*[@class='lists']//a")[:2]
    lines = text_of(explorer.page(count.get("href")), "//*[@class='lines']/li")
    assert lines and all(word.text in line.lower() for line in lines)


@pytest.mark.parametrize("address", ["concordance?q=baba", SENSES, "compare?q=baba&width=50"])
def test_a_sentence_leads_to_its_place(explorer, address):
    for source in explorer.page(address).xpath("//a[@class='source']")[:4]:
        page = explorer.page(source.get("href"))
        (here,), (name,) = text_of(page, "//*[@id='here']"), text_of(page, "//dt[.='id']/../dd")
        (record,) = [record for record in served.records() if record["id"] == name]
        assert here in record["text"].splitlines()
        assert here.replace(" ", "") in "".join(source.getparent().text_content().split())


def test_a_value_on_the_first_page_filters_by_just_that_value(explorer):
    assert "1800 to 1895." in explorer.page("").text_content()
    for value in served.KINDS:
        (link,) = explorer.page("").xpath("//dd/a[.=$value]", value=value)
        assert " in 12 documents" in explorer.page(link.get("href")).text_content()


@pytest.mark.parametrize("kind", ["frequency", "collocates", "keywords", "senses", "concordance"])
def test_a_view_exports_what_its_command_does_and_is_saved(explorer, kind, tmp_path):
    page = explorer.page(
        f"{kind}?q=baba&width=50&where=year=1810-&where=author=%3Ci%3E*&within=none"
    )
    (command,) = text_of(page, "//pre")
    explorer.folder.typetoken(*shlex.split(command)[1:], "--export", str(tmp_path / kind))
    links = {urlsplit(href).path: href for href in page.xpath("//a[@download]/@href")}
    files = {name: explorer.get(href).content for name, href in links.items()}
    if zipped := files.pop(f"{kind}.zip", None):
        with zipfile.ZipFile(io.BytesIO(zipped)) as archive:
            files = {name: archive.read(name) for name in archive.namelist()} | files
    assert files == {file.name: file.read_bytes() for file in tmp_path.iterdir()}

    (action,) = page.xpath("//*[@class='keep']/form/@action")
    assert explorer.post(action, name=kind).ok
    explorer.folder.typetoken(*shlex.split(command)[1:], "--save", f"{kind}-2")
    saved = [explorer.folder.path / f"questions/{name}.yaml" for name in (kind, f"{kind}-2")]
    assert read_question(saved[0]) == read_question(saved[1])
    (link,) = explorer.page("").xpath("//li/a[.=$name]/@href", name=kind)
    assert text_of(explorer.page(link), "//pre") == [command]
    for name in (kind, kind.upper(), "../out"):
        assert explorer.post(action, name=name).status_code == 400


@pytest.mark.parametrize(
    "keys",
    [
        {"ask": "concordance", "word": "-a 'b' $(c)", "near": "-x", "by": "a b", "group": "é"},
        {"ask": "neighbours", "words": ["a,b", "c"], "minus": ["d", "e"], "content": True},
        {"ask": "neighbours", "words": ["1,000"], "minus": ["2,5", "3"]},
        {"ask": "keywords", "within": {"genre": None, "year": 25}, "unit": "documents"},
        {"ask": "passages", "text": "a & b", "where": conditions_in(["year=1770-|1700", "a=b"])},
    ],
)
def test_a_question_survives_its_address_and_its_command(keys):
    question = question_of(keys, "test")
    assert Address.of(question).question(question.kind) == question
    options = vars(command_parser().parse_args(shlex.split(command_for(question))[1:]))
    given = {key: options.get(key) for key in KINDS[question.kind].model_fields}
    given = {key: value for key, value in given.items() if value is not None}
    given |= {"ask": question.kind, "where": conditions_in(options["where"])}
    assert question_of(given, "test") == question


@pytest.mark.parametrize("where", [[1800, {"min": 1850, "max": 1870}], {"max": 10_000}, 1804.0])
def test_a_question_that_was_written_by_hand_reopens_as_it_is(explorer, where):
    keys = {"word": "baba", "where": {"year": where}}
    explorer.folder.write("questions/mine.yaml", json.dumps(keys | {"ask": "concordance"}))
    explorer.folder.write("questions/all.yaml", "{ask: concordance, word: baba, all: true}")
    first = explorer.page("")
    assert text_of(first, "//li/span/code") == ["typetoken concordance baba --all"]
    (group,) = Results(explorer.folder.path).ask("concordance", **keys).groups
    assert hits_at(explorer, first.xpath("//li/a[.='mine']")[0]) == group.hits


def test_filters_on_one_field_stand_as_alternatives_and_a_click_replaces_them(explorer):
    page = explorer.page("?where=author=%3Ci%3E1&where=year=1800-&where=author=%3Ci%3E2")
    assert page.xpath("//input[@name='where']/@value") == ["author=<i>1|<i>2", "year=1800-", ""]
    (link,) = page.xpath("//dd/a[.='<i>2']/@href")
    assert " in 2 documents" in explorer.page(link).text_content()


def test_the_rankings_numbers_lead_to_the_sentences_of_its_groups(explorer):
    page = explorer.page("change")
    column = text_of(page, "//*[@id='change-ranking']//th").index("least count") + 1
    links = page.xpath(f"//*[@id='change-ranking']//td[{column}]/a")
    for link in links[0], links[-1]:
        counts = text_of(explorer.page(link.get("href")), "//*[@id='concordance']/h3//a")
        assert len(counts) == 2 and min(int(c.split()[0]) for c in counts) == int(link.text)


def test_the_ranking_leads_to_no_document_that_its_groups_leave_out(marked_up, tmp_path):
    folder = marked_up.copy(tmp_path / "study")
    groups = [["1800-1819", 1825], {"min": 1880}]
    folder.configure(change={"by": "year", "groups": groups, "models": ["collocates"]})
    folder.run()
    years = [record["year"] for record in served.records()]
    with Explorer(folder) as explorer:
        link = explorer.page("change").xpath("//*[@id='change-ranking']//td[@class='number']/a")[0]
        rows = explorer.get(link.get("href").replace("?", ".tsv?")).text.splitlines()
    found = {int(row["year"]) for row in csv.DictReader(rows, delimiter="\t")}
    assert found == {year for year in years if year < 1820 or year == 1825 or year >= 1880}


def test_the_ranking_is_exported(explorer):
    for href in explorer.page("change").xpath("//a[@download]/@href"):
        assert (
            explorer.get(href).content
            == (explorer.folder.path / "results/change" / href).read_bytes()
        )


def test_only_its_user_is_answered(explorer):
    parts = urlsplit(explorer.root)
    server = f"http://{parts.netloc}"
    (listening,) = [
        c.laddr for c in psutil.Process(explorer.process.pid).net_connections() if not c.raddr
    ]
    assert tuple(listening) == ("127.0.0.1", parts.port)
    for path in ("/", "/word?q=baba", "/explore.js", parts.path[:-2] + "/", "/é/", "//"):
        for method in ("GET", "POST"):
            refused = requests.request(method, server + path, allow_redirects=False, timeout=9)
            assert (refused.status_code, parts.path[1:-1] in refused.text) == (403, False)
    assert explorer.get("", headers={"Host": "example.org"}).status_code == 400
    assert explorer.get("", headers={"Host": "localhost:1"}).ok  # the near end of a tunnel
    for origin in ("http://example.org", "http://127.0.0.1:1", "null"):
        sent = {"data": {"name": "foreign"}, "headers": {"Origin": origin}, "timeout": 9}
        assert requests.post(f"{explorer.root}save-keywords?width=50", **sent).status_code == 403
    assert not list(explorer.folder.path.glob("questions/foreign*"))


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("study.yaml", "not found"),
        ("..%2Fstudy.yaml", "not found"),
        ("senses?q=baba&labels=study.yaml", "cannot name other 'labels'"),
        ("senses.tsv?q=baba&encoder=/tmp", "cannot name other 'encoder'"),
        ("concordance?q=baba&count=301", "too much for a page"),
        ("concordance?q=baba&all=yes", "too much for a page"),
        (f"word?q={'|'.join(f'*{letter}*' for letter in 'abcdefghi')}", "too much for a page"),
        (f"word?q={'*a' * 60}", "too much for a page"),
        ("concordance?q=baba&by=id&count=300", "7,200 quotations"),
        ("word?q=baba&width=x", "must be a number"),
        ("word?q=baba&where=year", "write a field and a value"),
        ("word?q=baba&by=colour", "No document has a 'colour'. Name a field with “Group by”"),
        ("word?q=babax", "The corpus has baba"),
        ("concordance?q=baba&width=50&group=1900", "There is no group '1900'"),
        ("document?sentence=99999999", "no such sentence"),
        ("document?sentence=1&corpus=other", "has been read anew"),
        ("concordance.pdf?q=baba", "has no figure"),
    ],
)
def test_a_bad_address_is_told_why(explorer, address, cause):
    assert cause in explorer.page(address).text_content()


def test_a_huge_request_is_refused(explorer):
    assert explorer.get(f"word?q={'a' * 40_000}").status_code == 431


def test_the_browser_is_started_without_the_secret(marked_up, tmp_path):
    opener, opened = tmp_path / "opener", tmp_path / "opened"
    opener.write_text(f'#!/bin/sh\necho "$1" > {opened}.new; mv {opened}.new {opened}\n')
    opener.chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
        folder = marked_up.copy(tmp_path / "study")
        assert (
            "Choose another --port" in folder.typetoken("explore", "--port", port, ok=False).output
        )
    with Explorer(folder, "--port", port, BROWSER=str(opener)) as explorer:
        for _ in range(600):
            time.sleep(0 if opened.exists() else 0.05)
        ticket = opened.read_text().strip()
        assert f":{port}/" in ticket and not ticket.startswith(explorer.root[:-1])
        assert requests.get(ticket, timeout=60).url == explorer.root
        assert requests.get(ticket, timeout=60).status_code == 403
        explorer.process.send_signal(signal.SIGINT)
        assert explorer.process.wait(30) == 0


def test_it_works_after_check_and_through_a_run_of_other_texts(fresh):
    assert "Run 'typetoken check' first" in fresh.typetoken("explore", ok=False).output
    fresh.configure(static=[{"name": "m", "algorithm": "ppmi", "dim": 8}], encoders=[], testsets=[])
    fresh.typetoken("check")
    with Explorer(fresh) as explorer:
        page = explorer.page("word?q=baba")
        assert "start 'typetoken run'" in text_of(page, "//*[@id='neighbours']")[0]
        assert "Add 'change" in explorer.page("change").text_content()
        before = text_of(page, "//*[@id='concordance']/h3")
        fresh.write("texts/a.txt", "Ein baba allein.\n" * 50)
        fresh.configure(text={"lowercase": True})
        command = [sys.executable, "-m", "typetoken", "run"]
        with subprocess.Popen(command, cwd=fresh.path, env=fresh.environment) as run:
            for count in range(1, 300):  # a new question each time
                page = explorer.page(f"concordance?q=baba&count={count}")
                assert {mark.lower() for mark in text_of(page, "//mark")} == {"baba"}
                if run.poll() is not None:
                    break
                time.sleep(0.5)
        assert run.returncode == 0
        page = explorer.page("word?q=baba")
        assert text_of(page, "//*[@id='concordance']/h3") != before
        assert len(page.xpath("//*[@class='forms neighbours']/li")) > 3


def test_a_passage_leads_to_its_own_text_after_a_check_of_other_texts(marked_up, tmp_path):
    folder = marked_up.copy(tmp_path / "study")
    with Explorer(folder) as explorer:
        folder.write("texts.jsonl", "".join(folder.read("texts.jsonl").splitlines(True)[5:]))
        folder.typetoken("check")
        page = explorer.page("passages?q=baba")
        assert "as the latest run had it" in page.text_content()
        for passage in page.xpath("//*[@class='passage']"):
            there = explorer.page(passage.find("a").get("href"))
            assert " ".join(text_of(there, "//*[@class='here']")) == text_of(passage, "span")[0]


def test_it_outlasts_the_files_that_it_has_opened(marked_up, tmp_path):
    with Explorer(marked_up.copy(tmp_path / "study")) as explorer:
        for file in explorer.folder.path.glob("work/shards/*"):
            file.unlink()
        assert len(explorer.page("concordance?q=baba").xpath("//mark")) == 25


@pytest.fixture
def teaching(marked_up, tmp_path):
    with Explorer(marked_up.copy(tmp_path / "study")) as explorer:
        yield explorer


def usages_of(explorer):
    page = explorer.page(f"{SENSES}&sense=all")
    return list(dict.fromkeys(page.xpath("//input[@name='usage']/@value")))


def labels_in(folder):
    files = sorted(folder.path.glob("labels/baba/[!.]*"))
    return {label.usage: label.label for file in files for label in read_labels(file)}


def test_two_tabs_lose_nothing_and_no_table_is_rewritten(teaching):
    usages, folder = usages_of(teaching), teaching.folder
    own = f"usage\tlabel\n{usages[0]}\tone\n{usages[1]}\ttwo\n{usages[2]}\ttwo\n"
    own += f"{usages[13]}\tone\n"
    folder.write("labels/baba/mine.tsv", own)
    stale = f"{usages[0]},{usages[13]} one"
    with ThreadPoolExecutor(2) as tabs:
        saved = tabs.map(lambda u: teaching.post(TEACH, usage=u, name="=two"), usages[2:12])
        assert all(response.ok for response in saved)
    assert teaching.post(TEACH, sense=stale, name="first").ok
    assert teaching.post(
        TEACH, sense=stale, usage=usages[12]
    ).ok  # from a tab that still says 'one'
    expected = {usages[0]: "first", usages[1]: "two", usages[12]: "first", usages[13]: "first"}
    assert labels_in(folder) == expected | dict.fromkeys(usages[2:12], "=two")
    assert folder.read("labels/baba/mine.tsv") == own
    said = folder.typetoken("senses", "baba", "--width", "50").output
    assert all(f"Sense {name}:" in said for name in ("first", "two", "=two"))
    assert "14 marked ones" in said

    for form in ({"usage": "u0-0", "name": "x"}, {"usage": usages[0], "name": " "}, {"sense": "x"}):
        assert teaching.post(TEACH, **form).status_code == 400
    taught = [teaching.post(TEACH, usage=u, name=u).ok for u in usages[20:38]]
    assert taught == [True] * 17 + [False]  # a 21st sense would make the labels unreadable
    assert len(teaching.page(SENSES).xpath("//figure/p")) == 20


def test_senses_are_renamed_joined_and_parted_again(teaching):
    def senses():
        return text_of(teaching.page(SENSES), "//figure/p/strong")

    def rename(old, new):
        (sense,) = teaching.page(SENSES).xpath(
            "//input[@aria-label=$label]/../input/@value", label=f"A name for sense {old}"
        )
        assert teaching.post(TEACH, sense=sense, name=new).ok

    usages, clusters = usages_of(teaching), len(senses())
    assert clusters > 1
    for number in range(1, clusters + 1):
        rename(number, "one")
    assert senses() == ["Sense one"]
    rename("one", "One")
    assert teaching.post(TEACH, usage=usages[-1], name="solo").ok
    assert senses() == ["Sense One", "Sense solo"]
    assert teaching.post(TEACH, usage=usages[-1], name="One").ok
    assert teaching.post(TEACH, sense=f"{usages[-1]} solo", name="stale").status_code == 400
    assert senses() == ["Sense One"]


def test_each_pattern_has_labels_of_its_own(teaching):
    assert teaching.post("teach?word=bab*", sense=" 1", name="starred").ok
    for pattern, is_taught in (("bab*", True), ("bab%3F", False)):
        assert ("Sense starred" in teaching.page(f"senses?q={pattern}").text_content()) == is_taught


def test_a_kill_while_labels_are_saved_loses_none_that_was_confirmed(teaching, tmp_path):
    """The server is killed with a file written, but not yet given its name."""
    usages, folder = usages_of(teaching), teaching.folder
    (hook := tmp_path / "hook").mkdir()
    (hook / "sitecustomize.py").write_text(
        "import os, sys\nrenamed = []\n"
        "def kill(event, arguments):\n"
        "    if event == 'os.rename' and 'labels' in str(arguments[1]).split('/'):\n"
        "        renamed.append(1)\n"
        "        len(renamed) == 3 and os.kill(os.getpid(), 9)\n"
        "sys.addaudithook(kill)\n"
    )
    path = f"{hook}:{folder.environment['PYTHONPATH']}"
    with Explorer(folder, PYTHONPATH=path) as doomed:
        assert all(doomed.post(TEACH, usage=usage, name="new").ok for usage in usages[-2:])
        with pytest.raises(requests.ConnectionError):
            doomed.post(TEACH, usage=usages[-3], name="new")
    assert len(list(folder.path.glob("labels/baba/.*"))) == 1
    assert {u for u, label in labels_in(folder).items() if label == "new"} == set(usages[-2:])
    with Explorer(folder) as again:
        assert again.post(TEACH, usage=usages[-3], name="new").ok
        assert "Sense new" in again.page(SENSES).text_content()
    assert list(labels_in(folder).values()).count("new") == 3
