"""Hands GPT-2, or a Llama with a byte-level tokenizer, to llama.cpp."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer


def run(*words: object) -> bytes:
    done = subprocess.run([str(word) for word in words], capture_output=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.decode(errors="replace"))
    return done.stdout


def folder_of(model: str) -> Path:
    if Path(model).is_dir():
        return Path(model)
    return Path(hf_hub_download(model, "config.json", local_files_only=True)).parent


def add_tokenizer(writer: Any, folder: Path, config: dict[str, Any]) -> None:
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


def llama_writer(file: Path, config: dict[str, Any]) -> Any:
    rope = config.get("rope_parameters") or config
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(rope["rope_theta"])
    if rope.get("rope_type") == "linear":
        writer.add_rope_scaling_type(gguf.RopeScalingType.LINEAR)
        writer.add_rope_scaling_factor(rope["factor"])
    return writer


def gpt2_writer(file: Path, config: dict[str, Any]) -> Any:
    writer = gguf.GGUFWriter(file, "gpt2")
    writer.add_context_length(config["n_positions"])
    writer.add_embedding_length(config["n_embd"])
    writer.add_block_count(config["n_layer"])
    writer.add_feed_forward_length(4 * config["n_embd"])
    writer.add_head_count(config["n_head"])
    writer.add_layer_norm_eps(config["layer_norm_epsilon"])
    return writer


def laid_out(name: str, values: Any, config: dict[str, Any]) -> Any:
    if "q_proj" in name or "k_proj" in name:
        # llama.cpp rotates neighbouring coordinates, and transformers the two halves.
        heads = config["num_attention_heads" if "q_proj" in name else "num_key_value_heads"]
        return values.reshape(heads, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
    # GPT-2 stores its matrices transposed.
    return np.ascontiguousarray(values.T) if ".c_" in name else values


def write_model(folder: Path, file: Path, width: str = "F32") -> None:
    """`width` is the matrices' type, by llama.cpp's name for it."""
    config = json.loads((folder / "config.json").read_text())
    gpt2 = config["model_type"] == "gpt2"
    writer = (gpt2_writer if gpt2 else llama_writer)(file, config)
    add_tokenizer(writer, folder, config)
    names = gguf.get_tensor_name_map(
        gguf.MODEL_ARCH.GPT2 if gpt2 else gguf.MODEL_ARCH.LLAMA,
        config["n_layer" if gpt2 else "num_hidden_layers"],
    )
    for name, tensor in load_file(folder / "model.safetensors").items():
        if name.endswith((".attn.bias", ".attn.masked_bias")):
            continue  # The causal mask.
        values = laid_out(name, tensor.float().numpy(), config)
        is_matrix = values.ndim == 2 and "wpe" not in name
        kind = gguf.GGMLQuantizationType[width if is_matrix else "F32"]
        writer.add_tensor(
            names.get_name(name, try_suffixes=(".weight", ".bias")),
            gguf.quantize(values, kind),
            raw_dtype=kind,
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def next_logits(programs: Path, model: Path, prompt: str, *flags: object) -> tuple[list[int], Any]:
    """The prompt's tokens, and the logits that follow the last."""
    with tempfile.TemporaryDirectory() as out:
        run(
            *(programs / "llama-debug", "-m", model, "-p", prompt, "-c", 256, "-t", 1, *flags),
            *("--save-logits", "--logits-output-dir", out),
        )
        stem = Path(out) / f"llamacpp-{model.stem}"
        ids = np.fromfile(f"{stem}-tokens.bin", np.int32).tolist()
        return ids, np.fromfile(f"{stem}.bin", np.float32)


def tokens_per_second(programs: Path, model: Path, steps: int, threads: int) -> float:
    """The median of three answers, with or without flash attention, whichever is faster."""
    flags = ("-m", model, "-p", 0, "-n", steps, "-t", threads, "-r", 3, "-fa", "0,1", "-o", "json")
    results = json.loads(run(programs / "llama-bench", *flags))
    return max(float(np.median(result["samples_ts"])) for result in results)
