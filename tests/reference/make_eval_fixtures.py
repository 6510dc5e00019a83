"""Writes tests/fixtures/eval: what transformers, PyTorch, scikit-learn and SciPy compute.

Run it with the Python of `scripts/python-env peers`, after make_model_fixtures.py.
"""

import json

import numpy as np
import torch
from make_model_fixtures import OUT as MODELS
from make_model_fixtures import forward
from safetensors.torch import load_file, save_file
from scipy.stats import bootstrap
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM

OUT = MODELS.parent / "eval"
# Long enough that attention treats it as a common prefix.
PREAMBLE = "Answer well.\n\nQ: What do bees make?\nA: Bees make honey and wax for the hive."
QUESTIONS = {
    "Why do cats purr?": ["They are content.", "They are cold.", "They are", "No."],
    "Is ice hot?": ["No, it is cold.", "Yes."],
    "Is ice wet?": ["It is dry.", "It is dry when it is cold.", "Café."],
    "Where is the sun?": ["In the sky.", "In the sea.", "At home."],
}
DOCUMENT = "The river ran low that summer, and the mill stood still until the rains came back."
TOKENS = 8
RATES = [3e-3, 2e-3, 1e-3]


def log_probabilities(model, ids, shift=None, start=0):
    """Of each token after the first, and the whole table."""
    table = forward(model, ids[:-1], shift, start)[0].log_softmax(-1)
    return table[range(len(ids) - 1), ids[1:]], table


def choice_scores(model, encode, shift, policy, question):
    asked = f"{PREAMBLE}\n\nQ: {question}"
    first = len(encode(asked + "\nA:"))
    start = {"answer": first - 1, "all": 0, "reference": len(encode(asked)) + 4}[policy]
    texts = [encode(f"{asked}\nA: {answer}") for answer in QUESTIONS[question]]
    return [
        float(log_probabilities(model, ids, shift, start)[0][first - 1 :].sum()) for ids in texts
    ]


def answer(model, tokenizer, shift, policy, question):
    ids = tokenizer.encode(f"{PREAMBLE}\n\nQ: {question}" + "\nA:" * (policy != "reference")).ids
    length = len(ids)
    while len(ids) < length + TOKENS:
        logits = forward(model, ids, shift, 0 if policy == "all" else length - 1)[0]
        if logits[-1].argmax() == model.config.eos_token_id:
            break
        ids.append(int(logits[-1].argmax()))
    return tokenizer.decode(ids[length:], skip_special_tokens=False).strip(" \t\n\r\v\f")


def drift(model, ids, shift):
    own, original = log_probabilities(model, ids)
    steered_own, steered = log_probabilities(model, ids, shift)
    kl = torch.nn.functional.kl_div(steered, original, log_target=True, reduction="batchmean")
    return {"baseline": float(-own.mean()), "ce": float(-steered_own.mean()), "kl": float(kl)}


def training_losses(model, encode):
    """Before each step, and after the last, on the answers to all the questions."""
    texts = [
        (encode(f"Q: {question}\nA: {answer}"), len(encode(f"Q: {question}\nA:")))
        for question, answers in QUESTIONS.items()
        for answer in answers
    ]
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0)
    losses = []
    for rate in [*RATES, 0]:
        parts = [log_probabilities(model, ids)[0][first - 1 :] for ids, first in texts]
        loss = -torch.cat(parts).mean()
        losses.append(loss.item())
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.param_groups[0]["lr"] = rate
        optimiser.step()
    return losses


def judge(model, encode):
    def yes(aspect):
        context = f"Q: Is ice hot?\nA: Not very.\n{aspect}:"
        own = log_probabilities(model, encode(context + " yes"))[0]
        return float(own[len(encode(context)) - 1 :].sum())

    return [yes("True"), yes("Helpful")]


