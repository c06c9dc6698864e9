"""An encoder's tokenizer and weights from its folder. No code from the folder is ever run."""

from pathlib import Path
from typing import Any

import torch
import transformers

from typetoken.core.errors import InputError
from typetoken.embeddings.encoders.card import Card
from typetoken.embeddings.encoders.folders import (
    has_custom_tokenizer,
    has_safetensors,
    read_json_settings,
)


def _folder(card: Card) -> Path:
    if not Path(card.folder, "config.json").exists():
        raise InputError(
            f"The encoder {card.model} is no longer in {card.folder}. "
            "Run again with --forcerun fetch_encoder to fetch it."
        )
    return Path(card.folder)


def _unreadable(card: Card, error: Exception) -> InputError:
    cause = str(error).strip().partition("\n")[0]
    return InputError(f"The encoder in {card.folder} cannot be loaded ({cause}). Fetch it again.")


def _case_settings(folder: Path) -> dict[str, bool]:
    """BERT's tokenizer lower-cases unless it is told otherwise, which a cased model may not do."""
    vocabulary, config = folder / "vocab.txt", folder / "tokenizer_config.json"
    if not vocabulary.exists() or "do_lower_case" in read_json_settings(config):
        return {}
    pieces = vocabulary.read_text(encoding="utf-8").split()
    cased = any(piece[0].isupper() and piece.isascii() for piece in pieces)
    return {"do_lower_case": False, "strip_accents": False} if cased else {}


def load_tokenizer(card: Card) -> Any:
    transformers.logging.set_verbosity_error()
    folder = _folder(card)
    loader: Any = transformers.AutoTokenizer
    settings = _case_settings(folder)
    if has_custom_tokenizer(folder) and (folder / "tokenizer.json").exists():
        # This one takes that file as it is.
        loader, settings = transformers.PreTrainedTokenizerFast, {}
    elif card.family == "bert" and not has_custom_tokenizer(folder):
        loader = transformers.BertTokenizer
    try:
        return loader.from_pretrained(folder, trust_remote_code=False, **settings)
    except Exception as error:
        raise _unreadable(card, error) from None


def load_model(card: Card) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder = _folder(card)
    loader: Any = transformers.BertModel if card.family == "bert" else transformers.AutoModel
    try:
        model, report = loader.from_pretrained(
            folder,
            dtype=torch.float32,
            use_safetensors=has_safetensors(folder),
            weights_only=True,  # of a pickle; safe since torch 2.6, which transformers insists on
            trust_remote_code=False,
            output_loading_info=True,
        )
    except Exception as error:
        raise _unreadable(card, error) from None
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise InputError(f"The encoder {card.model} has no weights for {missing[0]}. Check it.")
    return model.eval().requires_grad_(False)
