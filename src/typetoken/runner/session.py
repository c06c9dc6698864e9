"""What happens round a run: checks before it, its agenda during it, and messages after it."""

import hashlib
import logging
import os
import pickle
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

from typetoken import __version__
from typetoken.config.load import validate
from typetoken.core.errors import InputError
from typetoken.core.progress import say
from typetoken.corpus.prepared import PreparedNote
from typetoken.files import records, retired
from typetoken.files.atomic import atomic, drafts_in, foreign_files, refuse, remove
from typetoken.files.digests import Digests, DigestsNote, changed_meanwhile, stamp
from typetoken.files.versioned_json import Note
from typetoken.files.workspace import Workspace
from typetoken.plan.costs import Job
from typetoken.plan.devices import Devices
from typetoken.plan.study import Study
from typetoken.runner import asked
from typetoken.runner.freshness import Freshness, InputPaths
from typetoken.runner.jobs.job_log import ONLY_TO_LOG, JobLog, is_log
from typetoken.runner.launch import is_locked, lock
from typetoken.runner.prune import read_footprints
from typetoken.runner.settled import SettledNote, note_settled

Key = tuple[str, frozenset[tuple[str, str]]]  # outlasts a checkpoint, as a job's number does not

NOTES: dict[str, type[Note]] = {
    Workspace.ASKED: asked.AskedNote,
    Workspace.DIGESTS: DigestsNote,
    Workspace.PREPARED: PreparedNote,
    Workspace.SETTLED: SettledNote,
}


def key_of(rule: str, wildcards: Mapping[str, str]) -> Key:
    return rule, frozenset(wildcards.items())


@dataclass(frozen=True)
class Agenda:
    jobs: Mapping[Key, Job]
    outputs: frozenset[str]  # also of the jobs that are done already
    slots: int  # the cores of this machine, or the jobs that a cluster takes at once


@contextmanager
def failing_plainly() -> Iterator[None]:
    """Stop with the message alone. Snakemake would add a trace of the Snakefile."""
    try:
        yield
    except InputError as error:
        message = str(error)
    except OSError as error:
        message = f"{error}. The study's folder must be writable and have free space."
    else:
        return
    logging.shutdown()  # which takes the progress bar down
    sys.stdout.flush()
    say(f"error: {message}")
    os._exit(1)


def _seal(pickled: bytes) -> str:
    """With the release, since a pickle fits only the classes that it was made from."""
    return hashlib.sha256(__version__.encode() + pickled).hexdigest()


def _stamp_if_any(path: str) -> object:
    return stamp(path) if os.path.exists(path) else None


