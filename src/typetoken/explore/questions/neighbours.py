"""The words that are nearest to some seeds, in each model and perhaps in each trained group."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from typetoken.config.questions import Neighbours
from typetoken.config.text import LeaveOut
from typetoken.core.errors import InputError, amount, listing
from typetoken.core.neighbours import Neighbour
from typetoken.core.vectors import Vectors, unit
from typetoken.explore.neighbours import (
    OWN_WORDS,
    known_to_all,
    nearest_to,
    neighbour_candidates,
    read_shares,
)
from typetoken.explore.questions.reply import Reply, spaced, titled
from typetoken.explore.study_files import NO_VECTORS, ComparedGroups, StudyFiles
from typetoken.explore.text.found_forms import forms_of
from typetoken.explore.text.search import Search
from typetoken.files.vectors import VectorFile
from typetoken.files.workspace import Workspace

DRAWN_FOR_CHANCE = 500
IN_GROUPS = "Neighbours come from the words that all groups have."
FEW_IN_GROUPS = "An encoder knows too few of them, so its vectors are left out."
COLUMNS = ["model", "group", "neighbour", "cosine", "share", "chance"]


def unknown(word: str, study: StudyFiles) -> InputError:
    """Says why the word has no vector or no sentence."""
    search = Search(study.index)
    (forms,) = forms_of(search, [search.query(word)])
    if (count := forms.total) and " " in word:
        return InputError(
            f"The phrase '{word}' occurs {amount(count, 'time')}, but has no vector. "
            "List it under 'phrases' in the config's 'text', and run again."
        )
    if count:
        return InputError(
            f"No model has a vector of '{word}', which occurs {amount(count, 'time')}. "
            "Lower 'min_count', or add it to 'words'."
        )
    common = neighbour_candidates(study.existing(Workspace.COUNTS))
    in_other_case = [other for other in common if other.casefold() == word.casefold()]
    similar = in_other_case or get_close_matches(word, common, 1)
    advice = f" Did you mean '{similar[0]}'?" if similar else ""
    return InputError(f"'{word}' does not occur in the corpus.{advice}")


def _spaces(question: Neighbours, study: StudyFiles) -> Iterator[tuple[str, str, VectorFile, Any]]:
    """Each model and group with its vectors, and the words that its neighbours come from."""
    config, compared = study.config, ComparedGroups(study)
    shared_by = map(study.vectors, config.exported if config.vocabulary.run else ())
    among = neighbour_candidates(study.existing(Workspace.COUNTS), shared_by)
    if question.content or config.leave_out != LeaveOut():
        among = study.classes.wanted(among, question.content)
    if question.group is not None:
        groups = [compared.find(question.group)]
    elif question.by or question.width or question.where:
        groups = compared.trained_for(question)
    elif config.vector_files:
        yield from ((model, "", study.vectors(model), among) for model in config.vector_files)
        return
    else:
        raise InputError(NO_VECTORS)
    # A distilled model has only the compared words there, which would be no true neighbours.
    if not (models := [model for model in groups[0].vectors if model not in config.encoder_models]):
        raise InputError(
            "An encoder knows only the compared words of a group, so it has no neighbours "
            "there. Add 'collocates' to the comparison's 'models'."
        )
    for model in models:
        shared = known_to_all(among, (other.vectors[model] for other in compared.beside(groups[0])))
        yield from ((model, g.name, VectorFile(g.vectors[model]), shared) for g in groups)


def _near(
    file: VectorFile, seeds: Sequence[str], minus: Sequence[str], among: list[str], count: int
) -> tuple[list[Neighbour], float]:
    """With the cosine that one word in twenty reaches. A model must have all the words."""
    asked = [*seeds, *minus]
    offsets, others = np.split(file.offsets([*asked, *among]), [len(asked)])
    if (offsets < 0).any():
        return [], np.nan
    signs = np.repeat([1, -1], [len(seeds), len(minus)]).astype(np.float32)
    direction = signs @ unit(file.rows(offsets))
    query = Vectors([""], direction[None])
    (near,) = nearest_to(file, query, among, others, count + len(asked)).values()
    drawn = others[:: len(among) // DRAWN_FOR_CHANCE + 1]
    some = file.rows(drawn[drawn >= 0])
    chance = np.quantile(unit(some) @ unit(direction), 0.95) if len(some) else np.nan
    return [other for other in near if other.word not in asked][:count], float(chance)


def neighbours(question: Neighbours, study: StudyFiles) -> Reply:
    search = Search(study.index)
    seeds, minus = search.lexicon.each(question.words), search.lexicon.each(question.minus)
    if both := set(seeds) & set(minus):
        raise InputError(f"'{both.pop()}' is both a seed and subtracted. Name it once.")
    spaces, rows, asked = list(_spaces(question, study)), [], [*seeds, *minus]
    path, is_plain = study.locate(Workspace.NEIGHBOUR_SHARES), len(asked) == 1 and not spaces[0][1]
    shares = read_shares(path) if is_plain and study.config.stability.run and path.exists() else {}
    for model, group, file, among in spaces:
        near, chance = _near(file, seeds, minus, among, question.count)
        for word, cosine, _ in near:
            rows.append((model, group, word, cosine, shares.get((model, seeds[0], word)), chance))
        rows += [] if near else [(model, group, "", np.nan, None, np.nan)]
    table = pd.DataFrame(rows, columns=COLUMNS).astype({"share": float})
    if (found := table[table["neighbour"] != ""]).empty:
        lacks = np.sum([file.offsets(asked) < 0 for _, _, file, _ in spaces], axis=0)
        word, group = asked[lacks.argmax()], spaces[0][1]
        if group and search.lexicon.number(word) is not None:
            raise InputError(f"'{word}' is too rare in the group '{group}' to have a vector there.")
        raise unknown(word, study)
    forms = dict(zip(asked, forms_of(search, list(map(search.query, asked))), strict=True))
    counts = [f"'{w}' occurs {amount(forms[w].total, 'time')}" for w in asked]
    notes = [sentence for word in asked for sentence in forms[word].sentences(word)]
    if found["share"].notna().any():
        notes.append("Per cent: the runs on resampled text in which the neighbour returns.")
    if spaces[0][1]:
        notes += [IN_GROUPS, FEW_IN_GROUPS] if study.config.encoder_models else [IN_GROUPS]
    elif study.config.distilled_encoders and not study.config.vocabulary.run:
        notes.append(OWN_WORDS)

    def draw() -> Any:
        from typetoken.explore.questions.figures import ranked_words

        panel = (found["model"] + ", " + found["group"]).str.removesuffix(", ")
        dots = {"panel": panel, "label": found["neighbour"], "value": found["cosine"], "mark": ""}
        return ranked_words(pd.DataFrame(dots | {"chance": found["chance"]}), "cosine", {})

    without = f", without {listing(list(map(spaced, minus)))}" if minus else ""
    return Reply(
        title=titled(f"Neighbours of {listing(list(map(spaced, seeds)))}{without}", question),
        size=f"{listing(counts)} in all. The numbers are cosines.",
        table=table,
        notes=notes,
        caveats=list(filter(None, [study.caution(found["model"].unique())])),
        draw=draw,
    )
