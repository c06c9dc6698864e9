"""What an encoder's folder says about it, read without torch."""

import json
import re
from pathlib import Path
from typing import Any

from typetoken.core.errors import InputError

_TOKENIZER_FILES = ("tokenizer.json", "vocab.txt", "vocab.json", "*.model")
MARKS = ("<t>", "</t>")


def read_json_settings(path: Path) -> dict[str, Any]:
    """A JSON file's content, or nothing if there is no such file."""
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged ({error}). Get it again.") from None


def elmo_files(folder: Path) -> tuple[Path, Path]:
    """ELMo's options and weights, under their published names or shorter ones."""
    options, weights = sorted(folder.glob("*options.json")), sorted(folder.glob("*.hdf5"))
    weights = [path for path in weights if "weights" in path.name] or weights
    if len(options) != 1 or len(weights) != 1:
        raise InputError(f"{folder} must hold one options.json and one weights.hdf5 of ELMo.")
    return options[0], weights[0]


def describe_elmo(folder: Path, model: str) -> dict[str, Any]:
    options = elmo_files(folder)[0]
    try:
        lstm = json.loads(options.read_bytes())["lstm"]
        return {"family": "elmo", "depth": lstm["n_layers"], "width": 2 * lstm["projection_dim"]}
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{options} does not hold ELMo's options ({error}). Get it again."
        ) from None


def architecture(folder: Path) -> str | None:
    config = read_json_settings(folder / "config.json")
    # Older checkpoints, GBERT among them, have no model_type.
    is_bert = re.match(r"Bert(For|Model)", "".join(config.get("architectures") or ()))
    return config.get("model_type") or ("bert" if is_bert else None)


def has_custom_tokenizer(folder: Path) -> bool:
    """Whether it is a BERT whose text BERT's usual tokenizer would split otherwise."""
    if architecture(folder) != "bert":
        return False
    tokenizer_config = read_json_settings(folder / "tokenizer_config.json")
    if not (tokenizer := read_json_settings(folder / "tokenizer.json")):
        return not tokenizer_config.get("tokenizer_class", "BertTok").startswith(
            ("BertTok", "Electra", "DistilBert")
        )
    if tokenizer["model"].get("type", "WordPiece") != "WordPiece":
        return True
    if (folder / "vocab.txt").exists():
        return False
    normalizer, splitter = tokenizer.get("normalizer") or {}, tokenizer.get("pre_tokenizer") or {}
    usual = ("BertNormalizer", tokenizer_config.get("do_lower_case", True), "BertPreTokenizer")
    return (normalizer.get("type"), normalizer.get("lowercase"), splitter.get("type")) != usual


def has_marks(folder: Path) -> bool:
    """Whether its tokenizer was given marks for a target. Added tokens come first in the files."""
    heads = b""
    for path in folder.glob("*token*.json"):
        with path.open("rb") as file:
            heads += file.read(100_000)
    return all(f'"{mark}"'.encode() in heads for mark in MARKS)


def has_safetensors(folder: Path) -> bool:
    return any(folder.glob("*.safetensors"))


def describe_transformer(folder: Path, model: str) -> dict[str, Any]:
    if not (config := read_json_settings(folder / "config.json")):
        raise InputError(f"The encoder {model} has no config.json. Get the whole folder again.")
    if not (family := architecture(folder)):
        raise InputError(f"config.json of the encoder {model} has no 'model_type'. Add it.")
    if config.get("is_encoder_decoder") or config.keys() & {"decoder_layers", "num_decoder_layers"}:
        raise InputError(
            f"The encoder {model} is a model with a decoder ({family}), which typetoken does not "
            "read. Choose one like BERT."
        )
    if family == "xmod" and not config.get("default_language"):
        raise InputError(
            f"The encoder {model} must be told its language. In a local copy's config.json, set "
            "'default_language' to one of its 'languages', and name that folder."
        )
    if not any(any(folder.glob(pattern)) for pattern in _TOKENIZER_FILES):
        raise InputError(
            f"The encoder {model} has no tokenizer of word pieces, such as a tokenizer.json or "
            "vocab.txt. Save its tokenizer beside it, or choose another."
        )
    return {
        "family": family,
        "depth": _first_present(config, model, "num_hidden_layers", "n_layers", "n_layer"),
        "width": _first_present(config, model, "hidden_size", "dim", "d_model", "n_embd"),
    }


def _first_present(config: dict[str, Any], model: str, *keys: str) -> int:
    for key in keys:
        if key in config:
            return int(config[key])
    raise InputError(f"config.json of the encoder {model} has no '{keys[0]}'. Add it.")
