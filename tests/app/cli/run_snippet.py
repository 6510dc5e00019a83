"""Usage: run_snippet.py FOLDER

Runs the snippet that `export vectors` left in FOLDER on each job of FOLDER/jobs.json, and saves
vectors as Python users do. Prints the results as JSON.
"""

import contextlib
import io
import json
import os
import runpy
import sys

import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM

os.chdir(sys.argv[1])
steer = runpy.run_path("headway_steering.py")["steer"]
with open("jobs.json") as file:
    jobs = json.load(file)
results = {}


def write(model, job):
    ids = torch.tensor([job["ids"]])
    mask = torch.ones_like(ids)
    written = model.generate(ids, attention_mask=mask, max_new_tokens=12, do_sample=False)
    return written[0, ids.shape[1] :].tolist()


for family, job in jobs.items():
    model = AutoModelForCausalLM.from_pretrained(
        job["model"], dtype=torch.float32, attn_implementation="eager"
    )
    hooks = steer(model, job["vector"])
    results[family] = {"steered": write(model, job)}
    for hook in hooks:
        hook.remove()
    results[family]["baseline"] = write(model, job)

llama = jobs["llama"]
try:
    steer(AutoModelForCausalLM.from_pretrained(jobs["gpt2"]["model"]), llama["vector"])
except ValueError as error:
    results["refusal"] = str(error)

sys.argv = ["headway_steering.py", llama["model"], llama["vector"], llama["prompt"]]
with contextlib.redirect_stdout(io.StringIO()) as printed:
    runpy.run_path("headway_steering.py", run_name="__main__")
results["printed"] = printed.getvalue()

# Its sizes reach from below the smallest normal F16 to thousands.
shape = load_file(llama["vector"])["shift"].shape
torch.manual_seed(0)
shift = torch.randn(shape) * 10.0 ** torch.randint(-7, 4, shape)
for dtype in ["float16", "bfloat16", "float32", "float64"]:
    stored = shift.to(getattr(torch, dtype))
    save_file({"direction" if dtype == "float64" else "shift": stored}, f"{dtype}.safetensors")
    results[dtype] = stored.float().flatten().tolist()

print(json.dumps(results))
