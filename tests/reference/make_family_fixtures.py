"""Adds the decoder families beyond GPT-2 and Llama to tests/fixtures/models.

Run it with the Python of `scripts/python-env peers`, after make_model_fixtures.py. Each family gets
a tiny random checkpoint. A variant is such a checkpoint under another config.json.
"""

import json
import shutil
import tempfile
from pathlib import Path

import torch
import transformers
from make_model_fixtures import COMMON, OUT, make_tiny, write_expected
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM, AutoTokenizer

SIZES = {
    "hidden_size": 24,
    "num_hidden_layers": 3,
    "intermediate_size": 40,
    "max_position_embeddings": 700,
    "pad_token_id": None,
    **COMMON,
}
GROUPED = {"num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 10, **SIZES}
ROPE = {"rope_type": "default", "rope_theta": 500.0}
FACTORS = {"short_factor": [1.1, 1.7, 2.9], "long_factor": [5.0, 7.0, 9.0]}
# Every window is shorter than the texts, and the caps are of the size of what they cap.
FAMILIES = {
    "mistral": transformers.MistralConfig(sliding_window=7, rope_parameters={**ROPE}, **GROUPED),
    "qwen2": transformers.Qwen2Config(
        use_sliding_window=True,
        sliding_window=6,
        max_window_layers=2,
        tie_word_embeddings=True,
        rope_parameters={**ROPE},
        **GROUPED,
    ),
    "qwen3": transformers.Qwen3Config(rope_parameters={**ROPE}, rms_norm_eps=1e-2, **GROUPED),
    "gemma2": transformers.Gemma2Config(
        sliding_window=5,
        query_pre_attn_scalar=17,
        attn_logit_softcapping=3.0,
        final_logit_softcapping=8.0,
        rope_parameters={**ROPE},
        **GROUPED,
    ),
    "phi3": transformers.Phi3Config(
        num_attention_heads=3,
        num_key_value_heads=1,
        sliding_window=9,
        original_max_position_embeddings=256,
        rope_parameters={**ROPE, "rope_type": "longrope", "partial_rotary_factor": 0.75, **FACTORS},
        **SIZES,
    ),
    "gpt_neox": transformers.GPTNeoXConfig(
        num_attention_heads=3, rope_parameters={**ROPE, "partial_rotary_factor": 0.5}, **SIZES
    ),
    # Alpaca added a padding token, so its vocabulary is odd.
    "llama-1": transformers.LlamaConfig(num_attention_heads=3, **{**SIZES, "vocab_size": 401}),
}
HALF = ("gpt_neox", "llama-1")

# The settings, and the options that are dropped. A null is a setting of its own.
NEW_ROPE = ["rope_parameters"]
VARIANTS = {
    "mistral, window 1": ({"sliding_window": 1}, []),
    "mistral, window that cuts the primer": ({"sliding_window": 45}, []),
    "mistral, window that only some tokens outgrow": ({"sliding_window": 64}, []),
    "mistral, window one short of the longest text": ({"sliding_window": 69}, []),
    "mistral, no window": ({"sliding_window": None}, []),
    "mistral, windows by layer": (
        {"layer_types": ["full_attention", "sliding_attention", "full_attention"]},
        [],
    ),
    "qwen2, old keys": (
        {"rope_theta": 1e6, "rope_scaling": None, "max_window_layers": 0},
        [*NEW_ROPE, "layer_types"],
    ),
    "qwen2, window switched off": ({"use_sliding_window": False}, ["layer_types"]),
    "qwen3, window": (
        {"use_sliding_window": True, "sliding_window": 45, "max_window_layers": 1},
        ["layer_types"],
    ),
    "gemma2, old keys": (
        {"rope_theta": 1e4, "sliding_window": 45, "hidden_act": "gelu"},
        [*NEW_ROPE, "layer_types", "tie_word_embeddings"],
    ),
    "gemma2, default caps": ({}, ["attn_logit_softcapping", "final_logit_softcapping"]),
    "gemma2, no caps": ({"attn_logit_softcapping": None, "final_logit_softcapping": None}, []),
    "phi3, plain rotation": ({"rope_theta": 1e4, "rope_scaling": None}, NEW_ROPE),
    "phi3, old keys": (
        {"rope_scaling": {"type": "su", **FACTORS}, "partial_rotary_factor": 0.75},
        [*NEW_ROPE, "sliding_window"],
    ),
    "phi3, own attention factor": (
        {
            "rope_scaling": {"type": "longrope", "attention_factor": 1.4, **FACTORS},
            "partial_rotary_factor": 0.75,
        },
        NEW_ROPE,
    ),
    "gpt_neox, sequential": ({"use_parallel_residual": False}, []),
    "gpt_neox, old keys": (
        {"rotary_pct": 0.75, "rotary_emb_base": 90, "hidden_act": "gelu_fast"},
        [*NEW_ROPE, "attention_bias", "use_parallel_residual"],
    ),
    "gpt_neox, default rotation": ({}, NEW_ROPE),
    "gpt_neox, odd rotary width": ({"rotary_pct": 0.4}, NEW_ROPE),
    "gpt_neox, no attention bias": ({"attention_bias": False}, []),
    "llama-1, as long Vicuna": ({"rope_scaling": {"type": "linear", "factor": 4.0}}, []),
}
PRIMER = [7 * i % 400 for i in range(60)]
BRANCHES = [[(31 * n + 3 * i) % 400 for i in range(n)] for n in range(1, 11)]
STRIDE = 37
RATES = [3e-3, 3e-3, 1e-3]


def load(folder):
    return AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)


