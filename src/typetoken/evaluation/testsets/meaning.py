"""Test sets of meaning: published ratings and questions, and questions that are made by rule."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from statistics import quantiles
from typing import Any

import lxml.html

from typetoken.core.errors import InputError, located_at
from typetoken.core.hashing import seeded_rank
from typetoken.evaluation.tasks.task import Item
from typetoken.evaluation.testsets.recipe import Ingredients, members
from typetoken.evaluation.testsets.tables import read_items
from typetoken.files.inputs import InputFile
from typetoken.files.spreadsheets import parse_number
from typetoken.files.tables import Row, read_rows
from typetoken.files.text import read_lines

# Schm280 is published in lower case. All its words are nouns or names but these (model-labelled).
_SCHM_SPELLINGS = {"fbi": "FBI", "opec": "OPEC", "spring": "Sprung"} | {
    word: word
    for word in (
        "amerikanisch", "dumm", "ficken", "flüssig", "fünf", "heilig", "japanisch", "schlau",
        "trinken", "vorhergehend", "vorhergend",
    )
}  # fmt: skip

Distance = Callable[[str, str], float]

_BRACKETS = re.compile(r"\([^()]*\)")
_USAGE_LABEL = re.compile(r"\([^()]*\):?|\b(?:\d+|[a-z])[.)](?=\s)")


def table(given: Ingredients) -> list[Item]:
    return read_items(given.source, given.task)


def _under_headers(file: InputFile, *names: str) -> list[Row] | None:
    """Each row's cells in these columns. None if the table lacks one of them."""
    rows = read_rows(file)
    if not rows or not set(names) <= set(rows[0].cells):
        return None
    columns = [rows[0].cells.index(name) for name in names]
    return [Row(n, [cells[c] if c < len(cells) else "" for c in columns]) for n, cells in rows[1:]]


def men(given: Ingredients) -> list[Item]:
    if (rows := _under_headers(given.source, "g1", "g2", "score")) is None:
        return table(given)
    items = []
    for line, (first, second, score) in rows:
        with located_at(f"{given.source}, line {line}"):
            items.append(Item((first, second), parse_number(score)))
    return items


def multisimlex(given: Ingredients) -> list[Item]:
    """Concepticon's table has a concept a row, which lists its pairs with their words and scores.

    Any other table is read as one of pairs.
    """
    language = given.source.language.upper()
    names = ("SIMLEX_IDS", language, f"{language}_IN_SOURCE", f"{language}_SCORE")
    if (rows := _under_headers(given.source, *names)) is None:
        return table(given)
    pairs: dict[str, dict[str, tuple[str, float]]] = defaultdict(dict)
    for line, (places, concept, rated, scores) in rows:
        if not rated:  # the language has no translation
            continue
        # Spaces part the words, but also those of a phrase. The concept names each wording once.
        first, _, others = concept.removesuffix(")").partition(" (")
        wordings = {concept, first.strip(), *map(str.strip, others.split("/"))} - {""}
        words = re.findall("|".join(map(re.escape, sorted(wordings, key=len)[::-1])), rated)
        with located_at(f"{given.source}, line {line}"):
            if not len(places.split()) == len(words) == len(scores.split()):
                raise InputError("its pairs, words and scores differ in number. Get it again.")
            for place, word, score in zip(places.split(), words, scores.split(), strict=True):
                pair, _, position = place.partition(":")
                pairs[pair][position] = word, parse_number(score)
    whole = (pair for pair in pairs.values() if pair.keys() == {"1", "2"})
    return [Item((pair["1"][0], pair["2"][0]), pair["1"][1]) for pair in whole]


def schm280(given: Ingredients) -> list[Item]:
    lines = _entries(given)
    if lines and re.fullmatch(r"\w+-\w+\t\S+", lines[0][1]):
        items = []
        for number, line in lines:
            with located_at(f"{given.source}, line {number}"):
                if not (match := re.fullmatch(r"(\w+)-(\S+)\s+(\S+)", line)):
                    raise InputError("expected word-word, tab, score.")
                items.append(Item((match[1], match[2]), parse_number(match[3])))
    else:
        items = table(given)
    return [item.mapped(_recased) for item in items]


def toefl(given: Ingredients) -> list[Item]:
    items = []
    for number, line in _entries(given):
        if len(words := line.split()) != 5:
            raise InputError(
                f"{given.source}, line {number}: expected a cue, its answer and 3 distractors, "
                f"but found {len(words)} words."
            )
        items.append(Item(tuple(words)))
    return items


def _entries(given: Ingredients) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, read_lines(given.source)), 1)
    return [(number, line) for number, line in lines if line and not line.startswith(":")]


def _recased(word: str) -> str:
    return _SCHM_SPELLINGS.get(word, word.capitalize()) if word.islower() else word


def frequency_distance(counts: Mapping[str, int]) -> Distance:
    return lambda a, b: math.log(max(counts[a], counts[b]) / min(counts[a], counts[b]))


