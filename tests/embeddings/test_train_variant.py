"""A job of several trainings that is stopped, and goes on."""

import json
from pathlib import Path

import pytest
import toy

from typetoken.config.schema import StaticModel
from typetoken.corpus.documents import Passage
from typetoken.corpus.selections.groups import Groups
from typetoken.corpus.selections.selection import Corpus
from typetoken.corpus.selections.variants import Variant
from typetoken.corpus.shards import Shard
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.embeddings.static import training
from typetoken.files.checkpoints import discard_states
from typetoken.files.records import all_records, describe_files

SAVED = Path("work/saved/job")


@pytest.fixture
def train(tmp_path, punkt, monkeypatch):
    """Trains on half of each of three groups, and gives the number of trainings that it ran."""
    monkeypatch.chdir(tmp_path)
    passages = [
        Passage(line, json.dumps({"year": record["year"]}))
        for record in toy.chronicle(12)
        for line in record["text"].splitlines()
    ]
    shard = Shard(Path("sentences"), Path("types"))
    write_shard(passages, SentenceSplitter(read_parameters(punkt, "german")), *shard)
    corpus = Corpus([shard], group_files={"thirds": Path("groups")})
    Groups.divide(corpus.stretches, "year", 40).write(Path("groups"))
    model, trained = StaticModel(name="m", algorithm="ppmi", dim=4), training.trained

    def run(folder, stop_after=None):
        finished = []

        def counted(training):
            if len(finished) == stop_after:
                raise SystemExit  # as a job does at its time limit
            finished.append(trained(training))
            return finished[-1]

        monkeypatch.setattr(training, "trained", counted)
        half = Variant(kind="half", number=0, comparison="thirds")
        training.train_variant(corpus, Path(folder), model, half, 1, 1, SAVED)
        discard_states(SAVED)
        return len(finished)

    return run


def test_a_stopped_job_keeps_the_trainings_that_it_has_finished(train):
    assert train("undisturbed") == 3
    with pytest.raises(SystemExit):
        train("stopped", stop_after=2)
    assert train("resumed") == 1
    assert describe_files(Path("resumed")) == describe_files(Path("undisturbed"))
    assert not SAVED.exists()
    assert not list(all_records())


def test_a_kept_training_that_was_damaged_is_done_again(train):
    with pytest.raises(SystemExit):
        train("stopped", stop_after=2)
    (SAVED / "0/finished/vectors.bin").unlink()
    assert train("resumed") == 2
    assert train("undisturbed") == 3
    assert describe_files(Path("resumed")) == describe_files(Path("undisturbed"))
