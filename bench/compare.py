"""Measures Headway against the Python tools: same run, precision and threads.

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

import choices
import downstream
import importing
import numpy as np
import peer
import torch
import training
from program import BIN, headway, measured
from safetensors.numpy import load_file
from threadpoolctl import threadpool_limits

MODELS = ["openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"]
PROMPT = "The most surprising thing about the deep ocean is that"
PAIR_REPEATS = 7
DECODER_PARTS = ["probing", "pair", "choices", "memory"]
PARTS = [
    *DECODER_PARTS,
    "training",
    "training-memory",
    "fine-tuning",
    "bias-nli",
    "bias-nli-memory",
    "importing",
]


def compare_probing(model: str, data: str, session: Path, threads: int) -> dict[str, Any]:
    """From loading the model to the heatmap. Only Headway's time includes starting the process,
    the controls, the scatter plots and writing a session."""
    texts = [example["text"] for example in headway("data", "show", data)["examples"]]
    batch_size = peer.fastest_batch_size(model, texts)
    headway("generate", "--model", model, "--prompt", "Downloaded?", "--max-tokens", 1)

    ours, our_seconds, peak_gb = measured(
        "probe", "--model", model, "--data", data, "--session", session, "--threads", threads
    )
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
        "headway_peak_gb": peak_gb,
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
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--questions", type=int, default=50, help="how many the harness scores")
    parser.add_argument("--pairs", action="append", help="default: NLI under HEADWAY_DATA_DIR")
    parser.add_argument("--steps", type=int, default=3, help="how many training steps are timed")
    parser.add_argument("--keep", type=Path, help="a folder to keep the sessions in")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)

    parts = options.only or PARTS
    verdicts: list[bool] = []

    def report(model: str, results: dict[str, Any]) -> None:
        print(json.dumps({"model": model, "threads": options.threads, **results}), flush=True)
        verdicts.extend(result.get("agree", True) for result in results.values())

    decoders = (options.model or MODELS) if set(parts) & set(DECODER_PARTS) else []
    for model in decoders:
        with tempfile.TemporaryDirectory() as folder:
            session = Path(folder) / "bench.headway"
            results = {}
            if "probing" in parts:
                results["probing"] = compare_probing(model, options.data, session, options.threads)
            elif "pair" in parts:
                headway("probe", "--model", model, "--data", options.data, "--session", session)
            if "pair" in parts:
                results["pair"] = compare_pair(model, session, options.threads)
            scoring = (model, options.data, options.questions, Path(folder), options.threads)
            if "choices" in parts:
                results["choices"] = choices.compare_choices(*scoring)
            if "memory" in parts:
                results["memory"] = choices.memory_growth(*scoring)
            if options.keep and session.exists():
                options.keep.mkdir(parents=True, exist_ok=True)
                shutil.move(session, options.keep / f"{Path(model).name}.headway")
        report(model, results)

    pairs = options.pairs or training.default_pairs()
    if "training" in parts:
        speed = training.compare_training(options.threads, options.steps, pairs)
        report(training.MODEL, {"training": speed})
    if "training-memory" in parts:
        memory = training.training_memory(options.threads, pairs)
        report(training.MODEL, {"training_memory": memory})
    if "fine-tuning" in parts:
        speed = downstream.compare_fine_tuning(options.threads, options.steps)
        report(training.MODEL, {"fine_tuning": speed})
    if "bias-nli" in parts:
        report(training.MODEL, {"bias_nli": downstream.compare_bias_nli(options.threads)})
    if "bias-nli-memory" in parts:
        memory = downstream.bias_nli_memory(options.threads)
        report(downstream.SMALL_MODEL, {"bias_nli_memory": memory})
    if "importing" in parts:
        with tempfile.TemporaryDirectory() as folder:
            report("none", importing.import_growth(Path(folder)))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
