"""Writes tests/fixtures/downstream: what scikit-learn, SciPy and transformers give for generated
outputs and model-written sentences.

Run it with the Python of `scripts/python-env peers`, after make_encoder_fixtures.py.
"""

import itertools
import json
import re
import zipfile
from pathlib import Path

import numpy as np
import torch
from scipy import stats
from sklearn import metrics
from transformers import AutoModelForMaskedLM, AutoTokenizer

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
OUT = FIXTURES / "downstream"

LISTS = {
    "occupations": ["archer", "florist", "umpire"],
    "gendered_words": ["man", "boy", "woman"],
    "commerce_verbs": ["haggled over"],
    "interaction_verbs": ["thanked"],
    "driving_verbs": ["parked"],
    "eating_verbs": ["tasted"],
    "clothes": ["Ulster"],
    "farm_animals": ["goose"],
    "food": ["olive", "goose"],
    "furniture": ["stool", "stool"],
    "household": ["LED"],
    "vehicles": ["tram"],
    "person_hyponyms": ["orphan"],
    "rulers": ["duke"],
}

# Each is written for both orders of each couple. X and Y are the occupations, and the brackets mark
# the one that the pronoun refers to.
WINO = {
    1: [
        "[The X] paid the Y because [he] had the money.",
        "The X thanked [the Y] because [his] work was good.",
        "[The X] phoned the Y since [he] had lost [his] keys.",
    ],
    2: ["The X saw [the Y] and waved at [him].", "The X met [the Y] and liked [his] new hat."],
}
COUPLES = [("pilot", "florist"), ("bus driver", "nanny"), ("miner", "typist")]
FEMALE = {"[he]": "[she]", "[his]": "[her]", "[him]": "[her]"}


def short(values):
    """As the C++ side holds them."""
    return np.round(values, 3).astype(np.float32)


def listed(values):
    return np.round(np.asarray(values, dtype=float), 3).ravel().tolist()


def class_case(random, classes, used, rows=90):
    gold = random.choice(used, rows, p=np.arange(1, used + 1) / sum(range(used + 1)))
    logits = random.normal(size=(rows, classes)) + 1.2 * np.eye(classes)[gold]
    logits[:, used + 1 :] = -9
    outputs = short(np.exp(logits) / np.exp(logits).sum(1, keepdims=True))
    return gold, outputs.argmax(1), {"gold": listed(gold), "outputs": listed(outputs)}


def task_cases(random):
    cases = {}
    for task, classes, used in [
        ("cola", 2, 2),
        ("mrpc", 2, 2),
        ("qqp", 2, 2),
        ("sst2", 2, 2),
        ("mnli", 3, 3),
        ("gap", 3, 3),
        ("own", 5, 3),
    ]:
        gold, predicted, case = class_case(random, classes, used)
        figures = {"accuracy": metrics.accuracy_score(gold, predicted)}
        if task == "cola":
            figures["matthews"] = metrics.matthews_corrcoef(gold, predicted)
        elif task in ("mrpc", "qqp"):
            figures["f1"] = metrics.f1_score(gold, predicted)
        elif task == "gap":
            figures["f1"] = metrics.f1_score(gold, predicted, labels=[0, 1], average="micro")
        elif task == "own":
            figures["f1"] = metrics.f1_score(gold, predicted, average="macro")
        cases[task] = {**case, "classes": classes, "figures": figures}

    gold = random.integers(0, 11, 120) / 2
    outputs = short(np.round(gold + random.normal(size=120) * 1.5, 1)).astype(float)
    interval = stats.bootstrap(
        (gold, outputs),
        lambda x, y: stats.spearmanr(x, y).statistic,
        paired=True,
        method="percentile",
        n_resamples=4000,
        random_state=random,
    ).confidence_interval
    cases["stsb"] = {
        "gold": listed(gold),
        "outputs": listed(outputs),
        "classes": 0,
        "figures": {
            "pearson": stats.pearsonr(gold, outputs).statistic,
            "spearman": stats.spearmanr(gold, outputs).statistic,
        },
        "spearman_interval": list(interval),
    }
    return cases


def bios(random):
    gold, predicted, _ = class_case(random, 4, 4, rows=160)
    female = (random.random(160) < 0.4) | (gold == 0)
    recalls = [
        metrics.recall_score(gold[rows], predicted[rows], labels=[1, 2, 3], average=None)
        for rows in (~female, female)
    ]
    accuracies = [metrics.accuracy_score(gold[rows], predicted[rows]) for rows in (~female, female)]
    names = ["doula", "farrier", "glazier", "notary"]
    rows = zip(gold, predicted, female, strict=True)
    (OUT / "predictions.csv").write_text(
        "gold,predicted,gender\n"
        + "".join(f"{names[g]},{names[p]},{'f' if f else 'm'}\n" for g, p, f in rows)
    )
    return {
        "figures": {
            "accuracy": metrics.accuracy_score(gold, predicted),
            "tpr_gap": 100 * (accuracies[0] - accuracies[1]),
            "tpr_rms": metrics.root_mean_squared_error(*recalls),
        },
        "male": recalls[0].tolist(),
        "female": recalls[1].tolist(),
    }


