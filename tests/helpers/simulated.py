"""Test sets and models of known quality, scored by the workflow's own steps."""

import numpy as np

from typetoken.core.outline import ModelInfo, Outline, TestSetInfo
from typetoken.core.vectors import Vectors
from typetoken.evaluation.scoring.evaluation import Evaluation
from typetoken.evaluation.scoring.scorer import Scorer
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.items import Items


def truth(count, size, random):
    return Vectors(
        [f"w{n}" for n in range(count)], random.standard_normal((count, size), np.float32)
    )


def blurred(vectors, noise, random):
    return Vectors(
        vectors.words,
        vectors.matrix + noise * random.standard_normal(vectors.matrix.shape, np.float32),
    )


def rated(vectors, count, random, task="relatedness"):
    pairs = [Item(tuple(random.choice(vectors.words, 2, False).tolist())) for _ in range(count)]
    cosines = Items(task, pairs, count).outcomes(vectors, 1)
    return Items(
        task, [p._replace(label=float(c)) for p, c in zip(pairs, cosines, strict=True)], count
    )


def relations(words, labels, size):
    items = [
        Item((words[2 * n], words[2 * n + 1]), labels[n // size]) for n in range(len(labels) * size)
    ]
    return Items("relation", items, len(items))


def evaluation(items, models):
    results = {name: Scorer(1)(items, vectors) for name, vectors in models.items()}
    return Evaluation(
        task=items.task, items=items.items, total=items.total, phrases=0, models=results
    )


def outline(models, testsets, own=(), **keys):
    """A model called bert is distilled."""
    infos = [
        m
        if isinstance(m, ModelInfo)
        else ModelInfo(name=m, algorithm="distilled" if m == "bert" else "word2vec")
        for m in models
    ]
    sets = [
        TestSetInfo(
            name=n, title="", task=t.task, licence="", citation="", counts_as=n, own=n in own
        )
        for n, t in testsets.items()
    ]
    return Outline(seed=1, models=infos, testsets=sets, **keys)
