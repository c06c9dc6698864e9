"""Going through items with only a bounded number of their words' cells in memory."""

import heapq
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence

from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import reverse_cuthill_mckee

from typetoken.embeddings.distil.distiller import WordCells

CACHE_BYTES = 800_000_000
CellsOf = Callable[[str], WordCells]


def by_shared_words(items: Sequence[Sequence[str]]) -> list[int]:
    """An order of the items in which those that share words lie close together."""
    number: dict[str, int] = {}
    numbered = [[number.setdefault(word, len(number)) for word in item] for item in items]
    cues, others = zip(*((item[0], other) for item in numbered for other in item), strict=True)
    links = coo_matrix(([True] * len(cues), (cues, others)), shape=(len(number),) * 2).tocsr()
    position = reverse_cuthill_mckee((links + links.T).tocsr(), symmetric_mode=True).argsort()
    return sorted(range(len(items)), key=lambda item: sorted(position[numbered[item]])[::-1])


def visit(items: Sequence[Sequence[str]], cells_of: CellsOf) -> Iterator[list[WordCells]]:
    """The cells of each item's words. A full cache gives up the word that is needed last."""
    uses: defaultdict[str, deque[int]] = defaultdict(deque)
    for position, item in enumerate(items):
        for word in set(item):
            uses[word].append(position)
    cache: dict[str, WordCells] = {}
    latest: list[tuple[int, str]] = []
    size = 0
    for item in items:
        for word in item:
            if word not in cache:
                cache[word] = cells_of(word)
                size += cache[word].vectors.nbytes
        yield [cache[word] for word in item]
        for word in dict.fromkeys(item):
            uses[word].popleft()
            if uses[word]:
                heapq.heappush(latest, (-uses[word][0], word))
            else:
                size -= cache.pop(word).vectors.nbytes
        while size > CACHE_BYTES:
            _, word = heapq.heappop(latest)
            if word in cache:
                size -= cache.pop(word).vectors.nbytes
