"""Time and memory with ten times the data, and with a model of seven billion parameters."""

import json
import shutil
from pathlib import Path
from typing import Any

import torch
from program import ROOT, WEIGHT_BYTES, headway, measured
from safetensors.torch import save_file
from transformers import LlamaConfig, LlamaForCausalLM

# Llama 2 7B's.
LARGE_SHAPE = {"hidden_size": 4096, "intermediate_size": 11008, "num_attention_heads": 32}
LARGE_LAYERS = 32


def write_copies(examples: list[dict[str, Any]], copies: int, file: Path) -> None:
    """Each copy starts with its own letter, so that it shares no prefix with another."""
    with file.open("w") as out:
        for letter in "ABCDEFGHIJ"[:copies]:
            for example in examples:
                text, group = f"{letter} {example['text']}", f"{letter}{example['group']}"
                row = {"text": text, "label": example["label"], "group": group}
                print(json.dumps(row), file=out)


def ten_times(model: str, data: str, budget_gb: float, folder: Path, threads: int) -> Any:
    examples = headway("data", "show", data)["examples"]
    headway("generate", "--model", model, "--prompt", "Downloaded?", "--max-tokens", 1)
    result: dict[str, Any] = {"budget_gb": budget_gb}
    for name, copies in (("once", 1), ("ten_times", 10)):
        file, session = folder / f"{name}.jsonl", folder / f"{name}.headway"
        write_copies(examples, copies, file)
        run = measured(
            *("probe", "--model", model, "--data", file, "--session", session),
            *("--threads", threads, "--memory-budget", f"{budget_gb}GB"),
        )
        result[name] = {
            "rows": copies * len(examples),
            "seconds": run.seconds,
            "peak_gb": run.peak_gb,
            "session_gb": session.stat().st_size / 1e9,
        }
    growth = result["ten_times"]["seconds"] / result["once"]["seconds"]
    return {**result, "growth": growth, "agree": result["ten_times"]["peak_gb"] <= budget_gb}


def write_random_model(folder: Path, layers: int) -> int:
    """In bfloat16, a file for each layer; all layers are alike. Returns the weights' bytes."""
    config = LlamaConfig(**LARGE_SHAPE, num_hidden_layers=1, dtype="bfloat16")
    with torch.device("meta"):
        shapes = {name: x.shape for name, x in LlamaForCausalLM(config).state_dict().items()}
    torch.manual_seed(0)
    tensors = {
        name: (torch.randn(shape) * 0.02 if len(shape) == 2 else torch.ones(shape)).bfloat16()
        for name, shape in shapes.items()
    }
    block = {name: x for name, x in tensors.items() if ".0." in name}
    parts = [{name: x for name, x in tensors.items() if name not in block}]
    parts += [{n.replace(".0.", f".{i}."): x for n, x in block.items()} for i in range(layers)]
    files: dict[str, str] = {}
    for index, part in enumerate(parts):
        save_file(part, folder / f"part-{index}.safetensors")
        files |= dict.fromkeys(part, f"part-{index}.safetensors")
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": files}))
    config.num_hidden_layers = layers
    config.save_pretrained(folder)
    shutil.copy(ROOT / "tests" / "fixtures" / "models" / "llama" / "tokenizer.json", folder)
    return sum(x.nbytes for part in parts for x in part.values())


def large_model(layers: int, folder: Path, threads: int) -> Any:
    """Peak memory in loading the model, probing a few texts and writing a steered pair."""
    stored = write_random_model(folder, layers)
    data = folder / "texts.jsonl"
    rows = ({"text": f"{number} is odd", "label": number % 2} for number in range(40))
    data.write_text("".join(json.dumps(row) + "\n" for row in rows))
    result: dict[str, Any] = {"parameters": stored // 2, "agree": True}
    for dtype, weight_bytes in WEIGHT_BYTES.items():
        common = ("--session", folder / f"{dtype}.headway", "--dtype", dtype, "--threads", threads)
        runs = {
            "probe": measured("probe", "--model", folder, "--data", data, *common),
            "pair": measured("generate", "--prompt", "7", "--alpha", 5, "--max-tokens", 4, *common),
        }
        weights_gb = stored / 2 * weight_bytes / 1e9
        result[dtype] = {
            "weights_gb": weights_gb,
            "allowed_gb": 1.2 * weights_gb + 1,
            **{name: {"peak_gb": r.peak_gb, "seconds": r.seconds} for name, r in runs.items()},
        }
        result["agree"] &= all(r.peak_gb <= result[dtype]["allowed_gb"] for r in runs.values())
    return result
