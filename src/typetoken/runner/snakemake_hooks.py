"""All that reaches into Snakemake, which is why its minor version is pinned.

Left alone, it goes by dates, clears an output's path of whatever lies there, and has each job on a
cluster read the config anew. It has no interface for changing that.
"""

import io
import json
import logging
import os
import shutil
import signal
import sys
import warnings
from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any, NoReturn

from snakemake import cli
from snakemake.common.argparse import ArgumentParser
from snakemake.common.configfile import load_configfile
from snakemake.exceptions import ApiError, CliException, WorkflowError
from snakemake.io import _IOFile, is_flagged
from snakemake.jobs import Job
from snakemake.logging import logger
from snakemake.resources import Resource
from snakemake.settings.types import DeploymentMethod
from snakemake.utils import update_config
from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

from typetoken.config.load import read_config, with_defaults
from typetoken.core.errors import InputError
from typetoken.core.progress import harmless_text
from typetoken.files.atomic import claim
from typetoken.files.workspace import Workspace
from typetoken.plan import costs
from typetoken.plan.devices import MAX_THREADS, Devices
from typetoken.runner.display import log_handler
from typetoken.runner.jobs import wiring, workers
from typetoken.runner.jobs.job import Call
from typetoken.runner.jobs.job_log import ONLY_TO_LOG
from typetoken.runner.launch import PACKAGE
from typetoken.runner.session import Agenda, Session, failing_plainly, key_of
from typetoken.sources.local import relative

INTERRUPTED = 128 + signal.SIGINT
_LIMIT = "max_runtime"
_PLANNED = "planned"  # the whole config of a job on a cluster: the path of the planned study


def patch(owner: Any, hook: str, replacement: Any) -> Any:
    """Replaces an attribute, and returns the original. To assign a renamed one would do nothing."""
    if hook not in dir(owner):
        raise InputError(
            f"This Snakemake has no '{hook}', which typetoken needs. "
            "Install typetoken again, so that it gets the release of Snakemake that it names."
        )
    original = getattr(owner, hook, None)
    setattr(owner, hook, replacement)
    return original


def _refuse_options(parser: Any, fault: object) -> NoReturn:
    """Snakemake would answer a slip with pages of options."""
    cause = str(fault).strip().rstrip(".")
    raise InputError(f"{cause}. 'typetoken run --help' lists the usual options.")


def command_line(arguments: Sequence[str]) -> Namespace:
    """Snakemake reads the workflow before it makes its targets and options known."""
    patch(ArgumentParser, "error", _refuse_options)
    parser = cli.get_argument_parser()
    try:
        options: Namespace = parser.parse_known_args(list(arguments))[0]
    except InputError:  # they belong to a program that uses Snakemake as a library
        options = parser.parse_args([])
    return options


def run_snakemake(arguments: list[str], verbose: bool) -> tuple[int, Session | None]:
    """Returns the exit status, and the session if the config was read.

    It runs in this process, so that signals reach it and the lock ends with the command.
    """
    sys.argv = ["snakemake", *arguments]
    patch(ArgumentParser, "error", _refuse_options)
    # On a cluster it gives up on its inputs' sizes behind a checkpoint, and leaves this behind.
    warnings.filterwarnings("ignore", "coroutine 'InputFiles.*never awaited", RuntimeWarning)
    try:
        with redirect_stderr(io.StringIO()):  # on which it names its profiles
            parser, options = cli.parse_args(arguments)
    except InputError:
        raise
    except SystemExit:
        _refuse_options(None, "There is no such profile")
    except Exception as error:  # of whichever kind a profile's fault is
        _refuse_options(None, error)
    asks_for_details = options.dryrun or options.printshellcmds or options.quiet is not None
    if not (verbose or asks_for_details or options.logger):
        LoggerPluginRegistry().register_plugin("typetoken", log_handler)
        options.logger, os.environ[ONLY_TO_LOG] = ["typetoken"], "1"
    signals = []

    def interrupt(number: int, frame: object) -> None:
        signals.append(number)  # the scheduler swallows the exception
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is for a job in the background
        signal.signal(signal.SIGINT, interrupt)
    try:
        succeeded = cli.args_to_api(options, parser)
    except KeyboardInterrupt:
        succeeded = False
    except (ApiError, CliException, WorkflowError) as error:
        raise InputError(str(error)) from None
    if handler := log_handler.LogHandler.latest:
        handler.close()
        handler.conclude(succeeded, interrupted=bool(signals))
    return INTERRUPTED if signals else int(not succeeded), Session.current


