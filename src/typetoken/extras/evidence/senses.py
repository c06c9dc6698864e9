"""The step that clusters the occurrences of the named words."""

from dataclasses import asdict
from pathlib import Path

import torch

from typetoken.corpus.shards import Shards
from typetoken.corpus.terms.table import Terms
from typetoken.embeddings.encoders.families import Card
from typetoken.explore.meaning.senses import SenseFinder
from typetoken.explore.text.contexts import SENSE_CONTEXTS, find_contexts
from typetoken.files.versioned_json import write_stored


def find_senses(
    shards: Shards,
    card: Path,
    senses: Path,
    words: list[str],
    terms: Terms,
    seed: int,
    threads: int,
) -> None:
    torch.set_num_threads(threads)
    finder = SenseFinder(Card.read(card))
    contexts = find_contexts(shards, terms.each(words), SENSE_CONTEXTS, seed, terms.text)
    by_word = {word: list(map(asdict, finder(sample))) for word, sample in contexts.items()}
    write_stored(senses, {"words": by_word})
