"""The templates' environment, for the report and for the pages of `typetoken explore`."""

from pathlib import Path

import jinja2
import pandas as pd

from typetoken.report.columns import column_meanings
from typetoken.report.tables import QUOTING, shown, stated, words_in

ASSETS = Path(__file__).with_name("assets")


def templates(*folders: Path) -> jinja2.Environment:
    """The macros of blocks.html need an `address_of`, which gives a word's page or nothing."""
    loader = jinja2.FileSystemLoader([*folders, ASSETS])
    made = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, auto_reload=False
    )
    made.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    made.globals |= {"shown": shown, "stated": stated, "words_in": words_in, "quoting": QUOTING}
    made.globals["column_meanings"] = column_meanings
    made.tests["known"] = lambda value: not jinja2.is_undefined(value) and pd.notna(value)
    return made
