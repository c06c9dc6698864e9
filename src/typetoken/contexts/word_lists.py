"""Stored word lists, each named after its content."""

from pathlib import Path

from typetoken.io.atomic import read_json


def word_list_path(key: str) -> Path:
    return Path(f"work/words/{key}.json")


def listed_words(key: Path) -> list[str]:
    return read_json(word_list_path(read_json(key)))
