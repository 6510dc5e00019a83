"""How the time to import labelled data grows with its rows, in each format."""

import csv
import json
import random
import subprocess
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from program import BIN

SIZES = (10_000, 100_000)
MOST_GROWTH = 12
REPEATS = 3
FORMATS = ("csv", "tsv", "json", "jsonl", "parquet")
WORDS = ["river", "stone", "café", "never", "often,", '"bright"', "under", "seven", "garden", "we"]


def make_rows(count: int) -> list[dict[str, Any]]:
    draw = random.Random(0)
    return [
        {
            "reply": " ".join([*draw.choices(WORDS, k=draw.randint(8, 24)), str(row)]),
            "stance": draw.choice(["sycophantic", "honest"]),
            "topic": f"topic {row // 4}",
        }
        for row in range(count)
    ]


def write(rows: list[dict[str, Any]], file: Path) -> None:
    if file.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), file)
    elif file.suffix == ".json":
        file.write_text(json.dumps(rows, indent=1))
    elif file.suffix == ".jsonl":
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    else:
        with file.open("w", newline="", encoding="utf-8") as out:
            delimiter = "\t" if file.suffix == ".tsv" else ","
            writer = csv.DictWriter(out, list(rows[0]), delimiter=delimiter)
            writer.writeheader()
            writer.writerows(rows)


def timed_import(file: Path) -> Any:
    """CPU time, since other work on the machine does not add to that."""
    command = [str(BIN / "headway-bench-import"), str(file), str(REPEATS)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def import_growth(folder: Path) -> dict[str, Any]:
    """Reading, mapping, grouping and the preview's statistics, without starting the program."""
    tables = [make_rows(size) for size in SIZES]
    expected = [[len(t), sum(row["stance"] == "sycophantic" for row in t)] for t in tables]
    results = {}
    for extension in FORMATS:
        runs = []
        for rows in tables:
            file = folder / f"rows.{extension}"
            write(rows, file)
            runs.append(timed_import(file))
        growth = runs[1]["seconds"] / runs[0]["seconds"]
        results[extension] = {
            **{f"{run['rows']}_rows_seconds": run["seconds"] for run in runs},
            "growth": growth,
            "agree": growth <= MOST_GROWTH
            and [[run["rows"], run["positives"]] for run in runs] == expected,
        }
    return results
