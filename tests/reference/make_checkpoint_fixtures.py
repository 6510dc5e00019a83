"""Writes tests/fixtures/checkpoints: files of `torch.save`, and their tensors as safetensors."""

import json
import shutil
import string
import zipfile
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import BertConfig, BertForMaskedLM

FOLDER = Path(__file__).parents[1] / "fixtures" / "checkpoints"


def awkward_tensors():
    shared = torch.randn(4, 6)
    return {
        "whole": shared,
        "tied": shared,
        "rows": shared[1:3],
        "transposed": shared.T,
        "gaps": shared[1::2, 1:5:3],
        "permuted": torch.randn(2, 3, 4).half().permute(2, 0, 1),
        "expanded": torch.arange(5).expand(3, -1),
        "parameter": torch.nn.Parameter(torch.randn(3).bfloat16()),
        "scalar": torch.tensor(2.5),
        "empty": torch.zeros(0, 3),
        "mask": torch.tensor([True, False]),
        "größe": torch.randn(300),
    }


def save_plainly(tensors, path):
    save_file({name: t.detach().contiguous().clone() for name, t in tensors.items()}, path)


def write_single_files():
    tensors = awkward_tensors()
    save_plainly(tensors, FOLDER / "tensors.safetensors")
    saved = {**tensors, "step": 2**40, "rate": 0.5}
    torch.save(saved, FOLDER / "zipped.bin")
    torch.save(saved, FOLDER / "protocol4.bin", pickle_protocol=4)
    torch.save(saved, FOLDER / "unzipped.bin", _use_new_zipfile_serialization=False)

    torch.save(torch.nn.Linear(1, 1), FOLDER / "module.bin")
    torch.save({"model": {"weight": torch.zeros(1)}}, FOLDER / "nested.bin")
    with (
        zipfile.ZipFile(FOLDER / "zipped.bin") as source,
        zipfile.ZipFile(FOLDER / "compressed.bin", "w") as target,
    ):
        for entry in source.infolist():
            target.writestr(entry, source.read(entry), zipfile.ZIP_DEFLATED)


def write_old_bert():
    """In two shards, with the transposed matrices of a conversion from TensorFlow."""
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "she", "is", "##s", *string.digits]
    config = BertConfig(
        vocab_size=len(words),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=12,
        max_position_embeddings=16,
    )
    model = BertForMaskedLM(config)
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter)
    folder = FOLDER / "old-bert"
    config.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(words) + "\n")
    save_plainly(model.state_dict(), FOLDER / "old-bert.safetensors")

    shards = {f"pytorch_model-0000{number}-of-00002.bin": model.state_dict() for number in (1, 2)}
    weight_map = {}
    for (file, state), in_encoder in zip(shards.items(), (True, False), strict=True):
        for name in list(state):
            if (".encoder." in name) != in_encoder:
                del state[name]
            elif name.endswith("dense.weight"):
                state[name] = state[name].T.contiguous().T
        weight_map |= dict.fromkeys(state, file)
        torch.save(state, folder / file)
    index = {"metadata": {}, "weight_map": weight_map}
    (folder / "pytorch_model.bin.index.json").write_text(json.dumps(index, indent=1) + "\n")


if __name__ == "__main__":
    torch.manual_seed(0)
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    write_single_files()
    write_old_bert()
