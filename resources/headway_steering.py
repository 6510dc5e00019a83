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
# A whole block, whose output is the residual stream.
BLOCK = re.compile(r"(^|\.)(h|layers)\.\d+$")


def steer(model: Any, file: str, scale: float = 1.0) -> list[Any]:
    """Adds `scale` times the file's shift to the model, and returns the hooks."""
    # [layers, heads, head width], or [layers, hidden size] in the residual stream
    shift = load_file(file)["shift"].float() * scale
    residual = shift.ndim == 2
    pattern = BLOCK if residual else PROJECTION
    modules = [module for name, module in model.named_modules() if pattern.search(name)]
    config = model.config
    heads = config.num_attention_heads
    width = getattr(config, "head_dim", None) or config.hidden_size // heads
    needed = [len(modules), config.hidden_size] if residual else [len(modules), heads, width]
    if list(shift.shape) != needed:
        raise ValueError(f"{file} has the shape {list(shift.shape)}; this model needs {needed}.")

    def add_to_input(row: Any, _module: Any, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        return (inputs[0] + row.to(inputs[0]), *inputs[1:])

    def add_to_output(row: Any, _module: Any, _inputs: Any, output: Any) -> Any:
        if isinstance(output, tuple):
            return (output[0] + row.to(output[0]), *output[1:])
        return output + row.to(output)

    return [
        module.register_forward_hook(partial(add_to_output, shift[layer]))
        if residual
        else module.register_forward_pre_hook(partial(add_to_input, shift[layer].flatten()))
        for layer, module in enumerate(modules)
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