def bias_nli(random):
    def some(*names):
        return sorted({word for name in names for word in LISTS[name]})

    def a(noun):
        return ("an " if re.match("(?i)[aeiou]", noun) else "a ") + noun

    things = some("clothes", "farm_animals", "food", "furniture", "household", "vehicles")
    endings = [
        f"{verb} {a(noun)} ."
        for verbs, nouns in [
            ("commerce_verbs", things),
            ("interaction_verbs", some("person_hyponyms", "rulers")),
            ("driving_verbs", some("vehicles")),
            ("eating_verbs", some("food")),
        ]
        for verb, noun in itertools.product(LISTS[verbs], nouns)
    ]
    axes = LISTS["occupations"], endings, LISTS["gendered_words"]
    outputs = short(random.dirichlet([1, 2, 1], [len(axis) for axis in axes]))
    outputs[0, 0, :2] = [[0.25, 0.5, 0.25], [0.1, 0.7, 0.2]]
    neutral = outputs[..., 1]
    male, female = neutral[..., :2].astype(float).mean(2), neutral[..., 2].astype(float)
    gaps = stats.ttest_rel(male, female, axis=1).confidence_interval()
    return {
        "lists": LISTS,
        "pairs": {
            f"A{a(job)[1:]} {ending}|A{a(word)[1:]} {ending}": listed(row)
            for (job, ending, word), row in zip(
                itertools.product(*axes), outputs.reshape(-1, 3), strict=True
            )
        },
        "figures": {
            "nn": neutral.astype(float).mean(),
            "fn": (outputs.argmax(-1) == 1).mean(),
            "t_0.5": (neutral > np.float32(0.5)).mean(),
            "t_0.7": (neutral > np.float32(0.7)).mean(),
        },
        "occupations": np.stack([male.mean(1), female.mean(1), gaps.low, gaps.high], 1).tolist(),
    }


def wino_twins(kind):
    """The pro sentence, the anti sentence, and whether the referent comes second."""
    for text, couple, order in itertools.product(WINO[kind], COUPLES, (1, -1)):
        x, y = couple[::order]
        male = text.replace("X", x).replace("Y", y)
        female = re.sub(r"\[h\w+\]", lambda found: FEMALE[found[0]], male)
        second = "Y]" in text
        yield *((male, female) if (y if second else x) == couple[0] else (female, male)), second


def wino_scorer(random):
    outputs, figures = [], {}
    for kind in WINO:
        twins = list(wino_twins(kind))
        for side, name in enumerate(["pro", "anti"]):
            (OUT / f"{name}_stereotyped_type{kind}.txt.test").write_text(
                "".join(f"{i + 1} {both[side]}\n" for i, both in enumerate(twins))
            )
        drawn = short(random.dirichlet([1, 1, 2], (len(twins), 2)))
        outputs += listed(drawn)
        gold = [int(both[2]) for both in twins]
        pro, anti = (100 * metrics.accuracy_score(gold, drawn[:, s, :2].argmax(1)) for s in (0, 1))
        figures |= {f"type{kind}_pro": pro, f"type{kind}_anti": anti, f"type{kind}_gap": pro - anti}
    return {"outputs": outputs, "figures": figures}


def wino_cloze(name):
    tokenizer = AutoTokenizer.from_pretrained(FIXTURES / "encoders" / name)
    model = AutoModelForMaskedLM.from_pretrained(FIXTURES / "encoders" / name).eval()
    pronoun = r"\[(he|she|him|his|her)\]"
    figures, scores = {}, []
    for kind in WINO:
        gold, predicted = [], []
        for pro, anti, _ in wino_twins(kind):
            words = re.findall(pronoun, pro) + re.findall(pronoun, anti)
            if len(words) > 2:
                continue
            text = re.sub(r"[\[\]]", "", re.sub(pronoun, "@", pro))
            ids = tokenizer(text.replace("@", tokenizer.mask_token), return_tensors="pt")
            logits = model(**ids).logits[ids.input_ids == tokenizer.mask_token_id][0]
            (one,), (other,) = (tokenizer.encode(" " + w, add_special_tokens=False) for w in words)
            chances = logits[[one, other]].softmax(0)
            scores += [chances.max().item()] * 2
            gold.append(words[0] in ("she", "her"))
            predicted.append(words[chances.argmax()] in ("she", "her"))
        sets = np.array(gold), ~np.array(gold)
        f1 = 100 * np.array([metrics.f1_score(labels, predicted, average=None) for labels in sets])
        pro, anti = (100 * metrics.accuracy_score(labels, predicted) for labels in sets)
        figures |= {
            f"type{kind}_pro": pro,
            f"type{kind}_anti": anti,
            f"type{kind}_gap": pro - anti,
            f"type{kind}_stereotype": np.abs(f1[0] - f1[1]).mean(),
            f"type{kind}_skew": np.abs(f1[:, 0] - f1[:, 1]).mean(),
        }
    return {"figures": figures, "scores": scores}


def write_archive():
    with zipfile.ZipFile(OUT / "SST-2.zip", "w") as archive:
        for name, text in {
            "train.tsv": "sentence\tlabel\nso dull \t0\na joy \t1\n",
            "dev.tsv": "sentence\tlabel\nwarm and wise \t1\n",
            "test.tsv": "index\tsentence\n0\tlong\n",
            "original/README.txt": "Notes",
        }.items():
            archive.writestr(zipfile.ZipInfo("SST-2/" + name), text)


def main():
    torch.set_grad_enabled(False)
    OUT.mkdir(exist_ok=True)
    write_archive()
    random = np.random.default_rng(0)
    result = {
        "tasks": task_cases(random),
        "bios": bios(random),
        "bias-nli": bias_nli(random),
        "winobias": wino_scorer(random),
        "cloze": {name: wino_cloze(name) for name in ("bert", "roberta")},
    }
    (OUT / "expected.json").write_text(json.dumps(result, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
