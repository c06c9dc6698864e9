"""The step that writes the few lines with which a run ends."""

import textwrap
from pathlib import Path

from typetoken.evaluation.analysis.findings import Findings
from typetoken.evaluation.analysis.scores import NO_SCORE
from typetoken.evaluation.faithfulness.caution import caution, failing_models
from typetoken.files.workspace import Workspace
from typetoken.report.answer import two_answers
from typetoken.report.section import read_section

MAX_ANSWERS = 4  # of each kind, so that they fit on a screen
_WRAPPER = textwrap.TextWrapper(96, "  ", "  ", break_on_hyphens=False)


def write_answer(
    findings: Path, scored: Path, sections: dict[str, Path], folders: dict[str, Path], answer: Path
) -> None:
    """Write answer.txt: the answers about the models, then those to the extras' questions."""
    cards = [
        (card["title"], f"{card['use']} ({card['sure']}). {card['why']}")
        for card in two_answers(Findings.read(findings))
    ]
    failing = failing_models(
        *(folder / Workspace.DISGUISED_TABLE for folder in (scored, *folders.values()))
    )
    asked = []
    for section in sections.values():
        for entry in read_section(section)["questions"]:
            words = f" {', '.join(entry['words'])}." if entry["words"] else ""
            warning = caution(entry.get("models", ()), failing)
            asked.append((entry["question"], f"{entry['answer']}{words} {warning}"))
    lines = [] if cards else [f"The models cannot be compared, since {NO_SCORE}."]
    for question, text in (*cards[:MAX_ANSWERS], *asked[:MAX_ANSWERS]):
        lines += [question, _WRAPPER.fill(text)]
    if max(len(cards), len(asked)) > MAX_ANSWERS:
        lines.append("The report has the answers to your other questions.")
    answer.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
