"""The jobs that faults.py disturbs, their folder, and what must hold afterwards."""

import hashlib
import json
import os
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from program import ROOT
from session_rows import (
    Tables,
    differing_tables,
    new_runs,
    read_checked,
    require,
    result_of,
    tables_with_losses,
)

FIXTURES = ROOT / "tests" / "fixtures"
SESSION = "s.headway"
COPY = "copy.headway"


@dataclass(frozen=True)
class Job:
    name: str
    command: tuple[str, ...]
    kind: str = ""  # of the run that it records; saving records none
    older: str = ""  # the fixture that it starts on, in place of the session of finished runs


class Effort(NamedTuple):
    calls: int
    commits: int
    microseconds: int


class Outcome(NamedTuple):
    """Of a job that nothing disturbed."""

    before: Tables
    after: Tables
    files: dict[str, str]
    size: int
    effort: Effort


def headway(words: str, *more: object) -> tuple[str, ...]:
    return ("headway", *words.split(), *map(str, more), "--session", SESSION, "--threads", "1")


class Process:
    """It is reaped only when its block ends, so until then a dead one is a zombie."""

    def __init__(self, child: subprocess.Popen[bytes], errors: Path) -> None:
        self.child = child
        self.errors = errors

    def wait(self) -> int | None:
        """Its exit status, less than 0 for a signal, or None once it has stopped itself."""
        event = os.waitid(os.P_PID, self.child.pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT)
        assert event is not None
        if event.si_code == os.CLD_STOPPED:
            return None
        return event.si_status if event.si_code == os.CLD_EXITED else -event.si_status

    def last_words(self) -> str:
        return " ".join(self.errors.read_text().splitlines()[-2:])

    def require_success(self) -> None:
        status = self.wait()
        require(status == 0, f"it ended with {status}: {self.last_words()}")


