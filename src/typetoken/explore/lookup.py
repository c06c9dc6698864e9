"""Looks up a word or a phrase in a finished study's corpus: its count and its sentences."""

from collections.abc import Mapping
from difflib import get_close_matches

from typetoken.config.base import Condition
from typetoken.core.errors import InputError
from typetoken.corpus.counts import read_counts
from typetoken.explore.concordance import drawn_contexts
from typetoken.explore.neighbours import neighbour_candidates
from typetoken.explore.query import Query, is_one_term
from typetoken.explore.search import Search, why_none
from typetoken.explore.sentences import Context, find_contexts
from typetoken.explore.study_files import StudyFiles
from typetoken.files.workspace import Workspace


class Lookup:
    def __init__(self, files: StudyFiles) -> None:
        self._files = files

    def count(self, word: str) -> int:
        if self._is_term(word):
            return self._counted(self._files.terms(word))
        search, query = Search(self._files.prepared), Query(word, self._files.terms)
        return sum(len(block.hits(query)) for block in search.blocks())

    def contexts(
        self,
        word: str,
        count: int,
        where: Mapping[str, Condition],
        documents: frozenset[str] | None,
    ) -> list[Context]:
        """`documents`, if given, are a group's that meet `where`."""
        files, chosen = self._files, where if documents is None else documents
        if documents == frozenset():
            raise InputError(why_none(word, files.shards, where))
        if self._is_term(word):
            word, seed, text = files.terms(word), files.config.seed, files.config.text_settings
            contexts = find_contexts(files.shards, [word], count, seed, text, chosen)[word]
        else:
            contexts = drawn_contexts(files.prepared, Query(word, files.terms), count, chosen)
        if contexts:
            return contexts
        if chosen and self.count(word):
            raise InputError(why_none(word, files.shards, where))
        raise self.unknown(word)

    def unknown(self, word: str) -> InputError:
        """Says why the word has no vector or no sentence."""
        if (count := self.count(word)) and " " in word:
            return InputError(
                f"The phrase '{word}' occurs {count:,} time(s), but has no vector. "
                "List it under 'phrases' in the config's 'text', and run again."
            )
        if count:
            return InputError(
                f"No model has a vector of '{word}', which occurs {count:,} time(s). "
                "Lower 'min_count', or add it to 'words'."
            )
        common = neighbour_candidates(self._files.existing(Workspace.COUNTS))
        in_other_case = [other for other in common if other.casefold() == word.casefold()]
        similar = in_other_case or get_close_matches(word, common, 1)
        advice = f" Did you mean '{similar[0]}'?" if similar else ""
        return InputError(f"'{word}' does not occur in the corpus.{advice}")

    def _is_term(self, word: str) -> bool:
        """Whether the study has counted it. Other phrases and patterns must be searched for."""
        return is_one_term(word, self._files.terms) or bool(self._counted(word))

    def _counted(self, term: str) -> int:
        return sum(read_counts(self._files.existing(Workspace.COUNTS), [term]).values())