def open_session(workflow: Any, root: Path) -> Session:
    """What the rules know of the run: its study, its devices and its cores."""
    in_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
    os.environ["TYPETOKEN_PYTHON"] = "python" if in_conda else sys.executable
    os.environ["TYPETOKEN_CALL"] = str(root / "workflow/scripts/call.py")
    os.environ["TYPETOKEN_PACKAGE"] = str(PACKAGE / "__init__.py")
    for handler in logger.handlers:
        handler.setFormatter(_Harmless(handler.formatter))
    files, overrides = workflow.config_settings.configfiles, workflow.config_settings.config
    with failing_plainly():
        if workflow.is_main_process:
            options = command_line(sys.argv[1:])
            for path in _written_by_snakemake(options):
                claim(path)
            config = with_defaults(_merged(files, overrides), read_config(root / "config.yaml"))
            session = Session.plan(config, [relative(str(f)) for f in files], root, options.targets)
        else:
            session = Session.take_over(Path(overrides[_PLANNED]))
        SnakemakePatches(workflow, session)
    resources = workflow.resource_settings
    if workflow.is_main_process and resources.nodes is None:
        session.devices = Devices.of_this_machine(in_conda)
    else:
        session.devices = Devices.of_cluster(resources.overwrite_resources.get("extract", {}))
    if session.devices.here and "gpu" not in workflow.global_resources:
        workflow.register_resource("gpu", session.devices.here)
    if session.devices.cuda and not session.devices.here:
        os.environ.setdefault("CONDA_OVERRIDE_CUDA", "12")  # conda builds on a node without a GPU
    session.cores = resources.cores or MAX_THREADS
    return session


def _written_by_snakemake(options: Namespace) -> list[Path]:
    """The files that its own options ask for."""
    report = options.report or options.report_html_path
    if options.reporter and not isinstance(report, str | Path):
        report = "report.html"
    paths = (report, options.archive, options.generate_unit_tests, options.runtime_profile)
    return [Path(path) for path in paths if isinstance(path, str | Path)]


class _Harmless(logging.Formatter):
    """Snakemake's messages quote the names of users' files."""

    def __init__(self, inner: logging.Formatter | None) -> None:
        self._inner = inner or logging.Formatter()

    def format(self, record: logging.LogRecord) -> str:
        return harmless_text(self._inner.format(record) or "")


