#!/usr/bin/env python3
"""Runs clang-tidy on the project's C++ files, and remembers the ones that passed.

A pass is keyed by the file, the project headers that it includes, its compile command, the
configuration and clang-tidy's version, so any checkout of the same content skips it.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "headway" / "tidy"
OWN_INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)


def with_headers(file: Path, found: set[Path]) -> set[Path]:
    """Adds the file and every project header that it reaches; includes start at the root."""
    if file not in found and file.is_file():
        found.add(file)
        for name in OWN_INCLUDE.findall(file.read_text()):
            with_headers(ROOT / name, found)
    return found


def content_key(file: Path, command: str, build: Path, version: str) -> str:
    flags = [flag for flag in shlex.split(command) if flag != "-Werror"]
    portable = " ".join(flags).replace(str(build), "").replace(str(ROOT), "")
    digest = hashlib.sha256((version + portable).encode())
    for path in [Path(__file__), ROOT / ".clang-tidy", *sorted(with_headers(file, set()))]:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def passes(file: Path, command: str, build: Path, tool: str, version: str) -> bool:
    stamp = CACHE / content_key(file, command, build, version)
    if stamp.exists():
        return True
    own_headers = f"^{re.escape(str(ROOT))}/(app|bench|core|sessions|tests|widgets)/"
    result = subprocess.run(
        [
            tool,
            "--quiet",
            f"-p={build}",
            f"--header-filter={own_headers}",
            # Flags meant for g++; clang would need its own OpenMP headers.
            "--extra-arg=-Wno-unknown-warning-option",
            "--extra-arg=-Wno-error",
            "--extra-arg=-fno-openmp",
            str(file),
        ],
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="files or folders")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    build: Path = options.build.resolve()

    tool = subprocess.check_output([ROOT / "scripts" / "clang-tidy"], text=True).strip()
    version = subprocess.check_output([tool, "--version"], text=True).split("Host CPU")[0]
    commands = {
        Path(entry["file"]).resolve(): entry["command"]
        for entry in json.loads((build / "compile_commands.json").read_text())
    }
    files = [
        file
        for file in sorted(commands)
        if not file.is_relative_to(build)
        and any(file.is_relative_to(path.resolve()) for path in options.paths)
    ]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = list(
            pool.map(lambda file: passes(file, commands[file], build, tool, version), files)
        )
    print(f"clang-tidy: {results.count(True)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
