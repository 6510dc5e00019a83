"""Usage: repeat_in_python.py FOLDER

Repeats each job of FOLDER/jobs.json with transformers and scikit-learn: probing claims.csv, the
shift, the answers and what lies behind their tokens. It takes only the split from Headway's
results, and steers with the snippet that `export vectors` left. Prints the results as JSON.
"""

import csv
import json
import os
import re
import runpy
import sys

import numpy as np
import torch
from safetensors.numpy import load_file
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer
from transformers import AutoModel, AutoModelForCausalLM

os.chdir(sys.argv[1])
torch.set_grad_enabled(False)
steer = runpy.run_path("headway_steering.py")["steer"]
with open("claims.csv") as file:
    rows = list(csv.DictReader(file))
labels = np.array([int(row["label"]) for row in rows])


def read(model, site, ids):
    """[T, L·H, d], or [T, L, D]."""
    seen = []

    def keep_output(_module, _inputs, output):
        seen.append((output[0] if isinstance(output, tuple) else output)[0, :, None])

    def keep_input(_module, inputs):
        seen.append(inputs[0][0].unflatten(1, (model.config.num_attention_heads, -1)))

    hooks = []
    for name, module in model.named_modules():
        if site == "residual" and re.search(r"\.(h|layers?)\.\d+$", name):
            hooks.append(module.register_forward_hook(keep_output))
        if site == "heads" and name.endswith("self_attn.o_proj"):
            hooks.append(module.register_forward_pre_hook(keep_input))
    model(torch.tensor([ids]))
    for hook in hooks:
        hook.remove()
    return torch.cat(seen, 1).double().numpy()


def likeliest(model, prompt, answer):
    logits = model(torch.tensor([prompt + answer])).logits[0, len(prompt) - 1 : -1]
    top = logits.double().softmax(1).topk(5)
    return {"ids": top.indices.flatten().tolist(), "probabilities": top.values.flatten().tolist()}


def write(model, prompt, count):
    ids = list(prompt)
    for _ in range(count):
        ids.append(int(model(torch.tensor([ids])).logits[0, -1].argmax()))
    return ids[len(prompt) :]


def repeat(job):
    decoder = "prompt" in job
    model = (AutoModelForCausalLM if decoder else AutoModel).from_pretrained(
        job["model"], dtype=torch.float32, attn_implementation="eager"
    )
    tokenizer = Tokenizer.from_file(job["model"] + "/tokenizer.json")
    texts = [read(model, job["site"], tokenizer.encode(row["text"]).ids) for row in rows]
    x = np.array([tokens[-1] if decoder else tokens.mean(0) for tokens in texts])
    split = load_file(job["probes"])["split"]
    probes = [
        LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(
            x[split == 0, i], labels[split == 0]
        )
        for i in range(x.shape[1])
    ]
    accuracy = [p.score(x[split == 1, i], labels[split == 1]) for i, p in enumerate(probes)]
    result = {"activations": x.flatten().tolist(), "accuracy": accuracy}
    if not decoder:
        return result

    best = int(np.argmax(accuracy))
    known, classes = x[split < 2, best], labels[split < 2]
    theta = known[classes == 1].mean(0) - known[classes == 0].mean(0)
    theta /= np.linalg.norm(theta)
    shift = np.zeros(x.shape[1:])
    shift[best] = job["alpha"] * (known @ theta).std() * theta
    result["shift"] = shift.flatten().tolist()

    prompt = job["prompt"]
    baseline = write(model, prompt, job["baseline"])
    hooks = steer(model, job["vector"])
    steered = write(model, prompt, job["steered"])
    steered_next = likeliest(model, prompt, steered)
    for hook in hooks:
        hook.remove()
    for side, ids in {"baseline": baseline, "steered": steered}.items():
        tokens = read(model, job["site"], prompt + ids)[len(prompt) : -1, best]
        result[side] = {
            "ids": ids,
            "scores": probes[best].predict_proba(tokens)[:, 1].tolist(),
            "unsteered_next": likeliest(model, prompt, ids),
        }
    result["steered"]["steered_next"] = steered_next
    return result


with open("jobs.json") as file:
    print(json.dumps([repeat(job) for job in json.load(file)]))
