"""NLTK's Punkt sentence splitter, with short cuts for the cases that need no statistics."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

from typetoken.config.text import TextSettings
from typetoken.corpus.tokens.clean import Abbreviations
from typetoken.files.inputs import InputFile

_TABLES = ("ABBREV_TYPES", "SENT_STARTERS", "COLLOCATIONS")
# Of the large last table, on which Python's own parser would spend a second in each job.
_ENTRY = re.compile(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"):(\d+),""")
_OPENERS = "\"'([»«„“‚‘›‹"
_CLOSERS = "\"')]}‘’“”«»"
# A word of letters and one stop, then a space and more text, or a closing quote or bracket.
_PLAIN_END = re.compile(rf"[»«“\"(]?([^\W\d_]{{2,}})([.?!])(?: \S|[{re.escape(_CLOSERS)}]$)")


def read_parameters(wheel: Path, language: str) -> PunktParameters:
    """Punkt's tables. The wheel has them as Python literals, which are parsed and never run."""
    if language == "latin":  # it has none, so only the listed abbreviations serve
        return PunktParameters()
    with InputFile(wheel, f"punkt/data/{language}.py").open() as stream:
        small, _, large = stream.read().decode().partition("\nORTHO_CONTEXT = ")
    parameters = PunktParameters()
    for quoted, flags in _ENTRY.findall(large):
        word = ast.literal_eval(quoted) if "\\" in quoted else quoted[1:-1]
        parameters.ortho_context[word] = int(flags)
    for line in ast.parse(small).body:
        if isinstance(line, ast.Assign) and (name := ast.unparse(line.targets[0])) in _TABLES:
            literal = line.value.args[0] if isinstance(line.value, ast.Call) else line.value
            getattr(parameters, name.lower()).update(ast.literal_eval(literal))
    return parameters


class SentenceSplitter(PunktSentenceTokenizer):  # type: ignore[misc]
    """Splits exactly as NLTK does, except after the abbreviations that `text` asks for."""

    def __init__(self, parameters: PunktParameters, text: TextSettings | None = None) -> None:
        self._common = Abbreviations(text) if text and text.tokens == "words" else None
        listed = text.abbreviations if text else ()
        parameters.abbrev_types.update(word.lower().removesuffix(".") for word in listed)
        super().__init__(parameters)
        self._doubtful = parameters.abbrev_types | {first for first, _ in parameters.collocations}
        self._has_break = lru_cache(maxsize=1 << 16)(super().text_contains_sentbreak)
        self._candidate = self._lang_vars.period_context_re()
        self._closing = self._lang_vars.re_boundary_realignment

    def split(self, text: str) -> list[str]:
        """The sentences of a line that has no space at either end."""
        if not self._candidate.search(text):
            return [text]
        sentences: list[str] = []
        start = 0
        breaks = list(self._breaks(text))
        limits = [end for end, _ in breaks[1:]] + [len(text)]
        for (end, following), limit in zip(breaks, limits, strict=False):
            closing = self._closing.match(text, following, limit)
            if closing:  # a closing quote or bracket belongs to the sentence before it
                end, following = following + len(closing.group().rstrip()), closing.end()
            sentences.append(text[start:end])
            start = following
        sentences.append(text[start:])
        return [sentence for sentence in sentences if sentence]

    def _breaks(self, text: str) -> Iterator[tuple[int, int]]:
        """Where a sentence ends, and where the next one starts."""
        for match, context in self._candidates(text):
            if self._is_abbreviation(text, match):
                continue
            plain = _PLAIN_END.match(context)
            sure = plain and plain[1].lower() not in self._doubtful
            if sure or self._has_break(context):
                yield match.end(), match.start("next_tok") if match["next_tok"] else match.end()

    def _is_abbreviation(self, text: str, stop: re.Match[str]) -> bool:
        if not self._common or stop[0] != "." or not stop["next_tok"]:
            return False
        before = text[max(stop.start() - 12, 0) : stop.start()].rpartition(" ")[2]
        return self._common.continues(before.lstrip(_OPENERS))

    def _candidates(self, text: str) -> Iterator[tuple[re.Match[str], str]]:
        """Each possible end with the words round it; of several in one word, the last."""
        word_start = word_end = 0
        held = None
        # At once, or NLTK's time limit on the search would count the work between the matches.
        for match in list(self._candidate.finditer(text)):
            stop = match.start()
            space = max(text.rfind(" ", word_end, stop), text.rfind("\t", word_end, stop))
            start = space + 1 if space > word_end else word_start
            if held and word_end <= start:
                yield held, text[word_start : held.end()] + held["after_tok"]
            held, word_start, word_end = match, start, stop
        if held:
            yield held, text[word_start : held.end()] + held["after_tok"]
