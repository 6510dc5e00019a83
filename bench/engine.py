"""Decoding and prefill against transformers, llama.cpp and the machine's own limits."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import llama_cpp
import peer
from probing import mean_kl
from program import BIN, ROOT, WEIGHT_BYTES, headway
from safetensors.numpy import load_file

PROMPT = "The most surprising thing about the deep ocean is that"
REPEATS = 7
LLAMA_CPP_WIDTHS = {"bfloat16": ("F16", "BF16"), "int8": ("Q8_0",)}

Engine = Callable[[str], Any]


@contextmanager
def running(session: Path, dtype: str, threads: int) -> Iterator[Engine]:
    command = [str(BIN / "headway-bench-engine"), str(session), PROMPT, dtype, str(threads)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:

        def ask(work: str) -> Any:
            assert process.stdin and process.stdout
            print(work, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask


def in_turns(works: dict[str, Callable[[], float]], repeats: int = REPEATS) -> dict[str, float]:
    """Each work's median. They take turns, so that a slow spell of the machine hits them all."""
    figures: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(repeats):
        for name, work in works.items():
            time.sleep(0.2)  # Until the last one's threads stop spinning.
            figures[name].append(work())
    return {name: statistics.median(values) for name, values in figures.items()}


def steps_of(result: Any) -> int:
    return max(map(len, result["ids"]))


def step_rate(ask: Engine, work: str) -> float:
    """The time includes reading the prompt."""
    result = ask(work)
    return float(steps_of(result) / result["seconds"])


def compare_pair(model: str, session: Path, threads: int) -> dict[str, Any]:
    """The prompt and up to 50 steps. Only Headway also computes the KL and records the run."""
    file = session.with_name("shift.safetensors")
    headway("export", "vectors", "--session", session, "--out", file)
    generator = peer.PairGenerator(model, PROMPT, load_file(file)["shift"])
    with running(session, "float32", threads) as ask:
        ours = ask("pair")
        steps = steps_of(ours)
        rows = generator.generate(steps)

        def peer_rate() -> float:
            start = time.perf_counter()
            generator.generate(steps)
            return steps / (time.perf_counter() - start)

        rates = in_turns({"headway": lambda: step_rate(ask, "pair"), "peer": peer_rate})
    return {
        "steps": steps,
        "headway_steps_per_second": rates["headway"],
        "peer_steps_per_second": rates["peer"],
        "speedup": rates["headway"] / rates["peer"],
        "agree": all(row[: len(ids)] == ids for row, ids in zip(rows, ours["ids"], strict=True)),
    }


def compare_llama_cpp(model: str, session: Path, dtype: str, threads: int) -> dict[str, Any]:
    """Headway's pair, with its prompt and KL, against the bare steps of one answer."""
    programs = Path(subprocess.check_output(ROOT / "scripts" / "llama-cpp", text=True).strip())
    files = {width: session.with_name(f"{width}.gguf") for width in LLAMA_CPP_WIDTHS[dtype]}
    for width, file in files.items():
        llama_cpp.write_model(llama_cpp.folder_of(model), file, width)
    with running(session, dtype, threads) as ask:
        steps = steps_of(ask("pair"))

        def peer_rate(width: str) -> float:
            return llama_cpp.tokens_per_second(programs, files[width], steps, threads)

        width = max(files, key=peer_rate)
        works = {"headway": lambda: step_rate(ask, "pair"), "peer": lambda: peer_rate(width)}
        rates = in_turns(works, 3)

    file = session.with_name("capture.safetensors")
    headway("capture", "--model", model, "--dtype", dtype, "--text", PROMPT, "--out", file)
    captured = load_file(file)
    ids, logits = llama_cpp.next_logits(programs, files[width], PROMPT)
    divergence = mean_kl(captured["logits"][-1], logits)
    return {
        "headway_steps_per_second": rates["headway"],
        "peer_steps_per_second": rates["peer"],
        "peer_type": width,
        "speedup": rates["headway"] / rates["peer"],
        "kl": divergence,
        "agree": ids == captured["input_ids"].tolist() and divergence < 0.05,
    }


def weight_bytes(model: str, dtype: str) -> float:
    if dtype == "float32":
        # Weights that are stored in 16 bits stay so.
        config = json.loads((llama_cpp.folder_of(model) / "config.json").read_text())
        return 2 if config.get("dtype", config.get("torch_dtype")) in ("float16", "bfloat16") else 4
    return WEIGHT_BYTES[dtype]


def against_limits(model: str, session: Path, dtype: str, threads: int) -> dict[str, Any]:
    """A pair against the memory's speed, a ladder against one answer, and in float32 prefill
    against the fastest product that Headway or PyTorch makes."""
    with running(session, dtype, threads) as ask:
        one, eight = ask("one"), ask("eight")
        works: dict[str, Callable[[], float]] = {
            "pair_steps_per_second": lambda: step_rate(ask, "pair"),
            "one_steps_per_second": lambda: step_rate(ask, "one"),
            "eight_steps_per_second": lambda: step_rate(ask, "eight"),
            "read_bytes_per_second": lambda: ask("read")["bytes_per_second"],
            "prefill_flops": lambda: ask("prefill")["flops"],
        }
        if dtype == "float32":
            works["own_product_flops"] = lambda: ask("product")["flops"]
            works["torch_product_flops"] = peer.product_rate
        result: dict[str, Any] = in_turns(works, 5)
        result["bytes_per_step"] = ask("size")["weights"] * weight_bytes(model, dtype)
    reading = result["bytes_per_step"] * result["pair_steps_per_second"]
    result["share_of_bandwidth"] = reading / result["read_bytes_per_second"]
    # A rung leaves the ladder when its answer ends.
    result["mean_live_rungs"] = sum(map(len, eight["ids"])) / steps_of(eight)
    result["eight_over_one"] = result["one_steps_per_second"] / result["eight_steps_per_second"]
    if dtype == "float32":
        product = max(result["own_product_flops"], result["torch_product_flops"])
        result["prefill_share_of_product"] = result["prefill_flops"] / product
    # The ladder's first rung has no shift.
    return {**result, "agree": eight["ids"][0] == one["ids"][0]}


def time_window(*arguments: object) -> Any:
    command = [str(BIN / "headway-bench-window"), *map(str, arguments)]
    return json.loads(subprocess.check_output(command))
