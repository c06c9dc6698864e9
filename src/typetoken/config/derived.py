"""The keys of derived models."""

from typing import Literal, Self

from pydantic import model_validator

from typetoken.config.base import Count, Keys, Name, Positive, Texts, Whole, key

Scale = Literal["none", "centre", "standardize"]


class Derived(Keys):
    """Its steps apply in the order of the keys."""

    name: Name = key("The name in the results; not `recommended`, `faithful` or `collocates`.")
    of: Texts = key(
        "A model, or a list of models to stack. Derived ones must be listed earlier.", []
    )
    through: str | None = key(
        "Instead of `of`: an encoder, in whose space each word is placed by its neighbours.", None
    )
    window: Count = key("With `through`: how many words on each side are neighbours.", 15)
    start: str | None = key("The model whose vectors the training of `of` starts from.", None)
    weights: list[Positive] = key("One for each stacked model.", [], "equal")
    scale: Scale = key("`centre` or `standardize`. The next two keys centre in any case.", "none")
    remove: Whole = key("Principal components to remove.", 0)
    pca: Count | None = key("Principal components to keep.", None, "all")
    retrofit: Positive | None = key(
        "The weight of a word's synonyms, against 1 for the word itself.", None
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        given = self.model_dump(exclude_defaults=True).keys()
        if bool(self.of) == bool(self.through):
            raise ValueError("give either the models that it is made 'of', or 'through'.")
        if "window" in given and not self.through:
            raise ValueError("'window' belongs to 'through'. Remove it.")
        if self.through and given - {"name", "through", "window"}:
            raise ValueError(
                "'through' makes one model. Put further steps in an entry of their own."
            )
        if self.weights and len(self.weights) != len(self.of):
            raise ValueError("give as many 'weights' as there are models in 'of'.")
        if self.start and (len(self.of) > 1 or given - {"name", "of", "start"}):
            raise ValueError(
                "'start' trains one model. Put further steps in an entry of their own."
            )
        return self
