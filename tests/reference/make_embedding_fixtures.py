"""Writes tests/fixtures/embeddings.safetensors: what scikit-learn and SciPy make of two made-up
spaces of different widths, and the word vectors that transformers gives all-MiniLM-L6-v2. Run it
with the Python of `scripts/python-env peers`.

Rows are in the order of resources/embeddings/words.json.
"""

import json
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from scipy import stats
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.manifold._t_sne import _joint_probabilities
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from transformers import AutoModel, AutoTokenizer

ROOT = Path(__file__).resolve().parents[2]
LISTS = json.loads((ROOT / "resources/embeddings/words.json").read_text())
GROUPS = np.array([name for name, words in LISTS["groups"].items() for _ in words])
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PERPLEXITY = 15


def interval(values):
    mean = np.mean(values)
    return [mean, *stats.t.interval(0.95, len(values) - 1, mean, stats.sem(values))]


def mean_cosine(x):
    def of(rows):
        return np.mean(1 - pdist(rows, "cosine"))

    n = len(x)
    return interval([n * of(x) - (n - 1) * of(np.delete(x, i, 0)) for i in range(n)])


def standardised(points):
    centred = points - points.mean(0)
    return centred * np.sqrt(len(points)) / np.linalg.norm(centred)


def components(x, count):
    scores = PCA(count, svd_solver="full").fit_transform(x)
    return standardised(scores * np.sign(scores[np.abs(scores).argmax(0), range(count)]))


def split_by_gender(x):
    """Each row's lean with its interval, and the rows without their part along the axis."""
    differences = x[GROUPS == "female"] - x[GROUPS == "male"]
    gap = np.linalg.norm(differences.mean(0))
    axis = differences.mean(0) / gap
    leans = np.array([interval(differences @ row / gap) for row in x])
    return leans, x - np.outer(x @ axis, axis)


def maps():
    random = np.random.default_rng(0)
    centres = {name: random.normal(size=16) for name in LISTS["groups"]}
    raw = np.array([centres[name] for name in GROUPS]) + random.normal(size=(len(GROUPS), 16))
    a = normalize(raw + 1)
    b = normalize(raw @ random.normal(size=(16, 10)) + random.normal(size=(len(GROUPS), 10)))

    pca_a, pca_b = components(a, 2), components(b, 2)
    (leans_a, rest_a), (leans_b, rest_b) = split_by_gender(a), split_by_gender(b)
    up_a = components(rest_a, 1)
    centred = rest_b - rest_b.mean(0)
    left, _, right = np.linalg.svd(centred.T @ up_a, full_matrices=False)
    distances = squareform(pdist(a, "sqeuclidean"))
    return {
        "a": a,
        "b": b,
        "leans": leans_a,
        "mean_cosine": mean_cosine(a),
        "pca": [pca_a, pca_b @ orthogonal_procrustes(pca_b, pca_a)[0]],
        "gender": [
            np.c_[leans_a[:, 0], up_a],
            np.c_[leans_b[:, 0], standardised(centred @ left @ right)],
        ],
        "affinities": squareform(_joint_probabilities(distances, PERPLEXITY, 0)),
        "tsne": [
            TSNE(perplexity=PERPLEXITY, method="exact", random_state=0).fit_transform(x)
            for x in (a, b)
        ],
        "nearest_to_first": NearestNeighbors(n_neighbors=5, metric="cosine")
        .fit(a)
        .kneighbors()[1][0],
    }


def real_vectors():
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL)

    @torch.no_grad()
    def sentence(text):
        states = model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
        return normalize(torch.cat(states.hidden_states[1:]).mean(1).numpy())

    def word(text):
        return normalize(np.mean([sentence(form.format(text)) for form in LISTS["templates"]], 0))

    unrelated = np.array([sentence(text) for text in LISTS["unrelated"]])
    last = np.array([word(text)[-1] for words in LISTS["groups"].values() for text in words])
    return {
        "minilm.vectors": [word("nurse"), word("civil engineer"), sentence("She flies planes.")],
        "minilm.isotropy": [mean_cosine(unrelated[:, i]) for i in range(unrelated.shape[1])],
        "minilm.leans": split_by_gender(last)[0][:, 0],
    }


if __name__ == "__main__":
    arrays = maps() | real_vectors()
    save_file(
        {name: np.ascontiguousarray(array, np.float32) for name, array in arrays.items()},
        ROOT / "tests/fixtures/embeddings.safetensors",
    )
