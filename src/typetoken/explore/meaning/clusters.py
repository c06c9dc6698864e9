"""Groups of a word's occurrences, as many as are clearly apart."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from typetoken.core.vectors import unit

MAX_SENSES = 5
MIN_MEMBERS, MIN_SHARE = 3, 0.04
NEAREST_SHARE = 0.06  # of a word's occurrences count as the nearest to each, and at least three
# How often the nearest may lie in another cluster, where clusters drawn by lot would give 1.
MAX_CROSSING = 0.15
# For a tuned encoder, whose distances mean the same for all words (benchmarks/sense_settings.py):
APART = 0.25  # the least cosine distance between two senses' means
EXPLAINED = 0.125  # the least share of the usages' variance that their senses explain
_SOUGHT = 2  # clusters that are sought in noise explain about so many times as much as by lot
_COMPONENTS, _SMOOTHINGS, _ROUNDS = 30, 2, 8


def silhouette(rows: np.ndarray, labels: np.ndarray) -> float:
    """By cosine distance. Rows have length 1, and each label has two of them or more."""
    member = np.eye(labels.max() + 1)[labels]
    means = np.maximum(1 - rows @ rows.T, 0) @ member / (member.sum(axis=0) - member)
    within, nearest_other = means[member > 0], np.where(member > 0, np.inf, means).min(axis=1)
    larger = np.maximum(within, nearest_other)
    return float(np.mean((nearest_other - within) / np.maximum(larger, 1e-12)))


def _means(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.eye(labels.max() + 1)[labels].T @ rows / np.bincount(labels)[:, None]


def _kmeans(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """k-means from the given start."""
    for _ in range(_ROUNDS):
        labels = np.unique(labels, return_inverse=True)[1]
        centres = _means(rows, labels)
        labels = (rows @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)
    return np.unique(labels, return_inverse=True)[1]


def _by_neighbours(rows: np.ndarray) -> np.ndarray:
    """Tries 2 to 5 clusters, and keeps those that the fewest nearest neighbours cross."""
    count, centred = len(rows), rows - rows.mean(axis=0)
    cosines = unit(centred) @ unit(centred).T
    np.fill_diagonal(cosines, -np.inf)
    nearest = np.argsort(-cosines, axis=1, kind="stable")[:, : max(3, int(NEAREST_SHARE * count))]
    left, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    points = (left * sizes)[:, :_COMPONENTS]
    for _ in range(_SMOOTHINGS):  # which keeps what an occurrence shares with its like
        points = (points + points[nearest].sum(axis=1)) / (1 + nearest.shape[1])
    tree, best, labels = linkage(points, "ward"), MAX_CROSSING, np.zeros(count, np.int64)
    for wanted in range(2, MAX_SENSES + 1):
        candidate = _kmeans(points, fcluster(tree, wanted, "maxclust"))
        members = np.bincount(candidate)
        if len(members) > 1 and members.min() >= max(MIN_MEMBERS, MIN_SHARE * count):
            by_chance = 1 - ((members / count) ** 2).sum()
            if (crossing := (candidate[nearest] != candidate[:, None]).mean() / by_chance) <= best:
                best, labels = crossing, candidate
    return labels


def _by_distance(rows: np.ndarray, apart: float, explained: float) -> np.ndarray:
    """Starts with many clusters, and joins the nearest two until all are far enough apart."""
    count = len(rows)
    nearest = np.argsort(-rows @ rows.T, axis=1, kind="stable")[:, : max(3, count // 20 + 1)]
    points = rows[nearest].mean(axis=1)
    most = min(MAX_SENSES + 1, max(count // (MIN_MEMBERS + 1), 2))
    labels = _kmeans(points, fcluster(linkage(points, "ward"), most, "maxclust"))
    if not (large := np.bincount(labels) >= max(MIN_MEMBERS, MIN_SHARE * count)).any():
        return 0 * labels
    labels = (rows @ unit(_means(rows, labels))[large].T).argmax(axis=1)
    while (labels := np.unique(labels, return_inverse=True)[1]).any():
        means = _means(rows, labels)
        distances = 1 - unit(means) @ unit(means).T + np.diag([np.inf] * len(means))
        first, second = np.unravel_index(distances.argmin(), distances.shape)
        if distances[first, second] >= apart:
            left = ((rows - means[labels]) ** 2).sum() / rows.var(axis=0).sum() / count
            by_chance = _SOUGHT * (len(means) - 1) / count
            return labels * (1 - left - by_chance >= explained)
        labels[labels == first] = second
    return labels


def clusters(
    vectors: np.ndarray, is_tuned: bool = False, apart: float = APART, explained: float = EXPLAINED
) -> tuple[list[np.ndarray], float]:
    """Each cluster's rows, the most typical first, and the silhouette. The largest comes first."""
    rows = unit(vectors.astype(np.float64))
    # Repeated sentences are each other's nearest, and would pass for senses.
    rounded = rows.round(4) + 0.0
    _, firsts, copy_of = np.unique(rounded, axis=0, return_index=True, return_inverse=True)
    labels = np.zeros(len(rows), np.int64)
    if len(firsts) >= 2 * MIN_MEMBERS:
        distinct = rows[firsts]
        labels = _by_distance(distinct, apart, explained) if is_tuned else _by_neighbours(distinct)
        labels = labels[copy_of.ravel()]
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    members.sort(key=lambda indices: (-len(indices), indices[0]))
    typical = [
        cluster[np.argsort(-rows[cluster] @ rows[cluster].mean(axis=0), kind="stable")]
        for cluster in members
    ]
    return typical, silhouette(rows, labels) if labels.any() else 0.0
