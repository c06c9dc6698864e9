"""One model to use, made from the others."""

from typetoken.core.errors import suggestion
from typetoken.extras.base import Spec


class RecommendSpec(Spec):
    def prepare(self) -> None:
        self.testsets = self._testsets() if self.on else []
        self.chosen_models = ["recommended"]
        if self.config.recommends_faithful:
            self.chosen_models.append("faithful")

    def _testsets(self) -> list[str]:
        options, tasks = self.config.recommend, self.tasks
        if not (possible := [name for name, task in tasks.items() if task.recommends]):
            self.refuse("it needs a test set of rated pairs or of choices. Add one.")
        for name in (*options.testsets, *options.choose_on):
            if name not in possible:
                self.refuse(
                    f"the study has no rated pairs or choices named '{name}'. "
                    + suggestion(name, possible)
                )
        rated = [name for name in possible if tasks[name].rated] or possible
        names = list(dict.fromkeys([*(options.testsets or rated), *options.choose_on]))
        if set(names) == set(options.choose_on):
            self.refuse("'choose_on' leaves no test set to report on. Add one.")
        return names
