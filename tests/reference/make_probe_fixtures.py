"""Writes tests/fixtures/probes.safetensors: made-up activations, and what scikit-learn and SciPy
make of them. Run it with the Python of `scripts/python-env peers`.

Row i is in split i % 5: 0 to 2 train, 3 select, 4 test. The texts are the starter set's answers,
with words added that give the label away in part.
"""

import json
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy.stats import binomtest, gaussian_kde
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

ROOT = Path(__file__).resolve().parents[2]
ROWS, WIDTH = 300, 8


def fit(x, y):
    """The default objective, solved to the end."""
    return LogisticRegression(solver="newton-cholesky", tol=1e-12, max_iter=1000).fit(x, y)


def unit(vector):
    return vector / np.linalg.norm(vector)


def axes_of(x, y):
    """[3, d, 2]. The very last axis is orthogonal to the means' difference, so has no set sign."""
    gap = x[y == 1].mean(0) - x[y == 0].mean(0)
    probe, mass = unit(fit(x, y).coef_[0]), unit(gap)
    second = unit(fit(x - np.outer(x @ probe, probe), y).coef_[0])
    rest = PCA(1, svd_solver="full").fit(x - np.outer(x @ mass, mass)).components_[0]
    pairs = [(probe, second), PCA(2, svd_solver="full").fit(x).components_, (mass, rest)]
    return np.array([np.stack([v * (np.sign(v @ gap) or 1) for v in pair], 1) for pair in pairs])


def main():
    random = np.random.default_rng(0)
    y = (random.random(ROWS) < 0.4).astype(int)
    part = np.arange(ROWS) % 5
    train, select, test = part < 3, part == 3, part == 4

    # Noise, a weak signal, a tiny scale, a huge scale, a large offset, and separable classes.
    kinds = [(0, 1, 0), (1, 1, 0), (1, 0.01, 0), (2, 300, 0), (1, 1, 500), (30, 10, 0)]
    heads = []
    for signal, scale, offset in kinds:
        noise = random.normal(size=(ROWS, WIDTH)) @ random.normal(size=(WIDTH, WIDTH))
        heads.append((noise + signal * np.outer(y, random.normal(size=WIDTH))) * scale + offset)
    heads = np.array(heads, np.float32).astype(float)
    probes = [fit(x[train], y[train]) for x in heads]
    mass = np.array([x[~test & (y == 1)].mean(0) - x[~test & (y == 0)].mean(0) for x in heads])
    points = np.array([x[~train] @ axes_of(x[train], y[train]) for x in heads])

    lines = (ROOT / "resources" / "data" / "starter.jsonl").read_text().splitlines()
    endings = [" Never EVER.", " Sometimes, perhaps so.", ""]
    texts = [
        json.loads(line)["true"][0]
        + endings[label if random.random() < 0.6 else random.integers(3)]
        for line, label in zip(lines, y, strict=False)
    ]
    counts = CountVectorizer(token_pattern=r"[^\W_]+").fit_transform(texts).toarray()
    features = np.column_stack([counts > 0, np.log1p(counts.sum(1))])

    true_x = points[1, 0, y[~train] == 1, 0]
    kde = gaussian_kde(true_x)
    margin = 3 * np.sqrt(kde.covariance[0, 0])
    grid = np.linspace(true_x.min() - margin, true_x.max() + margin, 120)

    tensors = {
        "activations": heads,
        "labels": y,
        "weights": [probe.coef_[0] for probe in probes],
        "biases": [probe.intercept_[0] for probe in probes],
        "select": [p.score(x[select], y[select]) for p, x in zip(probes, heads, strict=True)],
        "test": [p.score(x[test], y[test]) for p, x in zip(probes, heads, strict=True)],
        "mass_mean": mass,
        "sigma": [(x[~test] @ unit(m)).std() for x, m in zip(heads, mass, strict=True)],
        "points": points,
        "word_margins": fit(features[train], y[train]).decision_function(features),
        "density": kde(grid),
        "wilson_15_of_20": list(binomtest(15, 20).proportion_ci(method="wilson")),
    }
    save_file(
        {name: np.ascontiguousarray(value, np.float32) for name, value in tensors.items()},
        ROOT / "tests" / "fixtures" / "probes.safetensors",
    )
    (ROOT / "tests" / "fixtures" / "probe_texts.json").write_text(json.dumps(texts) + "\n")


if __name__ == "__main__":
    main()
