"""The catalogue of published test sets."""

from pathlib import Path

from typetoken.config.base import Keys
from typetoken.config.load import read_config
from typetoken.config.sources import Source


class Entry(Keys):
    title: str
    task: str
    licence: str
    citation: str
    language: str = "german"
    builder: str = "table"
    sources: dict[str, Source] = {}
    needs: dict[str, str] = {}  # config keys that the user must give, and what they name
    inflects: bool = False  # its items are about inflected forms
    takes_folder: bool = False
    aliases: list[str] = []
    counts_as: str | None = None  # the paper's test set that this is, or stands in for
    usual: bool = False  # `init` lists it for its language
    stand_in: bool = False
    own: bool = False
    min_count: int | None = None
    sample: int | None = None
    min_pairs: int = 1


def read_catalogue(path: Path) -> tuple[dict[str, Entry], dict[str, Source]]:
    """The test sets and the word lists, by name."""
    records = read_config(path)
    entries = {name: Entry(**record) for name, record in records["testsets"].items()}
    entries |= {alias: entry for entry in entries.values() for alias in entry.aliases}
    word_lists = {name: Source(**keys) for name, keys in records["vocabularies"].items()}
    return entries, word_lists
