"""Writes tests/fixtures/encoders: tiny random encoders, and what transformers computes.

Run it with the Python of `scripts/python-env peers`. For the real models only outputs are stored,
thinned to keep the files small. make_mabel_fixtures.py builds on these models.
"""

import json
import shutil
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer
from transformers import (
    AutoModel,
    AutoModelForMaskedLM,
    AutoTokenizer,
    BertConfig,
    BertTokenizer,
    DistilBertConfig,
    RobertaConfig,
    RobertaTokenizer,
)

ROOT = Path(__file__).resolve().parents[2]
OUT = ROOT / "tests" / "fixtures" / "encoders"
TEXT = "The café's 2nd chef said that she'd over-salted HIS soup."
VOCABULARY = 500
GENDERED = "He gave her a book. She saw him and his mother. A man, a woman, a boy and a girl run."

SIZES = {"vocab_size": VOCABULARY, "num_attention_heads": 4, "intermediate_size": 40}
TINY = {
    "bert": BertConfig(hidden_size=24, num_hidden_layers=3, max_position_embeddings=128, **SIZES),
    # Its own output layer, and another activation in the blocks than in the head.
    "roberta": RobertaConfig(
        hidden_size=20,
        num_hidden_layers=2,
        max_position_embeddings=130,
        type_vocab_size=1,
        layer_norm_eps=1e-5,
        hidden_act="gelu_new",
        tie_word_embeddings=False,
        **SIZES,
    ),
    "distilbert": DistilBertConfig(
        vocab_size=VOCABULARY, dim=18, n_layers=2, n_heads=3, hidden_dim=33
    ),
    # As sentence-transformers saves a model: no prefix and no head.
    "sentence": BertConfig(
        hidden_size=16, num_hidden_layers=2, max_position_embeddings=128, **SIZES
    ),
}
REAL = {
    "real-bert": "google-bert/bert-base-uncased",
    "real-roberta": "FacebookAI/roberta-base",
    "real-distilbert": "distilbert/distilbert-base-uncased",
    "real-sentence": "sentence-transformers/all-MiniLM-L6-v2",
}


def train_tokenizer(byte_level):
    lines = (ROOT / "resources" / "data" / "general.txt").read_text().splitlines()
    lines += [GENDERED] * 100
    if byte_level:
        trained = ByteLevelBPETokenizer()
        special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
        trained.train_from_iterator(lines, VOCABULARY, special_tokens=special, show_progress=False)
        merges = json.loads(trained.to_str())["model"]["merges"]
        return RobertaTokenizer(vocab=trained.get_vocab(), merges=[tuple(m) for m in merges])
    trained = BertWordPieceTokenizer()
    trained.train_from_iterator(lines, VOCABULARY, show_progress=False)
    return BertTokenizer(vocab=trained.get_vocab())


def loader(name):
    return AutoModel if name.endswith("sentence") else AutoModelForMaskedLM


def make_tiny(name, config, tokenizer):
    model = loader(name).from_config(config)
    # The default start has zero biases and unit gains, which would hide a mix-up of either.
    for key, parameter in model.named_parameters():
        is_gain = parameter.ndim == 1 and key.endswith("weight")
        parameter.copy_(torch.randn_like(parameter) * 0.3 + is_gain)
    model.to(torch.float16 if name == "distilbert" else torch.float32).save_pretrained(OUT / name)
    tokenizer.save_pretrained(OUT / name)
    file = OUT / name / "tokenizer.json"
    file.write_text(json.dumps(json.loads(file.read_text())))


def write_expected(name, source, thin):
    model = loader(name).from_pretrained(source, dtype=torch.float32)
    ids = AutoTokenizer.from_pretrained(source).encode(TEXT)
    heads = []
    for key, module in model.named_modules():
        if key.endswith(("attention.output.dense", "attention.out_lin")):
            module.register_forward_pre_hook(lambda _, inputs: heads.append(inputs[0][0]))
    output = model(torch.tensor([ids]), output_hidden_states=True)

    logit_stride, stride = (211, 37) if thin else (1, 1)
    tensors = {
        "heads": torch.stack(heads, 1).flatten()[::stride],
        "states": torch.stack(output.hidden_states[1:], 2).flatten()[::stride],
    }
    if "logits" in output:
        tensors["logits"] = output.logits.flatten()[::logit_stride]
    save_file({k: v.contiguous() for k, v in tensors.items()}, OUT / f"{name}.safetensors")
    expected = {"text": TEXT, "ids": ids, "logit_stride": logit_stride, "stride": stride}
    (OUT / f"{name}.json").write_text(json.dumps(expected) + "\n")


def main():
    shutil.rmtree(OUT, ignore_errors=True)
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    word_pieces, byte_pairs = train_tokenizer(False), train_tokenizer(True)
    for name, config in TINY.items():
        make_tiny(name, config, byte_pairs if name == "roberta" else word_pieces)
        write_expected(name, OUT / name, thin=False)
    for name, source in REAL.items():
        write_expected(name, source, thin=True)


if __name__ == "__main__":
    main()
