"""A user's table of forms to merge."""

from typetoken.core.errors import InputError
from typetoken.files.inputs import InputFile
from typetoken.files.tables import MAX_TITLE_ROWS, read_rows


def read_merges(file: InputFile) -> dict[str, list[str]]:
    """A table with the columns `term` and `form`, or rows of a term and its forms."""
    rows, merges = read_rows(file, min_columns=2), dict[str, list[str]]()
    names = [[cell.casefold() for cell in row.cells] for row in rows[:MAX_TITLE_ROWS]]
    header = next((n for n, row in enumerate(names) if {"term", "form"} <= set(row)), None)
    if header is None and names and "term" in names[0]:
        raise InputError(f"{file}, line {rows[0].line}: the header has no 'form'. Add that column.")
    for line, cells in rows if header is None else rows[header + 1 :]:
        if header is not None:
            cells = [
                (cells + [""] * len(names[header]))[names[header].index(n)]
                for n in ("term", "form")
            ]
        term, *forms = cells
        if not term or not any(forms):
            raise InputError(f"{file}, line {line}: expected a term and a form that counts as it.")
        merges.setdefault(term, []).extend(filter(None, forms))
    if not merges:
        raise InputError(f"{file} has no forms. Give it the columns 'term' and 'form'.")
    return merges
