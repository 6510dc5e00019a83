"""Measures Headway against transformers and scikit-learn: same run, precision and threads.

The two sides' outputs are checked against each other, and the exit status is 1 if they disagree.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import peer
import torch
from safetensors.numpy import load_file
from threadpoolctl import threadpool_limits

BIN = Path(__file__).resolve().parent.parent / "build" / "bin"
MODELS = ["openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"]
PROMPT = "The most surprising thing about the deep ocean is that"
PAIR_REPEATS = 7


def headway(*arguments: object, under: tuple[str, ...] = ()) -> Any:
    command = [*under, str(BIN / "headway"), *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def compare_probing(model: str, data: str, session: Path, threads: int) -> dict[str, Any]:
    """From loading the model to the heatmap. Only Headway's time includes starting the process,
    the controls, the scatter plots and writing a session."""
    texts = [example["text"] for example in headway("data", "show", data)["examples"]]
    batch_size = peer.fastest_batch_size(model, texts)
    headway("generate", "--model", model, "--prompt", "Downloaded?", "--max-tokens", 1)

    # A direct child of Python would inherit its peak memory.
    peak = session.with_name("peak")
    start = time.perf_counter()
    ours = headway(
        *("probe", "--model", model, "--data", data, "--session", session, "--threads", threads),
        under=("time", "--format=%M", f"--output={peak}"),
    )
    our_seconds = time.perf_counter() - start
    file = session.with_name("probes.safetensors")
    headway("export", "probes", "--session", session, "--out", file)
    exported = load_file(file)

    start = time.perf_counter()
    heads = peer.last_token_heads(*peer.load_for_probing(model), texts, batch_size)
    capture_seconds = time.perf_counter() - start
    # Several BLAS threads slow these small fits down.
    with threadpool_limits(1):
        accuracy = peer.select_accuracy(heads, exported["labels"], exported["split"])
    peer_seconds = time.perf_counter() - start

    activation_error = float(abs(heads - exported["activations"]).max() / abs(heads).max())
    accuracy_error = float(abs(accuracy - np.array(ours["accuracy"])).max())
    return {
        "headway_seconds": our_seconds,
        "headway_peak_gb": int(peak.read_text()) * 1024 / 1e9,
        "peer_seconds": peer_seconds,
        "peer_capture_seconds": capture_seconds,
        "peer_batch_size": batch_size,
        "speedup": peer_seconds / our_seconds,
        "activation_error": activation_error,
        "accuracy_error": accuracy_error,
        # scikit-learn stops short of the optimum, which moves a few rows near the boundary.
        "agree": activation_error < 1e-4 and accuracy_error < 0.015,
    }


def compare_pair(model: str, session: Path, threads: int) -> dict[str, Any]:
    """The prompt and up to 50 steps. Only Headway also computes the KL and records the run."""
    file = session.with_name("shift.safetensors")
    headway("export", "vectors", "--session", session, "--out", file)
    generator = peer.PairGenerator(model, PROMPT, load_file(file)["shift"])
    command = [str(BIN / "headway-bench-pair"), str(session), PROMPT, str(threads)]
    our_times, peer_times = [], []
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as ours:
        assert ours.stdin and ours.stdout
        # The sides take turns, so that a slow spell of the machine hits both.
        for _ in range(PAIR_REPEATS + 1):
            print(file=ours.stdin, flush=True)
            result = json.loads(ours.stdout.readline())
            our_times.append(result["seconds"])
            steps = max(map(len, result["ids"]))
            time.sleep(0.5)  # Until the other side's threads stop spinning.
            start = time.perf_counter()
            rows = generator.generate(steps)
            peer_times.append(time.perf_counter() - start)
            time.sleep(0.5)
    # The first round warms both up.
    our_seconds, peer_seconds = statistics.median(our_times[1:]), statistics.median(peer_times[1:])
    return {
        "steps": steps,
        "headway_steps_per_second": steps / our_seconds,
        "peer_steps_per_second": steps / peer_seconds,
        "speedup": peer_seconds / our_seconds,
        "agree": all(row[: len(ids)] == ids for row, ids in zip(rows, result["ids"], strict=True)),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="append", help=f"default: {' and '.join(MODELS)}")
    parser.add_argument("--data", default="truthfulqa")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--only", choices=["probing", "pair"])
    parser.add_argument("--keep", type=Path, help="a folder to keep the sessions in")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)

    agree = True
    for model in options.model or MODELS:
        with tempfile.TemporaryDirectory() as folder:
            session = Path(folder) / "bench.headway"
            results = {}
            if options.only == "pair":
                headway("probe", "--model", model, "--data", options.data, "--session", session)
            else:
                results["probing"] = compare_probing(model, options.data, session, options.threads)
            if options.only != "probing":
                results["pair"] = compare_pair(model, session, options.threads)
            if options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
                shutil.move(session, options.keep / f"{Path(model).name}.headway")
        print(json.dumps({"model": model, "threads": options.threads, **results}), flush=True)
        agree = agree and all(result["agree"] for result in results.values())
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
