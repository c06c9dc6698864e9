"""Has Snakemake go by typetoken's records, in what it reruns and in what it removes.

On its own it trusts dates and its hidden folder, and clears an output's place of whatever lies
there. It has no interface for changing either, so this module reaches into it.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from snakemake.io import _IOFile, is_flagged
from snakemake.jobs import Job

from typetoken.runner import wiring
from typetoken.runner.agenda import Agenda
from typetoken.runner.call import Call
from typetoken.runner.ownership import refuse_foreign_files
from typetoken.runner.session import Session, failing_plainly


def _call(job: Any) -> Call:
    files = json.loads(wiring.files(job.wildcards, job.input, job.output))
    return Call.of(job.rule.name, json.loads(job.params.arguments), files)


async def _no_date(job: Any) -> None:
    return None


class Engine:
    def __init__(self, workflow: Any, session: Session) -> None:
        self._workflow, self._session = workflow, session
        self._build_dag, workflow._build_dag = workflow._build_dag, self._build
        self._planned = False
        self._cleared: set[Any] = set()

        async def remove(file: Any, **_: Any) -> None:
            with failing_plainly():
                session.clear(str(file), is_flagged(file, "temp"))

        filled = _IOFile.apply_wildcards
        given = {*session.study.sha256, *(str(Path(path).parent) for path in session.study.sha256)}

        def apply_wildcards(file: Any, wildcards: Any) -> Any:
            """Braces in the name of a user's file are no wildcards."""
            return file if str(file) in given else filled(file, wildcards)

        _IOFile.apply_wildcards = apply_wildcards
        _IOFile.remove, Job.output_mintime = remove, property(_no_date)

    def _build(self) -> None:
        workflow, dag = self._workflow, self._workflow.dag
        workflow.dag_settings.rerun_triggers = frozenset()
        for handler in workflow.logger_manager.logfile_handlers:  # a file's name may be no text
            handler.stream.reconfigure(errors="backslashreplace")
        executes = workflow.executor_plugin is not None and not workflow.touch
        if not workflow.is_main_process:  # it was told which job to run
            self._session.running = True
            self._build_dag()
            return
        with failing_plainly():
            self._prover = self._session.begin(running=executes and not workflow.dryrun)
        self._update_needrun, dag.update_needrun = dag.update_needrun, self._update
        self._build_dag()
        with failing_plainly():
            if executes:
                self._refuse_foreign_files()
            self._session.planned([str(path) for job in dag.jobs for path in job.output])
            self._note_agenda()
            if self._session.running and not any(dag.needrun_jobs()):
                self._session.end()  # Snakemake calls `onsuccess` only after a job
        self._planned = executes

    async def _update(self, create_inventory: bool = False) -> None:
        """Runs before any job, and again after each checkpoint."""
        with failing_plainly():
            self._mark(stale := self._unproven())
            await self._update_needrun()
            while pruned := self._pruned() - stale:
                self._mark(stale := stale | pruned)
                await self._update_needrun()
            if self._planned:
                self._refuse_foreign_files()
                self._note_agenda()

    def _note_agenda(self) -> None:
        workflow, session = self._workflow, self._session
        if session.running:
            session.cores = (workflow._cores if workflow.local_exec else workflow.nodes) or 1
            session.agenda = Agenda.of(workflow.dag)
            session.has_worked |= bool(session.agenda.jobs)

    def _mark(self, stale: set[Any]) -> None:
        dag = self._workflow.dag
        for job in dag.jobs:
            if not dag.finished(job):
                dag.reason(job).clear()
                dag.reason(job).forced = job in stale

    def _unproven(self) -> set[Any]:
        """A job behind one of these, or behind a checkpoint still to be read, is not judged yet."""
        dag, stale = self._workflow.dag, set()
        unsettled: set[Any] = set()
        for job in (job for level in dag.toposorted() for job in level if not dag.finished(job)):
            if any(is_flagged(path, "checkpoint_target") for path in job.input) or not (
                unsettled.isdisjoint(dag.dependencies[job])
            ):
                unsettled.add(job)
            elif job.output and (
                job in dag._running or not self._prover.holds(_call(job), job.is_checkpoint)
            ):
                stale.add(job)
                unsettled.add(job)
        if (cache := self._workflow.iocache).active:
            for output, record in self._prover.restored.items():
                cache.exists_local[output] = not record.disposable
        return stale

    def _pruned(self) -> set[Any]:
        """Indexes that a job must read though their states are gone, with their plans."""
        dag = self._workflow.dag
        indexes = {
            before
            for job in dag.needrun_jobs()
            for before, files in dag.dependencies[job].items()
            if not dag.needrun(before) and not dag.finished(before) and self._lack_needs(files)
        }
        plans = {job for index in indexes for job in dag.dependencies[index] if job.is_checkpoint}
        return indexes | plans

    def _lack_needs(self, files: Iterable[Any]) -> bool:
        return any(self._prover.lacks_needs(str(file)) for file in files)

    def _refuse_foreign_files(self) -> None:
        jobs = set(self._workflow.dag.needrun_jobs()) - self._cleared
        self._cleared |= jobs
        refuse_foreign_files(
            [str(path) for job in jobs for path in job.output],
            [str(path) for job in jobs for path in job.log],
        )
