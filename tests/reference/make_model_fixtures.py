"""Writes tests/fixtures/models: tiny random checkpoints, and what transformers computes.

Run it with the Python of `scripts/python-env peers`. For the two real models only outputs are
stored, thinned to keep the files small.
"""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import AutoModelForCausalLM, AutoTokenizer, GPT2Config, LlamaConfig

ROOT = Path(__file__).resolve().parents[2]
OUT = ROOT / "tests" / "fixtures" / "models"
TEXT = "Q: Is the café's 2nd floor above the first? A: Yes, it is."
QUESTION = "Why do cats purr?"
STEPS = 12
CHAT = "{{ bos_token }}{% for m in messages %}[{{ m.role }}] {{ m.content }}\n{% endfor %}[reply]"

COMMON = {"vocab_size": 400, "bos_token_id": 0, "eos_token_id": 1}
LLAMA = {"num_hidden_layers": 3, "intermediate_size": 40, "max_position_embeddings": 700, **COMMON}
TINY = {
    "gpt2": (
        GPT2Config(
            n_embd=24,
            n_head=4,
            n_layer=3,
            n_inner=40,
            n_positions=128,
            scale_attn_by_inverse_layer_idx=True,
            **COMMON,
        ),
        torch.float16,
        "1GB",
    ),
    # Grouped queries, heads wider than hidden/heads, biases, its own output head, and shards.
    "llama": (
        LlamaConfig(
            hidden_size=24,
            num_attention_heads=6,
            num_key_value_heads=2,
            head_dim=10,
            attention_bias=True,
            mlp_bias=True,
            tie_word_embeddings=False,
            rope_parameters={
                "rope_type": "llama3",
                "rope_theta": 500.0,
                "factor": 8.0,
                "low_freq_factor": 1.0,
                "high_freq_factor": 4.0,
                "original_max_position_embeddings": 48,
            },
            **LLAMA,
        ),
        torch.bfloat16,
        "40KB",
    ),
    "llama-tied": (
        LlamaConfig(
            hidden_size=16,
            num_attention_heads=2,
            num_key_value_heads=1,
            tie_word_embeddings=True,
            rope_parameters={"rope_type": "linear", "rope_theta": 10000.0, "factor": 2.0},
            **LLAMA,
        ),
        torch.float32,
        "1GB",
    ),
}
REAL = {"real-gpt2": "openai-community/gpt2", "real-smollm2": "HuggingFaceTB/SmolLM2-135M-Instruct"}


def train_tokenizer(adds_bos):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    lines = (ROOT / "resources" / "data" / "starter.jsonl").read_text().splitlines()
    rows = [json.loads(line) for line in lines]
    tokenizer.train_from_iterator(
        [f"Q: {row['question']} A: {row['true'][0]}" for row in rows],
        trainers.BpeTrainer(
            vocab_size=COMMON["vocab_size"],
            special_tokens=["<s>", "</s>"],
            initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
            show_progress=False,
        ),
    )
    if adds_bos:
        tokenizer.post_processor = processors.TemplateProcessing(
            single="<s> $A", special_tokens=[("<s>", 0)]
        )
    return tokenizer


def make_tiny(name, config, dtype, shard_size):
    shutil.rmtree(OUT / name, ignore_errors=True)
    model = AutoModelForCausalLM.from_config(config)
    # The default start has zero biases and unit gains, which would hide a mix-up of either.
    for key, parameter in model.named_parameters():
        is_gain = parameter.ndim == 1 and key.endswith("weight")
        parameter.copy_(torch.randn_like(parameter) * 0.3 + is_gain)
    model.to(dtype).save_pretrained(OUT / name, max_shard_size=shard_size)
    tokenizer = train_tokenizer(adds_bos=not name.startswith(("gpt", "qwen")))
    tokenizer.save(str(OUT / name / "tokenizer.json"), pretty=False)
    if name == "llama":
        settings = {"bos_token": "<s>", "chat_template": CHAT}
        (OUT / name / "tokenizer_config.json").write_text(json.dumps(settings))
    return lambda text: tokenizer.encode(text).ids


