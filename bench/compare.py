"""Measures Headway against the Python tools: same run, precision and threads.

The two sides' outputs are checked against each other, and the exit status is 1 if they disagree,
or if a run passes its allowance of memory.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import choices
import downstream
import engine
import importing
import scale
import torch
import training
from probing import Probing, compare_probing, precision_effect

MODELS = ["openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"]
DECODER_PARTS = [
    "probing",
    "probing-bfloat16",
    "precision",
    "pair",
    "llama-cpp",
    "limits",
    "slider",
    "choices",
    "memory",
]
PARTS = [
    *DECODER_PARTS,
    "plots",
    "ten-times",
    "large-model",
    "training",
    "training-memory",
    "fine-tuning",
    "bias-nli",
    "bias-nli-memory",
    "importing",
]


def decoder_results(
    model: str, parts: list[str], folder: Path, options: argparse.Namespace
) -> Iterator[tuple[str, Any]]:
    threads = options.threads
    probing = Probing(model, options.data, folder, threads)
    if "probing" in parts:
        yield "probing", compare_probing(probing, "float32")
    if "probing-bfloat16" in parts:
        yield "probing_bfloat16", compare_probing(probing, "bfloat16")
    for dtype in ("bfloat16", "int8") if "precision" in parts else ():
        yield f"precision_{dtype}", precision_effect(probing, dtype)
    if "pair" in parts:
        yield "pair", engine.compare_pair(model, probing.session(), threads)
    for dtype in engine.LLAMA_CPP_WIDTHS if "llama-cpp" in parts else ():
        result = engine.compare_llama_cpp(model, probing.session(), dtype, threads)
        yield f"llama_cpp_{dtype}", result
    for dtype in ("float32", "bfloat16", "int8") if "limits" in parts else ():
        yield f"limits_{dtype}", engine.against_limits(model, probing.session(), dtype, threads)
    if "slider" in parts:
        yield "slider", engine.time_window("slider", probing.session(), threads)
    scoring = (model, options.data, options.questions, folder, threads)
    if "choices" in parts:
        yield "choices", choices.compare_choices(*scoring)
    if "memory" in parts:
        yield "memory", choices.memory_growth(*scoring)
    if options.keep and "float32" in probing.runs:
        options.keep.mkdir(parents=True, exist_ok=True)
        shutil.move(probing.session(), options.keep / f"{Path(model).name}.headway")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="append", help=f"default: {' and '.join(MODELS)}")
    parser.add_argument("--data", default="truthfulqa")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--questions", type=int, default=50, help="how many the harness scores")
    parser.add_argument("--pairs", action="append", help="default: NLI under HEADWAY_DATA_DIR")
    parser.add_argument("--steps", type=int, default=3, help="how many training steps are timed")
    parser.add_argument("--budget", type=float, default=1.5, help="for ten times the data, in GB")
    parser.add_argument("--layers", type=int, default=scale.LARGE_LAYERS, help="of 0.4 GB each")
    parser.add_argument("--keep", type=Path, help="a folder to keep the sessions in")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)

    parts = options.only or PARTS
    verdicts: list[bool] = []

    def report(model: str, results: dict[str, Any]) -> None:
        print(json.dumps({"model": model, "threads": options.threads, **results}), flush=True)
        verdicts.extend(result.get("agree", True) for result in results.values())

    models = options.model or MODELS
    for model in models if set(parts) & set(DECODER_PARTS) else ():
        with tempfile.TemporaryDirectory() as folder:
            for name, result in decoder_results(model, parts, Path(folder), options):
                report(model, {name: result})
    if "plots" in parts:
        report("none", {"plots": engine.time_window("plots")})
    if "ten-times" in parts:
        with tempfile.TemporaryDirectory() as folder:
            work = (options.data, options.budget, Path(folder), options.threads)
            report(models[0], {"ten_times": scale.ten_times(models[0], *work)})
    if "large-model" in parts:
        with tempfile.TemporaryDirectory() as folder:
            memory = scale.large_model(options.layers, Path(folder), options.threads)
            report("random weights", {"large_model": memory})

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