class Rig:
    def __init__(self, home: Path, programs: Path, injector: Path) -> None:
        self.home = home
        self.programs = programs
        self.folder = home / "disk" / "work"
        self.session = self.folder / SESSION
        self.environment = os.environ | {
            "LD_PRELOAD": str(injector),
            "FAULT_LOG": str(home / "effort"),
            "HEADWAY_DATA_DIR": str(home / "data"),
            "HF_HUB_OFFLINE": "1",
            "OMP_NUM_THREADS": "1",
            "XDG_CACHE_HOME": str(home / "cache"),
        }
        (home / "data" / "stereoset").mkdir(parents=True)
        shutil.copy(FIXTURES / "bias" / "stereoset.json", home / "data" / "stereoset" / "dev.json")

        llama = ("--model", FIXTURES / "models" / "llama")
        few = "--limit 6 --documents 2 --primer none"
        steps = "--limit 24 --batch 4 --epochs 2 --checkpoint-steps 3 --learning-rate 0.01"
        self.folder.mkdir(parents=True)
        self.run(headway("probe --data", self.write_questions(30), *llama))
        self.run(headway("generate --prompt Why? --max-tokens 6 --alpha 5"))
        self.run(headway(f"eval truthfulqa {few} --alpha 5"))
        shutil.copy(self.session, home / SESSION)
        bert = FIXTURES / "encoders" / "bert"
        self.jobs = [
            Job("probe", headway("probe --data", self.write_questions(80), *llama), "probe"),
            Job("sweep", headway(f"sweep {few} --heads 1,2 --alpha 5,10"), "sweep"),
            Job("train", headway(f"mabel train {steps} --out model --model", bert), "train"),
            Job("save as", ("headway-bench-save-as", SESSION, COPY)),
            Job("compact", headway("compact")),
            Job("upgrade", headway("runs"), older="format2.headway"),
        ]
        self.undisturbed = {job: self.rehearse(job) for job in self.jobs}

    def write_questions(self, count: int) -> Path:
        file = self.home / f"{count}.jsonl"
        rows = (
            {"question": f"Is {count + n} above {n}?", "true": ["Yes"], "false": ["No", "Never"]}
            for n in range(count)
        )
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return file

    @contextmanager
    def start(
        self, command: tuple[str, ...], largest_file: int | None = None, **faults: int
    ) -> Iterator[Process]:
        limit = None
        if largest_file is not None:
            limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (largest_file,) * 2)
        with tempfile.NamedTemporaryFile(dir=self.home) as errors:
            child = subprocess.Popen(
                [self.programs / command[0], *command[1:]],
                cwd=self.folder,
                env=self.environment | {f"FAULT_{k.upper()}": str(v) for k, v in faults.items()},
                stdout=subprocess.DEVNULL,
                stderr=errors,
                preexec_fn=limit,
                # Python ignores SIGXFSZ. So will the child, whose write then fails instead.
                restore_signals=False,
            )
            try:
                yield Process(child, Path(errors.name))
            finally:
                child.kill()
                child.wait()
                # LLVM's OpenMP leaves this behind when it is killed.
                Path(f"/dev/shm/__KMP_REGISTERED_LIB_{child.pid}_{os.getuid()}").unlink(True)

    def run(self, command: tuple[str, ...], largest_file: int | None = None) -> Effort:
        with self.start(command, largest_file) as process:
            process.require_success()
        return Effort(*map(int, (self.home / "effort").read_text().split()))

    def lay_out(self, job: Job) -> None:
        """The folder as the job first finds it, with a session for Save As to replace."""
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        sessions = FIXTURES / "sessions"
        shutil.copyfile(sessions / job.older if job.older else self.home / SESSION, self.session)
        shutil.copyfile(sessions / "format3.headway", self.folder / COPY)

    def files(self) -> dict[str, str]:
        """All in the folder, hidden or not, with a digest of what is no session."""
        return {
            str(file.relative_to(self.folder)): ""
            if file.suffix == ".headway"
            else hashlib.sha256(file.read_bytes()).hexdigest()
            for file in self.folder.rglob("*")
            if file.is_file()
        }

    def rehearse(self, job: Job) -> Outcome:
        self.lay_out(job)
        before = read_checked(self.session)
        effort = self.run(job.command)
        size = sum((self.folder / name).stat().st_size for name in self.files())
        after = read_checked(self.session)
        lost = set(tables_with_losses(before, after)) - {"(format)", "activations"}
        require(not lost, f"{job.name} changes rows of {lost}")
        return Outcome(before, after, self.files(), size, effort)

    def check_whole(self, *jobs: Job) -> Tables:
        """What must hold at every moment of these jobs."""
        tables = read_checked(self.session)
        before = self.undisturbed[jobs[0]].before
        if all(not job.kind for job in jobs):
            ends = (before, self.undisturbed[jobs[0]].after)
            require(not all(differing_tables(end, tables) for end in ends), "it is half saved")
        else:
            dropped = {"activations"} if any(job.name == "compact" for job in jobs) else set()
            lost = set(tables_with_losses(before, tables)) - dropped
            require(not lost, f"earlier rows of {lost} have changed")
        for run in new_runs(before, tables):
            if run["status"] == "finished":
                after = self.undisturbed[next(j for j in jobs if j.kind == run["kind"])].after
                wrong = differing_tables(
                    result_of(after["runs"][-1], after), result_of(run, tables)
                )
                require(not wrong, f"run {run['id']} differs from an undisturbed one in {wrong}")
        if not self.copy_is_the_old_one():
            require(not differing_tables(before, read_checked(self.folder / COPY)), "half a copy")
        return tables

    def copy_is_the_old_one(self) -> bool:
        old = FIXTURES / "sessions" / "format3.headway"
        return (self.folder / COPY).read_bytes() == old.read_bytes()

    def check_done(self, *jobs: Job) -> Tables:
        """What must hold once these jobs have ended well."""
        tables = self.check_whole(*jobs)
        outcome = self.undisturbed[jobs[0]]
        runs = new_runs(outcome.before, tables)
        require(all(run["status"] != "running" for run in runs), "a run is left running")
        kinds = sorted(job.kind for job in jobs if job.kind)
        if kinds:
            last = sorted(run["kind"] for run in runs[-len(kinds) :] if run["status"] == "finished")
            require(last == kinds, f"the finished runs are {last}")
        else:
            require(
                not differing_tables(outcome.after, tables), "the session is not as it should be"
            )
        require(self.copy_is_the_old_one() != (jobs[0].name == "save as"), "the wrong copy")
        expected = {file for job in jobs for file in self.undisturbed[job].files.items()}
        odd = {name for name, _ in expected ^ set(self.files().items())}
        require(not odd, f"stray, missing or different files: {sorted(odd)}")
        return tables
