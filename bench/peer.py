"""Probing and steering as a careful user of transformers and scikit-learn would write them."""

import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

Hook = Callable[[int, Any], Any]


@contextmanager
def before_output_projections(model: Any, hook: Hook) -> Iterator[None]:
    """Calls hook(layer, x) on the input of each attention output projection."""

    def call(layer: int, _module: Any, inputs: Any) -> Any:
        return hook(layer, inputs[0])

    names = ("attn.c_proj", "self_attn.o_proj")
    projections = [module for name, module in model.named_modules() if name.endswith(names)]
    handles = [
        module.register_forward_pre_hook(partial(call, layer))
        for layer, module in enumerate(projections)
    ]
    try:
        yield
    finally:
        for handle in handles:
            handle.remove()


def load_for_probing(name: str, dtype: str) -> tuple[Any, Any]:
    """Without the output head, which probing does not need."""
    return AutoModel.from_pretrained(name, dtype=dtype), AutoTokenizer.from_pretrained(name)


def last_token_heads(
    model: Any, tokenizer: Any, texts: list[str], batch_size: int, every: int = 1
) -> tuple[Any, float]:
    """[N, L, H, d], from batches of texts of nearly equal length, and the seconds that they take.

    With `every`, only one batch in so many is run. The other rows are NaN, and the time is scaled
    by the count of tokens.
    """
    ids = tokenizer(texts)["input_ids"]
    order = sorted(range(len(ids)), key=lambda row: len(ids[row]))
    batches = [order[start : start + batch_size] for start in range(0, len(order), batch_size)]
    config = model.config
    result = torch.full((len(ids), config.num_hidden_layers, config.hidden_size), torch.nan)
    rows: list[int] = []

    def read(layer: int, x: Any) -> None:
        result[rows, layer] = x[range(len(rows)), [len(ids[row]) - 1 for row in rows]].float()

    def tokens(some: list[list[int]]) -> int:
        return sum(len(batch) * len(ids[batch[-1]]) for batch in some)

    sample = batches[every // 2 :: every]
    start = time.perf_counter()
    with before_output_projections(model, read), torch.no_grad():
        for rows in sample:
            # Padding on the right needs no mask under causal attention.
            longest = len(ids[rows[-1]])
            batch = [ids[row] + [0] * (longest - len(ids[row])) for row in rows]
            model(torch.tensor(batch), use_cache=False)
    seconds = (time.perf_counter() - start) * tokens(batches) / tokens(sample)
    return result.unflatten(2, (config.num_attention_heads, -1)).numpy(), seconds


def fastest_batch_size(model: Any, tokenizer: Any, texts: list[str]) -> int:
    """Tried on texts of the median length, so that padding does not count against large batches."""
    by_length = sorted(texts, key=lambda text: len(tokenizer(text)["input_ids"]))
    sample = by_length[len(texts) // 2 :][:128]
    last_token_heads(model, tokenizer, sample[:16], 16)
    return min((16, 32, 64, 128), key=lambda n: last_token_heads(model, tokenizer, sample, n)[1])


def one_text_at_a_time(name: str, texts: list[str], every: int) -> tuple[Any, float]:
    """As ITI's authors capture: the whole model on each text, keeping every position's heads.

    [n, L, H·d] for one text in `every`, and the seconds for all, scaled by the count of texts.
    """
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(name)
    layers: list[Any] = []

    def last_token(text: str) -> Any:
        layers.clear()
        model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
        return torch.cat(layers).numpy()[:, -1].copy()

    with before_output_projections(model, lambda _, x: layers.append(x)), torch.no_grad():
        last_token(texts[0])
        start = time.perf_counter()
        heads = np.stack([last_token(text) for text in texts[::every]])
    return heads, (time.perf_counter() - start) * len(texts) / len(heads)


def select_accuracy(heads: Any, labels: Any, split: Any) -> Any:
    """[L, H]: one probe per head, fitted on split 0 and scored on split 1."""
    train, select = heads[split == 0], heads[split == 1]
    accuracy = np.empty(heads.shape[1:3])
    for layer, head in np.ndindex(accuracy.shape):
        probe = LogisticRegression(max_iter=1000).fit(train[:, layer, head], labels[split == 0])
        accuracy[layer, head] = probe.score(select[:, layer, head], labels[split == 1])
    return accuracy


def product_rate() -> float:
    """PyTorch's FLOP/s on large float32 matrices: the best of its two libraries, in three runs."""
    size = 2048
    x = torch.randn(size, size)
    packed = x.to_mkldnn()
    products = (lambda: x @ x, lambda: torch.nn.functional.linear(packed, packed))
    return 2 * size**3 / min(min(timeit.repeat(run, number=1, repeat=3)) for run in products)


class PairGenerator:
    """A baseline row and a steered row as one batch."""

    def __init__(self, name: str, prompt: str, shift: Any) -> None:
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
        self.prompt = AutoTokenizer.from_pretrained(name)([prompt] * 2, return_tensors="pt")
        self.shift = torch.from_numpy(shift).flatten(1)
        self.steered_layers = {layer for layer, row in enumerate(self.shift) if row.any()}

    def steer(self, layer: int, x: Any) -> None:
        if layer in self.steered_layers:
            x[1, -1] += self.shift[layer]

    def generate(self, steps: int) -> list[list[int]]:
        with before_output_projections(self.model, self.steer), torch.inference_mode():
            output = self.model.generate(
                **self.prompt, max_new_tokens=steps, do_sample=False, pad_token_id=0
            )
        rows: list[list[int]] = output[:, self.prompt["input_ids"].shape[1] :].tolist()
        return rows
