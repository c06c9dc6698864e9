"""What all figures and tables of the report share."""

import pandas as pd
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.image import imread
from matplotlib.text import Text

from typetoken.report.drawing import (
    BUNDLED_FONT,
    draw_and_save,
    fonts_for,
    label_boxes,
    legend_above,
    panels,
)

MALAYALAM, CHINESE = "മലയാളം", "自由"


def bars(*labels):
    figure, (panel,) = panels(1, 1, 1)
    panel.barh(labels, 1, color="white")
    return figure, pd.DataFrame({"word": labels})


def write_font(path, letters):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 0))
    pen.lineTo((250, 700))
    pen.closePath()
    glyphs, font = dict.fromkeys([".notdef", "wedge"], pen.glyph()), FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(letter): "wedge" for letter in letters})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (600, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Wedges", "styleName": "Regular", "psName": "Wedges"})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return str(path)


def notes(figure):
    return [text.get_text() for text in figure.findobj(Text) if "Install" in text.get_text()]


def test_latin_greek_and_cyrillic_need_no_other_font():
    assert fonts_for("řůőąğışåøæñçſẞ č ž õ ἀλήθεια ώ свобода ё") == ([BUNDLED_FONT], set())


def test_a_figure_takes_an_installed_font_or_names_one(tmp_path, monkeypatch):
    installed = [tmp_path / "broken.ttf"]
    installed[0].write_text("no font")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: list(map(str, installed)))
    figure, _ = draw_and_save(lambda: bars(MALAYALAM, CHINESE), tmp_path, "without")
    assert "the font Noto Sans CJK and Noto Sans Malayalam," in notes(figure)[0]
    installed.append(write_font(tmp_path / "wedges.ttf", MALAYALAM + CHINESE))
    figure, _ = draw_and_save(lambda: bars(MALAYALAM, CHINESE), tmp_path, "with")
    assert notes(figure) == []
    assert [b"Wedges" in (tmp_path / f"{n}.pdf").read_bytes() for n in ("without", "with")] == [
        False,
        True,
    ]


def test_a_links_box_holds_the_ink_of_its_word(tmp_path):
    figure, _ = draw_and_save(lambda: bars("Freiheit", "guter Rat", "(mean)"), tmp_path, "bars")
    ink = imread(tmp_path / "bars.png")[..., 0] < 0.5
    places = label_boxes({"Freiheit", "guter_Rat"}, figure)
    assert [place["word"] for place in places] == ["Freiheit", "guter_Rat"]
    for place in places:
        top, left = place["top"] * len(ink) / 100, place["left"] * ink.shape[1] / 100
        bottom, right = (
            top + place["height"] * len(ink) / 100,
            left + place["width"] * ink.shape[1] / 100,
        )
        line = ink[round(top) - 8 : round(bottom) + 8, : round(right) + 3]
        assert (
            ink[round(top) : round(bottom), round(left) : round(right)].sum()
            > 0.95 * line.sum()
            > 0
        )


def test_a_legend_has_a_group_whose_name_starts_with_an_underscore():
    figure, (panel,) = panels(1, 1, 1)
    panel.axvline(0)
    panel.errorbar([0], [0], [1])
    for name in ("_x", "y"):
        panel.plot([0], [0], label=name)
    legend_above(figure, panel)
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["_x", "y"]
