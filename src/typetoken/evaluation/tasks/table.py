"""Every task by its name."""

from typetoken.core.registry import LazyRegistry
from typetoken.evaluation.tasks.task import Task

TASKS: LazyRegistry[Task] = LazyRegistry(
    "task",
    {
        "relatedness": "typetoken.evaluation.tasks.rated:RELATEDNESS",
        "similarity": "typetoken.evaluation.tasks.rated:SIMILARITY",
        "choice": "typetoken.evaluation.tasks.choice:CHOICE",
        "relation": "typetoken.evaluation.tasks.relation:RELATION",
        "analogy": "typetoken.evaluation.tasks.analogy:ANALOGY",
        "synonyms": "typetoken.evaluation.tasks.rated:SYNONYM_SPREAD",
    },
)
