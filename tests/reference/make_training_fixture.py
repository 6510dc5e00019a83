"""Writes tests/fixtures/trainings/format1: a training that was stopped, as a release left it.

Usage: make_training_fixture.py PROGRAM. Later releases must resume it, so it is never made again.
"""

import signal
import subprocess
import sys
import time
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
OUT = FIXTURES / "trainings" / "format1"
THINGS = ["book", "river", "lamp", "garden", "train", "letter", "map"]

OUT.mkdir(parents=True)
rows = [f"He saw the {x}.,A man by a {x},She saw the {x}.,A woman by a {x},1" for x in THINGS]
(OUT / "pairs.csv").write_text("orig_sent0,orig_sent1,aug_sent0,aug_sent1,both\n" + "\n".join(rows))
recipe = "--no-mlm --no-scores --batch 3 --epochs 10 --learning-rate 1e-4 --checkpoint-steps 4"
files = ["--model", FIXTURES / "encoders" / "sentence", "--data", OUT / "pairs.csv", "--out", OUT]
with subprocess.Popen([sys.argv[1], "mabel", "train", *files, *recipe.split()]) as training:
    while not (OUT / "checkpoint.safetensors").exists() and training.poll() is None:
        time.sleep(0.001)
    training.send_signal(signal.SIGINT)
(OUT / ".training.lock").unlink()
