"""Fonts for the letters that matplotlib's own font lacks."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

BUNDLED_FONT = "DejaVu Sans"  # it has the Latin, Greek and Cyrillic scripts
# By the first word of a letter's name in Unicode. Other scripts have a Noto font of their name.
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO", "IDEOGRAPHIC")


def _drawn_by(font: FT2Font, letters: set[str]) -> set[str]:
    return {letter for letter in letters if font.get_char_index(ord(letter))}


def _installed() -> Iterator[tuple[str, FT2Font]]:
    """The system's scalable fonts. matplotlib's cached list lacks those installed lately."""
    paths = font_manager.findSystemFonts()
    for path in sorted(paths, key=lambda path: ("Sans" not in path, "Regular" not in path, path)):
        with suppress(OSError, RuntimeError):  # a file that FreeType cannot read
            if (font := FT2Font(path)).scalable and "lastresort" not in path.lower():
                yield path, font


def fonts_for(text: str) -> tuple[list[str], set[str]]:
    """The families that draw the text between them, and the letters that none has."""
    letters = {sign for sign in text if unicodedata.category(sign)[0] in "LMN"}
    lacking = letters - _drawn_by(FT2Font(font_manager.findfont(BUNDLED_FONT)), letters)
    families = [BUNDLED_FONT]
    for path, font in _installed() if lacking else ():
        if drawn := _drawn_by(font, lacking):
            font_manager.fontManager.addfont(path)
            families.append(font.family_name)
            if not (lacking := lacking - drawn):
                break
    return families, lacking


def font_advice(letters: set[str]) -> str:
    """A note that names the fonts to install for these letters."""
    scripts = {
        unicodedata.name(letter, "symbols").replace("-", " ").split()[0] for letter in letters
    }
    fonts = sorted({f"Noto Sans {'CJK' if s in _EAST_ASIAN else s.title()}" for s in scripts})
    return (
        f"Some letters are drawn as boxes. Install the font {' and '.join(fonts)}, "
        "delete this figure's folder, and run again."
    )
