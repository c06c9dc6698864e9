"""Writes the tables of docs/configuration.md from the schema's descriptions."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

from typetoken.config import encoders, extras, schema, sources, text
from typetoken.config.algorithms import ALGORITHMS
from typetoken.corpus.formats.table import FORMATS
from typetoken.evaluation.tasks.table import TASKS

PAGE = Path(__file__).parents[1] / "docs/configuration.md"
MARK = "<!-- The rest is written by scripts/write_key_reference.py. -->\n"


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


NAMES = {
    "{formats}": listed(FORMATS),
    "{tasks}": listed(name for name, task in TASKS.items() if task.scored),
    "{algorithms}": listed(ALGORITHMS),
    "{languages}": ", ".join(get_args(text.Language)),
    "{options}": "; ".join(
        f"for {n}, {listed(algorithm.options)}" for n, algorithm in ALGORITHMS.items()
    ),
}
GROUPS: dict[str, Any] = {
    "Top level": schema.Config,
    "Sources": sources.Source,
    "Corpus entries": sources.CorpusSource,
    "Text options": text.TextOptions,
    "Words to leave out": text.LeaveOut,
    "Test sets": schema.TestSet,
    "Static models": schema.StaticModel,
    "Encoders": encoders.Encoder,
    "Derived models": schema.Derived,
    "Faithfulness": extras.Faithfulness,
    "The Bayesian comparison": schema.BayesianTest,
} | {f"The extra `{name}`": type(extra) for name, extra in extras.Extras().extras.items()}


def shown(default: Any) -> str:
    if isinstance(default, bool):
        return str(default).lower()
    if isinstance(default, int | float):
        return f"{default:,}"
    if isinstance(default, list) and default:
        return f"`[{', '.join(map(str, default))}]`"
    return f"`{default}`" if default and isinstance(default, str) else ""


def lines() -> Iterator[str]:
    for title, group in GROUPS.items():
        yield from ("", f"## {title}", "")
        inherited = group is not sources.Source and issubclass(group, sources.Source)
        if inherited:
            yield from ("These keys come beside those of a [source](#sources).", "")
        yield from ("| key | default | meaning |", "|---|---|---|")
        for name, field in group.model_fields.items():
            if (meaning := field.description) and not (
                inherited and name in sources.Source.model_fields
            ):
                for placeholder, names in NAMES.items():
                    meaning = meaning.replace(placeholder, names)
                notes: Any = field.json_schema_extra
                default = "required" if field.is_required() else shown(field.default)
                yield f"| `{name}` | {notes['shown'] or default} | {meaning} |"


def page() -> str:
    written = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return written + MARK + "\n".join(lines()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
