"""Choosing and sharing GPUs, with stand-ins for them."""

import logging

import pytest
import torch

from typetoken.config.encoders import Encoder
from typetoken.core.errors import InputError
from typetoken.embeddings.encoders import devices, encode, gpus
from typetoken.embeddings.encoders.devices import CPU, choose_device
from typetoken.plan.devices import Devices


@pytest.fixture
def driver(tmp_path, monkeypatch):
    """It lists two GPUs, and torch has none."""
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'GPU 0: V100\nGPU 1: V100'\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)


@pytest.fixture
def warnings(monkeypatch, caplog):
    monkeypatch.setattr(devices, "log", logging.getLogger("devices"))
    return caplog


@pytest.mark.parametrize(("visible", "count"), [("1", 1), ("", 0), ("-1", 0), ("0,1,2", 2)])
def test_only_visible_gpus_count(driver, monkeypatch, visible, count):
    assert gpus.nvidia_gpus() == 2
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert gpus.nvidia_gpus() == count


def test_a_gpu_that_torch_does_not_see_gives_a_warning(driver, warnings, monkeypatch):
    assert choose_device("auto").type == "cpu"
    assert "so the CPU encodes" in warnings.text
    warnings.clear()
    monkeypatch.setenv("PATH", "")
    assert (choose_device("auto").type, warnings.text) == ("cpu", "")
    with pytest.raises(InputError, match="finds no GPU"):
        choose_device("mps")


def test_a_gpu_without_kernels_gives_a_warning_or_an_error(driver, warnings, monkeypatch):
    def fail(*arguments, **options):
        raise RuntimeError("CUDA error: no kernel image is available\nand much more")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch, "ones", fail)
    assert choose_device("auto").type == "cpu"
    assert "no kernel image is available)" in warnings.text
    with pytest.raises(InputError, match="cannot drive the GPU"):
        choose_device("cuda")


def test_apples_gpu_is_taken(driver, monkeypatch):
    ones = torch.ones
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lambda *shape, **options: ones(shape))
    assert [choose_device(name).type for name in ("auto", "mps", "cpu")] == ["mps", "mps", "cpu"]


def test_jobs_take_free_gpus_before_they_share_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [gpus.claim_gpu(3, job) for job in (2, 2, 2, 4)] == [0, 1, 2, 1]


@pytest.mark.parametrize(
    ("found", "device", "expected"),
    [
        (Devices.of_cluster({"gres": "gpu:1"}), "auto", (True, True, None)),
        (Devices.of_cluster({"gpu": 1}), "cpu", (False, False, None)),
        (Devices.of_cluster({}), "auto", (False, False, None)),
        (Devices.of_cluster({}), "cuda", (True, True, None)),
        (Devices(here=2, cuda=True), "auto", (True, True, 1)),
        (Devices(here=1), "auto", (True, False, 1)),
        (Devices(here=2, cuda=True), "cpu", (False, False, None)),
    ],
)
def test_requests_and_environments_follow_the_device(found, device, expected):
    encoder = Encoder(name="e", model="e", device=device)
    assert (
        found.on_gpu(encoder),
        found.environment(encoder) == "encoder-cuda.yaml",
        found.gpu_resource(encoder),
    ) == expected


def test_a_conda_run_counts_this_machines_gpus(driver):
    assert Devices.of_this_machine(in_conda=True) == Devices(2, cuda=True, vnni=gpus.has_vnni())


@pytest.fixture
def stand_in(monkeypatch):
    """A device that is the CPU under another name, and whose states can be made wrong."""
    gpu, opened, factor = torch.device("cpu", 0), encode._open, [1.0]

    def open_on(card, dtype, device):
        aligner, network = opened(card, dtype, CPU)
        if device == gpu:
            states = network.states
            network.states = lambda *given: (factor[0] * state for state in states(*given))
        return aligner, network

    monkeypatch.setattr(encode, "choose_device", lambda *_: gpu)
    monkeypatch.setattr(encode, "_open", open_on)
    return factor


@pytest.mark.parametrize("wrong", [1.05, float("nan")])
def test_a_gpu_with_wrong_states_is_not_used(toy_card, stand_in, warnings, wrong):
    assert encode.OccurrenceEncoder(toy_card, ["sum"], device="auto").device != CPU
    stand_in[0] = wrong
    assert encode.OccurrenceEncoder(toy_card, ["sum"], device="auto").device == CPU
    assert "differ from the CPU's" in warnings.text
    with pytest.raises(InputError, match="differ from the CPU's"):
        encode.OccurrenceEncoder(toy_card, ["sum"], device="mps")
