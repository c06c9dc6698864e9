"""Terms against the lemmas of treebanks.

    python -m benchmarks.lemmas de_gsd-ud-dev.conllu.gz en_ewt-ud-dev.conllu.gz …

A half of a file is read as a corpus of its own, from its plain sentences. Settings are chosen on
the first halves; `--half second` is for the figures in the manual.
"""

import argparse
import gzip
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import conllu
from nltk.tokenize.punkt import PunktParameters

from typetoken.config.text import TextSettings
from typetoken.corpus.documents import Passage
from typetoken.corpus.normalise import Normaliser
from typetoken.corpus.shards import Shard, read_sentences, read_types
from typetoken.corpus.terms.apply import apply_terms
from typetoken.corpus.terms.choose import choose_terms
from typetoken.corpus.terms.languages import CODES
from typetoken.corpus.tokens.punkt import SentenceSplitter
from typetoken.corpus.tokens.tokenise import write_shard


class Outcome(NamedTuple):
    form: str
    lemma: str  # the treebank's; it may give several, parted by a bar
    term: str  # empty if the text is divided into other words

    @property
    def reaches_lemma(self) -> bool:
        return self.term.lower() in self.lemma.lower().split("|")

    @property
    def is_moved_wrongly(self) -> bool:
        return not self.reaches_lemma and self.term.lower() not in ("", self.form.lower())


class _WholeLines(SentenceSplitter):
    def split(self, text: str) -> list[str]:
        return [text]


def _terms(lines: Sequence[str], text: TextSettings) -> Iterator[dict[tuple[int, int], str]]:
    """For each line, the term at each offset and length."""
    with TemporaryDirectory() as folder:
        forms, terms = (Shard(Path(folder, n), Path(folder, f"{n}.counts")) for n in "ft")
        passages, table = (Passage(line, "{}") for line in lines), Path(folder, "table")
        write_shard(passages, _WholeLines(PunktParameters()), *forms, text)
        choose_terms([forms], table, text, {}, {})
        apply_terms(forms, table, *terms, text)
        names = read_types(terms.types).to_pylist()
        for row in (row for batch in read_sentences(terms.sentences) for row in batch.to_pylist()):
            spans = zip(row["starts"], row["lengths"], strict=True)
            yield dict(zip(spans, (names[number] for number in row["words"]), strict=True))


def outcomes(treebank: Path, half: str) -> Iterator[Outcome]:
    """Those of the nouns, verbs and adjectives. The file's name starts with its language's code."""
    language: Any = next(name for name, code in CODES.items() if treebank.name[:2] == code)
    text = TextSettings(language=language, lemmas=True)
    normalise = Normaliser(text)
    sentences = conllu.parse(gzip.decompress(treebank.read_bytes()).decode())
    middle = len(sentences) // 2
    sentences = sentences[:middle] if half == "first" else sentences[middle:]
    lines = [normalise(sentence.metadata["text"]) for sentence in sentences]
    for sentence, line, term_at in zip(sentences, lines, _terms(lines, text), strict=True):
        end, contracted = 0, range(0)
        for word in sentence:
            if isinstance(word["id"], tuple) and word["id"][1] == ".":  # it is not in the text
                continue
            form = normalise(word["form"])
            if word["id"] in contracted and not line.startswith(form, end):  # the de of du
                continue
            start = line.find(form, end)
            if isinstance(word["id"], tuple):
                contracted, end = range(word["id"][0], word["id"][2] + 1), start
                continue
            end = start + len(form) if start >= 0 else end
            if word["upos"] in ("NOUN", "VERB", "ADJ"):
                yield Outcome(form, normalise(word["lemma"]), term_at.get((start, len(form)), ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="+", type=Path)
    parser.add_argument("--half", choices=["first", "second"], default="first")
    parser.add_argument("--list", type=int, default=0, help="so many of the commonest faults")
    options = parser.parse_args()
    for treebank in options.treebanks:
        words = list(outcomes(treebank, options.half))
        wrong = Counter(word for word in words if word.is_moved_wrongly)
        missed = Counter(word for word in words if not word.reaches_lemma) - wrong
        apart = sum(not word.term for word in words)
        print(
            f"{treebank.name}: of {len(words):,} words, {wrong.total() / len(words):.2%} go to "
            f"another term, and {1 - (wrong + missed).total() / len(words):.2%} reach their lemma; "
            f"{apart / len(words):.2%} are divided otherwise."
        )
        for faults in (wrong, missed) if options.list else ():
            listed = faults.most_common(options.list)
            print(*(f"{w.form}>{w.term}({w.lemma}){n}" for w, n in listed), end="\n\n")


if __name__ == "__main__":
    main()
