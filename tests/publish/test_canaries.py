"""Secrets are planted in a study, and every byte that goes out is searched for them."""

import base64
import contextlib
import functools
import hashlib
import json
import os
import re
import threading
import zipfile
import zlib
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import toy

from typetoken.config.load import read_config, validate
from typetoken.sources.locate import Locator

HOME, TOKEN, FIELD, TITLE = "canaryhome", "canarytoken", "canaryfield", "Chronicle"
# The last two are also names of result columns.
FURTHER_FIELDS = ("text_original", "informant_email", "source", "word")


def write_inputs(home):
    records = [
        record | {"title": TITLE, "genre": "annals"} | dict.fromkeys(FURTHER_FIELDS, FIELD)
        for record in toy.chronicle(lines=30)
    ]
    # Files of one name, which the side table tells apart by their whole paths.
    for name, half in (("early", records[:12]), ("late", records[12:])):
        home.write(f"texts/{name}/a.jsonl", "".join(f"{json.dumps(record)}\n" for record in half))
    rows = [f"{path},{FIELD}\n" for path in home.path.glob("texts/*/a.jsonl")]
    home.write("about.csv", "".join(["file,owner\n", *rows]))
    home.write("served/pairs.tsv", toy.ratings(40, 3))
    home.write("words.txt", "baba\n")
    home.write("changed.csv", "word;change\nbaba;3\nfifi;1\ngogo;0\nkuku;0,5\n")
    toy.save_encoder(home.path / "encoder")


@contextlib.contextmanager
def served(folder):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def study(once, with_punkt):
    def make(path):
        home, folder = toy.Folder(path / HOME), with_punkt(toy.Folder(path / "study"))
        write_inputs(home)
        sha256 = hashlib.sha256(home.read("served/pairs.tsv").encode()).hexdigest()
        with served(home.path / "served") as address:
            url = f"{address}/pairs.tsv?key={TOKEN}#{TOKEN}"
            folder.configure(
                corpus=[{"path": f"{home.path}/texts", "metadata": f"../{HOME}/about.csv"}],
                testsets=[{"name": "pairs", "task": "relatedness", "url": url, "sha256": sha256}],
                static=[{"name": "counts", "algorithm": "ppmi", "dim": 8}],
                encoders=[{"name": "toy", "model": f"{home.path}/encoder", "contexts": 2}],
                words=["~/words.txt"],
                grid="none",
                faithfulness=False,
                change={
                    "by": "year", "width": 50, "models": ["collocates"], "max_words": 20,
                    "words": "~/words.txt", "ratings": f"{home.path}/changed.csv",
                },
            )  # fmt: skip
            folder.run(env=os.environ | {"HOME": str(home.path)})

    return toy.Folder(once("canaries", make) / "study")


def layers(data):
    """The bytes, and all that is packed into them: base64, and the streams of PDF and PNG."""
    yield data
    for encoded in re.findall(rb"base64,([\w+/=]+)", data):
        yield from layers(base64.b64decode(encoded))
    for header in re.finditer(rb"\x78[\x01\x5e\x9c\xda]", data):
        with contextlib.suppress(zlib.error):
            yield zlib.decompressobj().decompress(memoryview(data)[header.start() :])


def canaries_in(data):
    return {word.decode() for layer in layers(data) for word in re.findall(rb"canary[a-z]+", layer)}


def archived(study, target, *options):
    """What the command says, and the archive's files by name."""
    home = str(study.path.with_name(HOME))
    said = study.typetoken("archive", str(target), *options, HOME=home).output
    with zipfile.ZipFile(target) as file:
        return said, {name.partition("/")[2]: file.read(name) for name in file.namelist()}


def test_the_search_finds_what_is_packed():
    packed = base64.b64encode(b"stream\n" + zlib.compress(TOKEN.encode()))
    assert canaries_in(b'<img src="data:image/png;base64,' + packed + b'">') == {TOKEN}


def test_the_report_names_no_outside_folder_and_no_token(study):
    assert canaries_in(study.read("results/manifest.json").encode()) == {HOME, TOKEN}
    report = study.read("results/report.html")
    assert canaries_in(report.encode()) == set()
    assert "early/a.jsonl, t1" in report


@pytest.mark.parametrize("options", [(), ("--sentences", "--vectors")])
def test_no_secret_is_in_the_archive(study, tmp_path, options):
    assert canaries_in(study.read("results/change/texts.tsv").encode()) == {HOME, FIELD}
    _, files = archived(study, tmp_path / "out.zip", *options)
    leaks = {name: canaries_in(name.encode() + b" " + data) for name, data in files.items()}
    assert {name: canaries for name, canaries in leaks.items() if canaries} == {}
    naming_documents = {name for name, data in files.items() if TITLE.encode() in data}
    quoting = {"results/report.html", "results/change/sentences.tsv"} if options else set()
    assert naming_documents == {"results/change/texts.tsv", *quoting}


def test_a_further_field_goes_out_only_by_name(study, tmp_path):
    said, files = archived(study, tmp_path / "out.zip", "--field", "Genre")
    header = files["results/change/texts.tsv"].decode().partition("\n")[0].split("\t")
    assert set(header) == {"group", "words", "id", "title", "year", "folder", "file", "genre"}
    assert "informant_email" in said.partition("Left out")[2]
    refusal = study.typetoken("archive", str(tmp_path / "no.zip"), "--field", "gnere", ok=False)
    assert "'genre'" in refusal.output


def test_the_config_finds_the_inputs_where_the_manifest_puts_them(study, tmp_path, monkeypatch):
    _, files = archived(study, tmp_path / "out.zip")
    true_inputs = json.loads(study.read("results/manifest.json"))["inputs"]
    shown_inputs = json.loads(files["results/manifest.json"])["inputs"]
    monkeypatch.chdir(tmp_path)
    for true, shown in zip(true_inputs, shown_inputs, strict=True):
        copy = tmp_path / shown["file"]
        assert copy.resolve().is_relative_to(tmp_path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes((study.path / true["file"]).read_bytes())
    (tmp_path / "study.yaml").write_bytes(files["study.yaml"])
    config = validate(read_config(tmp_path / "study.yaml"))
    (corpus,), (encoder,) = config.corpus, config.encoders
    assert len(Locator().locate(corpus, "corpus")) == 2
    for path in (corpus.metadata, *config.words, config.change.words, config.change.ratings):
        assert (tmp_path / path).is_file()
    assert (tmp_path / encoder.model / "config.json").is_file()
    assert encoder.revision is None
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/pairs\.tsv", config.testsets[0].url)