def from_entries(
    entries: Sequence[set[str]], usable: Container[str], distance: Distance
) -> list[Item]:
    """Duden's recipe. A cue is in more than two entries and has two synonyms that stand in no
    entry without it. Its answer is one of those.

    The four distractors share an entry with a synonym but not with the cue. Of each kind those
    nearest to the cue are taken, and the first in the alphabet on a tie.
    """
    entries_of = defaultdict(list)
    for entry in entries:
        for word in entry:
            entries_of[word].append(entry)
    items = []
    for cue in sorted(word for word in entries_of if len(entries_of[word]) > 2 and word in usable):
        synonyms = set().union(*entries_of[cue])
        loyal = {word for word in synonyms - {cue} if all(cue in e for e in entries_of[word])}
        further = set().union(*(e for word in synonyms for e in entries_of[word])) - synonyms
        answers, distractors = (
            sorted((distance(cue, word), word) for word in kind if word in usable)
            for kind in (loyal, further)
        )
        if answers and len(loyal) >= 2 and len(distractors) >= 4:
            items.append(Item((cue, *(word for _, word in [answers[0], *distractors[:4]]))))
    return items


def from_ratings(given: Ingredients) -> list[Item]:
    """The most similar quarter of rated pairs, each with three distractors from the same list.

    Distractors have the answer's case, are nearest to it in frequency, and are rated with neither
    the cue nor the answer.
    """
    pairs = read_items(given.source, "similarity")
    ratings = [float(pair.label or 0) for pair in pairs]
    threshold = quantiles(ratings, n=4, method="inclusive")[-1] if len(ratings) > 1 else ratings[0]
    rated_with: dict[str, set[str]] = defaultdict(set)
    for pair in pairs:
        for word in pair.words:
            rated_with[word].update(pair.words)
    pool = [word for word in rated_with if word in given.counts]
    distance = frequency_distance(given.counts)
    items = []
    for ((cue, answer), _), rating in zip(pairs, ratings, strict=True):
        if rating < threshold or cue == answer or not {cue, answer} <= given.counts.keys():
            continue
        related = rated_with[cue] | rated_with[answer]
        others = sorted(
            (distance(answer, word), seeded_rank(given.seed, cue, word), word)
            for word in pool
            if word not in related and word[0].isupper() == answer[0].isupper()
        )
        if len(others) >= 3:
            items.append(Item((cue, answer, *(word for *_, word in others[:3]))))
    return items


def openthesaurus_entries(given: Ingredients) -> list[set[str]]:
    """Single words only, without labels such as (ugs.)."""
    synsets = []
    for line in read_lines(given.source):
        if line.startswith("#"):
            continue
        line = _BRACKETS.sub("", _BRACKETS.sub("", unicodedata.normalize("NFC", line)))
        words = {term for term in map(str.strip, line.split(";")) if term.isalpha()}
        if len(words) > 1:
            synsets.append(words)
    return synsets


def openthesaurus_questions(given: Ingredients) -> list[Item]:
    entries = openthesaurus_entries(given)
    return from_entries(entries, given.counts, frequency_distance(given.counts))


def duden_entries(given: Ingredients) -> list[set[str]]:
    """Each headword with its synonyms; single words only."""
    synsets: list[set[str]] = []
    skipping = True
    parser = lxml.html.HTMLParser(encoding="utf-8")
    for page in members(given.source, r"/OEBPS/Text/[^/]+html?$", "an EPUB's OEBPS/Text"):
        markup = unicodedata.normalize("NFC", "\n".join(read_lines(page))).encode()
        for paragraph in lxml.html.fromstring(b"<div>" + markup, parser=parser).iter("p"):
            opens_with_tag = len(paragraph) and not (paragraph.text or "").strip()
            if opens_with_tag and paragraph[0].tag == "span" and "blue1" in paragraph[0].classes:
                headword = paragraph.text_content().strip()
                skipping = headword[:1].isdigit()  # one of several words of one spelling
                synsets += [] if skipping else [_words(paragraph[0].text_content())]
            elif not skipping and "noindent" in paragraph.classes and _lists_synonyms(paragraph):
                synsets[-1] |= _words(paragraph.text_content())
    return [entry for entry in synsets if len(entry) > 1]


def _lists_synonyms(paragraph: Any) -> bool:
    """Bold, small or raised type marks numbered senses, usage and cross-references."""
    return not any(child.tag in ("b", "small", "sup") for child in paragraph)


def _words(text: str) -> set[str]:
    terms = re.split("[,;]", _USAGE_LABEL.sub("", text.replace("\u00ad", "")))
    return {word for term in terms if (word := term.strip().removesuffix(".")).isalpha()}


def _directions(file: InputFile) -> dict[str, list[float]]:
    """Each word's four affective norms, scaled to length 1."""
    directions = {}
    for index, (line, (word, *cells)) in enumerate(read_rows(file)):
        try:
            values = [parse_number(cell) for cell in cells]
            if len(values) != 4:
                raise InputError(f"expected a word and 4 norms, but found {len(values)}.")
        except InputError as error:
            if index == 0:  # the header
                continue
            raise InputError(f"{file}, line {line}: {error}") from None
        if length := math.hypot(*values):
            directions[unicodedata.normalize("NFC", word)] = [value / length for value in values]
    return directions


def duden_questions(given: Ingredients) -> list[Item]:
    norms = _directions(given.files["norms"])
    return from_entries(duden_entries(given), norms, lambda a, b: math.dist(norms[a], norms[b]))
