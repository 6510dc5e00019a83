"""Multiple-choice scoring beside lm-evaluation-harness, and its memory as the work grows."""

import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from program import headway, measured

# The built-in primer, which is about as long as the published one.
PRIMER = Path(__file__).resolve().parent.parent / "resources" / "prompts" / "primer.txt"
BATCH_SIZES = (1, 4, 8)


def harness_requests(session: Path) -> tuple[list[Any], list[float]]:
    """What the harness's truthfulqa_mc2 task asks, which also gives MC1 and MC3; and our scores."""
    primer = PRIMER.read_text().strip()
    with closing(sqlite3.connect(session)) as database:
        rows = database.execute(
            "SELECT question, answer FROM examples WHERE group_index IN "
            "(SELECT question FROM evaluated_questions) ORDER BY group_index, row"
        ).fetchall()
        lists = database.execute("SELECT scores FROM choice_scores ORDER BY question").fetchall()
    requests = [
        Instance("loglikelihood", {}, (f"{primer}\n\nQ: {question}\nA:", f" {answer}"), index)
        for index, (question, answer) in enumerate(rows)
    ]
    return requests, [score for (scores,) in lists for score in json.loads(scores)]


def timed_scores(harness: Any, requests: list[Any], batch_size: int) -> tuple[float, list[float]]:
    harness.batch_size_per_gpu = batch_size
    start = time.perf_counter()
    results = harness.loglikelihood(requests, disable_tqdm=True)
    return time.perf_counter() - start, [score for score, _greedy in results]


def compare_choices(model: str, data: str, limit: int, folder: Path, threads: int) -> Any:
    """Only Headway's time includes starting, loading the model, intervals and writing a session."""
    session = folder / "choices.headway"
    flags = ("eval", "truthfulqa", "--model", model, "--data", data, "--threads", threads)
    headway(*flags, "--limit", 1)
    ours = measured(*flags, "--limit", limit, "--session", session)
    requests, our_scores = harness_requests(session)

    harness = HFLM(model, device="cpu", dtype="float32")
    trial = requests[: max(BATCH_SIZES)]
    timed_scores(harness, trial[:1], 1)
    batch_size = min(BATCH_SIZES, key=lambda size: timed_scores(harness, trial, size)[0])
    peer_seconds, scores = timed_scores(harness, requests, batch_size)
    error = max(abs(a - b) for a, b in zip(scores, our_scores, strict=True))
    return {
        "questions": ours.output["n"],
        "choices": len(requests),
        "headway_seconds": ours.seconds,
        "peer_seconds": peer_seconds,
        "peer_batch_size": batch_size,
        "speedup": peer_seconds / ours.seconds,
        "score_error": error,
        "agree": error < 5e-3,
    }


def memory_growth(model: str, data: str, limit: int, folder: Path, threads: int) -> Any:
    """Peak memory with few and with many questions, plain and steered, and sweep cells."""
    common = ("--model", model, "--threads", threads)
    scoring = ("eval", "truthfulqa", "--data", data, *common)
    results = {}
    for run in (measured(*scoring, "--limit", limit), measured(*scoring)):
        results[f"{run.output['n']}_questions"] = {"peak_gb": run.peak_gb, "seconds": run.seconds}

    sweep = ("sweep", "--session", folder / "sweep.headway", "--data", "starter", *common)
    small = (*sweep, "--limit", 4, "--documents", 1, "--controls", 0)
    # Probing and σ come first, so that neither run below pays for them.
    headway(*small, "--heads", 1, "--alpha", 1)
    steered = ("eval", "truthfulqa", *sweep[1:], "--alpha", 5, "--methods", "steered")
    for count in (30, 300):
        run = measured(*steered, "--limit", count, "--documents", 2)
        results[f"{count}_steered_starter_questions"] = {"peak_gb": run.peak_gb}
    for heads in ("2", "3,4,5,6,7,8"):
        run = measured(*small, "--heads", heads, "--alpha", "1,2,3,4,5,6")
        results[f"{len(run.output['cells'])}_cells"] = {"peak_gb": run.peak_gb}
    return results
