"""Numba's cache, as the nodes of a cluster share it."""

import os
import shutil
import subprocess
import sys

import pytest

OUTER = """
from typetoken.core.kernels import kernel
from toy_kernels.inner import factor

@kernel
def scaled(numbers):
    return numbers[0] * factor()
"""
INNER = """
from typetoken.core.kernels import inner_kernel

@inner_kernel
def factor():
    return {}
"""
JOB = """
import sys, numpy
from toy_kernels.outer import scaled
print(int(scaled(numpy.array([7], sys.argv[1]))), len(scaled.stats.cache_hits))
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "toy_kernels").mkdir()
    (folder / "outer.py").write_text(OUTER)
    (folder / "inner.py").write_text(INNER.format(2))
    return folder


def job(dtype="int32", **variables):
    """The kernel's result, and whether it came from the cache."""
    command, env = [sys.executable, "-B", "-c", JOB, dtype], os.environ | {"NUMBA_CACHE_DIR": ""}
    result, hits = subprocess.check_output(command, env=env | variables).split()
    return int(result), bool(int(hits))


@pytest.mark.parametrize("other", [{"NUMBA_CPU_NAME": "generic"}, {"dtype": "float32"}])
def test_jobs_that_compile_at_once_keep_their_own_code(package, tmp_path, other):
    # Each job finds the cache empty, and then the second one's code is written last.
    assert job(NUMBA_CACHE_DIR="first") == job(NUMBA_CACHE_DIR="second", **other) == (14, False)
    code = {path: path.read_bytes() for path in tmp_path.glob("first/*/*.nbc")}
    shutil.copytree("second", "first", ignore=shutil.ignore_patterns("*.nbi"), dirs_exist_ok=True)
    assert job(NUMBA_CACHE_DIR="first") == (14, True)
    assert [path.read_bytes() == content for path, content in code.items()] == [True]


def test_a_change_in_a_called_kernel_is_compiled_and_nothing_is_deleted(package):
    assert job() == (14, False)
    cached = set(package.glob("__pycache__/*"))
    (package / "inner.py").write_text(INNER.format(3))
    assert job() == (21, False)
    assert set() < cached < set(package.glob("__pycache__/*"))


def test_kernels_run_where_no_cache_can_be_written(package):
    (blocked := package / "__pycache__").touch()  # permissions would not stop root
    assert job(HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == (14, False)
