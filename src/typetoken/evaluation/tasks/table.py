"""Every task by its name."""

from typetoken.evaluation.tasks import analogy, choice, rated, relation
from typetoken.evaluation.tasks.task import Task

TASKS: dict[str, Task] = {
    "relatedness": rated.RELATEDNESS,
    "similarity": rated.SIMILARITY,
    "choice": choice.CHOICE,
    "relation": relation.RELATION,
    "analogy": analogy.ANALOGY,
    "synonyms": rated.SYNONYM_SPREAD,
}
