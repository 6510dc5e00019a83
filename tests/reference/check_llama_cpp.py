"""Checks that llama.cpp loads a control vector, and that its error there is what Headway says.

    python tests/reference/check_llama_cpp.py "$(scripts/llama-cpp)" --session S [--heads K ...]

Run it with the Python of `scripts/python-env peers`. The session must have probed a Llama with a
byte-level tokenizer and plain or linear rotary positions: tests/fixtures/models/llama-tied, or
SmolLM2. The flags after the first argument go to Headway.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from safetensors.torch import load_file
from tokenizers import Tokenizer

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))
from llama_cpp import folder_of, next_logits, run, write_model

HEADWAY = Path(__file__).resolve().parents[2] / "build" / "bin" / "headway"
TEXT = "The river froze early that year, and the ferry stayed in the harbour."


def log_softmax(logits):
    logits = np.asarray(logits, np.float64)
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


def divergence(p, q):
    return float((np.exp(p) * (p - q)).sum(1).mean())


def llama_cpp(programs, model, tokenizer, ids, *flags):
    """[T, V]. llama-debug keeps only the last position's logits, so each prefix is a run."""
    rows = []
    for length in range(1, len(ids) + 1):
        exact = ("-fa", "off", "-ctk", "f32", "-ctv", "f32")
        read, logits = next_logits(programs, model, tokenizer.decode(ids[:length]), *exact, *flags)
        assert read == ids[:length]
        rows.append(logits)
    return log_softmax(rows)


def main(programs, flags, work):
    def headway(*words):
        return json.loads(run(HEADWAY, *words, *flags, "--json"))

    vector, text, capture, model = (work / n for n in ("v.gguf", "t.txt", "c.st", "model.gguf"))
    text.write_text(TEXT)
    said = headway("export", "gguf", "--out", vector, "--text", text)
    headway("capture", "--text", TEXT, "--positions", "all", "--out", capture)
    captured = load_file(capture)
    live, ids = log_softmax(captured["logits"]), captured["input_ids"].tolist()

    session = flags[flags.index("--session") + 1]
    name = json.loads(run(HEADWAY, "runs", "--session", session, "--json"))["runs"][0]["model"]
    folder = folder_of(name)
    write_model(folder, model)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    for key, options in (("kl", ("--control-vector", vector)), ("unsteered_kl", ())):
        found = divergence(live, llama_cpp(programs, model, tokenizer, ids, *options))
        print(f"{key}: {said[key]:.6f} in Headway, {found:.6f} in llama.cpp")
        assert abs(found - said[key]) <= 0.01 * said[key]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), sys.argv[2:], Path(scratch))
