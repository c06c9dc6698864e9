"""What the disguised scores need: which items, which passes, and which models again."""

from collections.abc import Mapping

from typetoken.config.algorithms import algorithm_of
from typetoken.config.schema import Config
from typetoken.evaluation.tasks.task import Task
from typetoken.plan.passes import Pass

ITEMS_TO_RECOMMEND = 2000
MIN_COUNT = 5  # where no static model sets one


class DisguisePlan:
    def __init__(self, config: Config, tasks: Mapping[str, Task], recommending: list[str]) -> None:
        self.on, most = bool(config.faithfulness.run and tasks), config.faithfulness.items
        self.bounds = {name: most if task.rated else -(-most // 3) for name, task in tasks.items()}
        self.bounds |= dict.fromkeys(recommending, max(most, ITEMS_TO_RECOMMEND))
        self.min_count = max((m.min_count for m in config.static if m.algorithm), default=MIN_COUNT)

        self.passes: list[Pass] = []
        through = {model.through for model in config.derived}
        for encoder in config.encoders:
            if self.on:
                self.passes.append(Pass(encoder, "alone"))
                self.passes.append(Pass(encoder, "disguised", scores_grid=config.grid != "none"))
                self.passes.append(Pass(encoder, "masked"))
            if encoder.name in through or config.recommends_faithful:
                self.passes.append(Pass(encoder, "lexicon"))

        # All other trained models are blind to spelling, and serve in disguise as they are.
        self.trained = [
            m.name for m in config.static if m.algorithm and algorithm_of(m.algorithm).subwords
        ]
        distilled = [model for encoder in config.encoders for model in encoder.models]
        self.derived: list[str] = []
        seeing = {*self.trained, *distilled, *(m.name for m in config.static if m.path)}
        for model in config.derived:
            if model.retrofit or seeing & {*model.of, model.start}:
                seeing.add(model.name)
                (self.trained if model.start else self.derived).append(model.name)
        self.remade = [*self.trained, *distilled, *self.derived]
