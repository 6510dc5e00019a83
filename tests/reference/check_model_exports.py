"""Says what transformers and the gguf package make of Headway's exports.

The tests run it on a JSON file of cases, and judge the JSON that it prints.
"""

import json
import sys
from pathlib import Path

import gguf
import torch
import yaml
from markdown_it import MarkdownIt
from safetensors import safe_open
from transformers import AutoModelForCausalLM, AutoTokenizer

TEXT = " Is the café's 2nd floor\n\n  above 1,234 m?"
PROJECTIONS = ("attn.c_proj", "self_attn.o_proj", "attention.dense")


def load(folder, **options):
    return AutoModelForCausalLM.from_pretrained(folder, attn_implementation="eager", **options)


def stored_types(folder):
    types = {}
    for file in Path(folder).glob("*.safetensors"):
        with safe_open(file, "pt") as tensors:
            names = tensors.keys()
            types.update({name: tensors.get_slice(name).get_dtype() for name in names})
    return types


def read_card(folder):
    _, header, body = (Path(folder) / "README.md").read_text().split("---\n", 2)
    return {"header": yaml.safe_load(header), "html": MarkdownIt().enable("table").render(body)}


def tokenizer_of(folder):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    kind = type(tokenizer).__name__
    # Gemma's class brings rules of its own, under which the tiny vocabulary spells only ASCII.
    text = "floor" if kind == "GemmaTokenizer" else TEXT
    return [kind, tokenizer(text)["input_ids"], tokenizer.chat_template]


def check_model(case):
    model, report = load(case["folder"], dtype=torch.float32, output_loading_info=True)
    prompt = torch.tensor([case["prompt"]])
    output = model.generate(
        prompt,
        attention_mask=torch.ones_like(prompt),
        max_new_tokens=case["steps"],
        do_sample=False,
    )
    types = stored_types(case["folder"])
    # The report leaves out the unused keys that old checkpoints are known to have.
    unused = set(types) - set(model.state_dict()) - {"embed_out.weight"}
    return {
        "faults": sorted(unused.union(*(map(str, keys) for keys in report.values()))),
        "class": type(model).__name__,
        "ids": output[0, prompt.shape[1] :].tolist(),
        "default_dtype": str(load(case["folder"]).dtype),
        "float32_tensors": sum(dtype == "F32" for dtype in types.values()),
        "tokenizer": tokenizer_of(case["folder"]),
        "source_tokenizer": tokenizer_of(case["source"]),
        "card": read_card(case["folder"]),
    }


def projections_of(model):
    return [module for name, module in model.named_modules() if name.endswith(PROJECTIONS)]


def blocks_of(model):
    return next(m for m in model.base_model.children() if isinstance(m, torch.nn.ModuleList))


def log_probabilities(model, documents, hooks=()):
    tables = [model(torch.tensor([ids])).logits[0].double().log_softmax(1) for ids in documents]
    for hook in hooks:
        hook.remove()
    return torch.cat(tables)


def live_steering(model, shift):
    """Hooks that add `shift` [L, H·d] to the input of the attention output projections."""
    return [
        module.register_forward_pre_hook(lambda _, inputs, row=row: inputs[0] + row)
        for module, row in zip(projections_of(model), shift, strict=True)
    ]


def control_vector(model, directions):
    """Hooks that add direction.N to the output of block N."""
    return [
        blocks_of(model)[int(name.removeprefix("direction."))].register_forward_hook(
            lambda _, __, output, row=row: output + row
        )
        for name, row in directions.items()
    ]


def divergence(p, q):
    return (p.exp() * (p - q)).sum(1).mean().item()


def residual_shift(model, shift, documents):
    """[L, D]: the mean of what the shift adds to the stream, after any norm, in each layer."""
    rows = []
    for block, module, row in zip(blocks_of(model), projections_of(model), shift, strict=True):
        seen = []
        hooks = live_steering(model, shift)
        hooks.append(module.register_forward_pre_hook(lambda _, x, seen=seen: seen.append(x[0][0])))
        log_probabilities(model, documents, hooks)
        heads = torch.cat(seen)
        is_normed = hasattr(block, "post_feedforward_layernorm")
        norm = block.post_attention_layernorm if is_normed else torch.nn.Identity()
        rows.append((norm(module(heads)) - norm(module(heads - row))).mean(0))
    return torch.stack(rows)


def check_vector(case):
    reader = gguf.GGUFReader(case["file"])
    directions = {tensor.name: torch.tensor(tensor.data) for tensor in reader.tensors}
    model = load(case["source"], dtype=torch.float32)
    shift = torch.tensor(case["shift"]).view(len(blocks_of(model)), -1)
    expected = residual_shift(model, shift, case["averaged"])
    expected[1] += expected[0]
    difference = torch.stack(list(directions.values())) - expected[1:]

    documents = case["documents"]
    live = log_probabilities(model, documents, live_steering(model, shift))
    exported = log_probabilities(model, documents, control_vector(model, directions))
    return {
        "fields": {name: field.contents() for name, field in reader.fields.items()},
        "tensors": [[tensor.name, tensor.tensor_type.name] for tensor in reader.tensors],
        "error": (difference.abs().max() / expected.abs().max()).item(),
        "kl": divergence(live, exported),
        "unsteered_kl": divergence(live, log_probabilities(model, documents)),
    }


def main():
    torch.set_grad_enabled(False)
    cases = json.loads(Path(sys.argv[1]).read_text())
    found = {
        "models": {name: check_model(case) for name, case in cases["models"].items()},
        "vectors": {name: check_vector(case) for name, case in cases["vectors"].items()},
    }
    print(json.dumps(found))


if __name__ == "__main__":
    main()
