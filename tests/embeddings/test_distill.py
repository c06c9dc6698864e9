import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st
from toy import shared

import typetoken
from typetoken.core.cells import Grid, kept_planes, state_names, vectorizations
from typetoken.core.errors import InputError
from typetoken.embeddings.distil.distiller import Distiller
from typetoken.embeddings.distil.kernels import median


def assert_close(actual, expected, name=""):
    assert np.linalg.norm(actual - expected) <= 1e-5 * np.linalg.norm(expected) + 1e-6, name


def random_states(seed, *shape):
    return np.random.default_rng(seed).normal(0.3, 1, shape).astype(np.float32)


@pytest.mark.parametrize("case", ["1x1", "1x2", "2x1", "6x2", "7x1", "10x3", "12x6", "100x4"])
def test_matches_the_reference_cases(case):
    expected = np.load(shared(f"cases/grid/{case}.npz"))
    cells = typetoken.distill(expected["states"])
    assert len(cells) == 918
    assert set(cells) == set(expected.files) - {"states"}
    for name, vector in cells.items():
        assert np.linalg.norm(vector - expected[name]) <= 1e-5 * np.linalg.norm(expected[name])


@pytest.mark.parametrize(("contexts", "pieces"), [(1, 1), (1, 20), (2, 2), (4, 3), (5, 1), (6, 20)])
def test_all_cells_equal_the_definitions(contexts, pieces):
    states = random_states(contexts, contexts, pieces, 13, 5)
    for name, vector in typetoken.distill(states).items():
        assert_close(vector, reference.cell(states, name), name)


@given(
    seed=st.integers(0, 2**32 - 1),
    pieces=st.lists(st.sampled_from([1, 1, 2, 3, 4, 20]), min_size=1, max_size=8),
    kind=st.sampled_from(["plain", "repeated", "zeros", "all zero", "ties"]),
)
def test_odd_states_equal_the_definitions(seed, pieces, kind):
    """Contexts may differ in their number of pieces, as with byte-level vocabularies."""
    random = np.random.default_rng(seed)
    rows = random_states(seed, sum(pieces), 6, 7)
    if kind == "repeated":
        rows = rows[random.integers(min(3, len(rows)), size=len(rows))]
    elif kind == "zeros":
        rows[random.random(len(rows)) < 0.4] = 0
    elif kind == "all zero":
        rows[:] = 0
    elif kind == "ties":
        rows = random.integers(2, size=rows.shape).astype(np.float32)
    bounds = np.cumsum([0, *pieces])
    distiller = Distiller(Grid.named("all", vectorizations(5)), state_names(5), 5, 7)
    word_cells, cells = distiller(rows, bounds), distiller.grid.cells
    for cell in (cells[i] for i in random.choice(len(cells), 80)):
        if kind == "ties" and cell.pooling in ("mean", "meannorm") and "0.5" in cell.aggregation:
            continue  # the root of a rounding error is large: equal means are not exactly equal
        expected = reference.cell(np.split(rows, bounds[1:-1]), str(cell))
        assert_close(distiller.vector(word_cells, cell), expected, str(cell))


def test_a_tie_goes_to_the_first():
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) + 2
    for shift in range(4):
        states = np.roll(corners, shift, axis=0)[:, None, None, :].repeat(13, axis=2)
        for name in ("l0.5medoid", "l1medoid", "l2medoid"):
            (vector,) = typetoken.distill(states, [f"layer3-mean-{name}"]).values()
            assert vector.tolist() == states[0, 0, 0].tolist()


@pytest.mark.parametrize("size", [*range(1, 35), 99, 100, 257, 1000])
def test_median_equals_numpy(size):
    rows, out = random_states(size, size, 140), np.empty(133, np.float32)
    median(rows, np.arange(size), 7, out)
    np.testing.assert_array_equal(out, np.median(rows[:, 7:], axis=0))


def test_chosen_cells_equal_those_of_the_whole_grid():
    states = random_states(0, 9, 3, 13, 6)
    everything = typetoken.distill(states)
    for name in list(everything)[::7]:
        assert_close(typetoken.distill(states, [name])[name], everything[name], name)


def test_fewer_stored_planes_give_the_same_cells():
    states = random_states(1, 6, 13, 4)
    planes = kept_planes(["layer9to12", "sum"], 12)
    assert planes == ["layer9", "layer10", "layer11", "layer12", "sum"]
    stored = np.concatenate([states[:, 9:], states.sum(axis=1, keepdims=True)], axis=1)
    distiller = Distiller(Grid.named("all", ["layer9to12", "sum"]), planes, 12, 4)
    word_cells = distiller(stored, np.array([0, 3, 6]))
    for cell in distiller.grid.cells:
        assert_close(
            distiller.vector(word_cells, cell), reference.cell(np.split(states, 2), str(cell))
        )


@pytest.mark.parametrize(
    ("states", "cells", "message"),
    [
        (np.ones((2, 13, 4)), None, "shape"),
        (np.ones((0, 1, 13, 4)), None, "shape"),
        (np.full((1, 1, 13, 4), np.nan), None, "finite"),
        (np.ones((1, 1, 13, 4)), ["sum-meen-mean"], "Did you mean 'mean'"),
        (np.ones((1, 1, 7, 4)), ["layer12-mean-mean"], "6 layers"),
    ],
)
def test_bad_arguments_are_named(states, cells, message):
    with pytest.raises(InputError, match=message):
        typetoken.distill(states, cells)
