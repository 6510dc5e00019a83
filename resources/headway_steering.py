"""Steers a transformers model with a file from `headway export vectors`.

    python headway_steering.py MODEL FILE "A prompt"

or, in your own code:

    hooks = steer(model, "steering.safetensors")
    model.generate(...)
    for hook in hooks:
        hook.remove()

Every token is shifted, as by `headway generate --positions all`.
"""

import re
import sys
from functools import partial
from typing import Any

from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer

# The attention's output projection, whose input is the heads' outputs side by side.
PROJECTION = re.compile(r"(^|\.)\d+\.(attn\.c_proj|self_attn\.o_proj|attention\.dense)$")


def steer(model: Any, file: str, scale: float = 1.0) -> list[Any]:
    """Adds `scale` times the file's shift to the model's heads, and returns the hooks."""
    shift = load_file(file)["shift"].float() * scale  # [layers, heads, head width]
    projections = [module for name, module in model.named_modules() if PROJECTION.search(name)]
    config = model.config
    heads = config.num_attention_heads
    width = getattr(config, "head_dim", None) or config.hidden_size // heads
    needed = [len(projections), heads, width]
    if list(shift.shape) != needed:
        raise ValueError(f"{file} has the shape {list(shift.shape)}; this model needs {needed}.")

    def add(row: Any, _module: Any, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        return (inputs[0] + row.to(inputs[0]), *inputs[1:])

    return [
        module.register_forward_pre_hook(partial(add, shift[layer].flatten()))
        for layer, module in enumerate(projections)
    ]


def main(name: str, file: str, prompt: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForCausalLM.from_pretrained(name, dtype="float32")
    steer(model, file)
    ids = tokenizer(prompt, return_tensors="pt").input_ids
    written = model.generate(ids, max_new_tokens=50, do_sample=False, repetition_penalty=1.0)
    print(tokenizer.decode(written[0, ids.shape[1] :], skip_special_tokens=True))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
