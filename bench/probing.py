"""Probing against transformers and scikit-learn, and what each precision does to its results."""

import time
from pathlib import Path
from typing import Any

import numpy as np
import peer
import torch
from program import Run, headway, measured
from safetensors.numpy import load_file
from scipy.special import log_softmax
from scipy.stats import spearmanr
from threadpoolctl import threadpool_limits

RECIPE_EVERY = 60
# Without bfloat16 instructions, PyTorch would take many times as long over all batches.
SLOW_BATCH_SIZE, SLOW_EVERY = 32, 30


class Probing:
    """One model on one data set. Headway probes once in each precision."""

    def __init__(self, model: str, data: str, folder: Path, threads: int) -> None:
        self.model, self.data, self.folder, self.threads = model, data, folder, threads
        self.texts = [example["text"] for example in headway("data", "show", data)["examples"]]
        self.runs: dict[str, Run] = {}
        headway("generate", "--model", model, "--prompt", "Downloaded?", "--max-tokens", 1)

    def session(self, dtype: str = "float32") -> Path:
        session = self.folder / f"{dtype}.headway"
        if dtype not in self.runs:
            self.runs[dtype] = measured(
                *("probe", "--model", self.model, "--data", self.data, "--session", session),
                *("--dtype", dtype, "--threads", self.threads),
            )
        return session

    def exported(self, dtype: str) -> dict[str, Any]:
        file = self.folder / "probes.safetensors"
        headway("export", "probes", "--session", self.session(dtype), "--out", file)
        return dict(load_file(file))

    def accuracy(self, dtype: str) -> Any:
        self.session(dtype)
        return np.array(self.runs[dtype].output["accuracy"])

    def logits(self, dtype: str) -> Any:
        """Of some texts from all over the data, joined."""
        text = "\n".join(self.texts[:: len(self.texts) // 24 + 1])
        file = self.folder / "capture.safetensors"
        headway("capture", "--model", self.model, "--dtype", dtype, "--text", text, "--out", file)
        return load_file(file)["logits"]


def rows_of_both(theirs: Any, ours: Any) -> tuple[Any, Any]:
    """Leaves out the rows that a sampled peer did not run, which are NaN throughout."""
    ran = ~np.isnan(theirs).reshape(len(theirs), -1).all(axis=1)
    if not (ran.any() and np.isfinite(theirs[ran]).all() and np.isfinite(ours).all()):
        raise ValueError("The activations to compare are not all finite.")
    return theirs[ran], ours[ran]


def relative_error(theirs: Any, ours: Any) -> float:
    theirs, ours = rows_of_both(theirs, ours)
    return float(abs(theirs - ours).max() / abs(theirs).max())


def mean_kl(first: Any, second: Any) -> float:
    """Between the distributions that two sets of logits give, over their last axis."""
    p, q = (log_softmax(side.astype(np.float64), axis=-1) for side in (first, second))
    return float((np.exp(p) * (p - q)).sum(-1).mean())


def compare_probing(probing: Probing, dtype: str) -> dict[str, Any]:
    """From loading the model to the heatmap. Only Headway's time includes starting the process,
    the controls, the scatter plots and writing a session."""
    exported = probing.exported(dtype)
    ours, exact = probing.runs[dtype], dtype == "float32"
    sampled = not exact and not torch.cpu._is_avx512_bf16_supported()

    start = time.perf_counter()
    loaded = peer.load_for_probing(probing.model, dtype)
    load_seconds = time.perf_counter() - start
    batch_size = SLOW_BATCH_SIZE if sampled else peer.fastest_batch_size(*loaded, probing.texts)
    heads, capture_seconds = peer.last_token_heads(
        *loaded, probing.texts, batch_size, SLOW_EVERY if sampled else 1
    )
    start = time.perf_counter()
    # Several BLAS threads slow these small fits down.
    with threadpool_limits(1):
        fitted_on = exported["activations"] if sampled else heads
        accuracy = peer.select_accuracy(fitted_on, exported["labels"], exported["split"])
    fit_seconds = time.perf_counter() - start

    peer_seconds = load_seconds + capture_seconds + fit_seconds
    activation_error = relative_error(heads, exported["activations"])
    accuracy_error = float(abs(accuracy - probing.accuracy(dtype)).max())
    result = {
        "headway_seconds": ours.seconds,
        "headway_peak_gb": ours.peak_gb,
        "peer_seconds": peer_seconds,
        "peer_capture_seconds": capture_seconds,
        "peer_batch_size": batch_size,
        "peer_is_sampled": sampled,
        "speedup": peer_seconds / ours.seconds,
        "activation_error": activation_error,
        "accuracy_error": accuracy_error,
    }
    if not exact:
        # The peer also rounds everything between the products, so it is the coarser side.
        coarse, fine = rows_of_both(heads, exported["activations"])
        apart = ((coarse - fine) ** 2).mean() / (coarse**2).mean()
        return {**result, "rms_error": float(apart**0.5), "agree": bool(apart**0.5 < 0.1)}

    single, seconds = peer.one_text_at_a_time(probing.model, probing.texts, RECIPE_EVERY)
    recipe_seconds = load_seconds + seconds + fit_seconds
    recipe_error = relative_error(
        single, exported["activations"][::RECIPE_EVERY].reshape(single.shape)
    )
    return {
        **result,
        "recipe_seconds": recipe_seconds,
        "recipe_speedup": recipe_seconds / ours.seconds,
        # scikit-learn stops short of the optimum, which moves a few rows near the boundary.
        "agree": max(activation_error, recipe_error) < 1e-4 and accuracy_error < 0.015,
    }


def precision_effect(probing: Probing, dtype: str) -> dict[str, Any]:
    """Against Headway's own float32."""
    exact, rounded = (probing.accuracy(name).ravel() for name in ("float32", dtype))
    count = round(0.05 * exact.size)
    tops = [set(np.argsort(-side, kind="stable")[:count]) for side in (exact, rounded)]
    p, q = (probing.logits(name) for name in ("float32", dtype))
    return {
        "probing_seconds": probing.runs[dtype].seconds,
        "peak_gb": probing.runs[dtype].peak_gb,
        "mean_accuracy_change": float(abs(rounded - exact).mean()),
        "largest_accuracy_change": float(abs(rounded - exact).max()),
        "rank_correlation": float(spearmanr(exact, rounded).statistic),
        "top_heads": count,
        "top_heads_kept": len(tops[0] & tops[1]),
        "tokens": len(p),
        "kl": mean_kl(p, q),
        "same_next_token": float((p.argmax(1) == q.argmax(1)).mean()),
    }
