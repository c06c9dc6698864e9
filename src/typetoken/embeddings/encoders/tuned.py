"""An encoder with an adapter for senses, which is merged into its weights.

A piece's vector is a linear head over the sum of the top layers, and stands for every layer.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from typetoken.core.errors import InputError, first_line
from typetoken.embeddings.encoders.adapters import (
    DESCRIPTION,
    WEIGHTS,
    Adapter,
    adapter_revision,
    local_folder,
)
from typetoken.embeddings.encoders.align import Aligner
from typetoken.embeddings.encoders.devices import one_thread
from typetoken.embeddings.encoders.encode import Network
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.encoders.transformer import load_model, open_transformer


class TunedForward:
    def __init__(self, network: Network, depth: int, summed: int, head: torch.nn.Linear) -> None:
        self._network, self._depth, self._summed, self._head = network, depth, summed, head

    def states(
        self, pieces: torch.Tensor, lengths: Sequence[int], rows: torch.Tensor, depth: int
    ) -> Iterator[torch.Tensor]:
        layers = list(self._network.states(pieces, lengths, rows, self._depth))
        yield from [self._head(torch.stack(layers[-self._summed :]).sum(dim=0))] * (depth + 1)


def _merge(model: Any, weights: Mapping[str, torch.Tensor]) -> None:
    """A product `name` gains `name.up @ name.down` (Hu et al. 2022)."""
    for name in (key.removesuffix(".up") for key in weights if key.endswith(".up")):
        product = model.get_submodule(name)
        merged = product.weight + weights[f"{name}.up"] @ weights[f"{name}.down"]
        product.weight = torch.nn.Parameter(merged, requires_grad=False)


def open_tuned(card: Card, dtype: torch.dtype, device: torch.device) -> tuple[Aligner, Network]:
    if adapter_revision(folder := local_folder(card.model)) != card.revision:
        raise InputError(f"{card.model} has changed since it was fetched. Run the study again.")
    model, head = load_model(card), torch.nn.Linear(card.width, card.width).requires_grad_(False)
    try:
        weights = {name: rows.float() for name, rows in load_file(folder / WEIGHTS).items()}
        head.load_state_dict({part: weights[f"head.{part}"] for part in ("weight", "bias")})
        with one_thread():  # their number could change the last digits
            _merge(model, weights)
    except (SafetensorError, KeyError, AttributeError, RuntimeError) as error:
        raise InputError(
            f"{folder / WEIGHTS} is damaged, or is for another encoder ({first_line(error)}). "
            "Get it again."
        ) from None
    aligner, network = open_transformer(card, dtype, device, model)
    summed = Adapter.read(folder / DESCRIPTION).summed
    return aligner, TunedForward(network, card.depth, summed, head.to(device))
