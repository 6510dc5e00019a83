"""Writes tests/fixtures/mabel: MABEL's losses and gradients, stated afresh in PyTorch.

Run it with the Python of `scripts/python-env peers`, after make_encoder_fixtures.py. The losses are
loops over the formulas of docs/debiasing.md, in float64, on transformers' models without dropout.
"""

import json
import shutil
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import AutoModelForMaskedLM, AutoTokenizer

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
OUT = FIXTURES / "mabel"
# Premise, swapped premise, hypothesis, swapped hypothesis. The second hypothesis does not change.
ROWS = [
    ("He gave her a book.", "She gave him a book.", "He gave it.", "She gave it."),
    ("A man and a boy run.", "A woman and a girl run.", "They run.", "They run."),
    ("She saw his mother there.", "He saw her father there.", "A woman saw.", "A man saw."),
]
TAU, ALPHA, LAMBDA, RATE, STEPS, STRIDE = 0.05, 0.05, 0.1, 1e-3, 3, 7
# Model, recipe, swaps, and the losses that are on.
CASES = {
    "released": ("bert", "released", True, "contrastive alignment mlm"),
    "paper": ("bert", "paper", True, "contrastive alignment mlm"),
    "released contrastive": ("bert", "released", True, "contrastive"),
    "paper contrastive": ("bert", "paper", True, "contrastive"),
    "released alignment": ("bert", "released", True, "alignment"),
    "paper alignment": ("bert", "paper", True, "alignment"),
    "mlm": ("bert", "released", True, "mlm"),
    "simcse": ("bert", "released", False, "contrastive"),
    "roberta": ("roberta", "released", True, "contrastive alignment mlm"),
    "distilbert": ("distilbert", "paper", True, "contrastive alignment mlm"),
}


def similarity(u, v):
    return torch.cosine_similarity(u, v, dim=0) / TAU


def contrastive(premises, hypotheses, dropped):
    terms = []
    for i, premise in enumerate(premises):
        rivals = [h for j, h in enumerate(hypotheses) if (i, j) not in dropped]
        total = sum(similarity(premise, h).exp() for h in rivals)
        terms.append(-(similarity(premise, hypotheses[i]).exp() / total).log())
    return sum(terms) / len(terms)


def alignment(premises, hypotheses, recipe):
    m = len(ROWS)

    def gap(i, j):
        return similarity(premises[i], hypotheses[j]) - similarity(
            premises[m + i], hypotheses[m + j]
        )

    if recipe == "paper":
        return sum((gap(i, i) * TAU) ** 2 for i in range(m)) / m
    return sum(gap(i, j) ** 2 for i in range(m) for j in range(m)) / m


def masked_loss(model, masked):
    length = max(len(text["ids"]) for text in masked)
    ids = torch.full((len(masked), length), model.config.pad_token_id)
    labels = torch.full_like(ids, -100)
    attention = torch.zeros_like(ids)
    for row, text in enumerate(masked):
        ids[row, : len(text["ids"])] = torch.tensor(text["ids"])
        attention[row, : len(text["ids"])] = 1
        for position, target in text["targets"]:
            labels[row, position] = target
    return model(ids, attention_mask=attention, labels=labels).loss


def losses_of(model, head, case):
    states = [model.base_model(torch.tensor([ids])).last_hidden_state for ids in case["sentences"]]
    vectors = [head(state[0, 0]) for state in states]
    premises, hypotheses = vectors[: len(vectors) // 2], vectors[len(vectors) // 2 :]
    m, paper = len(ROWS), case["recipe"] == "paper"
    twins = [i for i, row in enumerate(ROWS) if row[2] == row[3] and paper]
    dropped = {(i, m + i) for i in twins} | {(m + i, i) for i in twins}

    losses = {}
    if "contrastive" in case["on"]:
        losses["contrastive"] = contrastive(premises, hypotheses, dropped)
    if "alignment" in case["on"]:
        losses["alignment"] = alignment(premises, hypotheses, case["recipe"])
    total = sum(losses.values())
    if len(losses) == 2:
        weight = (1 - ALPHA) * 2 if paper else 1
        total = weight * losses["contrastive"] + ALPHA * losses["alignment"]
    if "mlm" in case["on"]:
        losses["mlm"] = masked_loss(model, case["masked"])
        total = total + LAMBDA * losses["mlm"]
    return {**losses, "total": total}


def make_case(name, recipe, swaps, on):
    tokenizer = AutoTokenizer.from_pretrained(FIXTURES / "encoders" / name)
    columns = range(4) if swaps else (0, 2)
    sentences = [tokenizer.encode(row[column]) for column in columns for row in ROWS]
    masked = []
    for i, ids in enumerate(sentences if "mlm" in on else []):
        picked = range(1 + i % 3, len(ids) - 1, 4)
        hidden = [tokenizer.mask_token_id if p in picked else t for p, t in enumerate(ids)]
        masked.append({"ids": hidden, "targets": [[p, ids[p]] for p in picked]})
    settings = {"model": name, "recipe": recipe, "swaps": swaps, "on": on.split()}
    return {**settings, "sentences": sentences, "masked": masked}


def train(case):
    """Adds each step's losses to the case, and returns the projection and the first gradients."""
    folder = FIXTURES / "encoders" / case["model"]
    model = AutoModelForMaskedLM.from_pretrained(folder, dtype=torch.float64)
    width = model.config.hidden_size
    first, second = torch.nn.Linear(width, width), torch.nn.Linear(width, width)
    first.bias.data.zero_()
    second.bias.data.zero_()
    tensors = {"first": first.weight.data.clone(), "second": second.weight.data.clone()}
    head = torch.nn.Sequential(first, torch.nn.Tanh(), second).double()
    parameters = [*model.parameters(), *head.parameters()]
    optimiser = torch.optim.AdamW(parameters, RATE, weight_decay=0)

    case["steps"] = []
    for step in range(STEPS):
        optimiser.zero_grad()
        losses = losses_of(model, head, case)
        losses["total"].backward()
        if step == 0:
            prefix = model.base_model_prefix + "."
            named = sorted((k.removeprefix(prefix), p) for k, p in model.named_parameters())
            # An untied RoBERTa stores this twin of its output layer's bias, and never uses it.
            named = [(key, p) for key, p in named if key != "lm_head.bias"]
            case["names"] = [key for key, _ in named]
            parts = [torch.zeros_like(p) if p.grad is None else p.grad for _, p in named]
            tensors["gradients"] = torch.cat([p.flatten() for p in parts])[::STRIDE].float()
        losses["norm"] = torch.nn.utils.clip_grad_norm_(parameters, 1)
        optimiser.step()
        case["steps"].append({key: value.item() for key, value in losses.items()})
    return tensors


def main():
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    torch.manual_seed(0)
    cases, tensors = {}, {}
    for title, settings in CASES.items():
        cases[title] = make_case(*settings)
        tensors |= {f"{title}/{k}": v.contiguous() for k, v in train(cases[title]).items()}
    save_file(tensors, OUT / "expected.safetensors")
    expected = {"rate": RATE, "stride": STRIDE, "cases": cases}
    (OUT / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main()
