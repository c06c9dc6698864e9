"""Groups of a word's occurrences, as many as are clearly apart."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from typetoken.core.vectors import unit

MAX_SENSES = 5
MIN_MEMBERS, MIN_SHARE = 3, 0.04
NEAREST_SHARE = 0.06  # of a word's occurrences count as the nearest to each, and at least three
# How often the nearest may lie in another cluster, where clusters drawn by lot would give 1.
MAX_CROSSING = 0.15
_COMPONENTS, _SMOOTHINGS, _ROUNDS = 30, 2, 8


def silhouette(rows: np.ndarray, labels: np.ndarray) -> float:
    """By cosine distance. Rows have length 1, and each label has two of them or more."""
    member = np.eye(labels.max() + 1)[labels]
    means = np.maximum(1 - rows @ rows.T, 0) @ member / (member.sum(axis=0) - member)
    within, nearest_other = means[member > 0], np.where(member > 0, np.inf, means).min(axis=1)
    larger = np.maximum(within, nearest_other)
    return float(np.mean((nearest_other - within) / np.maximum(larger, 1e-12)))


def _kmeans(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """k-means from the given start."""
    for _ in range(_ROUNDS):
        labels = np.unique(labels, return_inverse=True)[1]
        centres = np.eye(labels.max() + 1)[labels].T @ rows / np.bincount(labels)[:, None]
        labels = (rows @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)
    return np.unique(labels, return_inverse=True)[1]


def _cluster_labels(rows: np.ndarray, max_crossing: float) -> np.ndarray:
    """Tries 2 to 5 clusters, and keeps those that the fewest nearest neighbours cross."""
    count, centred = len(rows), rows - rows.mean(axis=0)
    cosines = unit(centred) @ unit(centred).T
    np.fill_diagonal(cosines, -np.inf)
    nearest = np.argsort(-cosines, axis=1, kind="stable")[:, : max(3, int(NEAREST_SHARE * count))]
    left, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    points = (left * sizes)[:, :_COMPONENTS]
    for _ in range(_SMOOTHINGS):  # which keeps what an occurrence shares with its like
        points = (points + points[nearest].sum(axis=1)) / (1 + nearest.shape[1])
    tree, best, labels = linkage(points, "ward"), max_crossing, np.zeros(count, np.int64)
    for wanted in range(2, MAX_SENSES + 1):
        candidate = _kmeans(points, fcluster(tree, wanted, "maxclust"))
        members = np.bincount(candidate)
        if len(members) > 1 and members.min() >= max(MIN_MEMBERS, MIN_SHARE * count):
            by_chance = 1 - ((members / count) ** 2).sum()
            if (crossing := (candidate[nearest] != candidate[:, None]).mean() / by_chance) <= best:
                best, labels = crossing, candidate
    return labels


def clusters(
    vectors: np.ndarray, max_crossing: float = MAX_CROSSING
) -> tuple[list[np.ndarray], float]:
    """Each cluster's rows, the most typical first, and the silhouette. The largest comes first."""
    rows = unit(vectors.astype(np.float64))
    # Repeated sentences are each other's nearest, and would pass for senses.
    rounded = rows.round(4) + 0.0
    _, firsts, copy_of = np.unique(rounded, axis=0, return_index=True, return_inverse=True)
    labels = np.zeros(len(rows), np.int64)
    if len(firsts) >= 2 * MIN_MEMBERS:
        labels = _cluster_labels(rows[firsts], max_crossing)[copy_of.ravel()]
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    members.sort(key=lambda indices: (-len(indices), indices[0]))
    typical = [
        cluster[np.argsort(-rows[cluster] @ rows[cluster].mean(axis=0), kind="stable")]
        for cluster in members
    ]
    return typical, silhouette(rows, labels) if labels.any() else 0.0
