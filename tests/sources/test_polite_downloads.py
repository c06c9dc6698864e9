import hashlib
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

from typetoken.config.sources import Source
from typetoken.core.errors import InputError
from typetoken.sources.fetch import fetch

EXPORTS = "/mediawiki_content_current/dewiktionary/"


@pytest.fixture(autouse=True)
def pauses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TYPETOKEN_CONTACT", raising=False)
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept


def handler(answer):
    """`answer` maps a request to its status, headers and body."""

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            status, headers, body = answer(self)
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    return Handler


@pytest.mark.parametrize(
    ("status", "message"), [(403, "403.*TYPETOKEN_CONTACT"), (200, "no files")]
)
def test_an_older_export_does_not_stand_in_for_a_refused_one(serve, status, message):
    older = f"{EXPORTS}2026-11-01/xml/bzip2/"
    pages = {
        EXPORTS: b"2026-11-01/ 2026-12-01/",
        f"{older}SHA256SUMS": f"{hashlib.sha256(b'old').hexdigest()}  a.bz2".encode(),
        f"{older}a.bz2": b"old",
    }

    def answer(request):
        return (200, {}, pages[request.path]) if request.path in pages else (status, {}, b"No.")

    with pytest.raises(InputError, match=message):
        fetch(Path("file"), Source(url=serve(handler(answer)) + EXPORTS))
    assert not Path("file").exists()


@pytest.mark.parametrize(
    ("value", "seconds"), [("40", 40), (formatdate(1e9 + 300, usegmt=True), 300), ("soon", 1)]
)
def test_a_download_waits_as_long_as_it_is_asked_to(serve, pauses, monkeypatch, value, seconds):
    monkeypatch.setattr(time, "time", lambda: 1e9)
    answers = iter([(429, {"Retry-After": value}, b""), (200, {}, b"text")])
    fetch(Path("file"), Source(url=serve(handler(lambda _: next(answers)))))
    assert (pauses, Path("file").read_bytes()) == ([seconds], b"text")


def test_a_very_long_pause_is_left_to_the_user(serve, pauses):
    url = serve(handler(lambda _: (503, {"Retry-After": "7200"}, b"")))
    with pytest.raises(InputError, match="120 minutes"):
        fetch(Path("file"), Source(url=url))
    assert not pauses


def test_the_users_contact_is_sent(serve, monkeypatch):
    monkeypatch.setenv("TYPETOKEN_CONTACT", "ada@example.org\n")
    url = serve(handler(lambda request: (200, {}, request.headers["User-Agent"].encode())))
    fetch(Path("file"), Source(url=url))
    assert " (ada@example.org) " in Path("file").read_text()


@pytest.mark.parametrize("status", [200, 404, 503])
def test_no_message_shows_the_secrets_of_an_address(serve, caplog, status):
    caplog.set_level("INFO", "typetoken")
    url = serve(handler(lambda _: (status, {}, b""))).replace("//", "//ada:secret@")
    with pytest.raises(InputError, match=r"/a\.txt ") as error:
        fetch(Path("file"), Source(url=f"{url}/a.txt?token=secret#secret", sha256="0" * 64))
    assert "secret" not in f"{error.value} {caplog.text}"
