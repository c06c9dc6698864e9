"""Where print has spaces, for corpora that list their tokens without them."""

import re
from collections.abc import Container, Sequence

_OPENING = frozenset("([{¿¡")
_CLOSING = re.compile(r"[.,;:!?)\]}…]+|['’]\w{1,2}|n['’]t")
_ELIDED = re.compile(r"(?:[cdjlmnst]|\w*qu|un|(?:a|da|de|ne|su|que)ll)['’]", re.I)
_GUILLEMETS = {"»": "double", "«": "double", "›": "single", "‹": "single"}
_CLOSED_BY = {
    "„": '“”"', "‚": "‘’'", "“": "”", "‘": "’", "”": "”", "’": "", '"': '"', "'": "'", "``": "''",
    "''": "''",
}  # fmt: skip


class Spacing:
    """Puts spaces between tokens, and remembers open quotes from one sentence to the next."""

    def __init__(self) -> None:
        self._open: list[str] = []
        self._opening: dict[str, str] = {}  # a text's first guillemet shows which way they point

    def end_paragraph(self) -> None:
        self._open.clear()

    def before(self, tokens: Sequence[str]) -> list[str]:
        """A space or nothing for each token."""
        spaces, glued = [], True
        for index, token in enumerate(tokens):
            if token.isalnum():
                closes = opens = False
            elif kind := _GUILLEMETS.get(token):
                closes = not (opens := self._opening.setdefault(kind, token) == token)
            elif token in _CLOSED_BY:
                opens = not (closes := self._closes(token, tokens[index + 1 : index + 2]))
            else:
                closes = bool(_CLOSING.fullmatch(token))
                opens = token in _OPENING or bool(_ELIDED.fullmatch(token))
            spaces.append("" if glued or closes else " ")
            glued = opens
        return spaces

    def _closes(self, quote: str, following: Sequence[str]) -> bool:
        if self._open and quote in _CLOSED_BY[self._open[-1]]:
            self._open.pop()
            return True
        if quote == "’" or not following or following[0] in ",.;:!?":
            return True
        self._open = [*self._open[-3:], quote]
        return False

    def printed(self, tokens: Sequence[str], glued: Container[int] = ()) -> str:
        """`glued` has the indexes of tokens that are known to follow without a space."""
        spaces = ("" if n in glued else space for n, space in enumerate(self.before(tokens)))
        return "".join(map(str.__add__, spaces, tokens))
