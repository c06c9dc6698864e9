"""A study with markup wherever text can stand, and `typetoken explore` as a process of its own."""

import json
import re
import signal
import subprocess
import sys
import time
from contextlib import AbstractContextManager

import requests
import toy
from lxml import html

MARKUP = '</a></li><img src=x onerror=alert(1)>"\\'
FIELD = "<b>kind"
KINDS = ["<script>alert(2)</script>", "a|b [c]*"]
# Each page, with something that only its reply shows.
PAGES = {
    "": ".fields",
    "word?q=baba&by=year&width=50&senses=yes": "#senses .usage",
    "concordance?q=baba&by=%3Cb%3Ekind": ".lines li",
    "frequency?q=baba,bade": ".picture img",
    "collocates?q=baba&width=50": ".lists td",
    "neighbours?q=baba&by=year&width=50": ".neighbours a",
    "senses?q=baba&by=%3Cb%3Ekind": ".usage button",
    "compare?q=baba&width=50": ".passage mark",
    "field?q=baba,bade": "#neighbours .chip",
    "passages?q=baba+bade&by=%3Cb%3Ekind": ".passage .found",
    "keywords?width=50": ".lists td",
    "change": "[id='change-ranking'] td",
    "document?sentence=60": ".here",
}


def records():
    """From 1850 on, baba also stands wherever nünü would."""
    documents = toy.chronicle()
    for number, document in enumerate(documents):
        document["text"] += f"\nEin baba {MARKUP} bade {{{{ 7 * 7 }}}} & fifi."
        document |= {FIELD: KINDS[number % 2], "author": f"<i>{number % 12}"}
    return documents


def study(path):
    folder = toy.toy_study(path)
    folder.write("texts.jsonl", "".join(json.dumps(record) + "\n" for record in records()))
    folder.configure(
        corpus=[{"path": "texts.jsonl"}],
        testsets=[],
        static=[{"name": "counts", "algorithm": "ppmi", "dim": 8}],
        change={"by": "year", "width": 50, "models": ["counts"], "shuffles": 8, "max_words": 20},
    )
    return folder


class Explorer(AbstractContextManager):
    def __init__(self, folder, *options, **variables):
        self.folder, self._log = folder, folder.path.with_name(f"{folder.path.name}.log")
        command = [sys.executable, "-m", "typetoken", "explore", *(options or ["--no-browser"])]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=folder.path, env=folder.environment | variables, text=True,
                stdout=subprocess.PIPE, stderr=log,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
            )  # fmt: skip
        printed = re.search(r"http://\S+", self.process.stdout.readline())
        assert printed, self._log.read_text()
        self.root = printed[0]

    def __exit__(self, *error):
        self.process.kill()
        self.process.communicate()
        assert "Traceback" not in self._log.read_text()

    def get(self, address, **options):
        return requests.get(self.root + address, timeout=120, **options)

    def post(self, address, **form):
        return requests.post(self.root + address, form, headers={"X-Script": "yes"}, timeout=120)

    def page(self, address):
        """With all of its parts, as its script would fetch them."""
        page, deadline = html.fromstring(self.get(address).text), time.monotonic() + 120
        while waiting := page.xpath("//*[@aria-busy]"):
            assert time.monotonic() < deadline
            part = self.get(waiting[0].get("data-from"))
            part.raise_for_status()
            waiting[0].getparent().replace(waiting[0], html.fromstring(part.text))
        return page
