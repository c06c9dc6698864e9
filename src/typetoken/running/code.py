"""A fingerprint of the code that a step runs, so that an upgrade reruns what it changes."""

import ast
import io
import tokenize
from functools import cache
from importlib import metadata
from pathlib import Path

from typetoken.hashing import fingerprint

PACKAGE = Path(__file__).resolve().parents[1]
# These compute nothing. Settings reach a step as values, which are tracked on their own.
NEUTRAL = {
    "", "errors", "progress", "io.atomic", "running.code",
    "config.base", "config.derived", "config.extras", "config.schema",
}  # fmt: skip
# Libraries whose new releases change tokens or training.
LIBRARIES = {"nltk": "nltk", "gensim": "gensim", "fasttext": "fasttext-community"}


def _path(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _parsed(module: str) -> tuple[str, frozenset[str]]:
    """A module's code without comments, docstrings and layout, and the names it imports."""
    source = _path(module).read_text(encoding="utf-8")
    lines = source.split("\n")
    imports: set[str] = set()
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            lines[token.start[0] - 1] = lines[token.start[0] - 1][: token.start[1]]
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            for line in range(node.lineno - 1, node.end_lineno or 0):
                lines[line] = ""
        elif isinstance(node, ast.Import):
            imports.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            imports.update(f"{node.module}.{alias.name}" for alias in node.names)
            imports.add(str(node.module))
    return "\n".join(filter(None, map(str.rstrip, lines))), frozenset(imports)


def closure(module: str, skip: frozenset[str] = frozenset()) -> tuple[list[str], list[str]]:
    """The package's modules and the other libraries that `module` imports, directly or not."""
    modules: set[str] = set()
    libraries: set[str] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name in modules or name in skip or not name or not _path(name).is_file():
            continue
        modules.add(name)
        for imported in _parsed(name)[1]:
            top, _, rest = imported.partition(".")
            if top == "typetoken":
                waiting.append(rest)
            else:
                libraries.add(top)
    return sorted(modules), sorted(libraries)


def _release(distribution: str) -> str | None:
    try:
        return ".".join(metadata.version(distribution).split(".")[:2])
    except metadata.PackageNotFoundError:
        return None


@cache
def code_version(module: str) -> str:
    modules, libraries = closure(module, frozenset(NEUTRAL))
    releases = [_release(LIBRARIES[name]) for name in libraries if name in LIBRARIES]
    assets = sorted(_path(module).with_name("assets").glob("*.*"))
    texts = [_parsed(name)[0] for name in modules] + [path.read_text("utf-8") for path in assets]
    return fingerprint(texts, releases)
