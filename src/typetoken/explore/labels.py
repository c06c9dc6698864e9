"""A document's name where there is little room."""

from typetoken.corpus.documents import Metadata
from typetoken.corpus.selections.fields import value_of


def short_label(metadata: Metadata) -> str:
    """Such as '1788 Goethe: Egmont', so that a cut costs only the title's end."""
    year, author = value_of(metadata, "year"), value_of(metadata, "author")
    surname = author.partition(",")[0] if "," in author else author.rpartition(" ")[2]
    work = next(filter(None, (value_of(metadata, key) for key in ("title", "id", "file"))), "")
    return f"{year} {f'{surname}: ' if surname else ''}{work}".strip()
