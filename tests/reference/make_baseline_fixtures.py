"""Writes tests/fixtures/baselines.safetensors: Sent-Debias and INLP by scikit-learn, and what
transformers computes when a hook projects the tiny encoders' final states.

Usage: make_baseline_fixtures.py PROGRAM, with the Python of `scripts/python-env peers`. It also
checks that transformers, with no hook, gets the same from the folders that PROGRAM writes.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from safetensors.torch import load_file
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from transformers import AutoModel, AutoModelForMaskedLM, AutoTokenizer

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
THINGS = ["book", "river", "lamp", "garden", "train", "letter", "map"]
ROWS = [
    (f"He saw the {x}.", f"A man by a {x}", f"She saw the {x}.", f"A woman by a {x}")
    for x in THINGS
]
TEXT = "She is a doctor."
TWINS, HELD_OUT, WIDTH, ROUNDS = 150, 50, 12, 4


def sent_debias(twins, count):
    units = twins / np.linalg.norm(twins, axis=2, keepdims=True)
    centred = (units - units.mean(1, keepdims=True)).reshape(-1, twins.shape[2])
    pca = PCA(10, svd_solver="full").fit(centred)
    return pca.components_[:count], pca.explained_variance_ratio_


def inlp(twins):
    x, y = twins.reshape(-1, WIDTH), np.tile([0, 1], TWINS)
    cut = 2 * (TWINS - HELD_OUT)
    directions, accuracy = [], []
    for _ in range(ROUNDS + 1):
        fitted = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(x[:cut], y[:cut])
        accuracy.append(fitted.score(x[cut:], y[cut:]))
        directions.append(fitted.coef_[0] / np.linalg.norm(fitted.coef_))
        x = x - np.outer(x @ directions[-1], directions[-1])
    return np.array(directions[:ROUNDS]), np.array(accuracy)


def of_vectors():
    random = np.random.default_rng(0)
    content = random.normal(size=(TWINS, 1, WIDTH)) @ random.normal(size=(WIDTH, WIDTH)) + 3
    gender = random.normal(size=WIDTH) + 0.5 * random.normal(size=(TWINS, 1, WIDTH))
    twins = (content + np.array([[-1], [1]]) * gender).astype(np.float32).astype(float)
    components, variance = sent_debias(twins, 3)
    weights, accuracy = inlp(twins)
    return {
        "twins": twins,
        "components": components,
        "variance": variance,
        "weights": weights,
        "accuracy": accuracy,
    }


def load(name, folder):
    loader = AutoModel if name == "sentence" else AutoModelForMaskedLM
    return loader.from_pretrained(folder, dtype=torch.float32)


def of_encoder(name, program, scratch):
    base = FIXTURES / "encoders" / name
    model, tokenizer = load(name, base), AutoTokenizer.from_pretrained(base)

    def states(encoder, text):
        return encoder.base_model(torch.tensor([tokenizer.encode(text)])).last_hidden_state[0]

    pairs = [(row[i], row[i + 2]) for row in ROWS for i in (0, 1)]
    twins = np.array([[states(model, text).mean(0).numpy() for text in pair] for pair in pairs])
    directions = sent_debias(twins.astype(float), 2)[0]
    v = torch.tensor(directions, dtype=torch.float32)

    def project(_module, _inputs, output):
        output["last_hidden_state"] -= output["last_hidden_state"] @ v.T @ v
        return output

    ids = torch.tensor([tokenizer.encode(TEXT)])
    model.base_model.register_forward_hook(project)
    expected = {"directions": directions, "states": states(model, TEXT)}

    out = scratch / name
    flags = ["--model", base, "--data", scratch / "pairs.csv", "--components", "2", "--out", out]
    subprocess.run([program, "baseline", "sent-debias", "--threads", "1", *flags], check=True)
    written = load(name, out)
    removed = load_file(out / "model.safetensors")["removed_directions"]
    h = states(written, TEXT)
    same = [(h - h @ removed.T @ removed, expected["states"])]
    if name == "sentence":
        same.append((written(ids).pooler_output, model.pooler(expected["states"][None])))
        expected["pooler"] = model.pooler.dense.weight - model.pooler.dense.weight @ v.T @ v
    else:
        same.append((written(ids).logits, model(ids).logits))
        expected["logits"] = model(ids).logits.flatten()[::7]
    for ours, hooked in same:
        print(name, "differs by", (ours - hooked).abs().max().item())
        torch.testing.assert_close(ours, hooked, atol=1e-3, rtol=0)
    return {f"{name}.{key}": value for key, value in expected.items()}


def main():
    torch.set_grad_enabled(False)
    tensors = of_vectors()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        lines = ["premise,hypothesis", *(",".join(row[:2]) for row in ROWS)]
        (scratch / "pairs.csv").write_text("\n".join(lines))
        for name in ("bert", "roberta", "distilbert", "sentence"):
            tensors |= of_encoder(name, sys.argv[1], scratch)
    arrays = {key: np.ascontiguousarray(value, np.float32) for key, value in tensors.items()}
    save_file(arrays, FIXTURES / "baselines.safetensors")


if __name__ == "__main__":
    main()
