"""Checks that llama.cpp loads a control vector, and that its error there is what Headway says.

    micromamba create -p /tmp/llama -c conda-forge 'llama.cpp=*=cpu*'
    python tests/reference/check_llama_cpp.py /tmp/llama/bin --session S [--heads K --alpha A]

Run it with the Python of `scripts/python-env peers`. The session must have probed a Llama with a
byte-level tokenizer and plain or linear rotary positions: tests/fixtures/models/llama-tied, or
SmolLM2. The flags after the first argument go to Headway.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from tokenizers import Tokenizer

HEADWAY = Path(__file__).resolve().parents[2] / "build" / "bin" / "headway"
TEXT = "The river froze early that year, and the ferry stayed in the harbour."


def run(*words):
    done = subprocess.run([str(word) for word in words], capture_output=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr.decode(errors="replace"))
    return done.stdout


def add_tokenizer(writer, folder, config):
    settings = json.loads((folder / "tokenizer.json").read_text())
    vocabulary = settings["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in settings["added_tokens"]}
    kinds = gguf.TokenType
    merges = settings["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("gpt-2")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(bool(Tokenizer.from_str(json.dumps(settings)).encode("").ids))


def write_model(folder, file):
    config = json.loads((folder / "config.json").read_text())
    heads, key_heads = config["num_attention_heads"], config["num_key_value_heads"]
    rope = config.get("rope_parameters") or config
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(key_heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(rope["rope_theta"])
    if rope.get("rope_type") == "linear":
        writer.add_rope_scaling_type(gguf.RopeScalingType.LINEAR)
        writer.add_rope_scaling_factor(rope["factor"])
    add_tokenizer(writer, folder, config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        values = tensor.float().numpy()
        if "q_proj" in name or "k_proj" in name:
            # llama.cpp rotates neighbouring coordinates, and transformers the two halves.
            halves = values.reshape(
                heads if "q_proj" in name else key_heads, 2, -1, values.shape[1]
            )
            values = halves.swapaxes(1, 2).reshape(values.shape)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def log_softmax(logits):
    logits = np.asarray(logits, np.float64)
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


def divergence(p, q):
    return float((np.exp(p) * (p - q)).sum(1).mean())


def llama_cpp(programs, model, tokenizer, ids, *flags):
    """[T, V]. llama-debug keeps only the last position's logits, so each prefix is a run."""
    rows = []
    for length in range(1, len(ids) + 1):
        prompt = tokenizer.decode(ids[:length])
        with tempfile.TemporaryDirectory() as out:
            run(
                *(programs / "llama-debug", "-m", model, "-p", prompt, "-c", 256, "-t", 1),
                *("-fa", "off", "-ctk", "f32", "-ctv", "f32", *flags),
                *("--save-logits", "--logits-output-dir", out),
            )
            stem = Path(out) / f"llamacpp-{model.stem}"
            assert np.fromfile(f"{stem}-tokens.bin", np.int32).tolist() == ids[:length]
            rows.append(np.fromfile(f"{stem}.bin", np.float32))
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
    folder = Path(name if Path(name).is_dir() else snapshot_download(name, local_files_only=True))
    write_model(folder, model)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    for key, options in (("kl", ("--control-vector", vector)), ("unsteered_kl", ())):
        found = divergence(live, llama_cpp(programs, model, tokenizer, ids, *options))
        print(f"{key}: {said[key]:.6f} in Headway, {found:.6f} in llama.cpp")
        assert abs(found - said[key]) <= 0.01 * said[key]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), sys.argv[2:], Path(scratch))
