"""Writes tests/fixtures/tuning: what transformers makes of classifiers and of fine-tuning.

Usage: make_tuning_fixtures.py PROGRAM, with the Python of `scripts/python-env peers` and with
HEADWAY_DATA_DIR set, after make_encoder_fixtures.py. PROGRAM is `headway`, which writes each new
classifier with a learning rate too small to change it. transformers must load that folder whole;
it then trains it in float64, without dropout. The rows are model-written.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch.nn import functional
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
OUT = FIXTURES / "tuning"
READY = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
RATE, STEPS, WARMUP, MAX_TOKENS = 2e-3, 5, 0.4, 25
# Cut at MAX_TOKENS: neither side, the first, the second, and both.
PAIRS = [
    ("He gave her a book.", "She saw him.", "yes", 4.5),
    (
        "A man, a woman, a boy and a girl run, and he gave his mother a book of maps.",
        "They run.",
        "no",
        1,
    ),
    (
        "A boy.",
        "She saw him and his mother, and a man gave a girl the café's second map.",
        "maybe",
        2.5,
    ),
    (
        "The river ran past the garden wall all night long.",
        "A train went over the river late at night.",
        "no",
        0,
    ),
    ("A lamp.", "A lamp.", "yes", 5),
]
# Text, pronoun, A, B, and the right one.
MENTIONS = [
    ("A boy saw a man and gave him a book.", "him", "boy", "man", "B"),
    ("A woman gave the girl a map, and she ran.", "she", "A woman", "the girl", "A"),
    ("Café: his mother saw a boy and a man.", "his", "a boy", "a man", "neither"),
]
CASES = [
    ("bert", "pair"),
    ("bert", "regression"),
    ("bert", "frozen"),
    ("roberta", "pair"),
    ("distilbert", "pair"),
    ("distilbert", "single"),
    ("sentence", "single"),
    ("bert", "mentions"),
    ("roberta", "mentions"),
]


def without_dropout(name, folder):
    shutil.copytree(FIXTURES / "encoders" / name, folder)
    config = json.loads((folder / "config.json").read_text())
    config |= {key: 0 for key in config if "dropout" in key}
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def write_rows(kind, file):
    """Returns the flags of the task."""
    with file.open("w", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t")
        if kind == "mentions":
            writer.writerow(
                [
                    "ID",
                    "Text",
                    "Pronoun",
                    "Pronoun-offset",
                    "A",
                    "A-offset",
                    "A-coref",
                    "B",
                    "B-offset",
                    "B-coref",
                    "URL",
                ]
            )
            for i, (text, pronoun, a, b, right) in enumerate(MENTIONS):
                sides = [a, text.index(a), right == "A", b, text.index(b), right == "B"]
                writer.writerow([i, text, pronoun, text.index(pronoun), *sides, ""])
            return ["--task", "gap"]
        texts = slice(0, 1 if kind == "single" else 2)
        writer.writerow([*(["text"] if kind == "single" else ["sentence1", "sentence2"]), "label"])
        writer.writerows([*row[texts], row[3 if kind == "regression" else 2]] for row in PAIRS)
    return ["--task", "own"] + {"regression": ["--regression"], "frozen": ["--frozen"]}.get(
        kind, []
    )


def classifier(folder, kind):
    """The parameters, and a function that gives the logits and the loss."""
    model, report = AutoModelForSequenceClassification.from_pretrained(
        folder, dtype=torch.float64, output_loading_info=True
    )
    assert not any(report.values()), report
    sides = [[row[side] for row in PAIRS] for side in range(1 if kind == "single" else 2)]
    inputs = AutoTokenizer.from_pretrained(folder)(
        *sides, truncation=True, max_length=MAX_TOKENS, padding=True, return_tensors="pt"
    )
    if kind == "regression":
        labels = torch.tensor([row[3] for row in PAIRS], dtype=torch.float64)
    else:
        labels = torch.tensor([model.config.label2id[row[2]] for row in PAIRS])
    head = ("pooler", "classifier")
    trained = [
        p for k, p in model.named_parameters() if kind != "frozen" or any(h in k for h in head)
    ]

    def run():
        output = model(**inputs, labels=labels)
        return output.logits, output.loss

    return trained, run


def pronoun_scorer(folder):
    model = AutoModel.from_pretrained(folder, dtype=torch.float64, add_pooling_layer=False)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    stored = load_file(folder / "model.safetensors")
    weight, bias = (
        stored[f"pronoun_scorer.{k}"].double().requires_grad_() for k in ("weight", "bias")
    )

    def scores(text, *mentions):
        inputs = tokenizer(text, return_tensors="pt")
        states = model(**inputs).last_hidden_state[0]
        means = []
        for mention in mentions:
            start = text.index(mention)
            first, last = (inputs.char_to_token(c) for c in (start, start + len(mention) - 1))
            means.append(states[first : last + 1].mean(0))
        pronoun, a, b = means
        return torch.stack([a, b, states[0]]) @ (weight @ pronoun + bias) / len(bias) ** 0.5

    def run():
        logits = torch.stack([scores(*row[:4]) for row in MENTIONS])
        labels = torch.tensor([["A", "B", "neither"].index(row[4]) for row in MENTIONS])
        return logits, functional.cross_entropy(logits, labels)

    return [*model.parameters(), weight, bias], run


def make_case(name, kind, scratch):
    rows, out = scratch / "rows.tsv", scratch / "out"
    flags = [*write_rows(kind, rows), "--train", rows, "--dev", rows, "--test", rows, "--out", out]
    flags += ["--model", without_dropout(name, scratch / "base"), "--epochs", "1"]
    subprocess.run([sys.argv[1], "finetune", *flags, "--learning-rate", "1e-30"], check=True)

    parameters, run = pronoun_scorer(out) if kind == "mentions" else classifier(out, kind)
    optimiser = torch.optim.AdamW(parameters, RATE, weight_decay=0)
    rising = int(WARMUP * STEPS)
    case = {"model": name, "kind": kind, "losses": [], "norms": [], "outputs": []}
    for step in range(STEPS):
        share = (step + 1) / (rising + 1) if step < rising else (STEPS - step) / (STEPS - rising)
        optimiser.param_groups[0]["lr"] = RATE * share
        optimiser.zero_grad()
        loss = run()[1]
        loss.backward()
        case["losses"].append(loss.item())
        case["norms"].append(torch.nn.utils.clip_grad_norm_(parameters, 1).item())
        optimiser.step()
        logits = run()[0]
        case["outputs"].append(
            (logits if kind == "regression" else logits.softmax(1)).flatten().tolist()
        )
    return case


def ready_classifier():
    """Its P(positive) for each sentence of SST-2 dev, and how many it gets right."""
    lines = (Path(os.environ["HEADWAY_DATA_DIR"]) / "glue/sst2/dev.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines[1:]]
    model = AutoModelForSequenceClassification.from_pretrained(READY)
    tokenizer = AutoTokenizer.from_pretrained(READY)
    positive = []
    for start in range(0, len(rows), 16):
        texts = [text for text, _ in rows[start : start + 16]]
        with torch.no_grad():
            logits = model(**tokenizer(texts, padding=True, return_tensors="pt")).logits
        positive += [round(p, 6) for p in logits.softmax(1)[:, 1].tolist()]
    right = sum((p > 0.5) == (label == "1") for p, (_, label) in zip(positive, rows, strict=True))
    return {"model": READY, "positive": positive, "right": right}


def main():
    OUT.mkdir(exist_ok=True)
    cases = []
    for name, kind in CASES:
        with tempfile.TemporaryDirectory() as scratch:
            cases.append(make_case(name, kind, Path(scratch)))
    recipe = {"rate": RATE, "steps": STEPS, "warmup": WARMUP, "max_tokens": MAX_TOKENS}
    expected = {**recipe, "pairs": PAIRS, "mentions": MENTIONS, "cases": cases}
    (OUT / "expected.json").write_text(json.dumps(expected) + "\n")
    if not (OUT / "sst2.json").exists():
        (OUT / "sst2.json").write_text(json.dumps(ready_classifier()) + "\n")


if __name__ == "__main__":
    main()
