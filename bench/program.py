"""Runs the `headway` program."""

import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
BIN = ROOT / "build" / "bin"
WEIGHT_BYTES = {"bfloat16": 2, "int8": 1 + 1 / 16}


class Run(NamedTuple):
    output: Any
    seconds: float
    peak_gb: float


def headway(*arguments: object, under: tuple[str, ...] = ()) -> Any:
    command = [*under, str(BIN / "headway"), *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def measured(*arguments: object) -> Run:
    # A direct child of Python would inherit its peak memory.
    with tempfile.NamedTemporaryFile() as peak:
        start = time.perf_counter()
        output = headway(*arguments, under=("time", "--format=%M", f"--output={peak.name}"))
        return Run(output, time.perf_counter() - start, int(peak.read()) * 1024 / 1e9)
