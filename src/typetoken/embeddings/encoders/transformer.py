"""Opens a model of transformers, and checks that it reads text rightly."""

from typing import Any

import torch

from typetoken.core.errors import InputError
from typetoken.embeddings.encoders.align import MAX_PIECES, Aligner, SubwordSplitter
from typetoken.embeddings.encoders.card import Card
from typetoken.embeddings.encoders.devices import is_out_of_memory
from typetoken.embeddings.encoders.forward import Network
from typetoken.embeddings.encoders.load import load_model, load_tokenizer
from typetoken.embeddings.encoders.packed import PackedForward, is_bert_like
from typetoken.embeddings.encoders.padded import PaddedForward, UnpaddedForward


def open_transformer(
    card: Card, dtype: torch.dtype, device: torch.device
) -> tuple[Aligner, Network]:
    model, tokenizer = load_model(card).to(device), load_tokenizer(card)
    _check_tokenizer(card, tokenizer, model)
    aligner = Aligner(SubwordSplitter(tokenizer), _longest_input(model))
    if is_bert_like(model.config):
        return aligner, PackedForward(model, dtype)
    closing_type = tokenizer("a").get("token_type_ids", [0])[-1]
    padded = PaddedForward(model, dtype, closing_type)
    exact = PaddedForward(model, torch.float32, closing_type)
    if _reads_padding(card, exact, tokenizer, device):
        return aligner, UnpaddedForward(padded)
    return aligner, padded


def _longest_input(model: Any) -> int:
    positions = getattr(model.config, "max_position_embeddings", -1)
    # RoBERTa and its kin count positions from after the padding token.
    table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
    if (padding := getattr(table, "padding_idx", None)) is not None:
        positions -= padding + 1
    return min(positions, MAX_PIECES) if positions > 0 else MAX_PIECES


def _check_tokenizer(card: Card, tokenizer: Any, model: Any) -> None:
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise InputError(
            f"The tokenizer of {card.model} does not say where its pieces lie in a text. "
            "Choose an encoder with a tokenizer.json."
        )
    pieces, rows = tokenizer.vocab_size, len(model.get_input_embeddings().weight)
    if not rows / 2 < pieces <= rows:  # many have some rows to spare
        raise InputError(
            f"The tokenizer of {card.model} has {pieces:,} pieces, but its weights are for "
            f"{rows:,}. Save the tokenizer that it was trained with beside it."
        )


@torch.inference_mode()
def _reads_padding(card: Card, network: Network, tokenizer: Any, device: torch.device) -> bool:
    """Whether a sentence has other states beside a longer one than alone."""
    short, long = (tokenizer("Ein Satz, a sentence. " * times)["input_ids"] for times in (1, 3))
    rows = torch.arange(len(short), device=device)

    def states(*sentences: list[int]) -> torch.Tensor:
        pieces = torch.tensor([piece for ids in sentences for piece in ids], device=device)
        return torch.stack(
            list(network.states(pieces, list(map(len, sentences)), rows, card.depth))
        )

    try:
        alone, beside = states(short), states(short, long)
        if alone.shape != (card.depth + 1, len(short), card.width):
            raise ValueError("its layers do not give one state for each piece")
    except Exception as error:
        if is_out_of_memory(error):
            raise
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"The encoder {card.model} cannot read a sentence ({cause}). Choose one like BERT."
        ) from None
    return bool((alone - beside).norm() > 1e-4 * alone.norm())
