"""Every task by its name."""

from typetoken.evaluation.tasks.questions import Analogy, Choice
from typetoken.evaluation.tasks.rated import RatedPairs, SynonymSpread
from typetoken.evaluation.tasks.relation import Relation
from typetoken.evaluation.tasks.task import Task

TASKS: dict[str, Task] = {
    "relatedness": RatedPairs("Finding related words"),
    "similarity": RatedPairs("Telling similar words from merely related ones"),
    "choice": Choice(),
    "relation": Relation(),
    "analogy": Analogy(),
    "synonyms": SynonymSpread("Keeping synonyms close"),
}
