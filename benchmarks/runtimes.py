"""Extraction in int8 beside release 0.3.0's float32, and beside ONNX Runtime's and OpenVINO's int8.

Those two get the whole model with all layers as outputs, quantised as their manuals say, and
batches without padding. Unlike typetoken, they neither split the text nor store the states.
"""

import contextlib
import itertools
import os
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import extraction, inputs
from benchmarks.harness import apart, race, row
from benchmarks.release import use_release
from typetoken.embeddings.encoders.families import Card
from typetoken.files.arrow import read_facts, read_table
from typetoken.files.atomic import remove

PEERS, EXPORTED = Path("peers"), "gbert.onnx"
WORDS, CONTEXTS, BATCH_PIECES, CALIBRATION_BATCHES = 40, 5, 1024, 8
# One thread each, since threads that wait for each other would count as work.
_SETTINGS = {"OMP_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1", "CI": "true", "NNCF_CI": "1"}


def _one_thread() -> None:
    os.environ.update(_SETTINGS)
    sys.path.append(str(PEERS.absolute()))
    warnings.simplefilter("ignore")


def _prepare() -> None:
    _one_thread()
    if not PEERS.exists():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(PEERS)]
        subprocess.run([*install, "onnx", "onnxruntime", "openvino", "nncf"], check=True)
    import torch

    from typetoken.embeddings.encoders.transformer import load_model

    class AllLayers(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = load_model(Card.read(inputs.CARD))
            self.model.set_attn_implementation("eager")

        def forward(self, pieces: torch.Tensor) -> Any:
            return self.model(pieces, output_hidden_states=True).hidden_states

    example, axes = torch.ones(2, 9, dtype=torch.long), {"pieces": {0: "batch", 1: "length"}}
    torch.onnx.export(
        AllLayers().eval(), (example,), EXPORTED, input_names=["pieces"], dynamic_axes=axes,
        dynamo=False, opset_version=17,
    )  # fmt: skip
    for precision in ("float32", "int8"):
        inputs.request(f"runtime-{precision}", inputs.some_words(WORDS, 20), CONTEXTS, precision)


def _batches() -> list[np.ndarray]:
    from typetoken.embeddings.encoders.transformer import load_tokenizer

    texts = read_table(extraction.request_in("runtime-int8"), "request")["text"].to_pylist()
    pieces = load_tokenizer(Card.read(inputs.CARD))(texts, truncation=True, max_length=512)
    batches = []
    for length, alike in itertools.groupby(sorted(pieces["input_ids"], key=len), len):
        rows = np.array(list(alike))
        batches += np.array_split(rows, -(-len(rows) * length // BATCH_PIECES))
    return batches


def _each_batch(forward: Callable[[np.ndarray], np.ndarray]) -> Callable[[], Any]:
    """The work gives the last layer of one batch, by which the peer's error is judged."""
    batches = _batches()
    return lambda: [forward(batch) for batch in batches][len(batches) // 2]


def onnx_runtime() -> Callable[[], Any]:
    _one_thread()
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    quantize_dynamic(EXPORTED, "quantised.onnx", per_channel=True, op_types_to_quantize=["MatMul"])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession("quantised.onnx", options)
    return _each_batch(lambda batch: session.run(None, {"pieces": batch})[-1])


def open_vino() -> Callable[[], Any]:
    _one_thread()
    import nncf
    import openvino

    nncf.disable_logging()
    core, batches = openvino.Core(), _batches()
    some = [batch[:2] for batch in batches[:: len(batches) // CALIBRATION_BATCHES]]
    kind = nncf.ModelType.TRANSFORMER
    with contextlib.redirect_stdout(sys.stderr):  # its progress bars
        model = nncf.quantize(core.read_model(EXPORTED), nncf.Dataset(some), model_type=kind)
    compiled = core.compile_model(model, "CPU", {"INFERENCE_NUM_THREADS": 1})
    return _each_batch(lambda batch: compiled(batch).to_tuple()[-1])


def in_int8() -> Callable[[], Any]:
    _one_thread()
    return extraction.tuned("runtime-int8", "cpu")


def released() -> Callable[[], Any]:
    _one_thread()
    request = extraction.request_in("runtime-float32")
    facts, described = read_facts(request, "request")["store"], dict(Card.read(inputs.CARD))
    use_release("0.3.0")
    from pkgutil import resolve_name as named

    import torch

    store = named("typetoken.embeddings.states.store:Store")(**facts)
    card = named("typetoken.embeddings.encoders.card:Card")(**described)
    opening = named("typetoken.embeddings.encoders.open:open_encoder")
    opened = opening(card, store.planes, "float32", torch.device("cpu"))
    encode = named("typetoken.embeddings.states.extract:encode_request")

    def work() -> int:
        remove(store.folder)
        return encode(request, *opened, store)

    return work


def _cosines(*last_layers: np.ndarray) -> list[float]:
    """With float32's: of the peers' last layers, and of typetoken's."""
    import torch

    from typetoken.embeddings.encoders.transformer import load_model, open_transformer

    batches, card = _batches(), Card.read(inputs.CARD)
    batch = torch.tensor(batches[len(batches) // 2])
    network = open_transformer(card, torch.int8, torch.device("cpu"))[1]
    lengths, rows = [batch.shape[1]] * len(batch), torch.arange(batch.numel())
    *_, ours = network.states(batch.flatten(), lengths, rows, card.depth)
    exact = load_model(card)(batch).last_hidden_state.flatten(0, 1)
    layers = [*(torch.tensor(layer).flatten(0, 1) for layer in last_layers), ours]
    return [float(torch.cosine_similarity(layer, exact).mean()) for layer in layers]


def runtimes() -> Iterator[str]:
    apart(_prepare)
    entries = [in_int8], [released], [onnx_runtime], [open_vino]
    ours, release, *peers = race(*entries, rounds=5, clock=time.process_time)
    *theirs, cosine = apart(_cosines, *(peer.result for peer in peers))
    stage = f"int8 on {ours.result:,} sentences, cosine {cosine:.4f}, against"
    yield row(f"{stage} 0.3.0's float32", release, ours)
    for name, peer, cosine in zip(("ONNX Runtime", "OpenVINO"), peers, theirs, strict=True):
        yield row(f"the same against {name}'s int8, cosine {cosine:.4f}", peer, ours)
