"""What the config says about terms, with its files read."""

import re
from pathlib import Path

from typetoken.config.schema import Config
from typetoken.config.sources import Source
from typetoken.core.errors import InputError
from typetoken.corpus.normalise import Normaliser
from typetoken.corpus.reading.user_tables import read_merges
from typetoken.corpus.terms.table import as_key
from typetoken.corpus.tokens.clean import words_in
from typetoken.evaluation.testsets.tables import read_word_list
from typetoken.files.inputs import InputFile
from typetoken.sources.locate import Locator


class TermsPlan:
    def __init__(self, config: Config, locator: Locator) -> None:
        self._text, self._locator = config.text_settings, locator
        self._normalise = Normaliser(self._text)
        self.merged = self._merged()
        self.phrases = self._phrases()
        words = self._words(config.leave_out.words, "leave_out, words")
        self.leave_out = config.leave_out.model_copy(update={"words": words})
        self.leaves_out = bool(words or self.leave_out.names or self.leave_out.function_words)

    def _file(self, path: str, key: str) -> InputFile:
        located = self._locator.locate_one(Source(path=path), f"config, {key}")
        return InputFile(Path(located.path), language=self._text.language)

    def _words(self, given: list[str] | str, key: str) -> list[str]:
        return read_word_list(self._file(given, key)) if isinstance(given, str) else given

    def _words_in(self, key: str) -> list[str]:
        return words_in(key.replace("_", " "), self._text)

    def _merged(self) -> dict[str, str]:
        """Each form's term. A term counts as itself."""
        given = self._text.merge
        merges = read_merges(self._file(given, "text, merge")) if isinstance(given, str) else given
        terms: dict[str, str] = {}
        for name, forms in merges.items():
            term, *keys = (as_key(self._normalise(word)) for word in (name, *forms))
            for form in (term, *keys):
                if terms.setdefault(form, term) != term:
                    raise InputError(
                        f"config, text, merge: '{form}' counts as both '{terms[form]}' and "
                        f"'{term}'. Keep one."
                    )
        return terms

    def _phrases(self) -> dict[str, str]:
        """Each run of words, joined by `_`, with its term."""
        phrases = {}
        for phrase in self._words(self._text.phrases, "text, phrases"):
            key = as_key(self._normalise(phrase))
            if len(words := self._words_in(key)) < 2 or re.search(r"[,;:!?]", key):
                raise InputError(
                    f"config, text, phrases: '{phrase}' is no phrase. Give two or more words, "
                    "without punctuation."
                )
            phrases["_".join(words)] = self.merged.get(key, key)
        several = {form: term for form, term in self.merged.items() if "_" in form}
        return phrases | {"_".join(self._words_in(form)): term for form, term in several.items()}