class Session:
    current: ClassVar["Session | None"] = None  # for the command that started Snakemake

    def __init__(
        self, study: Study, configs: Sequence[str] = (), extras: Sequence[str] = ()
    ) -> None:
        """`configs` are the study's config files, and `extras` those asked for by name."""
        self.study, self.configs, self._extras = study, list(configs), list(extras)
        self.devices = Devices()
        self.cores = 1  # the most that one job can have
        self.running = self.has_worked = self._locked = False
        self.agenda: Agenda | None = None  # once a real run is planned
        self._inputs = self._all_inputs = InputPaths(())  # of this study, and of all in the folder
        self._logs: dict[str, object] = {}  # of the jobs to do, each with its stamp before that

    @classmethod
    def plan(
        cls, config: Mapping[str, Any], configs: list[str], root: Path, targets: Iterable[str]
    ) -> Self:
        settings = validate(config)
        extras = asked.asked_for(settings, configs, asked.named_in(targets))
        study = Study(asked.switched_on(settings, extras), root)
        session = cls(study, configs, extras)
        session._inputs = InputPaths(study.sha256)
        session._refuse_inputs(study.results)
        study.testsets.check_own_tables()
        Session.current = session
        for name, reason in study.testsets.skipped.items():
            say(f"warning: {name} is left out: {reason}")
        for note in (note for extra in study.extras_on for note in extra.notes):
            say(f"note: {note}")
        return session

    def hand_over(self) -> Path:
        """Stores the study for jobs on a cluster, which must not read the user's files anew."""
        pickled = pickle.dumps((self.study, self.configs))
        path = Path(Workspace.PLANNED.format(sha256=_seal(pickled)))
        for earlier in filter(records.is_recorded, list(path.parent.glob("*"))):
            earlier.unlink()
            records.forget(earlier)
        with atomic(path, lambda existing: existing.read_bytes() == pickled) as draft:
            draft.write_bytes(pickled)
        records.register(path)
        return path

    @classmethod
    def take_over(cls, path: Path) -> Self:
        """The session of a job on a cluster. The hash in the file's name vouches for it."""
        pickled = path.read_bytes() if path.is_file() else b""
        if _seal(pickled) != path.stem:
            raise InputError("This job is left over from an earlier run, and does nothing.")
        session = cls(*pickle.loads(pickled))
        session.running = True
        return session

    def begin(self, running: bool) -> Freshness:
        """Nothing is moved or deleted before the lock is taken, and nothing in a dry run."""
        self.running = running
        if running:
            self._lock()
        records.check_for_damage()
        self._save_digests()
        of_others = [path for footprint in read_footprints() for path in footprint.given]
        self._all_inputs = InputPaths([*self.study.sha256, *of_others])
        return Freshness(self.study.digests, self._all_inputs, may_write=running)

    def _lock(self) -> None:
        if not self._locked:
            lock()
        self._locked = True

    def _save_digests(self) -> None:
        """Not beside a run, whose jobs check their inputs against the saved hashes."""
        if self._locked or not is_locked():
            self.study.digests.save()

    def _refuse_inputs(self, outputs: Iterable[str]) -> None:
        for output in filter(self._inputs.any_at, outputs):
            raise InputError(
                f"{output} is both an input and a result of this study. "
                "Copy the input elsewhere, or give the model another name."
            )

    def claim(self, outputs: list[str], logs: list[str]) -> None:
        """Fails unless the run may write all these, and its notes."""
        foreign = [file for output in outputs for file in records.in_the_way(output)]
        foreign += [file for log in logs for file in foreign_files(Path(log), is_log)]
        for path, note in NOTES.items():
            foreign += foreign_files(Path(path), note.is_ours)
        refuse(foreign)
        self._refuse_inputs([*outputs, *logs])
        self._logs |= {log: _stamp_if_any(log) for log in logs}

    def planned(self, outputs: list[str]) -> None:
        """A run that makes results first retires those that the study no longer has."""
        self._save_digests()
        if not self.running:
            return
        asked.remember(self.configs, self._extras)
        if any(map(Workspace.is_result, outputs)):
            wanted = set(self.study.results)
            for output in sorted({record.output for record in records.all_records()} - wanted):
                if Workspace.is_result(output) and not self._all_inputs.any_at(output):
                    retired.retire(output)
            for draft in drafts_in(Path(Workspace.RESULTS)):
                remove(draft)

    def clear(self, path: str, temporary: bool) -> None:
        """Takes Snakemake's place where it would remove a job's log or output."""
        if not self.running:  # it was asked to delete all output
            self._lock()
        if Path(path).parts[0] == Workspace.LOGS:
            if not foreign_files(Path(path), is_log):
                Path(path).unlink(missing_ok=True)
        elif self.running and not temporary:
            retired.retire(path)
        elif (record := records.read(path)) and not self._all_inputs.any_at(path):
            records.delete_files(record)
            if not temporary:
                records.forget(path)

    def end(self) -> None:
        digests = Digests()
        for path, sha256 in self.study.sha256.items():
            if not os.path.isfile(path) or digests(path) != sha256:
                say(f"warning: {changed_meanwhile(path)}")
        with failing_plainly():
            if self.agenda and Workspace.COUNTS in self.agenda.outputs:
                self.study.prepared.note(self.study.config.plain)
            note_settled(self.study)

    def show_failures(self) -> None:
        """Prints the jobs' messages last, below Snakemake's own account of the run."""
        if not os.environ.get(ONLY_TO_LOG):  # else the run has shown them
            written = [log for log, before in self._logs.items() if _stamp_if_any(log) != before]
            errors = dict.fromkeys(JobLog.read(Path(log)).error for log in written)
            for error in filter(None, errors):
                say(f"\nerror: {error}")
