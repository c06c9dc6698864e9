"""A run with nothing to do ends before Snakemake starts, and no other run does."""

import pytest
import toy

from typetoken.config.load import read_config, validate
from typetoken.plan.study import Study
from typetoken.runner import settled


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """As a run of the whole study leaves it."""
    monkeypatch.chdir(tmp_path)
    folder = toy.Folder(tmp_path)
    for name in ("texts/a.txt", "results/scores.tsv", "work/states/a/b"):
        folder.write(name, "baba")
    folder.configure(corpus=[{"path": "texts/*.txt"}], encoders=[], testsets=["schm280"])
    monkeypatch.setenv(settled.WHOLE_RUN, request(folder))
    config = read_config(toy.ROOT / "config.yaml") | folder.config
    settled.note_settled(Study(validate(config), toy.ROOT))
    return folder


def request(folder, *options):
    return settled.request_of(folder.path, [folder.path / "study.yaml"], list(options))


def test_an_untouched_study_needs_no_snakemake(folder):
    output = folder.typetoken("run", "--cores", "2").output
    assert output.startswith("Nothing to be done")
    assert "SNAKEMAKE" not in output


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: folder.write("texts/a.txt", "dede."),
        lambda folder: folder.write("texts/b.txt", "dede"),
        lambda folder: folder.write("results/scores.tsv", "dede!"),
        lambda folder: (folder.path / "work/states/a/b").unlink(),
        lambda folder: folder.write("work/settled.json", "{"),
        lambda folder: folder.configure(seed=2),
        lambda folder: folder.write("profiles/default/config.yaml", "forceall: true"),
    ],
)
def test_any_change_leaves_it_to_snakemake(folder, change):
    assert settled.is_settled(folder.path, request(folder))
    change(folder)
    assert not settled.is_settled(folder.path, request(folder))


@pytest.mark.parametrize("options", [["curves"], ["--forceall"], ["--cores", "2", "--dry-run"]])
def test_so_does_any_other_option(folder, options):
    assert not request(folder, *options)
