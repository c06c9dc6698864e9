"""Centring, standardizing, removing top components (Mu and Viswanath 2018), and PCA."""

from functools import cached_property

import numpy as np

MAX_FITTED_WORDS = 50_000  # a model's first words, which are its commonest


def with_fixed_signs(components: np.ndarray) -> np.ndarray:
    """Each row turned so that its largest entry is positive."""
    largest = np.take_along_axis(components, np.abs(components).argmax(axis=1)[:, None], axis=1)
    return np.where(largest < 0, -components, components)


class PcaProjection:
    """The mean, scale and principal components of a matrix, to transform any rows with."""

    def __init__(self, matrix: np.ndarray, standardize: bool = False) -> None:
        self._fitted = matrix[:MAX_FITTED_WORDS]
        self._mean = self._fitted.mean(axis=0, dtype=np.float64)
        deviation = self._fitted.std(axis=0, dtype=np.float64) if standardize else np.ones(1)
        self._scale = np.where(deviation > 0, deviation, 1)
        self.rank = min(len(self._fitted) - 1, matrix.shape[1])

    def _scaled(self, rows: np.ndarray) -> np.ndarray:
        return ((rows - self._mean) / self._scale).astype(np.float32)

    @cached_property
    def _components(self) -> np.ndarray:
        """As rows, the one with the most variance first."""
        rows = self._scaled(self._fitted).astype(np.float64)
        if len(rows) < rows.shape[1]:
            return with_fixed_signs(np.linalg.svd(rows, full_matrices=False)[2]).astype(np.float32)
        return with_fixed_signs(np.linalg.eigh(rows.T @ rows)[1].T[::-1]).astype(np.float32)

    def __call__(self, rows: np.ndarray, remove: int = 0, pca: int | None = None) -> np.ndarray:
        """Centres the rows, removes `remove` components, and projects on the next `pca`."""
        rows = self._scaled(rows)
        if pca:
            return rows @ self._components[remove : remove + pca].T
        if remove:
            return rows - rows @ self._components[:remove].T @ self._components[:remove]
        return rows
