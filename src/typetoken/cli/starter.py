"""The config that `init` writes, for the language that is named or that the texts are in."""

import itertools
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import jinja2
import regex

from typetoken.config.sources import Reading
from typetoken.config.text import TextSettings
from typetoken.core.errors import InputError
from typetoken.corpus.reading.odd_words import odd_words
from typetoken.corpus.reading.reader import CorpusReader
from typetoken.corpus.terms.languages import FUNCTION_WORDS
from typetoken.evaluation.testsets.catalogue import read_catalogue
from typetoken.runner.launch import ROOT

# Each has safetensors weights and has been run. The multilingual one knows all of the languages.
ENCODERS = {
    "german": ("gbert", "deepset/gbert-base"),
    "english": ("bert", "google-bert/bert-base-uncased"),
}
MULTILINGUAL = ("mbert", "google-bert/bert-base-multilingual-cased")

FILES_SAMPLED, WORDS_SAMPLED, WORDS_PER_VOTE = 20, 100_000, 500
# Of running text in a language, its function words are a fifth or more, and its different ones
# many. A few words of another language may be as common there, but only a few.
LEAST_SHARE, LEAST_DIFFERENT = 0.08, 5
_WORDS = regex.compile(r"[\p{L}\p{M}]+").findall
ASK_FOR_IT = "Name it, as in 'typetoken init --language french'."


def starter_config(texts: str, language: str, on_cluster: bool = False) -> str:
    catalogue = read_catalogue(ROOT / "resources/catalogue.yaml")[0]
    testsets = {
        name: entry
        for name, entry in catalogue.items()
        if entry.usual and entry.language == language and name not in entry.aliases
    }
    encoder, model = ENCODERS.get(language, MULTILINGUAL)
    template = Path(__file__).with_name("starter.yaml.jinja").read_text(encoding="utf-8")
    return jinja2.Template(template, trim_blocks=True, keep_trailing_newline=True).render(
        texts=json.dumps(texts, ensure_ascii=False),
        language=language,
        testsets=testsets,
        encoder=encoder,
        model=model,
        on_cluster=on_cluster,
    )


def language_of(files: Sequence[str]) -> tuple[str, float]:
    """The language of most passages from the start of some of the files, and their share."""
    try:
        passages = [(_likeliest_language(words), words) for words in _sampled_passages(files)]
    except InputError as error:
        raise InputError(f"{error}\nSo their language is unknown. {ASK_FOR_IT}") from None
    votes = Counter(language for language, _ in passages if language).most_common(2)
    for language, count in votes[:1]:
        words = Counter(word for voted, words in passages if voted == language for word in words)
        # A language that typetoken lacks has function words in common with its neighbours.
        if 2 * count > len(passages) and not any(odd_words(words, language)):
            return language, count / len(passages)
    names = " and ".join(language.title() for language, _ in votes)
    mixed = f": parts look like {names}" if votes[1:] else ""
    raise InputError(f"The language of the texts is not clear{mixed}. {ASK_FOR_IT}")


def _sampled_passages(files: Sequence[str]) -> Iterator[list[str]]:
    chosen = files[:: -(-len(files) // FILES_SAMPLED)]
    for file in chosen:
        passages = CorpusReader(Reading(), TextSettings()).passages([Path(file)])
        words = (word for passage in passages for word in _WORDS(passage.text))
        sample = itertools.islice(words, WORDS_SAMPLED // len(chosen))
        while passage := list(itertools.islice(sample, WORDS_PER_VOTE)):
            yield passage


def _likeliest_language(words: list[str]) -> str:
    """The one with most function words among them, or "" if none stands out."""
    counts = Counter(map(str.lower, words))
    (language, most), (_, second) = Counter(
        {
            name: sum(counts[word] for word in closed & counts.keys())
            for name, closed in FUNCTION_WORDS.items()
        }
    ).most_common(2)
    different = len(FUNCTION_WORDS[language] & counts.keys())
    is_clear = most > max(second, LEAST_SHARE * len(words)) and different >= LEAST_DIFFERENT
    return language if is_clear else ""
