"""Fine-tuning and Bias-NLI scoring in Headway and in batched transformers, on the same rows."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from program import BIN, headway, measured
from training import MODEL
from transformers import AutoModelForSequenceClassification, AutoTokenizer

SMALL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PAIRS = 984  # One template for each occupation.
RATE = 2e-5

Rows = list[list[Any]]


def ours(*arguments: object) -> list[Any]:
    command = [str(BIN / "headway-bench-tune"), *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


@contextmanager
def nli_classifier(model: str) -> Iterator[Path]:
    """Barely trained, which makes no difference to its speed."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "classifier"
        budget = ("--rows", 8, "--epochs", 1, "--limit", 8, "--frozen")
        headway("finetune", "--model", model, "--task", "snli", *budget, "--out", out)
        yield out


def sides(rows: Rows) -> tuple[list[str], list[str]]:
    return [row[0] for row in rows], [row[1] for row in rows]


def compare_fine_tuning(threads: int, steps: int) -> dict[str, Any]:
    """One more step comes first, untimed. The peer pads each batch to its longest pair. Dropout and
    the new head differ, so the losses are compared in the tests and not here."""
    timed = ours("steps", MODEL, threads, steps + 1)
    model: Any = AutoModelForSequenceClassification.from_pretrained(MODEL, num_labels=3).train()
    tokenizer: Any = AutoTokenizer.from_pretrained(MODEL)
    optimiser = torch.optim.AdamW(model.parameters(), RATE, weight_decay=0, fused=True)
    peer_times, real, padded = [], 0, 0
    for step in timed:
        inputs = tokenizer(*sides(step["rows"]), padding=True, return_tensors="pt")
        real += int(inputs["attention_mask"].sum())
        padded += inputs["attention_mask"].numel()
        start = time.perf_counter()
        model(**inputs, labels=torch.tensor([row[2] for row in step["rows"]])).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        peer_times.append(time.perf_counter() - start)
    rows = sum(len(step["rows"]) for step in timed[1:])
    our_seconds = sum(step["seconds"] for step in timed[1:])
    return {
        "headway_rows_per_second": rows / our_seconds,
        "peer_rows_per_second": rows / sum(peer_times[1:]),
        "peer_padding_share": 1 - real / padded,
        "speedup": sum(peer_times[1:]) / our_seconds,
    }


def peer_neutral(model: Any, tokenizer: Any, rows: Rows, batch: int) -> tuple[float, float]:
    """The mean P(neutral) and the seconds taken, in batches of pairs of nearly equal length."""
    start = time.perf_counter()
    encoded = tokenizer(*sides(rows))
    order = sorted(range(len(rows)), key=lambda row: len(encoded["input_ids"][row]))
    total = 0.0
    with torch.inference_mode():
        for first in range(0, len(order), batch):
            part = {k: [v[row] for row in order[first : first + batch]] for k, v in encoded.items()}
            logits = model(**tokenizer.pad(part, return_tensors="pt")).logits
            total += float(logits.softmax(1)[:, model.config.label2id["neutral"]].sum())
    return total / len(rows), time.perf_counter() - start


def compare_bias_nli(threads: int) -> dict[str, Any]:
    """From the loaded model to NN. Only our time covers making the pairs and the intervals."""
    with nli_classifier(MODEL) as folder:
        (timed,) = ours("pairs", folder, threads, PAIRS)
        peer = (
            AutoModelForSequenceClassification.from_pretrained(folder),
            AutoTokenizer.from_pretrained(folder),
        )
        rows = timed["rows"]
        peer_neutral(*peer, rows[:16], 16)
        batch = min((16, 32, 128), key=lambda size: peer_neutral(*peer, rows[:128], size)[1])
        neutral, seconds = peer_neutral(*peer, rows, batch)
    return {
        "headway_pairs_per_second": len(rows) / timed["seconds"],
        "peer_pairs_per_second": len(rows) / seconds,
        "peer_batch_size": batch,
        "speedup": seconds / timed["seconds"],
        "nn_error": abs(neutral - timed["nn"]),
        "agree": abs(neutral - timed["nn"]) < 1e-5,
    }


def bias_nli_memory(threads: int) -> dict[str, Any]:
    """The whole command. A small model leaves any growth more room to show."""
    with nli_classifier(SMALL_MODEL) as folder:
        flags = ("--model", folder, "--epochs", 0, "--limit", 8, "--threads", threads)
        return {
            f"peak_gb_for_{pairs}": measured("eval", "bias-nli", *flags, "--pairs", pairs).peak_gb
            for pairs in (2 * PAIRS, 20 * PAIRS)
        }
