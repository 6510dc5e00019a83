"""Writes tests/fixtures/heads.safetensors: what transformers gives for one head of tiny models.

Run it with the Python of `scripts/python-env peers`. heads_test.cpp repeats the constants.
"""

from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import AutoModel, AutoModelForCausalLM

FIXTURES = Path(__file__).parents[1] / "fixtures"
# Longer than every window of attention.
IDS = [5 + 7 * t % 41 for t in range(14)]
LAYER, HEAD = 1, 2
# Each is a start of IDS, and the first token that is scored.
TEXTS = [(14, 9), (6, 1), (11, 10)]
PROJECTIONS = ("attn.c_proj", "self_attn.o_proj", "attention.dense")


def ramp(size):
    return torch.linspace(-1.0, 2.0, size)


def scores(model, module=None, edit=None, before=True):
    """Each text's mean log-probability per token, with `edit` on a module's input or output."""
    means = []
    for length, first in TEXTS:

        def hook(_module, inputs, output=None, first=first):
            x = (inputs[0] if before else output).clone()
            edit(x[0, first - 1 :])
            return x

        handle = None
        if module is not None:
            add = module.register_forward_pre_hook if before else module.register_forward_hook
            handle = add(hook)
        ids = torch.tensor(IDS[:length])
        table = model(ids[None], use_cache=False).logits[0].log_softmax(1)
        means.append(table[torch.arange(first - 1, length - 1), ids[first:]].mean())
        if handle is not None:
            handle.remove()
    return torch.stack(means)


def through(norm, x):
    """x after a norm, less its bias, which leaves the linear part times a positive number."""
    return norm(x) - norm(torch.zeros_like(x))


def decoder(name):
    model = AutoModelForCausalLM.from_pretrained(
        FIXTURES / "models" / name, attn_implementation="eager", dtype=torch.float32
    )
    base = model.base_model
    blocks = base.h if name == "gpt2" else base.layers
    projections = [module for key, module in model.named_modules() if key.endswith(PROJECTIONS)]
    config = model.config
    heads = config.num_attention_heads
    width = getattr(config, "head_dim", None) or config.hidden_size // heads
    own = slice(HEAD * width, (HEAD + 1) * width)

    def shift(x):
        x[:, own] += ramp(width)

    def replace(x):
        x[:, own] = ramp(width)

    rows = [scores(model)]
    for layer in reversed(range(len(blocks))):
        rows += [scores(model, projections[layer], edit) for edit in (shift, replace)]
    residual = scores(model, blocks[LAYER], lambda x: x.add_(ramp(x.shape[1])), before=False)

    direction = torch.zeros(heads * width)
    direction[own] = ramp(width)
    written = through(projections[LAYER], direction[None])
    if name == "gemma2":
        written = through(blocks[LAYER].post_attention_layernorm, written)
    final = next(getattr(base, n) for n in ("ln_f", "norm", "final_layer_norm") if hasattr(base, n))
    logits = through(model.get_output_embeddings(), through(final, written))[0]

    attentions = model(torch.tensor([IDS]), output_attentions=True).attentions
    return {
        f"{name}.attention": attentions[LAYER][0, HEAD],
        f"{name}.scores": torch.stack(rows),
        f"{name}.residual": residual,
        f"{name}.logits": logits / logits.norm(),
    }


def main():
    torch.set_grad_enabled(False)
    tensors = {}
    for name in ("gpt2", "llama", "gemma2", "gpt_neox"):
        tensors |= decoder(name)
    bert = AutoModel.from_pretrained(FIXTURES / "encoders" / "bert", attn_implementation="eager")
    attentions = bert(torch.tensor([IDS]), output_attentions=True).attentions
    tensors["bert.attention"] = attentions[LAYER][0, HEAD]
    save_file({k: v.contiguous() for k, v in tensors.items()}, FIXTURES / "heads.safetensors")


if __name__ == "__main__":
    main()
