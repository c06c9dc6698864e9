"""Where a quotation is cut."""

from rich.cells import cell_len

from typetoken.cli.replies import _aligned_lines
from typetoken.explore.text.concordance import Line
from typetoken.explore.text.contexts import Context

SIDE = "Die Freiheit, die ich meine, geht's Herz-Jesu Kindern ohnehin unbeschadet voran"


def test_a_quotation_is_cut_between_words():
    context = Context(f"{SIDE} Ehre {SIDE}", len(SIDE) + 1, len(SIDE) + 5, {})
    for characters in range(1, len(SIDE) + 3):
        before, after = context.around(characters)
        assert set(f"{before} {after}".split()) <= {*SIDE.split(), "…"}
        is_cut = characters <= len(SIDE)
        assert (before.startswith("…"), after.endswith("…")) == (is_cut, is_cut)
        assert characters - len(" unbeschadet") <= len(after.removesuffix(" …")) <= characters


def test_a_text_without_spaces_is_cut_at_a_stop_if_it_has_one():
    assert Context("自由是好的，我们都爱它", 0, 2, {}).around(7) == ("", "是好的 …")
    assert Context("自由是好的我们都爱它", 0, 2, {}).around(4) == ("", "是好的我 …")


def test_a_concordance_line_is_cut_between_words():
    side = f"{SIDE} 自由 自由 x"
    line = Line(f"{side} ", f" {side}", Context("Ehre", 0, 4, {}))
    for columns in range(60, 140):
        (text,) = _aligned_lines([line], columns)
        assert set(text.partition("│")[0].split()) <= {*side.split(), "Ehre"}
        assert cell_len(text) <= columns
