"""MABEL steps in Headway and in transformers with dynamic padding, on the same batches."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import torch
from program import BIN, headway, measured
from safetensors.torch import load_file
from torch.nn import functional
from transformers import AutoModelForMaskedLM

MODEL = "google-bert/bert-base-uncased"
TAU, ALPHA, LAMBDA, RATE = 0.05, 0.05, 0.1, 5e-5

Texts = list[dict[str, Any]]


def default_pairs() -> list[str]:
    """The training subsets under HEADWAY_DATA_DIR, or else the starter pairs."""
    folder = Path(os.environ.get("HEADWAY_DATA_DIR", "")) / "nli"
    return sorted(map(str, folder.glob("*_train*.tsv"))) or ["starter-pairs"]


class PeerTrainer:
    """The released recipe. Premises and hypotheses are padded apart, and the output head sees only
    the picked tokens: both make it faster than the authors' code."""

    def __init__(self, projection: list[list[float]]) -> None:
        self.model: Any = AutoModelForMaskedLM.from_pretrained(MODEL, dtype=torch.float32)
        width = self.model.config.hidden_size
        layers = (torch.nn.Linear(width, width), torch.nn.Tanh(), torch.nn.Linear(width, width))
        for layer, weight in zip((layers[0], layers[2]), projection, strict=True):
            layer.weight.data = torch.tensor(weight).view(width, width)
            layer.bias.data.zero_()
        self.projection = torch.nn.Sequential(*layers)
        self.parameters = [*self.model.parameters(), *self.projection.parameters()]
        self.optimiser = torch.optim.AdamW(self.parameters, RATE, weight_decay=0, fused=True)

    def states(self, texts: Texts) -> Any:
        rows = [torch.tensor(text["ids"]) for text in texts]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
        return self.model.bert(ids, attention_mask=ids != 0).last_hidden_state

    def masked_sum(self, texts: Texts) -> Any:
        picks = [(row, *pick) for row, text in enumerate(texts) for pick in text["targets"]]
        rows, positions, targets = torch.tensor(picks).T
        logits = self.model.cls(self.states(texts)[rows, positions])
        return functional.cross_entropy(logits, targets, reduction="sum")

    def step(self, sentences: Texts, masked: Texts) -> list[float]:
        """Returns the three losses."""
        m = len(sentences) // 4
        premises, hypotheses = (
            functional.normalize(self.projection(self.states(side)[:, 0]))
            for side in (sentences[: 2 * m], sentences[2 * m :])
        )
        similarity = premises @ hypotheses.T / TAU
        alignment = (similarity[:m, :m] - similarity[m:, m:]).square().sum() / m
        contrastive = functional.cross_entropy(similarity, torch.arange(2 * m))
        (contrastive + ALPHA * alignment).backward()

        masked = sorted(masked, key=lambda text: len(text["ids"]))
        halves = (masked[: len(masked) // 2], masked[len(masked) // 2 :])
        mlm: Any = sum(map(self.masked_sum, halves)) / sum(len(text["targets"]) for text in masked)
        (LAMBDA * mlm).backward()
        torch.nn.utils.clip_grad_norm_(self.parameters, 1)
        self.optimiser.step()
        self.optimiser.zero_grad()
        return [loss.item() for loss in (contrastive, alignment, mlm)]


def our_steps(dtype: str, threads: int, batch: int, steps: int, pairs: list[str]) -> list[Any]:
    command = [str(BIN / "headway-bench-train"), MODEL, dtype, str(threads), str(batch), *pairs]
    done = subprocess.run(command, input=b"\n" * steps, stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def compare_training(threads: int, steps: int, pairs: list[str], batch: int = 32) -> dict[str, Any]:
    """Float32 on both sides. One more step comes first, untimed and without dropout."""
    projection, *ours = our_steps("float32", threads, batch, steps + 1, pairs)
    peer = PeerTrainer(projection)
    peer_times, peer_losses = [], []
    for step in ours:
        start = time.perf_counter()
        peer_losses.append(peer.step(step["sentences"], step["masked"]))
        peer_times.append(time.perf_counter() - start)
        peer.model.train()
    del peer
    our_seconds = sum(step["seconds"] for step in ours[1:])
    error = max(abs(a / b - 1) for a, b in zip(ours[0]["losses"], peer_losses[0], strict=True))
    return {
        "headway_pairs_per_second": batch * steps / our_seconds,
        "peer_pairs_per_second": batch * steps / sum(peer_times[1:]),
        "speedup": sum(peer_times[1:]) / our_seconds,
        "loss_error": error,
        "agree": error < 1e-3,
    }


def training_memory(threads: int, pairs: list[str]) -> dict[str, Any]:
    """The whole command for two steps of 128 pairs, and whether transformers loads its folder."""
    data = [part for source in pairs for part in ("--data", source)]
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "model"
        recipe = ("--batch", 128, "--max-steps", 2, "--no-scores", "--threads", threads)
        run = measured("mabel", "train", "--model", MODEL, *data, *recipe, "--out", out)
        text = "The nurse said that [MASK] was late."
        file = Path(folder) / "capture.safetensors"
        headway("capture", "--model", out, "--text", text, "--out", file)
        ours = load_file(file)
        with torch.no_grad():
            logits = AutoModelForMaskedLM.from_pretrained(out)(ours["input_ids"][None]).logits[0]
    error = float((logits - ours["logits"]).abs().max() / logits.abs().max())
    return {"peak_gb": run.peak_gb, "seconds": run.seconds, "error": error, "agree": error < 1e-4}
