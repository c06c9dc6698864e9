"""Tokenising and sampling."""

import itertools
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import inputs
from benchmarks.harness import Timing, race, require, row
from typetoken.config.text import TextSettings
from typetoken.corpus.documents import Passage
from typetoken.corpus.shards import Shard, read_sentences, read_types
from typetoken.corpus.terms.apply import apply_terms
from typetoken.corpus.terms.choose import choose_terms
from typetoken.corpus.tokens.punkt import SentenceSplitter, read_parameters
from typetoken.corpus.tokens.tokenise import write_shard
from typetoken.files.versioned_json import write_words

TOKENISED_WORDS, SAMPLED_WORDS = 1_000_000, 47_392
NLTK = TextSettings(tokens="nltk")
CORES = os.cpu_count() or 1


def _nltk() -> Callable[[list[Passage]], list[list[str]]]:
    """What sent_tokenize and word_tokenize do, without splitting each sentence a second time."""
    from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

    sentences = PunktSentenceTokenizer(read_parameters(Path("punkt.whl"), "german")).tokenize
    words = NLTKWordTokenizer().tokenize
    return lambda texts: [words(sentence) for text, *_ in texts for sentence in sentences(text)]


def by_nltk() -> Callable[[], Any]:
    tokenise, texts = _nltk(), list(inputs.passages(TOKENISED_WORDS))
    return lambda: tokenise(texts)


def by_typetoken() -> Callable[[], Any]:
    splitter, texts = inputs.splitter(), list(inputs.passages(TOKENISED_WORDS))
    return lambda: write_shard(texts, splitter, Path("timed.sentences"), Path("timed.counts"), NLTK)


def clean_tokens(lemmas: bool) -> Callable[[], Any]:
    text, texts = TextSettings(lemmas=lemmas), list(inputs.passages(TOKENISED_WORDS))
    splitter = SentenceSplitter(read_parameters(Path("punkt.whl"), text.language), text)
    forms, table = Shard(Path("clean.sentences"), Path("clean.counts")), Path("clean.terms")

    def work() -> None:
        write_shard(texts, splitter, *forms, text)
        if lemmas:
            choose_terms([forms], table, text, {}, {})
            apply_terms(forms, table, Path("terms.sentences"), Path("terms.counts"), text)

    return work


def _same_tokens(theirs: list[list[str]], name: str) -> bool:
    types = read_types(Path(f"{name}.counts")).to_pylist()
    batches = read_sentences(Path(f"{name}.sentences"), ["words"])
    ours = [[types[n] for n in words] for batch in batches for words in batch["words"].to_pylist()]
    return ours == [
        [t for t in tokens if t.isalnum() or any(map(str.isalnum, t))] for tokens in theirs
    ]


def tokenising() -> Iterator[str]:
    theirs, ours, clean = race([by_nltk], [by_typetoken], [clean_tokens, False])
    require(_same_tokens(theirs.result, "timed"), "tokens")
    yield row("tokenising, 1 million words, one core", theirs, clean)
    yield row("the same with `tokens: nltk`", theirs, ours)
    # Each round in fresh processes, since later ones would find the lexicon loaded.
    rounds = [race([by_nltk], [clean_tokens, True], rounds=1) for _ in range(3)]
    timings = (
        Timing([one.seconds[0] for one in each], peak_mb=max(one.peak_mb for one in each))
        for each in zip(*rounds, strict=True)
    )
    yield row("the same with lemmas", *timings)


def _check_share(share: int) -> int:
    splitter, tokenise, texts, words = inputs.splitter(), _nltk(), inputs.passages(), 0
    blocks = iter(lambda: list(itertools.islice(texts, 20_000)), [])
    for block in itertools.islice(blocks, share, None, CORES):
        write_shard(block, splitter, Path(f"{share}.sentences"), Path(f"{share}.counts"), NLTK)
        tokens = tokenise(block)
        require(_same_tokens(tokens, str(share)), f"tokens after {block[0][0][:60]!r}")
        words += sum(map(len, tokens))
    return words


def identical_tokens() -> Iterator[str]:
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(CORES) as pool:
        total = sum(pool.map(_check_share, range(CORES)))
    yield f"All {total:,} of NLTK's tokens in the corpus give the same words and sentences."


def reading() -> Callable[[], Any]:
    shards = inputs.shards("large")

    def work() -> None:
        for shard, types in shards:
            read_types(types)
            for _ in read_sentences(shard):
                pass

    work()
    return work


def sampler(corpus: str, words: int) -> Callable[[], Any]:
    from typetoken.corpus.sampling.sample import sample_shards

    given = Path("given-words.json")
    chosen = given if given.exists() and words == SAMPLED_WORDS else Path(f"{words}-words.json")
    if not chosen.exists():
        write_words(chosen, inputs.some_words(words, 2))

    def work() -> None:
        sample_shards(inputs.shards(corpus), chosen, Path("timed.sample"), 100, 1)

    work()  # loads the compiled code
    return work


def fetching() -> Callable[[], Any]:
    from typetoken.corpus.sampling.occurrences import Sample
    from typetoken.embeddings.states.plan import requested_sentences

    sample, shards = (
        Sample.read(Path("timed.sample")),
        [s.sentences for s in inputs.shards("large")],
    )
    return lambda: sum(map(len, requested_sentences(sample, np.arange(len(sample.hashes)), shards)))


def sampling() -> Iterator[str]:
    read, sampled, fetched = race(
        [reading], [sampler, "large", SAMPLED_WORDS], [fetching], rounds=5
    )
    yield row(f"sampling 100 contexts of {SAMPLED_WORDS:,} words, against reading", read, sampled)
    yield row(f"gathering those {fetched.result:,} sentences, against reading", read, fetched)
