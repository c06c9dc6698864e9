"""The corpus's own lemmas and parts of speech, laid onto a block's tokens."""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from typetoken.corpus.documents import Tag
from typetoken.corpus.normalise import Normaliser, as_printed

# In the tag sets of Universal Dependencies, STTS and the Penn Treebank.
_NAME = re.compile(r"PROPN|NE|NNPS?|NP0?|NAM").fullmatch
_FUNCTION = re.compile(
    r"ADP|AUX|[CS]CONJ|DET|PART|PRON|INTJ|NUM|ART|AP[PZ].*|KO.*|P(?!UNC).+|V[AM].+|ITJ|CARD"
    r"|IN|DT|CC|CD|MD|TO|UH|W(?:DT|P|RB).?|EX|RP"
).fullmatch
_NO_LEMMA = re.compile(r"_?|<.*>|@.*@|--?").fullmatch
_LOOK_AHEAD = 200  # characters in which a tag's form must follow the last one


def tag_kinds(tag: Tag) -> tuple[bool, bool, bool]:
    """Whether it has a part of speech, that of a name, and that of a function word."""
    name = bool(_NAME(tag.pos))
    return tag.pos not in ("", "_"), name, not name and bool(_FUNCTION(tag.pos))


def tag_lemma(tag: Tag) -> str:
    """The lemma as a term, or nothing for a placeholder. Of alternatives, it takes the first."""
    first = tag.lemma.partition("|")[0].strip()
    return "_".join(first.split()) if not _NO_LEMMA(first) and any(map(str.isalnum, first)) else ""


def tags_by_offset(text: str, tags: Iterable[Tag], normalise: Normaliser) -> dict[int, Tag]:
    """Each tag under the offset of its form in the plain text."""
    tag_at, end = {}, 0
    for tag in tags:
        form = normalise.plain(as_printed(tag.form))
        if form and (start := text.find(form, end, end + _LOOK_AHEAD + len(form))) >= 0:
            tag_at[start], end = tag._replace(form=form), start + len(form)
    return tag_at


def tags_by_token(
    tags: Mapping[int, tuple[dict[int, Tag], int]], starts: np.ndarray, bounds: np.ndarray
) -> dict[int, Tag]:
    """Tags by token index. `tags` has each sentence's passage's tags, and its offset there."""
    offsets, edges = starts.tolist(), bounds.tolist()
    return {
        token: tag_at[shift + offsets[token]]
        for sentence, (tag_at, shift) in tags.items()
        for token in range(edges[sentence], edges[sentence + 1])
        if shift + offsets[token] in tag_at
    }
