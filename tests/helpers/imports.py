"""The libraries that a module of the package imports, directly or not."""

import ast
import re
from functools import cache

from typetoken.runner.launch import PACKAGE

# These tables name code that only one module calls.
CALLED_FROM = {
    "embeddings.static.training": "embeddings.static.training",
    "embeddings.encoders.encode": "embeddings.encoders.families",
}


def module_of(import_path):
    return import_path.removeprefix("typetoken.").partition(":")[0]


@cache
def tree(module):
    path = PACKAGE.joinpath(*module.split(".")).with_suffix(".py")
    return ast.parse(path.read_text(encoding="utf-8")) if path.is_file() else ast.Module([])


def named_in(table):
    texts = (node.value for node in ast.walk(tree(table)) if isinstance(node, ast.Constant))
    return {t.partition(":")[0] for t in texts if re.fullmatch(r"typetoken[\w.]+:\w+", str(t))}


def executed(node):
    """The node and all below it, without what only a type checker reads."""
    if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from executed(child)


@cache
def imported_by(module):
    libraries = named_in(module) if module.endswith(".table") else set()
    libraries |= named_in(CALLED_FROM[module]) if module in CALLED_FROM else set()
    # A task imports inside its methods what only scoring needs.
    for node in tree(module).body if ".tasks." in module else executed(tree(module)):
        if isinstance(node, ast.Import):
            libraries.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            libraries.update([node.module], (f"{node.module}.{alias.name}" for alias in node.names))
    return libraries


def modules(module):
    seen, waiting = set(), [f"typetoken.{module}"]
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            waiting += imported_by(module_of(name)) if name.startswith("typetoken.") else []
    return seen


def libraries(module):
    return {name.partition(".")[0] for name in modules(module)} - {"typetoken"}
