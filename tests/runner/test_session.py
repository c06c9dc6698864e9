"""What a run does round its jobs: handing its plan over, and adopting older downloads."""

import fcntl
from pathlib import Path

import pytest
import toy

from typetoken.config.load import read_config
from typetoken.core.errors import InputError
from typetoken.embeddings.encoders.families import Card
from typetoken.files import records, retired
from typetoken.files.digests import Digests
from typetoken.files.versioned_json import write_stored
from typetoken.plan.steps import Step
from typetoken.runner import settled
from typetoken.runner.freshness import Freshness, InputPaths
from typetoken.runner.jobs.job import Call
from typetoken.runner.session import Session

CARD, DOWNLOAD = "resources/encoders/e.json", "resources/downloads/0123456789ab/a.txt"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Session, "current", None)
    return toy.Folder(tmp_path)


def planned(folder):
    config = read_config(toy.ROOT / "config.yaml") | folder.config
    return Session.plan(config, ["study.yaml"], toy.ROOT, [])


def test_a_job_gets_the_study_whatever_became_of_its_files(folder):
    toy.study_with_extras(folder.path)
    folder.write("left.txt", "baba\n")
    folder.configure(corpus=[{"path": "*.jsonl"}], leave_out={"words": "left.txt"})
    session = planned(folder)
    handed = session.hand_over()
    folder.write("left.txt", "dede\n")
    folder.write("new.jsonl", '{"text": "baba"}\n')
    for name in ("study.yaml", "changed.csv", "chronicle.jsonl"):
        Path(name).unlink()
    study = Session.take_over(handed).study
    assert study.config == session.study.config
    assert (study.corpus.paths, study.terms.leave_out.words) == (["chronicle.jsonl"], ["baba"])


def test_a_job_of_an_earlier_run_takes_no_other_plan(folder):
    toy.toy_study(folder.path)
    earlier = planned(folder).hand_over()
    folder.configure(seed=2)
    later = planned(folder).hand_over()
    assert list(later.parent.iterdir()) == [later]
    later.rename(earlier)
    with pytest.raises(InputError, match="left over from an earlier run"):
        Session.take_over(earlier)


def test_a_job_takes_no_plan_of_another_release(folder, monkeypatch):
    toy.toy_study(folder.path)
    handed = planned(folder).hand_over()
    monkeypatch.setattr("typetoken.runner.session.__version__", "99")
    with pytest.raises(InputError, match="left over from an earlier run"):
        Session.take_over(handed)


@pytest.mark.parametrize("is_imported", [False, True])
def test_a_retired_result_gives_way_to_its_twin_unless_it_is_imported(folder, is_imported):
    def make_and_retire(content):
        folder.write("results/m.bin", content)
        record_as_0_3_0("results/m.bin", "train")
        retired.retire("results/m.bin")

    make_and_retire("first")
    Path("old.bin").symlink_to("work/retired/m.bin")
    if is_imported:
        digests = Digests()
        digests("old.bin")
        digests.save()
    make_and_retire("second")
    kept = sorted(path.read_text() for path in Path("work/retired").glob("*.bin"))
    assert kept == (["first", "second"] if is_imported else ["second"])
    assert folder.read("old.bin") == kept[0]


def test_a_dry_run_leaves_the_hashes_that_a_runs_jobs_go_by(folder):
    toy.toy_study(folder.path)
    planned(folder).begin(running=False)
    before = Digests().planned("texts/a.txt")
    folder.write("texts/a.txt", "Quorx")
    with open("work/lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        planned(folder).begin(running=False)
    assert Digests().planned("texts/a.txt") == before
    planned(folder).begin(running=False)
    assert Digests().planned("texts/a.txt") != before


def record_as_0_3_0(output, step):
    files = records.describe_files(Path(output))
    records.write(records.Record(output=output, files=files, recipe="of 0.3.0", step=step))


def holds(package, settings, output):
    adopts = f"{package}.fetch:is_fetched"
    call = Call("renamed", Step("", "small", 9, adopts=adopts), settings, {}, output)
    return Freshness(Digests(), InputPaths([]), may_write=True).is_current(call, read_at_once=False)


def test_a_download_of_0_3_0_outlasts_a_new_recipe(folder):
    folder.write(DOWNLOAD, "baba")
    record_as_0_3_0(DOWNLOAD, "sources.fetch.fetch")
    assert holds("sources", {"source": {"url": "http://127.0.0.1/a.txt"}}, {"file": DOWNLOAD})
    assert records.read(DOWNLOAD).step == "renamed"


@pytest.mark.parametrize("is_retired", [False, True])
def test_a_card_of_0_3_0_keeps_its_revision(folder, toy_card, is_retired):
    card = toy_card.model_copy(update={"model": "some/model", "revision": "resolved"})
    write_stored(Path(CARD), card.model_dump())
    record_as_0_3_0(CARD, "encoder.fetch.fetch_encoder")
    if is_retired:
        retired.retire(CARD)
    settings = {"model": "some/model", "revision": None, "content": "", "allow_pickle": True}
    assert not holds("embeddings.encoders", settings | {"model": "other"}, {"card": CARD})
    assert holds("embeddings.encoders", settings, {"card": CARD})
    assert Card.read(Path(CARD)).revision == "resolved"
    # From then on, its recipe counts.
    assert not holds("embeddings.encoders", settings | {"allow_pickle": False}, {"card": CARD})


def test_a_settled_folder_may_have_links_in_a_circle(folder):
    folder.write("work/a/file", "baba")
    before = settled._folder_state([])
    for name in ("up", "again"):
        Path("work/a", name).symlink_to("..")
    assert settled._folder_state([]) == before
