"""A question as an address and as a command. The address holds all of it."""

import re
import shlex
from collections.abc import Collection, Mapping
from typing import Any, Self
from urllib.parse import urlencode

from werkzeug.datastructures import MultiDict

from typetoken.config.base import Condition
from typetoken.config.questions import (
    KINDS,
    Question,
    Scope,
    alternatives_in,
    conditions_in,
    question_of,
    within_of,
)
from typetoken.core.errors import InputError

SUBJECTS = ("word", "words", "text")  # what the search box, `q`, stands for
MAX_SHOWN = 300  # lines, words or usages of a group
MAX_SLOTS, MAX_WILDCARDS, MAX_CONDITIONS = 60, 8, 30
_PATHS = ("labels", "encoder")
_LABELS = {"by": "Group by", "width": "Width", "where": "Where", "near": "Near"}
_LABELS |= {"within": "Hold constant", "unit": "Shuffle"}
_OPTION = re.compile(f"--({'|'.join(_LABELS)})")


def _filter(field: str, condition: Condition) -> str:
    """A bar inside a value would part it, so there any sign will do."""
    return f"{field}={'|'.join(text.replace('|', '?') for text in alternatives_in(condition))}"


def plain_keys(question: Question) -> dict[str, Any]:
    """What is not a default, with each condition as the text that one would type."""
    keys = question.model_dump(exclude_defaults=True)
    if question.where:
        keys["where"] = [_filter(field, value) for field, value in question.where.items()]
    if isinstance(question.within, dict):
        spans = question.within.items()
        keys["within"] = ",".join(f"{name}={width}" if width else name for name, width in spans)
    return keys


def command_for(question: Question) -> str:
    keys, options = plain_keys(question), list[str]()
    subject = [keys.pop(key) for key in SUBJECTS if key in keys]
    words = [word for part in subject for word in (part if isinstance(part, list) else [part])]
    for key, value in keys.items():
        option = f"--{key.replace('_', '-')}"
        if value is True:
            options.append(option)
        elif key == "minus":
            options += [option, *value]
        else:
            for text in map(str, value if key == "where" else [value]):
                options += [f"{option}={text}"] if text.startswith("-") else [option, text]
    looks_like_option = any(word.startswith("-") for word in words)
    arguments = [*options, "--", *words] if looks_like_option else [*words, *options]
    return shlex.join(["typetoken", question.kind, *arguments])


def worded(message: str) -> str:
    """With the page's labels for the commands' options, up to a command that it quotes."""
    own, *command = message.partition(": typetoken ")
    return _OPTION.sub(lambda option: f"“{_LABELS[option[1]]}”", own) + "".join(command)


class Address:
    """A page, and the keys of its question. Links are relative, and so carry the secret along."""

    def __init__(self, page: str, keys: Mapping[str, Any]) -> None:
        self.page, self._keys = page, MultiDict[str, str]()
        for key, value in MultiDict(keys).items(multi=True):
            if value not in (None, False) and (text := str(value).strip()):
                self._keys.add(key, text)

    @classmethod
    def of(cls, question: Question) -> Self:
        return cls(question.kind, plain_keys(question))

    def __str__(self) -> str:
        query = urlencode(list(self._keys.items(multi=True)), safe="*,")
        return f"{self.page or './'}?{query}".removesuffix("?")

    def __getitem__(self, key: str) -> str:
        return self._keys.get(key, "")

    def each(self, key: str) -> list[str]:
        return self._keys.getlist(key)

    def number(self, key: str) -> int | None:
        return int(self[key]) if re.fullmatch(r"[0-9]{1,12}", self[key]) else None

    @property
    def typed(self) -> str:
        """As the search box shows it."""
        return self["q"] or ", ".join(word for key in SUBJECTS for word in self.each(key))

    @property
    def words(self) -> list[str]:
        return self.each("words") or _listed(self.typed)

    def but(self, page: str | None = None, **keys: Any) -> "Address":
        return Address(self.page if page is None else page, dict(self._keys.lists()) | keys)

    def to(self, page: str, typed: str = "", **keys: Any) -> "Address":
        """Another page with the same groups and filters."""
        scope = {key: self.each(key) for key in Scope.model_fields}
        return Address(page, {"q": typed} | scope | keys)

    @property
    def filters(self) -> list[str]:
        """One for each field, whose values are alternatives."""
        by_field: dict[str, list[str]] = {}
        for field, _, values in (text.partition("=") for text in self.each("where")):
            by_field.setdefault(field.strip(), []).append(values.strip())
        return [f"{field}={'|'.join(values)}".rstrip("=") for field, values in by_field.items()]

    def only_where(self, field: str, condition: Condition) -> "Address":
        others = [text for text in self.filters if not text.startswith(f"{field}=")]
        return self.but(where=[*others, _filter(field, condition)])

    def question(self, kind: str, known_paths: Collection[str] = ()) -> Question:
        """It may name a file or a model only if that is among the study's `known_paths`."""
        unused = () if KINDS[kind].is_tested else ("within", "unit")
        fields = KINDS[kind].model_fields.keys() - unused
        keys: dict[str, Any] = {key: self[key] for key in fields if self[key]}
        keys |= {key: self.typed for key in ("word", "text") if key in fields}
        keys |= {"words": self.words} if "words" in fields else {}
        if "minus" in keys:
            keys["minus"] = _listed(", ".join(self.each("minus")))
        if "within" in keys:
            keys["within"] = within_of(keys["within"])
        for key in _PATHS:
            if key in keys and keys[key] not in known_paths:
                raise InputError(f"An address cannot name other '{key}' than the study's own.")
        _refuse_if_large(keys, self.each("where"))
        return question_of(keys | {"ask": kind, "where": conditions_in(self.each("where"))}, kind)


def _listed(text: str) -> list[str]:
    words = re.split(r"(?<!\d),|,(?!\d)", text)  # but not at that in 1,000
    return list(dict.fromkeys(filter(None, map(str.strip, words))))


def _refuse_if_large(keys: Mapping[str, Any], filters: list[str]) -> None:
    slots = re.findall(r"[^\s|]+", " ".join([keys.get("word", ""), *keys.get("words", ())]))
    wildcards = sum("*" in slot or "?" in slot for slot in slots)
    count = keys.get("count", "")
    if len(slots) > MAX_SLOTS or wildcards > MAX_WILDCARDS or any(slot[100:] for slot in slots):
        limit = f"searches for up to {MAX_SLOTS} words, {MAX_WILDCARDS} of them with * or ?"
    elif "all" in keys or (count and not (count.isdecimal() and float(count) <= MAX_SHOWN)):
        limit = f"shows a whole number of up to {MAX_SHOWN} for each group"
    elif "|".join(filters).count("|") >= MAX_CONDITIONS:
        limit = f"takes up to {MAX_CONDITIONS} values in its filters"
    else:
        return
    raise InputError(f"That is too much for a page, which {limit}. The commands take more.")
