"""An encoder of any family, ready to use."""

from collections.abc import Sequence
from pkgutil import resolve_name

import torch

from typetoken.core.errors import InputError
from typetoken.core.progress import log
from typetoken.embeddings.encoders.align import Aligner
from typetoken.embeddings.encoders.card import Card
from typetoken.embeddings.encoders.devices import GPU_FULL, is_out_of_memory
from typetoken.embeddings.encoders.families import FAMILIES
from typetoken.embeddings.encoders.forward import BatchEncoder
from typetoken.embeddings.encoders.linear import onednn_supports


def open_encoder(
    card: Card, planes: Sequence[str], precision: str, device: torch.device
) -> tuple[Aligner, BatchEncoder]:
    opener, dtype = resolve_name(FAMILIES[card.reader].opener), getattr(torch, precision)
    if device.type == "cpu" and dtype != torch.float32 and not onednn_supports(dtype):
        log.warning(
            f"warning: on this processor {precision} may be many times slower than float32. "
            "Set 'precision: float32'."
        )
    try:
        aligner, network = opener(card, dtype, device)
    except RuntimeError as error:
        if is_out_of_memory(error):
            raise InputError(GPU_FULL) from None
        raise
    return aligner, BatchEncoder(network, card, planes, precision, device)