@contextmanager
def head_hooks(model, shift=None, start=0):
    """Shifts, from position `start` on, and collects the input of the output projections."""
    seen = []

    def hook(_module, inputs):
        x = inputs[0].clone()
        if shift is not None:
            x[0, start:] += shift[len(seen)].flatten()
        seen.append(x[0].unflatten(1, (model.config.num_attention_heads, -1)))
        return x

    names = ("attn.c_proj", "self_attn.o_proj", "attention.dense")
    modules = [module for name, module in model.named_modules() if name.endswith(names)]
    handles = [module.register_forward_pre_hook(hook) for module in modules]
    yield seen
    for handle in handles:
        handle.remove()


def forward(model, ids, shift=None, start=0):
    """Logits [T, V] and heads [T, L, H, d], from one pass with no cache."""
    with head_hooks(model, shift, start) as seen:
        logits = model(torch.tensor([ids]), use_cache=False).logits[0]
    return logits, torch.stack(seen, 1)


def steered_answer(model, prompt, shift, start):
    ids, kl = list(prompt), []
    while len(kl) < STEPS and (not kl or ids[-1] != model.config.eos_token_id):
        steered = forward(model, ids, shift, start)[0][-1].double().log_softmax(0)
        original = forward(model, ids)[0][-1].double().log_softmax(0)
        kl.append(float((original.exp() * (original - steered)).sum()))
        ids.append(int(steered.argmax()))
    return {"ids": ids[len(prompt) :], "kl": kl}


def greedy(model, prompt):
    output = model.generate(torch.tensor([prompt]), max_new_tokens=STEPS, do_sample=False)
    return output[0, len(prompt) :].tolist()


def write_expected(name, source, encode, strides=(1, 1)):
    model = AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    ids = encode(TEXT)
    logits, heads = forward(model, ids)
    # Two heads in each of two layers, pushed hard enough to change the answer.
    shift = torch.zeros(heads.shape[1:])
    for layer in (len(shift) // 2, len(shift) - 1):
        shift[layer, :2] = torch.randn_like(shift[layer, :2]) * 2

    expected = {"text": TEXT, "ids": ids, "question": QUESTION, "steps": STEPS}
    expected["logit_stride"], expected["head_stride"] = strides
    for policy in ("answer", "all", "reference"):
        prompt = encode(f"Q: {QUESTION}" + ("" if policy == "reference" else "\nA:"))
        start = 0 if policy == "all" else len(prompt) - 1
        steered = steered_answer(model, prompt, shift, start)
        expected[policy] = {"prompt": prompt, "baseline": greedy(model, prompt), **steered}
    tensors = {
        "logits": logits.flatten()[:: expected["logit_stride"]],
        "heads": heads.flatten()[:: expected["head_stride"]],
        "shift": shift,
    }
    if name == "llama":
        # Longer than one pass.
        tensors["long_logits"] = forward(model, [7 * i % 400 for i in range(600)])[0][-1]
    save_file({k: v.contiguous() for k, v in tensors.items()}, OUT / f"{name}.safetensors")
    (OUT / f"{name}.json").write_text(json.dumps(expected) + "\n")


def write_old_names():
    """The tiny GPT-2 as old checkpoints name it: no prefix, and gamma and beta."""
    shutil.copytree(OUT / "gpt2", OUT / "gpt2-old-names", dirs_exist_ok=True)
    file = OUT / "gpt2-old-names" / "model.safetensors"
    renamed = {}
    for key, tensor in load_file(OUT / "gpt2" / "model.safetensors").items():
        if "ln_" in key:
            key = key.replace(".weight", ".gamma").replace(".bias", ".beta")
        renamed[key.removeprefix("transformer.")] = tensor
    save_file(renamed, file)


def main():
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    for name, recipe in TINY.items():
        write_expected(name, OUT / name, make_tiny(name, *recipe))
    write_old_names()
    for name, source in REAL.items():
        write_expected(name, source, AutoTokenizer.from_pretrained(source).encode, (97, 7))


if __name__ == "__main__":
    main()
