"""One comparison as the config asks for it, with its files read."""

from pydantic import BaseModel

from typetoken.config.change import Comparison, WordChoice


class Asked(BaseModel):
    options: Comparison
    models: list[str]
    shown: list[str]
    ratings: dict[str, float]

    @property
    def named(self) -> list[str]:
        """The words that are compared whatever their class and spread."""
        return list(dict.fromkeys([*self.shown, *self.ratings]))

    @property
    def choice(self) -> WordChoice:
        return WordChoice(**self.options.model_dump(include=set(WordChoice.model_fields)))

    @property
    def config_key(self) -> str:
        return ", ".join(filter(None, ["config", "change", self.options.name]))
