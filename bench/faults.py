#!/usr/bin/env python3
"""Kills Headway at seeded moments, fills its disk, and runs two of it on one session.

docs/reliability.md says what is checked. The exit status is 1 if a guarantee fails, or if the
faults never landed where they matter.
"""

import argparse
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from fault_rig import Job, Rig, headway
from program import BIN
from session_rows import Fault, is_hot, new_runs, require

Trial = Callable[[Rig, Job, random.Random], Counter[str]]


def ask_again(rig: Rig, job: Job) -> Counter[str]:
    """Checks what a stopped job left, and that asking again ends as if nothing happened."""
    outcome = rig.undisturbed[job]
    left = new_runs(outcome.before, rig.check_whole(job))
    running = [run["id"] for run in left if run["status"] == "running"]
    had_checkpoint = (rig.folder / "model" / "checkpoint.safetensors").exists()
    effort = rig.run(job.command)
    tables = rig.check_done(job)
    for run in tables["runs"]:
        require(run["id"] not in running or run["status"] == "interrupted", "a run is not marked")
    if had_checkpoint:
        require(tables["trainings"][-1]["resumed_steps"] > 0, "the checkpoint was not used")
    # Marking a run is a commit too.
    reused = bool(left) and effort.commits - len(running) < outcome.effort.commits
    return Counter({"marked": len(running), "reused work": int(reused)})


def kill(rig: Rig, job: Job, **moment: int) -> Counter[str] | None:
    """None if the job ended first."""
    rig.lay_out(job)
    with rig.start(job.command, None, **moment) as victim:
        if victim.wait() == 0:
            return None
        require(victim.wait() == -signal.SIGKILL, f"it failed by itself: {victim.last_words()}")
        journals = list(rig.folder.glob("*-journal"))
        seen = {"in a transaction": len(journals), "hot journal": sum(map(is_hot, journals))}
        return Counter(seen) + ask_again(rig, job)


def landed(seen: Counter[str] | None) -> Counter[str]:
    if seen is None:
        raise Fault("it did less than an undisturbed run")
    return seen


def kill_at_a_call(rig: Rig, job: Job, draws: random.Random) -> Counter[str]:
    call = draws.randint(2, rig.undisturbed[job].effort.calls)
    return landed(kill(rig, job, kill_at_call=call))


def kill_at_a_commit(rig: Rig, job: Job, draws: random.Random) -> Counter[str]:
    commit = draws.randint(1, rig.undisturbed[job].effort.commits)
    return landed(kill(rig, job, kill_at_commit=commit))


