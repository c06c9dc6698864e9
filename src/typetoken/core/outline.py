"""What the analyses and the report are told about the study."""

from pydantic import BaseModel

PAPER_CELL = "sum-median-median"


class TestSetInfo(BaseModel):
    __test__ = False

    name: str
    title: str
    task: str
    licence: str
    citation: str
    counts_as: str | None = None
    stand_in: bool = False
    own: bool = False  # the user's, and not from the catalogue
    in_grid: bool = True


class ModelInfo(BaseModel):
    name: str
    algorithm: str  # a static one, or: imported, distilled, derived
    architecture: str = "skipgram"
    subwords: bool = False
    unseen: bool = False
    dim: int | None = None
    window: int | None = None
    encoder: str | None = None
    cell: str | None = None
    contexts: int | None = None

    @property
    def distilled(self) -> bool:
        return self.algorithm == "distilled"


class Outline(BaseModel):
    seed: int
    models: list[ModelInfo]
    derived: list[ModelInfo] = []  # scored too, but of neither kind
    testsets: list[TestSetInfo]
    synonyms: list[TestSetInfo] = []
    skipped: dict[str, str] = {}  # test sets that the config names but cannot build, and why
    grids: list[str] = []  # the encoders whose grid is scored
    test_words_only: list[str] = []  # the models that have no vectors for the corpus's other words
    per_model: bool = False

    @property
    def baseline(self) -> str:
        """The paper's best cell, else the first distilled model, else the first."""
        return max(self.models, key=lambda m: (m.cell == PAPER_CELL, m.distilled)).name

    @property
    def imported(self) -> list[str]:
        return [model.name for model in self.models if model.algorithm == "imported"]

    @property
    def grid_testsets(self) -> list[str]:
        return [testset.name for testset in self.testsets if testset.in_grid]
