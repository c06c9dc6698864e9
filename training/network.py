"""The top layers with their adapter, on the frozen lower layers' states."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import nn
from torch.nn import functional

from typetoken.embeddings.encoders.packed import onednn_supports

SUMMED = 4  # the top layers that the head reads
PRODUCTS = torch.bfloat16 if onednn_supports(torch.bfloat16) else torch.float32


class Usage(NamedTuple):
    states: torch.Tensor  # of all its pieces, below the first layer that learns
    start: int  # the target's pieces
    end: int


class LowRank(nn.Module):
    """A frozen product, to which `up @ down` is added (Hu et al. 2022)."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self._weight, self._bias = (
            frozen.weight.detach().to(PRODUCTS),
            frozen.bias.detach().to(PRODUCTS),
        )
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        rows = rows.to(PRODUCTS)
        low = functional.linear(rows, self.down.to(PRODUCTS))
        return torch.addmm(
            functional.linear(rows, self._weight, self._bias), low, self.up.to(PRODUCTS).T
        )


class TopLayer(nn.Module):
    def __init__(self, layer: Any, heads: int, rank: int) -> None:
        super().__init__()
        self._heads, self._norms = heads, (layer.attention.output.LayerNorm, layer.output.LayerNorm)
        self.names = [name for name, part in layer.named_modules() if isinstance(part, nn.Linear)]
        self.products = nn.ModuleList(
            LowRank(layer.get_submodule(name), rank) for name in self.names
        )

    def forward(
        self, state: torch.Tensor, real: torch.Tensor, asking: torch.Tensor
    ) -> torch.Tensor:
        """`state` has a row for each `real` piece, and the result one for each `asking` one."""
        query, key, value, mix, widen, narrow = self.products

        def padded(rows: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
            table = rows.new_zeros(*present.shape, rows.shape[1]).index_put((present,), rows)
            return table.float().unflatten(2, (self._heads, -1)).transpose(1, 2)

        rounded = state.to(PRODUCTS)
        keys, values = padded(key(rounded), real), padded(value(rounded), real)
        if asking is not real:
            state = rounded = state[asking[real]]
            asking = torch.arange(int(asking.sum(1).max())) < asking.sum(1, keepdim=True)
        attended = functional.scaled_dot_product_attention(
            padded(query(rounded), asking), keys, values, real[:, None, None]
        )
        state = self._norms[0](state + mix(attended.transpose(1, 2).flatten(2)[asking]))
        return self._norms[1](state + narrow(functional.gelu(widen(state))))


class TopLayers(nn.Module):
    def __init__(self, model: Any, first: int, rank: int) -> None:
        super().__init__()
        heads, width, self.first = model.config.num_attention_heads, model.config.hidden_size, first
        self.layers = nn.ModuleList(
            TopLayer(layer, heads, rank) for layer in model.encoder.layer[first:]
        )
        self.summed = min(SUMMED, len(self.layers))
        self.head = nn.Parameter(torch.eye(width))
        self.centre, self.spread = torch.zeros(width), torch.ones(width)

    def forward(self, usages: Sequence[Usage]) -> torch.Tensor:
        lengths, starts, ends = torch.tensor([(len(s), start, end) for s, start, end in usages]).T[
            ..., None
        ]
        places = torch.arange(int(lengths.max()))
        real, target = places < lengths, (places >= starts) & (places < ends)
        state, total = torch.cat([usage.states for usage in usages]).float(), torch.tensor(0.0)
        for above, layer in zip(range(len(self.layers) - 1, 0, -1), self.layers, strict=False):
            state = layer(state, real, real)
            total = total + state[target[real]] * (above < self.summed)
        total = total + self.layers[-1](state, real, target)
        means = torch.zeros(len(usages), total.shape[1]).index_add(
            0, target.nonzero()[:, 0], total
        ) / (ends - starts)
        return ((means - self.centre) / self.spread) @ self.head.T

    @torch.no_grad()
    def standardise(self, usages: Sequence[Usage]) -> None:
        """A few channels of XLM-R are so large that all cosines would be nearly 1."""
        vectors = self(usages)
        self.centre, self.spread = vectors.mean(dim=0), vectors.std(dim=0)

    def weights(self) -> dict[str, torch.Tensor]:
        """As `embeddings/encoders/tuned.py` reads them."""
        head = self.head / self.spread
        weights = {"head.weight": head, "head.bias": -head @ self.centre}
        layer: Any
        for number, layer in enumerate(self.layers, self.first):
            for name, product in zip(layer.names, layer.products, strict=True):
                for part, weight in product.named_parameters():
                    weights[f"encoder.layer.{number}.{name}.{part}"] = weight
        return {name: weight.detach().half().contiguous() for name, weight in weights.items()}
