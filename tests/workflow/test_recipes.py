"""A changed default or trainer reruns all that depends on it, and nothing else."""

import re
import shutil

import pytest
import toy

TRAINING = {"train", "train_variant", "count_widely"}
BEHIND_IT = {"derive", "evaluate", "choose_model", "summarise_change", "summarise_curves", "report"}
BEFORE_IT = {"download", "tokenise", "count_words", "sample_contexts", "extract", "divide_corpus"}


@pytest.fixture
def jobs_after_editing(extras, tmp_path):
    """Edits a copy of the code, and lists the jobs that the finished study would then run."""

    def jobs(pattern, replacement):
        code = tmp_path / "code"
        ignored = shutil.ignore_patterns(".*", "tests", "docs", "results", "work", "downloads")
        shutil.copytree(toy.CHECKOUT, code, ignore=ignored)
        edits = 0
        for file in code.glob("src/typetoken/**/*.py"):
            text, count = re.subn(pattern, replacement, file.read_text(encoding="utf-8"))
            if count:
                file.write_text(text, encoding="utf-8")
            edits += count
        assert edits == 1
        folder = toy.Folder(shutil.copytree(extras.path, tmp_path / "study"), code)
        output = folder.typetoken("run", "--dry-run").output
        return set(re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", output, re.MULTILINE))

    return jobs


def test_a_changed_default_reruns_what_it_reaches(jobs_after_editing):
    jobs = jobs_after_editing(r"""(count as a word's context\.", )5""", r"\g<1>4")
    assert jobs >= (TRAINING - {"count_widely"}) | BEHIND_IT  # which has a window of its own
    assert not jobs & (BEFORE_IT | {"count_widely", "training_text"})


def test_one_raise_of_the_trainers_version_reruns_every_training(jobs_after_editing):
    jobs = jobs_after_editing(r"\nTRAINER = (\d+)", r"\nTRAINER = \1 + 1")
    assert jobs >= TRAINING | BEHIND_IT
    assert not jobs & BEFORE_IT
