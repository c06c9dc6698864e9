"""The keys that say what counts as a word."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, TypeAdapter

from typetoken.config.base import Keys, Texts, Words, key

Language = Literal[
    "czech", "danish", "dutch", "english", "estonian", "finnish", "french", "german", "greek",
    "italian", "latin", "malayalam", "norwegian", "polish", "portuguese", "russian", "slovene",
    "spanish", "swedish", "turkish",
]  # fmt: skip


def _check_lemmas(value: Any) -> Any:
    try:
        return value if value == "given" else TypeAdapter(bool).validate_python(value)
    except ValueError:
        raise ValueError(f"write true, false or given, not {value!r}.") from None


def _check_merge(value: Any) -> Any:
    if not isinstance(value, dict | str):
        raise ValueError("write terms with their forms, like {Freiheit: [Libertät]}, or a path.")
    return {str(term): forms for term, forms in value.items()} if isinstance(value, dict) else value


TAGGED = ("german", "english", "dutch")  # there a form's neighbours decide its lemma


class TextOptions(Keys):
    tokens: Literal["words", "nltk"] = key(
        "With `words`, no punctuation sticks to a word. `nltk` gives the paper's tokens.", "words"
    )
    spelling: Literal["as-written", "modern"] = key(
        "With `modern`, German *Freyheit* and *Theil* count as *Freiheit* and *Teil*.", "as-written"
    )
    lemmas: Annotated[bool | Literal["given"], BeforeValidator(_check_lemmas)] = key(
        "With `true`, inflected forms count as one. `given` takes the corpus's own lemmas.",
        False,
    )
    merge: Annotated[dict[str, Texts] | str, BeforeValidator(_check_merge)] = key(
        "Terms with the forms that count as them, such as `{Freiheit: [Libertät]}`, or a table's "
        "path. It overrules the two keys above.",
        {},
    )
    phrases: Words = key(
        "Phrases that count as one term, such as `[bürgerliche Gesellschaft]`, or a file of them.",
        [],
    )
    historical: bool = key(
        "Read `Waſſer`, `Baͤr` and `ﬁnden` as `Wasser`, `Bär` and `finden`. GBERT knows none of "
        "the old signs.",
        True,
    )
    dehyphenate: bool = key(
        "[Join words](data.md#broken-words) that are broken at the end of a line or page, such as "
        "`Gar-` and `ten`. Breaks that TEI or ALTO mark as such are always joined.",
        True,
    )
    lowercase: bool = key("Put everything in lower case.", False)
    abbreviations: Texts = key(
        "More words whose full stop ends no sentence, such as `[Thlr., Ew.]`.", []
    )


class TextSettings(TextOptions):
    """The text options with the study's language."""

    language: Language = "german"

    @property
    def has_terms(self) -> bool:
        """Whether a term may be anything but a word as it is written."""
        return bool(self.spelling == "modern" or self.lemmas or self.merge or self.phrases)

    @property
    def for_tokens(self) -> "TextSettings":
        """The settings that tokenising depends on, so that other changes reuse the shards."""
        options = self.model_dump(exclude={"spelling", "lemmas", "merge", "phrases"})
        return TextSettings(**options, lemmas="given" if self.lemmas == "given" else False)


class LeaveOut(Keys):
    function_words: bool = key(
        "Articles, pronouns, prepositions, interjections and the like.", False
    )
    names: bool = key("Names of people and places.", False)
    words: Words = key("Further words, or a file of them.", [])