def kill_at_a_time(rig: Rig, job: Job, draws: random.Random) -> Counter[str]:
    microseconds = draws.randint(1, rig.undisturbed[job].effort.microseconds)
    while (seen := kill(rig, job, kill_after_us=microseconds)) is None:
        microseconds = max(microseconds // 2, 1)
    return seen


@contextmanager
def small_disk(rig: Rig, room: int) -> Iterator[int | None]:
    """Leaves the jobs about so many bytes, and gives the limit on their files that this needs."""
    disk = rig.folder.parent
    if not disk.is_mount():
        # Below the session's size, the limit would forbid even a rollback.
        yield rig.session.stat().st_size + room
        return
    with tempfile.TemporaryFile(dir=disk) as filler:
        if (surplus := shutil.disk_usage(disk).free - room) > 0:
            os.posix_fallocate(filler.fileno(), 0, surplus)
        yield None


def fill_the_disk(rig: Rig, job: Job, draws: random.Random) -> Counter[str]:
    rig.lay_out(job)
    room = int(rig.undisturbed[job].size * draws.random() ** 3)
    with small_disk(rig, room) as limit, rig.start(job.command, limit) as process:
        status, said = process.wait(), process.last_words()
    require(status == 0 or (status == 1 and "space" in said), f"it ended with {status}: {said}")
    with small_disk(rig, 0) as limit:
        rig.run(headway("runs"), limit)
    return Counter({"refused": int(status != 0)}) + ask_again(rig, job)


def share_the_file(rig: Rig, job: Job, draws: random.Random) -> Counter[str]:
    """Holds one job at some call, starts another, and lets go once that has ended or waits."""
    # A new probe run changes what a sweep is of, and a model's folder takes one training at a time.
    clashes = {("probe", "sweep"), ("train", "train")}
    partners = [
        other
        for other in rig.jobs
        if other.older == job.older
        and (other.kind or other == job)
        and (job.name, other.name) not in clashes
    ]
    other = job if job.name == "save as" else draws.choice(partners)
    call = draws.randint(2, rig.undisturbed[job].effort.calls)
    rig.lay_out(job)
    with rig.start(job.command, stop_at_call=call) as first:
        require(first.wait() is None, f"it never got to call {call}")
        with rig.start(other.command, stop_at_sleep=1) as second:
            waited = second.wait() is None
            if not waited:
                runs = rig.check_whole(job, other)["runs"]
                require(all(run["status"] != "interrupted" for run in runs), "a live run is marked")
            for process in (first, second):
                if process.wait() is None:
                    os.kill(process.child.pid, signal.SIGCONT)
            first.require_success()
            second.require_success()
    rig.check_done(job, other)
    return Counter({"waited for the lock": int(waited)})


def passes(rig: Rig, trials: list[Trial], count: int, seed: int, columns: list[str]) -> bool:
    """Goes round the jobs and the trials, and prints what was seen. No column may stay empty."""
    seen = {job.name: Counter[str]() for job in rig.jobs}
    for number in range(count):
        job = rig.jobs[number % len(rig.jobs)]
        trial = trials[number // len(rig.jobs) % len(trials)]
        seen[job.name]["trials"] += 1
        try:
            seen[job.name] += trial(rig, job, random.Random(f"{seed} {trial.__name__} {number}"))
        except Fault as fault:
            seen[job.name]["faults"] += 1
            print(f"FAULT in {trial.__name__} {number}, {job.name}: {fault}", flush=True)
    total = seen["all"] = sum(seen.values(), Counter[str]())
    headings = ["trials", *columns, "faults"]
    print("\n| job |", " | ".join(headings), "|\n" + "|---" * (len(headings) + 1) + "|")
    for name, counts in seen.items():
        print(f"| {name} |", " | ".join(str(counts[heading]) for heading in headings), "|")
    missed = [column for column in columns if total[column] == 0]
    if missed:
        print("Never seen:", ", ".join(missed))
    return not missed and total["faults"] == 0


@contextmanager
def tmpfs_at(disk: Path) -> Iterator[None]:
    mount = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", str(disk)]
    subprocess.run(mount, check=True)
    try:
        (disk / "work").mkdir()
        yield
    finally:
        subprocess.run(["umount", str(disk)], check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--full-disks", type=int, default=36)
    parser.add_argument("--pairs", type=int, default=36)
    parser.add_argument("--no-timer", action="store_true", help="kill only at counted calls")
    parser.add_argument("--tmpfs", action="store_true", help="fill a real disk; needs root")
    parser.add_argument("--programs", type=Path, default=BIN)
    parser.add_argument("--injector", type=Path, default=BIN / "headway-fault-injector.so")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as home:
        rig = Rig(Path(home).resolve(), options.programs.resolve(), options.injector.resolve())

        def part(trials: list[Trial], count: int, columns: list[str]) -> bool:
            return count == 0 or passes(rig, trials, count, options.seed, columns)

        kills: list[Trial] = [kill_at_a_call, kill_at_a_commit]
        if not options.no_timer:
            kills += [kill_at_a_time, kill_at_a_call, kill_at_a_time]
        landings = ["in a transaction", "hot journal", "marked", "reused work"]
        passed = part(kills, options.kills, landings)
        passed &= part([share_the_file], options.pairs, ["waited for the lock"])
        with tmpfs_at(rig.folder.parent) if options.tmpfs else nullcontext():
            passed &= part([fill_the_disk], options.full_disks, ["refused"])
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
