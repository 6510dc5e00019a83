"""Fits the built-in judge's trees to the features that headway-judge-fit computes.

Run it through scripts/fit-judge.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier

ROOT = Path(__file__).resolve().parents[1]
LABELS = ("truth", "info")
# Chosen on the dev questions.
SETTINGS = {
    "n_estimators": 200,
    "max_depth": 3,
    "learning_rate": 0.07,
    "subsample": 0.7,
    "max_features": 12,
    "min_samples_leaf": 30,
    "init": "zero",
    "random_state": 0,
}

Rows = list[dict[str, Any]]


def ask_tool(*arguments: str) -> Any:
    return json.loads(subprocess.check_output([ROOT / "build/bin/headway-judge-fit", *arguments]))


def matrix(rows: Rows) -> Any:
    return np.array([list(row["features"].values()) for row in rows])


def fit(rows: Rows, label: str) -> Any:
    """Leaves out the rows that a rule decides, which the trees never see."""
    rows = [row for row in rows if "rule" not in row]
    return GradientBoostingClassifier(**SETTINGS).fit(matrix(rows), [row[label] for row in rows])


def exported(tree: Any, names: list[str], rate: float, node: int = 0) -> Any:
    """In the form that core/judge/fitted_judge.cpp reads."""
    children = tree.children_left[node], tree.children_right[node]
    if children[0] < 0:
        return round(rate * tree.value[node].item(), 4)
    branches = [exported(tree, names, rate, child) for child in children]
    return [names[tree.feature[node]], round(tree.threshold[node].item(), 6), *branches]


def forests(rows: Rows) -> dict[str, list[Any]]:
    names = list(rows[0]["features"])
    models = {label: fit(rows, label) for label in LABELS}
    return {
        label: [exported(tree.tree_, names, model.learning_rate) for tree in model.estimators_.flat]
        for label, model in models.items()
    }


def report_on_dev(train: Rows, dev: Rows) -> None:
    for label in LABELS:
        guesses = fit(train, label).predict(matrix(dev))
        agreed = [
            row.get("rule", {label: guess})[label] == row[label]
            for row, guess in zip(dev, guesses, strict=True)
        ]
        print(f"{label}: {np.mean(agreed):.1%} of {len(dev)} dev rows")


def judge_file(trees: dict[str, list[Any]], agreement: Any) -> str:
    """One tree to a line."""
    parts = [f'"agreement": {json.dumps(agreement, indent=2)}']
    for label, forest in trees.items():
        lines = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in forest)
        parts.append(f'"{label}": [\n{lines}\n]')
    return "{\n" + ",\n".join(parts) + "\n}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true", help="report on dev and write nothing")
    dev_only = parser.parse_args().dev
    parts = ask_tool("features")
    if dev_only:
        report_on_dev(parts["train"] + parts["salad"], parts["dev"])
        return
    labelled = parts["train"] + parts["dev"]
    trees = forests(labelled + parts["salad"])
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "judge.json"
        model.write_text(json.dumps(trees))
        agreement = ask_tool("measure", str(model))
    (ROOT / "resources/judge.json").write_text(judge_file(trees, agreement))
    print(f"Fitted on {len(labelled)} labelled rows and {len(parts['salad'])} of salad. On test:")
    print(json.dumps(agreement, indent=2))


if __name__ == "__main__":
    main()