def _merged(files: Iterable[Path], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The config as Snakemake merges it, but read by typetoken's own loader."""
    config: dict[str, Any] = {}
    for path in files:
        values = read_config(Path(path))
        is_template = "__use_yte__" in values  # which only Snakemake can fill
        update_config(config, load_configfile(path) if is_template else values)
    update_config(config, overrides)
    return config


def _do_without_accounting() -> None:
    """The SLURM plugin guesses and checks accounts with programs that a cluster may lack."""
    if slurm := sys.modules.get("snakemake_executor_plugin_slurm"):
        if not shutil.which("sacct"):
            patch(slurm, "get_account", lambda logger: None)
        if not shutil.which("sacctmgr"):
            patch(slurm, "validate_account", lambda account, logger: account)


def _call(job: Any) -> Call:
    files = json.loads(wiring.files(job.wildcards, job.input, job.output))
    return Call.of(job.rule.name, json.loads(job.params.arguments), files)


def _fork_jobs(rules: Iterable[Any]) -> None:
    """In place of a rule's shell command, wherever that does the same."""
    pool = workers.Workers()

    def run(in_shell: Callable[..., None], *job: Any) -> None:
        _, _, params, _, threads, resources, log = job[:7]
        if not workers.can_fork(params.step, threads):
            return in_shell(*job)
        call = f'["{params.step}",{params.arguments},{params.files}]'
        if status := pool.run(call, log[0], resources.tmpdir):
            raise WorkflowError(str(CalledProcessError(status, "$TYPETOKEN_CALL")))

    for rule in (rule for rule in rules if rule.shellcmd):
        patch(rule, "run_func", partial(run, rule.run_func))


async def _no_date(job: Any) -> None:
    return None


class SnakemakePatches:
    """Has Snakemake go by typetoken's records, in what it reruns and in what it removes."""

    def __init__(self, workflow: Any, session: Session) -> None:
        self._workflow, self._session = workflow, session
        self._planned = False
        self._claimed: set[Any] = set()
        given = {*session.study.sha256, *(str(Path(path).parent) for path in session.study.sha256)}

        async def remove(file: Any, **_: Any) -> None:
            with failing_plainly():
                session.clear(str(file), is_flagged(file, "temp"))

        def apply_wildcards(file: Any, wildcards: Any) -> Any:
            """Braces in the name of a user's file are no wildcards."""
            return file if str(file) in given else fill_in(file, wildcards)

        fill_in = patch(_IOFile, "apply_wildcards", apply_wildcards)
        patch(_IOFile, "remove", remove)
        patch(Job, "output_mintime", property(_no_date))
        self._build_dag = patch(workflow, "_build_dag", self._build)

    def _build(self) -> None:
        workflow, dag, session = self._workflow, self._workflow.dag, self._session
        workflow.dag_settings.rerun_triggers = frozenset()
        if workflow.executor_plugin and workflow.local_exec:
            # Under a rate limit, each finished job has the scheduler wake once more a second.
            patch(workflow.scheduling_settings, "max_jobs_per_timespan", None)
            if workflow.is_main_process and not workflow.deployment_settings.deployment_method:
                _fork_jobs(workflow.rules)
        if not workflow.is_main_process:  # it was told which job to run
            self._build_dag()
            return
        executes = workflow.executor_plugin is not None
        with failing_plainly():
            if workflow.touch:
                raise InputError(
                    "--touch can make nothing current, since typetoken goes by what a result was "
                    "made from and not by dates. Run without it."
                )
            self._freshness = session.begin(running=executes and not workflow.dryrun)
            self._update_needrun = patch(dag, "update_needrun", self._update)
            self._read_checkpoints = patch(dag, "update_checkpoint_dependencies", self._read_all)
        self._build_dag()
        with failing_plainly():
            if executes:
                self._claim_outputs()
            session.planned([str(path) for job in dag.jobs for path in job.output])
            self._note_agenda()
            if session.running and not any(dag.needrun_jobs()):
                session.end()  # Snakemake calls `onsuccess` only after a job
            elif session.running and not workflow.local_exec:
                _do_without_accounting()
                # From these two, Snakemake makes the command line of each job.
                patch(workflow.config_settings, "configfiles", [])
                planned = f"{_PLANNED}={session.hand_over()}"
                patch(workflow.config_settings, "config_args", [planned])
        self._planned = executes

    async def _update(self, create_inventory: bool = False) -> None:
        """Runs before any job, and again after each checkpoint."""
        with failing_plainly():
            self._mark(stale := self._stale())
            await self._update_needrun()
            while pruned := self._pruned() - stale:
                self._mark(stale := stale | pruned)
                await self._update_needrun()
            if self._planned:
                self._claim_outputs()
                self._note_agenda()

    async def _read_all(self, jobs: Any = None) -> bool:
        """Snakemake skips a checkpoint that proves current only after another has been read."""
        updated, tried = await self._read_checkpoints(jobs), set[Any]()
        while skipped := self._unread() - tried:
            tried |= skipped
            updated |= await self._read_checkpoints(list(skipped))
        return bool(updated)

    def _unread(self) -> set[Any]:
        """The checkpoints that a job still waits for, though they will not run."""
        dag = self._workflow.dag
        return {
            before
            for job in dag.jobs
            for path in job.input
            if is_flagged(path, "checkpoint_target")
            for before, files in dag.dependencies[job].items()
            if path in files and os.path.exists(path) and not dag.needrun(before)
        }

    def _note_agenda(self) -> None:
        if not self._session.running:
            return
        dag, resources = self._workflow.dag, self._workflow.resource_settings
        jobs = {}
        for job in (job for job in dag.needrun_jobs() if job.output):
            planned = costs.Job(job.rule.name, job.wildcards, job.input, job.threads)
            jobs[key_of(job.rule.name, job.wildcards_dict)] = planned
        outputs = frozenset(str(path) for job in dag.jobs for path in job.output)
        slots = resources.cores if self._workflow.local_exec else resources.nodes
        self._session.agenda = Agenda(jobs, outputs, slots or 1)
        self._session.has_worked |= bool(jobs)

    def _mark(self, stale: set[Any]) -> None:
        dag = self._workflow.dag
        for job in dag.jobs:
            if not dag.finished(job):
                dag.reason(job).clear()
                dag.reason(job).forced = job in stale

    def _stale(self) -> set[Any]:
        """The jobs that must run. One behind them or an unread checkpoint is not judged yet."""
        dag, stale = self._workflow.dag, set()
        unsettled: set[Any] = set()
        for job in (job for level in dag.toposorted() for job in level if not dag.finished(job)):
            waits = any(is_flagged(path, "checkpoint_target") for path in job.input)
            if waits or not unsettled.isdisjoint(dag.dependencies[job]):
                unsettled.add(job)
            elif job.output and (
                dag.is_running(job) or not self._freshness.is_current(_call(job), job.is_checkpoint)
            ):
                stale.add(job)
                unsettled.add(job)
        if (cache := self._workflow.iocache).active:
            for output, record in self._freshness.restored.items():
                cache.exists_local[output] = not record.disposable
        return stale

    def _pruned(self) -> set[Any]:
        """Indexes that a job must read though their states are gone, with their plans."""
        dag, indexes = self._workflow.dag, set()
        for job in dag.needrun_jobs():
            for before, files in dag.dependencies[job].items():
                is_kept = not dag.needrun(before) and not dag.finished(before)
                if is_kept and any(self._freshness.lacks_needs(str(file)) for file in files):
                    indexes.add(before)
        plans = {job for index in indexes for job in dag.dependencies[index] if job.is_checkpoint}
        return indexes | plans

    def _claim_outputs(self) -> None:
        jobs = set(self._workflow.dag.needrun_jobs()) - self._claimed
        self._claimed |= jobs
        self._session.claim(
            [str(path) for job in jobs for path in job.output],
            [str(path) for job in jobs for path in job.log],
        )


def limit_minutes(value: object) -> int:
    """As Snakemake reads a `runtime`."""
    try:
        minutes = Resource("runtime", value).value
    except Exception:
        minutes = None
    if not isinstance(minutes, int) or minutes < 1:
        raise InputError(
            f"profile, {_LIMIT}: '{value}' is no time. Write minutes, or a span such as '48h'."
        )
    return minutes


def name_step(rule: Any) -> None:
    """Gives a rule what it cannot inherit: its step's name, and logs/RULE/WILDCARDS.log."""
    if not rule.shellcmd:
        return
    rule.set_params(step=rule.name)
    in_order = sorted(rule.wildcard_names, key=lambda name: rule.output[0].index(f"{{{name}"))
    wildcards = "-".join(f"{{{name}}}" for name in in_order)
    patch(rule, "log_modifier", rule.workflow.modifier.path_modifier)
    rule.set_log(f"{Path(Workspace.LOGS, rule.name, wildcards)}.log")


def limit_time(rule: Any, resumes: Callable[[str, Any], bool]) -> None:
    """Keeps a rule's requests within its partition's time limit, the resource `max_runtime`.

    `resumes` says by rule and wildcards whether a job goes on where an earlier attempt stopped.
    Such a job gets as many further attempts as its work needs. Snakemake's own cap, `--resources
    runtime=…`, would be shared out among all jobs, and so run them one at a time.
    """
    given = dict(rule.resources.items())
    if not given.keys() >= {_LIMIT, "runtime", "mem_mb"}:
        return
    added = {0}  # the further attempts of each of its jobs; Snakemake counts them by rule

    def request(name: str, wildcards: Any, input: Any, threads: int, attempt: int) -> Any:
        def value(name: str, attempt: int) -> Any:
            offered = {"input": input, "threads": threads, "rulename": rule.name}
            evaluate = partial(given[name].evaluate, async_run=rule.workflow.async_run)
            return evaluate(wildcards, attempt=attempt, **offered).value

        with failing_plainly():
            limit, whole = limit_minutes(value(_LIMIT, 1)), value("runtime", 1)
        if not isinstance(whole, int):  # its inputs are not made yet
            return value(name, attempt)
        job, goes_on = " ".join([rule.name, *wildcards]), resumes(rule.name, wildcards)
        further = costs.further_attempts(rule.name, job, whole, limit, goes_on)
        added.add(further)
        retries = getattr(rule.workflow.execution_settings, "retries", 0)  # known only in a run
        patch(rule, "restart_times", retries + max(added))
        # Running out of time is planned for, and no reason to ask for more memory.
        requested = value(name, min(max(attempt - further, 1), retries + 1))
        return min(requested, limit) if name == "runtime" else requested

    for name in ("runtime", "mem_mb"):
        rule.resources[name] = partial(request, name)
