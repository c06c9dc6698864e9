"""The jobs that a run still has to do, copied so that another thread can read them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from typetoken.files.workspace import Workspace
from typetoken.plan.estimates import Job

Key = tuple[str, frozenset[tuple[str, str]]]  # outlasts a checkpoint, as a job's number does not


def key_of(rule: str, wildcards: Mapping[str, str]) -> Key:
    return rule, frozenset(wildcards.items())


@dataclass(frozen=True)
class Agenda:
    jobs: Mapping[Key, Job]
    outputs: frozenset[str]  # also of the jobs that are done already

    @classmethod
    def of(cls, dag: Any) -> Self:
        jobs = {
            key_of(job.rule.name, job.wildcards_dict): Job(
                job.rule.name, job.wildcards, job.input, job.threads
            )
            for job in dag.needrun_jobs()
            if job.output
        }
        return cls(jobs, frozenset(str(path) for job in dag.jobs for path in job.output))

    @property
    def has_report(self) -> bool:
        return Workspace.REPORT in self.outputs