def edit_config(folder, settings, dropped):
    config = json.loads((folder / "config.json").read_text())
    config = {key: value for key, value in config.items() if key not in dropped} | settings
    (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n")


def branch_logits(model):
    """Of each branch's own tokens, when it follows the primer alone."""
    rows = [model(torch.tensor([PRIMER + b]), use_cache=False).logits[0] for b in BRANCHES]
    return torch.cat([logits[len(PRIMER) :] for logits in rows]).flatten()[::STRIDE].contiguous()


def tuning_losses(model):
    """The branches' mean cross-entropy before each step of AdamW, and after the last."""
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0)
    losses = []
    for rate in [*RATES, 0]:
        with torch.enable_grad():
            logits = [model(torch.tensor([PRIMER + b])).logits[0] for b in BRANCHES]
            loss = torch.nn.functional.cross_entropy(
                torch.cat([rows[len(PRIMER) - 1 : -1] for rows in logits]),
                torch.tensor(sum(BRANCHES, [])),
            )
            optimiser.zero_grad()
            loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.param_groups[0]["lr"] = rate
        optimiser.step()
        losses.append(float(loss))
    return losses


def take_weights(folder):
    weights = load_file(folder / "model.safetensors")
    (folder / "model.safetensors").unlink()
    return {key: tensor.clone() for key, tensor in weights.items()}


def age_llama(folder):
    """As the first Llamas were saved: pickled shards with the rotations, and hardly any options."""
    weights = take_weights(folder)
    for layer in range(3):
        name = f"model.layers.{layer}.self_attn.rotary_emb.inv_freq"
        weights[name] = 1e4 ** -(torch.arange(0, 8, 2) / 8)
    places = {key: f"pytorch_model-0000{i % 2 + 1}-of-00002.bin" for i, key in enumerate(weights)}
    for file in set(places.values()):
        torch.save({key: weights[key] for key in weights if places[key] == file}, folder / file)
    index = {"metadata": {}, "weight_map": places}
    (folder / "pytorch_model.bin.index.json").write_text(json.dumps(index))
    edit_config(
        folder,
        {"max_sequence_length": 2048, "torch_dtype": "float16", "pad_token_id": -1},
        [*NEW_ROPE, "max_position_embeddings", "num_key_value_heads", "head_dim", "dtype"]
        + ["attention_bias", "mlp_bias", "pretraining_tp", "tie_word_embeddings"],
    )


def write_pickled(name, attention, mask_type, **options):
    """The same model as one pickle, with the buffers that transformers once saved."""
    folder = OUT / f"{name}-bin"
    shutil.copytree(OUT / name, folder, dirs_exist_ok=True)
    weights = take_weights(folder)
    for layer in range(3):
        stem = attention.format(layer)
        weights[f"{stem}.bias"] = torch.ones(1, 1, 16, 16, dtype=mask_type).tril()
        weights[f"{stem}.masked_bias"] = torch.tensor(-1e4, dtype=torch.float16)
        if name == "gpt_neox":
            weights[f"{stem}.rotary_emb.inv_freq"] = 500.0 ** -(torch.arange(0, 4, 2) / 4)
    torch.save(weights, folder / "pytorch_model.bin", **options)


def main():
    torch.set_grad_enabled(False)
    logits, losses = {}, {}
    for name, config in FAMILIES.items():
        torch.manual_seed(0)
        encode = make_tiny(name, config, torch.float16 if name in HALF else torch.bfloat16, "1GB")
        if name == "llama-1":
            age_llama(OUT / name)
        write_expected(name, OUT / name, encode, (7, 1))
        logits[name] = branch_logits(load(OUT / name))
        losses[name] = tuning_losses(load(OUT / name))

    variants = {name: {"model": name, "set": {}, "drop": []} for name in FAMILIES}
    for title, (settings, dropped) in VARIANTS.items():
        name = title.split(",")[0]
        variants[title] = {"model": name, "set": settings, "drop": dropped}
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copytree(OUT / name, scratch, dirs_exist_ok=True)
            edit_config(Path(scratch), settings, dropped)
            logits[title] = branch_logits(load(scratch))
        assert (logits[title] - logits[name]).abs().max() > 0.01, f"{title} changes nothing"

    save_file(logits, OUT / "families.safetensors")
    expected = {"primer": PRIMER, "branches": BRANCHES, "stride": STRIDE, "rates": RATES}
    expected |= {"losses": losses, "variants": variants}
    (OUT / "families.json").write_text(json.dumps(expected) + "\n")

    write_pickled("gpt_neox", "gpt_neox.layers.{}.attention", torch.bool)
    write_pickled(
        "gpt2", "transformer.h.{}.attn", torch.uint8, _use_new_zipfile_serialization=False
    )
    pythia = "EleutherAI/pythia-70m"
    write_expected("real-pythia", pythia, AutoTokenizer.from_pretrained(pythia).encode, (97, 7))


if __name__ == "__main__":
    main()
