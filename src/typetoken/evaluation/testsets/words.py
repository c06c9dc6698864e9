"""The step that lists the words to distil."""

from pathlib import Path

from typetoken.config.schema import TextSettings
from typetoken.core.hashing import fingerprint
from typetoken.corpus.terms.table import Terms
from typetoken.evaluation.testsets.items import Items
from typetoken.evaluation.testsets.tables import read_word_list
from typetoken.files import records
from typetoken.files.inputs import InputFile
from typetoken.files.versioned_json import write_key, write_words
from typetoken.files.workspace import Workspace


def list_words(
    testsets: list[Path],
    lists: list[Path],
    key: Path,
    text: TextSettings,
    named: list[str],
    terms: Path | None = None,
) -> list[Path]:
    """Store the list under a name made from its content, and that name in `key`."""
    listed = [w for path in lists for w in read_word_list(InputFile(path, language=text.language))]
    words = {word for path in testsets for word in Items.read(path).words}
    words.update(term for term in Terms(text, terms).each([*named, *listed]) if " " not in term)
    name = fingerprint(sorted(words))
    if not (stored := Path(Workspace.WORDS.format(word_list=name))).exists():
        write_words(stored, sorted(words))
        records.register(stored)
    write_key(key, name)
    return [stored]
