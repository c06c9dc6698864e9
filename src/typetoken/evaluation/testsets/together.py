"""Which test sets may give one answer together."""

from collections.abc import Mapping

from typetoken.evaluation.testsets.items import FEW_ITEMS, Items

TestSets = Mapping[str, Items]
MAX_SHARED = 0.5  # of its pairs, for a test set to count as one of its own


def independent(testsets: TestSets) -> list[str]:
    """The test sets' names, without those whose pairs are mostly in a larger one."""
    pairs = {
        name: {p for i in items.items for p in items.kind.pairs(i)}
        for name, items in testsets.items()
    }
    kept: list[str] = []
    for name in sorted(pairs, key=lambda name: -len(pairs[name])):
        if all(len(pairs[name] & pairs[other]) <= MAX_SHARED * len(pairs[name]) for other in kept):
            kept.append(name)
    return [name for name in testsets if name in kept]


def large_enough(testsets: TestSets) -> list[str]:
    """The test sets with enough items to enter a mean, or all if none has."""
    return [name for name, items in testsets.items() if len(items.items) >= FEW_ITEMS] or list(
        testsets
    )


def for_overall_answer(testsets: TestSets) -> list[str]:
    """The test sets of people's ratings if there are any, else those of the first task."""
    names = large_enough(testsets)
    rated = [name for name in names if testsets[name].kind.rated]
    return rated or [name for name in names if testsets[name].task == testsets[names[0]].task]
