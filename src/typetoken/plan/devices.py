"""Where a run's encoders will compute, as far as can be known before any job starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import metadata
from typing import Any, Self

from typetoken.config.encoders import Encoder
from typetoken.embeddings.encoders.gpus import has_vnni, is_apple_silicon, nvidia_gpus
from typetoken.embeddings.states.choice import Choice, precisions_for
from typetoken.plan.passes import Pass

MAX_THREADS = 8


@dataclass(frozen=True)
class Devices:
    here: int = 0  # the GPUs that this machine's jobs share
    cuda: bool = False  # here, or asked of a cluster
    vnni: bool = False  # a cluster's nodes are not known beforehand

    @classmethod
    def of_cluster(cls, asked: Mapping[str, Any]) -> Self:
        """`asked` are the resources that the profile gives `extract`."""
        named = not {"gpu", "gpu_model", "gres"}.isdisjoint(asked)
        return cls(cuda=named or "gpu" in str(asked.get("slurm_extra")))

    @classmethod
    def of_this_machine(cls, in_conda: bool) -> Self:
        drivable = in_conda or not metadata.version("torch").endswith("+cpu")
        nvidia = nvidia_gpus() if drivable else 0
        return cls(nvidia or int(is_apple_silicon()), cuda=nvidia > 0, vnni=has_vnni())

    def on_gpu(self, encoder: Encoder) -> bool:
        if encoder.precision == "int8":
            return False
        return bool(self.here or self.cuda) if encoder.device == "auto" else encoder.device != "cpu"

    def choice(self, encoder_pass: Pass) -> Choice:
        encoder = encoder_pass.encoder
        precisions = precisions_for(encoder.precision, self.vnni and not self.on_gpu(encoder))
        if encoder.device not in ("auto", "cpu"):
            precisions = precisions[:1]
        is_cut = encoder_pass.kind == "change"
        return Choice(precisions=precisions, is_cut=is_cut, reach=encoder_pass.reach)

    def environment(self, encoder: Encoder) -> str:
        """The file in envs/ that the encoder needs under conda."""
        cuda = self.cuda if encoder.device == "auto" else encoder.device == "cuda"
        return "encoder-cuda.yaml" if cuda and self.on_gpu(encoder) else "encoder.yaml"

    def gpu_resource(self, encoder: Encoder) -> int | None:
        """None on a cluster, where the profile says in which words to ask for one."""
        return 1 if self.here and self.on_gpu(encoder) else None

    def threads(self, cores: int) -> int:
        """Half the cores keep them all busy beside another job; with more GPUs, less."""
        return min(max(cores // max(self.here, 2), 1), MAX_THREADS)
