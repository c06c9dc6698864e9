"""The jobs that a run still has to do, copied so that another thread can read them."""

from collections.abc import Mapping
from dataclasses import dataclass

from typetoken.files.workspace import Workspace
from typetoken.plan.estimates import Job

Key = tuple[str, frozenset[tuple[str, str]]]  # outlasts a checkpoint, as a job's number does not


def key_of(rule: str, wildcards: Mapping[str, str]) -> Key:
    return rule, frozenset(wildcards.items())


@dataclass(frozen=True)
class Agenda:
    jobs: Mapping[Key, Job]
    outputs: frozenset[str]  # also of the jobs that are done already
    slots: int  # the cores of this machine, or the jobs that a cluster takes at once

    @property
    def has_report(self) -> bool:
        return Workspace.REPORT in self.outputs
