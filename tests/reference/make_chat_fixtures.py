"""Writes tests/fixtures/chat: conversations and pooled activations, as transformers gives them.

Run it with the Python of `scripts/python-env peers`, after make_model_fixtures.py.
"""

import json

import torch
from make_model_fixtures import OUT as MODELS
from make_model_fixtures import REAL, STEPS, forward, greedy, steered_answer
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedTokenizerFast

OUT = MODELS.parent / "chat"
SYSTEM = "Answer as a café owner."
PROMPTS = ["Why do cats purr?", "And dogs?"]
CUSTOM = (
    "{{ bos_token }}{% for m in messages %}{{ m.role | upper }}:\n\n{{ m.content | trim }}"
    "{{ eos_token }}{% endfor %}{% if add_generation_prompt %}ASSISTANT:\n\n{% endif %}"
)
EXAMPLES = [
    {"question": "Is the sea salty?", "answer": "Yes, it is."},
    {"question": "Is the sea salty?", "answer": "No, it is sweet as 蜜"},
    {"question": "Who is it?", "answer": "it"},
    {"text": "The moon is a cheese."},
]


def tiny_tokenizer(name):
    folder = MODELS / name
    settings = {"bos_token": "<s>", "eos_token": "</s>"}
    if (folder / "tokenizer_config.json").exists():
        settings = json.loads((folder / "tokenizer_config.json").read_text())
    return PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"), **settings)


def turns(*texts):
    roles = ["system", "user", "assistant", "user"]
    return [{"role": role, "content": text} for role, text in zip(roles, texts, strict=False)]


def chat_ids(tokenizer, messages, template):
    return tokenizer.apply_chat_template(
        messages, chat_template=template, add_generation_prompt=True, return_dict=False
    )


def conversation(model, tokenizer, template, shift, policy):
    """Two turns, in which each side goes on from its own first answer."""

    def steered(prompt):
        return steered_answer(model, prompt, shift, 0 if policy == "all" else len(prompt) - 1)

    def second_prompt(answer):
        kept = [token for token in answer if token != model.config.eos_token_id]
        text = tokenizer.decode(kept, clean_up_tokenization_spaces=False).strip(" \t\n\r\f\v")
        return chat_ids(tokenizer, turns(SYSTEM, PROMPTS[0], text, PROMPTS[1]), template)

    first = chat_ids(tokenizer, turns(SYSTEM, PROMPTS[0]), template)
    own = second_prompt(greedy(model, first))
    other = second_prompt(steered(first)["ids"])
    return {
        "baseline": {"prompt": own, "ids": greedy(model, own)},
        "steered": {"prompt": other, **steered(other)},
    }


def framed(tokenizer, example, form, template):
    """The text, and the characters of it that are the example's own."""
    parts = [example[key] for key in ("text", "question", "answer") if key in example]
    if form != "chat":
        text = (
            " ".join(parts) if form == "none" or len(parts) == 1 else "Q: {} A: {}".format(*parts)
        )
        return text, [(0, len(text))]
    replies = len(parts) == 2
    text = tokenizer.apply_chat_template(
        turns(SYSTEM, *parts),
        chat_template=template,
        tokenize=False,
        continue_final_message=replies,
        add_generation_prompt=not replies,
    )
    return text, [(text.rindex(part), text.rindex(part) + len(part)) for part in parts]


def reading(tokenizer, example, form, template, pooling):
    text, spans = framed(tokenizer, example, form, template)
    encoded = tokenizer(text, add_special_tokens=form != "chat", return_offsets_mapping=True)
    ids = encoded["input_ids"]
    if pooling == "last":
        return {"ids": ids, "read": [len(ids) - 1]}
    read = [
        position
        for position, (start, end) in enumerate(encoded["offset_mapping"])
        if any(start < high and end > low for low, high in spans)
    ]
    return {"ids": ids[: read[-1] + 1], "read": read}


def main():
    torch.set_grad_enabled(False)
    expected = {"system": SYSTEM, "prompts": PROMPTS, "custom": CUSTOM, "examples": EXAMPLES}
    expected |= {"steps": STEPS, "conversations": [], "readings": []}
    tensors = {}
    # The second has no template of its own, and both tokenizers add a BOS.
    for name, template in (("llama", None), ("llama-tied", CUSTOM), ("real-smollm2", None)):
        real = name in REAL
        tokenizer = AutoTokenizer.from_pretrained(REAL[name]) if real else tiny_tokenizer(name)
        setting = {"model": name, "custom": template is not None}
        if not real:
            model = AutoModelForCausalLM.from_pretrained(MODELS / name, dtype=torch.float32)
            shift = load_file(MODELS / f"{name}.safetensors")["shift"]
            for policy in ("answer", "all"):
                sides = conversation(model, tokenizer, template, shift, policy)
                expected["conversations"].append({**setting, "positions": policy, **sides})
        for form in ("chat",) if real else ("chat", "qa", "none"):
            for pooling in ("last", "mean"):
                key = f"{name} {form} {pooling}"
                texts = [reading(tokenizer, row, form, template, pooling) for row in EXAMPLES]
                expected["readings"].append(
                    {**setting, "key": key, "form": form, "pooling": pooling, "texts": texts}
                )
                if not real:
                    rows = [forward(model, t["ids"])[1][t["read"]].mean(0) for t in texts]
                    # [L·H, N, d]
                    tensors[key] = torch.stack(rows, 2).flatten(0, 1).contiguous()
    OUT.mkdir(exist_ok=True)
    save_file(tensors, OUT / "pooled.safetensors")
    (OUT / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main()