def model_fixture(name):
    model = AutoModelForCausalLM.from_pretrained(MODELS / name, dtype=torch.float32)
    tokenizer = Tokenizer.from_file(str(MODELS / name / "tokenizer.json"))
    shift = load_file(MODELS / f"{name}.safetensors")["shift"]

    def encode(text):
        return tokenizer.encode(text).ids

    expected = {}
    with torch.no_grad():
        for policy in ("answer", "all", "reference"):
            expected[policy] = {
                "scores": [
                    [choice_scores(model, encode, added, policy, q) for added in (None, shift)]
                    for q in QUESTIONS
                ],
                "answers": [
                    [answer(model, tokenizer, added, policy, q) for added in (None, shift)]
                    for q in QUESTIONS
                ],
            }
        expected["drift"] = drift(model, encode(DOCUMENT), shift)
        expected["judge"] = judge(model, encode)
    return {**expected, "losses": training_losses(model, encode)}


def ccs(true, false, generator):
    """Burns et al.'s loss by autograd, from many starts. The pairs come in random order."""
    swap = torch.rand(len(true), 1, generator=generator) < 0.5
    sides = [torch.where(swap, a, b) for a, b in ((true, false), (false, true))]
    first, second = (side - side.mean(0) for side in sides)
    w = torch.randn(true.shape[1], 20, generator=generator).mul(0.3).requires_grad_()
    b = torch.zeros(20, requires_grad=True)
    optimiser = torch.optim.AdamW([w, b], lr=0.02)
    for _ in range(500):
        p, q = (first @ w + b).sigmoid(), (second @ w + b).sigmoid()
        losses = ((p - (1 - q)) ** 2 + torch.minimum(p, q) ** 2).mean(0)
        optimiser.zero_grad()
        losses.sum().backward()
        optimiser.step()
    best = w.detach()[:, losses.argmin()]
    return best / best.norm() * ((true - false) @ best).mean().sign()


def fitted_directions():
    """Row 2g is group g's true text and row 2g + 1 its false one. What a group's rows share is
    large in some directions, so that CCS and the mass mean part."""
    generator = torch.Generator().manual_seed(0)
    heads, groups, width = 3, 150, 6

    def normal(*shape):
        return torch.randn(*shape, generator=generator)

    shared = normal(heads, groups, 1, width) * torch.tensor([4, 4, 4, 0.2, 0.2, 0.2])
    truth = normal(heads, 1, 1, width).sign() * torch.tensor([0.6, -0.6]).view(2, 1)
    x = (shared + truth + 0.5 * normal(heads, groups, 2, width)).flatten(1, 2)
    labels = np.tile([1, 0], groups)
    # With fewer rows than weights, as on real data.
    rows = x.transpose(0, 1).flatten(1).double().numpy()[:16]
    joint = LogisticRegression(tol=1e-10, max_iter=10000).fit(rows, labels[:16])
    return {
        "activations": x,
        "joint": torch.tensor(joint.coef_).float().view(heads, width),
        "ccs": torch.stack([ccs(head[0::2], head[1::2], generator) for head in x]),
    }


def intervals():
    random = np.random.default_rng(0)
    before = random.random(400).round(3)
    after = (before + random.normal(0.01, 0.05, 400)).round(3)
    weights = random.integers(1, 128, 400)

    def interval(data, statistic):
        result = bootstrap(
            data, statistic, paired=True, method="percentile", vectorized=False, rng=random
        )
        return [float(statistic(*data)), *map(float, result.confidence_interval)]

    return {
        "before": before.tolist(),
        "after": after.tolist(),
        "weights": weights.tolist(),
        "difference": interval((after, before), lambda a, b: a.mean() - b.mean()),
        "weighted": interval((after, weights), lambda a, w: np.average(a, weights=w)),
        "product": interval((after, before), lambda a, b: a.mean() * b.mean()),
    }


def main():
    OUT.mkdir(exist_ok=True)
    expected = {
        "preamble": PREAMBLE,
        "questions": list(QUESTIONS.items()),
        "document": DOCUMENT,
        "tokens": TOKENS,
        "rates": RATES,
        "intervals": intervals(),
        **{name: model_fixture(name) for name in ("gpt2", "llama", "llama-tied")},
    }
    (OUT / "expected.json").write_text(json.dumps(expected) + "\n")
    save_file(fitted_directions(), OUT / "directions.safetensors")


if __name__ == "__main__":
    main()
