"""The answers to a study's questions, the same for the report, the terminal and the archive."""

import textwrap
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from typetoken.evaluation.analysis.findings import NO_SCORE, Findings
from typetoken.evaluation.disguise.caution import caution, failing_models
from typetoken.files.versioned_json import read_stored
from typetoken.report.answer import as_text
from typetoken.report.section import read_section

NO_QUESTION = "This study asks no question yet."
WHAT_TO_ASK = (
    "The corpus is read, and commands such as 'typetoken concordance' ask about its words. Add "
    "'change' to the config to compare periods or authors, or 'testsets' to score models."
)
_WRAPPER = textwrap.TextWrapper(96, "  ", "  ", break_on_hyphens=False)


class Answer(NamedTuple):
    """Its parts are shown in this order."""

    question: str
    about: Mapping[str, str]  # each named word, and the rest of the sentence that starts with it
    text: str
    words: list[str]  # which end the text
    caveats: list[str]
    evidence: str  # the id of the block in the report

    @property
    def section(self) -> str:
        return self.evidence.rpartition(".")[0]

    @property
    def paragraphs(self) -> list[str]:
        named = [f"{word.replace('_', ' ')} {rest}" for word, rest in self.about.items()]
        listed = f" {', '.join(self.words).replace('_', ' ')}." if self.words else ""
        return [*named, *filter(None, [self.text + listed]), *self.caveats]


def answers(sections: Iterable[Mapping[str, Any]], failing: Collection[str]) -> list[Answer]:
    """Those about words that the user named come first. `failing` are the models in disguise."""
    every = [
        Answer(
            question=asked["question"],
            about=asked["about"],
            text=asked["answer"],
            words=asked["words"],
            caveats=[*asked["caveats"], *filter(None, [caution(asked["models"], failing)])],
            evidence=f"{section['name']}.{min(asked['block'], len(section['blocks']) - 1)}",
        )
        for section in reversed(list(sections))
        for asked in section["questions"]
    ]
    return sorted(every, key=lambda answer: not answer.about)


def write_answer(
    doubts: Path,
    sections: dict[str, Path],
    folders: dict[str, Path],
    answer: Path,
    findings: Path | None = None,
    scored: Path | None = None,
) -> None:
    """Write answer.txt: the answers to the extras' questions, then those about the models."""
    failing = failing_models(scored, *folders.values()) if scored else []
    asked = answers(map(read_section, sections.values()), failing)
    entries = [(entry.question, entry.paragraphs) for entry in asked]
    if findings:
        cards = [(question, [text]) for question, text in as_text(Findings.read(findings))]
        entries += cards or [(f"The models cannot be compared, since {NO_SCORE}.", [])]
    elif not entries:
        entries.append((NO_QUESTION, [WHAT_TO_ASK]))
    if warnings := read_stored(doubts)["warnings"]:
        entries.append(("Warning", warnings))
    lines = [line for head, texts in entries for line in (head, *map(_WRAPPER.fill, texts))]
    answer.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
