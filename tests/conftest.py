import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest
import served
import toy
import warm
from filelock import FileLock
from hypothesis import settings
from playwright.sync_api import sync_playwright
from termed import Termed, passages_of

from typetoken.cli.main import main
from typetoken.corpus.index import build
from typetoken.corpus.tokens import tokenise
from typetoken.embeddings.encoders.families import Card
from typetoken.plan.study import PUNKT
from typetoken.sources.fetch import fetch
from typetoken.sources.locate import Locator

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def warm_starts():
    """Only on Linux is it safe to fork once the libraries are loaded."""
    if sys.platform != "linux" or os.environ.get("TYPETOKEN_COLD"):
        yield
        return
    with tempfile.TemporaryDirectory() as folder:  # pytest's own may be too long for a socket
        server = warm.Server(Path(folder))
        toy.Folder.warm_python = str(server.python)
        yield
        server.close()


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """Makes a folder one time for all workers."""
    base = tmp_path_factory.getbasetemp()
    base = base if worker_id == "master" else base.parent

    def made(name, make):
        with FileLock(base / f"{name}.lock"):
            if not (base / f"{name}.done").exists():
                shutil.rmtree(base / name, ignore_errors=True)
                (base / name).mkdir()
                make(base / name)
                (base / f"{name}.done").touch()
        return base / name

    return made


@pytest.fixture(scope="session")
def punkt(once):
    return once("punkt", lambda folder: fetch(folder / "punkt.whl", PUNKT)) / "punkt.whl"


@pytest.fixture(scope="session")
def with_punkt(punkt):
    """Spares a study the download."""

    def provide(folder):
        target = folder.path / Locator().locate_one(PUNKT, "").path
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(punkt, target)
        return folder

    return provide


@pytest.fixture
def fresh(tmp_path, with_punkt):
    return with_punkt(toy.toy_study(tmp_path / "fresh"))


@pytest.fixture
def finished(once, with_punkt, tmp_path):
    """A copy of the toy study after its first run."""
    original = once("finished", lambda path: with_punkt(toy.toy_study(path)).run())
    return toy.Folder(shutil.copytree(original, tmp_path / "finished"))


@pytest.fixture(scope="session")
def extras(once, with_punkt):
    """The toy study with every extra, after its run. Copy it before changing it."""
    return toy.Folder(once("extras", lambda path: with_punkt(toy.study_with_extras(path)).run()))


@pytest.fixture(scope="session")
def explored(once, with_punkt):
    """The toy study with two encoders, three groups and word lists, after its run."""
    return toy.Folder(once("explored", lambda path: with_punkt(toy.study_to_explore(path)).run()))


@pytest.fixture(params=["extras", pytest.param("explored", marks=toy.EXPLORED)])
def grouped(request):
    """Each finished study that compares groups."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def checkout_of(once):
    """Gives a release's source, from the repository's history."""

    def checkout(version):
        command = ["git", "archive", toy.RELEASES[version]]
        archive = subprocess.run(command, cwd=toy.ROOT, capture_output=True)
        if archive.returncode:
            pytest.skip("needs a clone with the history of the releases")

        def unpack(path):
            subprocess.run(["tar", "-x"], cwd=path, input=archive.stdout, check=True)
            compileall.compile_dir(path / "src", quiet=1)  # or each job may have to

        return once(f"checkout-{version}", unpack)

    return checkout


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.getuid() != 0
        )


@pytest.fixture
def offline_page(browser):
    """A browser's page, which must make no complaint and no request, and must fit a phone."""
    with browser.new_context(offline=True) as context:
        page, complaints, requests = context.new_page(), [], []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: complaints.append(str(complaint)))
        page.on("request", lambda request: requests.append(request.url))
        yield page
        page.set_viewport_size({"width": 390, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert complaints == []
        assert len({url.partition("#")[0] for url in requests if not url.startswith("data:")}) == 1


@pytest.fixture(scope="session")
def toy_card(once):
    def make(folder):
        toy.save_encoder(folder / "encoder")
        toy.card_of(folder, folder / "encoder", "toy")

    return Card.read(once("toy-encoder", make) / "card.json")


@pytest.fixture(scope="session")
def gbert_card(once):
    return Card.read(
        once("gbert", lambda f: toy.card_of(f, "deepset/gbert-base", "")) / "card.json"
    )


@pytest.fixture
def serve():
    """Starts an HTTP server on loopback and gives its address."""
    servers = []

    def start(handler):
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def quick(fresh):
    """The toy study with one count model and no encoder."""
    fresh.configure(static=[{"name": "m", "algorithm": "ppmi", "dim": 8}], encoders=[])
    return fresh


@pytest.fixture
def prepare(tmp_path, punkt, monkeypatch):
    """Makes the working directory a study of some records, as `check` leaves it."""

    def prepared(records, config=None, **text):
        monkeypatch.setattr(tokenise, "BLOCK_CHARACTERS", 7000)  # so that blocks cut documents
        monkeypatch.setattr(build, "BLOCK_TOKENS", 3000)
        made = Termed(tmp_path, punkt, passages_of(records), **text)
        return made.as_checked(monkeypatch, **config or {})

    return prepared


@pytest.fixture
def ask(capfd, monkeypatch):
    """Runs a command in this process, and gives its output."""
    monkeypatch.setenv("COLUMNS", "120")

    def asked(*arguments, ok=True):
        status, output = main(arguments), "".join(capfd.readouterr())
        assert (status == 0) == ok, output
        return output

    return asked


@pytest.fixture(scope="session")
def marked_up(once, with_punkt):
    """A finished study with markup in its text and metadata. Copy it before changing it."""
    return toy.Folder(once("marked-up", lambda path: with_punkt(served.study(path)).run()))


@pytest.fixture(scope="module")
def explorer(marked_up, tmp_path_factory):
    """`typetoken explore` in a copy of that study."""
    with served.Explorer(marked_up.copy(tmp_path_factory.mktemp("explorer"))) as running:
        yield running
