"""The method's definitions, plain and slow and in float64, to test the fast code against."""

import numpy as np
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from sklearn.metrics import f1_score, pairwise_distances_argmin

POWERS = {"l0.5medoid": 0.5, "l1medoid": 1, "l2medoid": 2}


def vectorize(states, name):
    """(pieces, layers, width) → (pieces, size)"""
    if name == "sum":
        return states.sum(axis=1)
    if name == "inputemb":
        return states[:, 0]
    if name == "alllayers":
        return states.reshape(len(states), -1)
    first, _, last = name.removeprefix("layer").partition("to")
    return states[:, int(first) : int(last or first) + 1].reshape(len(states), -1)


def unit(vectors):
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def distance_sums(vectors, name):
    return squareform(pdist(vectors, "minkowski", p=POWERS[name])).sum(axis=1)


def combine(vectors, name):
    if name == "mean":
        return vectors.mean(axis=0)
    if name == "median":
        return np.median(vectors, axis=0)
    if name == "meannorm":
        return unit(unit(vectors).mean(axis=0))
    if name in POWERS:
        sums = distance_sums(vectors, name)
        return vectors[np.flatnonzero(sums <= sums.min() * (1 + 1e-12))[0]]
    return vectors[{"first": 0, "last": -1}[name]]


def cell(contexts, name):
    """`contexts` is a sequence of (pieces, layers, width)."""
    vectorization, pooling, aggregation = name.split("-")
    pieces = [vectorize(np.asarray(context, np.float64), vectorization) for context in contexts]
    if pooling == "nopooling":
        return combine(np.concatenate(pieces), aggregation)
    return combine(np.array([combine(vectors, pooling) for vectors in pieces]), aggregation)


def left_out_score(items, vectors):
    """Of relations, with each pair left out of its own median."""
    labels = np.array([item.label for item in items.items])
    offsets = np.array([vectors[i.words[1]] - vectors[i.words[0]] for i in items.items], np.float64)
    nearest = []
    for pair, offset in enumerate(offsets):
        others, other_labels = np.delete(offsets, pair, axis=0), np.delete(labels, pair)
        centres = {r: np.median(others[other_labels == r], axis=0) for r in np.unique(other_labels)}
        nearest.append(min(centres, key=lambda r: np.abs(offset - centres[r]).sum()))
    return f1_score(labels, nearest, average="macro")


def score(items, vectors):
    """A test set's score from a mapping of words to vectors."""
    labels = [item.label for item in items.items]
    if items.task == "choice":
        credits = []
        for item in items.items:
            cue, *candidates = unit(np.array([vectors[word] for word in item.words], np.float64))
            cosines = np.array([cue @ candidate for candidate in candidates])
            nearest = cosines == cosines.max()
            credits.append(nearest[0] / nearest.sum())
        return np.mean(credits)
    a, b = (np.array([vectors[i.words[n]] for i in items.items], np.float64) for n in (0, 1))
    if items.task != "relation":
        return spearmanr((unit(a) * unit(b)).sum(axis=1), labels).statistic
    relations, offsets = np.unique(labels), b - a
    centres = np.array([np.median(offsets[np.array(labels) == r], axis=0) for r in relations])
    nearest = pairwise_distances_argmin(offsets, centres, metric="manhattan")
    return f1_score(labels, relations[nearest], average="macro")
