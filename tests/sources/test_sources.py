import hashlib
import json
import re
import zipfile
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
from toy import ROOT

from typetoken.config.sources import Source
from typetoken.core.errors import InputError
from typetoken.evaluation.testsets.catalogue import read_catalogue
from typetoken.sources.fetch import fetch
from typetoken.sources.locate import Locator

CONTENT = bytes(range(256)) * 2000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("typetoken.sources.fetch.PAUSES", (0, 0))


def server(*moods, ranges=True):
    """Behaves as the next mood says: a status, or "drop" to hang up halfway. Then it works."""

    class Handler(BaseHTTPRequestHandler):
        waiting, asked = list(moods), []

        def log_message(self, *_):
            pass

        def answer(self, status, body=b"", **headers):
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            return body

        def do_GET(self):
            mood = self.waiting.pop(0) if self.waiting else None
            start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if ranges else 0
            self.asked.append(start)
            if isinstance(mood, int):
                self.answer(mood)
                return
            partial = {"Content_Range": f"bytes {start}-{len(CONTENT) - 1}/{len(CONTENT)}"}
            body = self.answer(206 if start else 200, CONTENT[start:], **(partial if start else {}))
            self.wfile.write(body[: len(body) // 2] if mood == "drop" else body)

    return Handler


@pytest.mark.parametrize("ranges", [True, False])
def test_a_download_retries_and_resumes(serve, ranges):
    handler = server(503, "drop", 500, ranges=ranges)
    fetch(Path("file"), Source(url=serve(handler), sha256=SHA256))
    assert Path("file").read_bytes() == CONTENT
    assert (handler.asked[-1] > 0) == ranges


def test_the_next_run_resumes_a_failed_download(serve):
    handler = server("drop", 503, 503)
    source = Source(url=serve(handler), sha256=SHA256)
    with pytest.raises(InputError, match="cannot be downloaded"):
        fetch(Path("file"), source)
    fetch(Path("file"), source)
    assert Path("file").read_bytes() == CONTENT
    assert handler.asked[-1] > 0


@pytest.mark.parametrize(
    ("moods", "sha256", "message"),
    [((), "0" * 64, f"has the sha256 {SHA256}"), ((404,), SHA256, "HTTP 404.*'path'")],
)
def test_a_wrong_or_missing_file_is_named_and_not_kept(serve, moods, sha256, message):
    with pytest.raises(InputError, match=message):
        fetch(Path("file"), Source(url=serve(server(*moods)), sha256=sha256))
    assert not any(path.stat().st_size for path in Path().iterdir())


def test_a_file_that_changes_during_its_download_is_not_spliced(serve):
    class Changing(server("drop")):
        def do_GET(self):
            if not self.headers["User-Agent"].startswith("typetoken/"):
                self.answer(403)
            elif self.waiting or self.headers["If-Range"] != '"old"':
                super().do_GET()
            else:
                self.wfile.write(super().answer(200, b"new", ETag='"new"'))

        def answer(self, *given, **headers):
            return super().answer(*given, **headers, ETag='"old"')

    fetch(Path("file"), Source(url=serve(Changing)))
    assert Path("file").read_bytes() == b"new"


def test_wikimedias_newest_finished_export_is_fetched_whole(serve):
    folder = "/mediawiki_content_current/dewiktionary/"
    names = ["p1p9.xml.bz2", "p10p19.xml.bz2"]
    pages = {folder: b'<a href="2026-11-01/">a</a> <a href="2026-12-01/">b</a>'}
    finished = f"{folder}2026-11-01/xml/bzip2/"
    pages[f"{finished}SHA256SUMS"] = "".join(f"{SHA256}  {name}\n" for name in names).encode()
    pages |= {finished + name: CONTENT for name in names}

    class Dumps(server()):
        def do_GET(self):
            self.wfile.write(
                self.answer(200 if self.path in pages else 404, pages.get(self.path, b""))
            )

    fetch(Path("file"), Source(url=serve(Dumps) + folder))
    with zipfile.ZipFile("file") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == dict.fromkeys(
            names, CONTENT
        )
    assert list(Path().iterdir()) == [Path("file")]


def test_the_catalogue_follows_no_branch_and_keeps_earlier_downloads():
    source = read_catalogue(ROOT / "resources/catalogue.yaml")[0]["morphynet"].sources["source"]
    assert not re.search(
        r"url: \S+/(main|master|latest)/", (ROOT / "resources/catalogue.yaml").read_text()
    )
    earlier = Source(url=source.formerly, sha256=source.sha256)
    locator = Locator()
    path = locator.locate_one(source, "").path
    assert (path, locator.downloads[path].url) == (
        Locator().locate_one(earlier, "").path,
        source.url,
    )


class Hub(server()):
    def do_GET(self):
        token = self.headers.get("Authorization")
        if token not in ("Bearer granted", "Bearer gated"):
            self.answer(401)
        elif self.path.startswith("/api/datasets/a/b/tree/main/de_meta?"):
            more = "cursor" not in self.path
            name = f"de_meta/part_{1 if more else 2}.jsonl.zst"
            lfs = {
                "oid": "*" * 64 if token == "Bearer gated" else SHA256,
                "size": 9,
                "pointerSize": 1,
            }
            files = [{"type": "file", "oid": "1", "path": name, "size": len(CONTENT), "lfs": lfs}]
            files.append({"type": "file", "oid": "2", "path": "de_meta/checksum.sha256", "size": 9})
            link = {"Link": f'<http://{self.headers["Host"]}{self.path}&cursor=1>; rel="next"'}
            self.wfile.write(self.answer(200, json.dumps(files).encode(), **(link if more else {})))
        elif self.path.startswith("/datasets/a/b/resolve/main/de_meta/part_"):
            super().do_GET()
        else:
            self.answer(404)


def test_files_on_the_hub_need_the_users_token_and_are_listed_once(serve, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", serve(Hub))
    source = Source(hf="a/b", files=["de_meta/*.zst"])
    for token in ("refused", "gated"):
        monkeypatch.setenv("HF_TOKEN", token)
        with pytest.raises(InputError, match=r"gated.*Ask for access.*HF_TOKEN"):
            Locator().locate(source, "corpus")
    monkeypatch.setenv("HF_TOKEN", "granted")
    with pytest.raises(InputError, match="has no folder 'en_meta'"):
        Locator().locate(Source(hf="a/b", files=["en_meta/*"]), "corpus")
    files = Locator().locate(source, "corpus")
    assert [Path(file.path).name for file in files] == ["part_1.jsonl.zst", "part_2.jsonl.zst"]
    assert files[1].download.sha256 == SHA256
    fetch(Path("file"), files[1].download)
    assert Path("file").read_bytes() == CONTENT
    monkeypatch.setenv("HF_ENDPOINT", serve(server(500)))  # as on a compute node
    assert Locator().locate(source, "corpus") == files


def test_a_wheel_that_the_index_lacks(monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(InputError, match="pip cannot download no-such-wheel==1"):
        fetch(Path("file"), Source(pypi="no-such-wheel==1", sha256=SHA256, member="x"))


def test_local_files_are_known_by_content():
    Path("t [1]").mkdir()
    for name in ("t [1]/a.txt", "t [1]/.DS_Store"):
        Path(name).write_text("eins")
    (first,) = Locator().locate(Source(path=str(Path("t [1]").resolve())), "corpus")
    assert (first.path, first.identity) == ("t [1]/a.txt", hashlib.sha256(b"eins").hexdigest())
    with pytest.raises(InputError, match=r"a\.txt has the sha256"):
        Locator().locate(Source(path=first.path, sha256=SHA256), "corpus")
