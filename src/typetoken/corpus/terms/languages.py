"""What is listed for each language: its code in the lemmatiser, closed classes and titles."""

import tomllib
from pathlib import Path

CODES = {
    "czech": "cs", "danish": "da", "dutch": "nl", "english": "en", "estonian": "et",
    "finnish": "fi", "french": "fr", "german": "de", "greek": "el", "italian": "it",
    "latin": "la", "malayalam": "ml", "norwegian": "nb", "polish": "pl", "portuguese": "pt",
    "russian": "ru", "slovene": "sl", "spanish": "es", "swedish": "sv", "turkish": "tr",
}  # fmt: skip

_GERMAN_STEMS = "ein kein mein dein sein ihr unser unsr euer eur dies jen jed manch solch welch all"
_GERMAN_ARTICLES = (
    "der die das des dem den am im vom zum zur beim ins ans aufs fürs durchs ums viel"
)
# Words that stand before a common noun, but seldom before a name.
GERMAN_DETERMINERS = frozenset(_GERMAN_ARTICLES.split()).union(
    stem + end for stem in _GERMAN_STEMS.split() for end in ("", "e", "em", "en", "er", "es")
)

_CLASSES = tomllib.loads(Path(__file__).with_name("word_classes.toml").read_text(encoding="utf-8"))


def _listed(word_class: str) -> dict[str, frozenset[str]]:
    return {name: frozenset(lists.get(word_class, "").split()) for name, lists in _CLASSES.items()}


DETERMINERS = _listed("determiners") | {"german": GERMAN_DETERMINERS}
FUNCTION_WORDS = {name: words | DETERMINERS[name] for name, words in _listed("function").items()}
DIVINE = _listed("divine")

# Cast lists and address use these like names, without an article.
_TITLES = """
gott herr frau fräulein jungfer madame madam mamsell mademoiselle monsieur mama papa vater mutter
sohn tochter bruder schwester onkel tante vetter kind meister doktor professor pastor pater graf
gräfin baron baronin prinz prinzessin fürst fürstin herzog herzogin könig königin kaiser ritter
ihro muhme base mylord mylady ew. st. fru junker hauptmann major oberst general leutnant
majestät exzellenz sire don donna
god lord lady sir mr mrs miss king queen prince princess duke duchess earl captain doctor father
mother first second third
"""
TITLES = frozenset(_TITLES.split())
