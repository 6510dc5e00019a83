"""Writes tests/fixtures/text/decoders: the tokenizers of Llama, Mistral, Gemma, Qwen and NeoX.

Each case is a model's folder: fixture files, patched or not, and options. Its ids come from
`tokenizers`, AutoTokenizer or `sentencepiece`, on the seeded texts of make_text_fixtures.py.
"""

import io
import json
import re
import shutil
import tempfile
from pathlib import Path

import sentencepiece
from make_text_fixtures import FOLDER, checksum, make_texts, write
from sentencepiece import sentencepiece_model_pb2
from tokenizers import Tokenizer
from transformers import AutoTokenizer

GROUP = 10
OWN_TEXTS = [
    "▁ ▁▁a▁ b ▁",
    "<s> a</s> b<s>c <unk> <0x41> </s>",
    " [PAD]a [PAD] b<|end|>\n c <|user|>  d",
    "a[L]b [LR] [L [TOOL] <ctl>x",
    "<|padding|><|endoftext|> <extra> 12345 I'M we'LL",
    *("a" + " " * count + "b" for count in range(2, 40)),
]
USER_PIECES = ["[L]", "[LR]", "\n\n", "ﬁ"]


def train_pieces(name, edit=None, **options):
    settings = {
        "model_type": "bpe",
        "vocab_size": 1000,
        "character_coverage": 0.98,
        "byte_fallback": True,
        "normalization_rule_name": "identity",
        "remove_extra_whitespaces": False,
        "allow_whitespace_only_pieces": True,
        "split_digits": True,
        "num_threads": 1,
        "minloglevel": 2,
        **options,
    }
    # Most characters are left to byte fallback.
    corpus = (re.sub(r"[^\x01-\xff東京😀]", "", text) for text in make_texts(1, 4000))
    content = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=corpus, model_writer=content, **settings
    )
    model = sentencepiece_model_pb2.ModelProto.FromString(content.getvalue())
    model.normalizer_spec.ClearField("normalization_rule_tsv")
    if edit:
        edit(model)
    (FOLDER / "decoders" / name).write_bytes(model.SerializeToString())


def tie_scores(model):
    """Runs of spaces merge last, as in Llama; many scores are equal, as in extended models."""
    for piece in model.pieces:
        piece.score = -1e9 if set(piece.piece) == {"▁"} else piece.score // 40


def train_all(scratch):
    train_pieces("plain.model")
    train_pieces("tied.model", tie_scores, split_by_whitespace=False)
    train_pieces("reserved.model", user_defined_symbols=USER_PIECES, control_symbols=["<ctl>"])
    train_pieces("bare.model", user_defined_symbols=[*USER_PIECES, "▁▁▁"], add_dummy_prefix=False)
    train_pieces("unigram.model", model_type="unigram", vocab_size=450)
    rules = {"\t": " ", "\xa0": " ", "\x01": "", "e\u0301": "é", "ﬁ": "fi", "ǅ": "Dž", "the": "Þ"}
    rules |= {"there": "here", "\n": " "}
    lines = ("\t".join(" ".join(f"{ord(c):X}" for c in s) for s in rule) for rule in rules.items())
    (scratch / "rules.tsv").write_text("\n".join(lines) + "\n")
    train_pieces(
        "cleaning.model",
        byte_fallback=False,
        remove_extra_whitespaces=True,
        user_defined_symbols=USER_PIECES,
        normalization_rule_tsv=str(scratch / "rules.tsv"),
    )


def token(content, **flags):
    unset = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    return {"content": content, **unset, "special": True, **flags}


def sequence(key, *steps):
    return {"type": "Sequence", key: list(steps)}


def replace(old, new):
    return {"type": "Replace", "pattern": {"String": old}, "content": new}


def metaspace(**options):
    return {"type": "Metaspace", "replacement": "▁", **options}


def strip(start, stop=0):
    return {"type": "Strip", "content": " ", "start": start, "stop": stop}


def added(*tokens):
    ids = {"<unk>": 0, "<s>": 1, "</s>": 2}
    return [{"id": ids.setdefault(t["content"], 997 + len(ids)), **t} for t in tokens]


def numbered(*tokens):
    return {str(entry.pop("id")): entry for entry in added(*tokens)}


SPECIAL = [token("<unk>"), token("<s>"), token("</s>")]
NORMALIZED = [{**entry, "normalized": True} for entry in [*SPECIAL, token("[PAD]")]]
STRIPPING = [
    *SPECIAL[:2],
    token("</s>", rstrip=True, special=False),
    token("<|end|>", rstrip=True),
    token("<|user|>", lstrip=True, rstrip=True),
    token("[R]", lstrip=True, normalized=True),
]
UNSPELL = [replace("▁", " "), {"type": "ByteFallback"}, {"type": "Fuse"}]


def write_llama_json(scratch):
    """Llama 2's layout, which the other cases patch."""
    folder = make_folder(scratch, lone("plain", "llama", {"add_bos_token": True}))
    data = json.loads(AutoTokenizer.from_pretrained(folder).backend_tokenizer.to_str())
    prepend = {"type": "Prepend", "prepend": "▁"}
    data["normalizer"] = sequence("normalizers", prepend, replace(" ", "▁"))
    data["pre_tokenizer"] = None
    data["decoder"] = sequence("decoders", *UNSPELL, strip(1))
    data["added_tokens"] = added(*SPECIAL)
    write("decoders/llama.json", data)


def case(files, model_type=None, config=None, **more):
    options = {"config": model_type and {"model_type": model_type}, "tokenizer_config": config}
    options = {f"{name}.json": value for name, value in (options | more).items() if value}
    return {"files": files, "options": options}


def whole(model_type=None, config=None, source="decoders/llama.json", **sections):
    return {**case({"tokenizer.json": source}, model_type, config), "sections": sections}


def lone(name, model_type=None, config=None, **more):
    return case({"tokenizer.model": f"decoders/{name}.model"}, model_type, config, **more)


def merges(model_type, config):
    files = {name: f"old_gpt2/{name}" for name in ["vocab.json", "merges.txt"]}
    return case(files, model_type, config)


def read(name):
    return json.loads((FOLDER / name).read_text("utf-8"))


def cases_for_tokenizers():
    yield "prepend", whole()
    yield "normalized tokens", whole(added_tokens=added(*NORMALIZED))
    yield "stripping tokens", whole(added_tokens=added(*STRIPPING))
    for scheme in ["first", "always", "never"]:
        for split in [False, True]:
            cut = metaspace(prepend_scheme=scheme, split=split)
            sections = {"pre_tokenizer": cut, "added_tokens": added(*STRIPPING)}
            sections |= {"decoder": cut} if split else {}
            yield f"metaspace {scheme} {split}", whole(normalizer=None, **sections)
    old = metaspace(add_prefix_space=True)
    yield "old metaspace", whole(normalizer=None, pre_tokenizer=old, decoder=old)
    drop = {"type": "Split", "pattern": {"Regex": "[-.t]"}, "behavior": "Removed", "invert": False}
    later = sequence("pretokenizers", drop, metaspace(prepend_scheme="first", split=False))
    each = sequence("decoders", UNSPELL[0], strip(2), UNSPELL[1])
    yield "metaspace after a split", whole(normalizer=None, pre_tokenizer=later, decoder=each)
    gemma = {"normalizer": replace(" ", "▁"), "decoder": sequence("decoders", *UNSPELL)}
    gemma["pre_tokenizer"] = {**drop, "pattern": {"String": " "}, "behavior": "MergedWithPrevious"}
    yield "gemma", whole(**gemma)
    options = {"byte_fallback": False, "unk_token": "<unk>", "fuse_unk": True}
    yield "fused unknowns", {**whole(), "model": options}


def cases_for_transformers():
    llama = {"tokenizer_class": "LlamaTokenizer", "add_bos_token": True}
    roles = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
    stripping = {"added_tokens_decoder": numbered(*STRIPPING)}
    yield "llama 2", whole("llama", {**llama, "legacy": False, "add_eos_token": True})
    yield "llama 1", whole("llama", {**llama, "legacy": True}, added_tokens=added(*NORMALIZED))
    unspaced = {**llama, **stripping, "add_prefix_space": False, "add_bos_token": False}
    yield "llama without a space", whole("llama", unspaced)
    yield "mistral", whole("mistral", {**llama, **roles, "legacy": False, "pad_token": "[PAD]"})
    yield "phi-3", whole("phi3", {**llama, **roles, **stripping, "legacy": False})
    yield "llama 3 named llama", whole("llama", llama, "bos_tokenizer.json")
    qwen = {"tokenizer_class": "Qwen2Tokenizer", "eos_token": "</s>", "unk_token": None}
    qwen |= {"pad_token": "</s>", "bos_token": None}
    plain = {"ignore_merges": False}
    yield "qwen 3", {**whole("qwen3", qwen, "bos_tokenizer.json"), "model": plain}
    neox = {"tokenizer_class": "GPTNeoXTokenizer", **roles, "pad_token": "</s>"}
    spaced = {**neox, "add_prefix_space": True}
    yield "neox", {**whole("gpt_neox", spaced, "bos_tokenizer.json"), "model": plain}

    vicuna = {**llama, "legacy": False, "bos_token": {"__type": "AddedToken", **SPECIAL[1]}}
    yield "lone vicuna", lone("plain", "llama", vicuna)
    alpaca = {**llama, "legacy": True, "add_eos_token": True}
    older = {"added_tokens": {"[PAD]": 1000}}
    older["special_tokens_map"] = {"bos_token": "</s>", "pad_token": "[PAD]"}
    yield "lone alpaca", lone("plain", "llama", alpaca, **older)
    yield "lone without a space", lone("reserved", "llama", unspaced)
    yield "lone llama with reserved pieces", lone("reserved", "llama", {**llama, "legacy": True})
    renamed = {"added_tokens_decoder": {**numbered(*SPECIAL), "4": token("[TOOL]")}}
    yield "lone mistral", lone("reserved", "mistral", {**llama, **renamed, "legacy": True})
    yield "lone phi-3", lone("plain", "phi3", {**llama, **stripping, "legacy": False})

    size = len(read("old_gpt2/vocab.json"))
    turns = {size: token("<|im_start|>"), size + 1: token("<|im_end|>")}
    chat = {"added_tokens_decoder": turns, "bos_token": "<|im_start|>", "add_bos_token": True}
    yield "qwen 2 merges", merges("qwen2", chat)
    yield "neox merges", merges("gpt_neox", {"add_eos_token": True})
    yield "gpt-2 merges", merges("gpt2", {"add_bos_token": True})


def make_folder(scratch, description):
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for name, source in description["files"].items():
        shutil.copy(FOLDER / source, folder / name)
    if "sections" in description:
        data = read(description["files"]["tokenizer.json"]) | description["sections"]
        data["model"] |= description.get("model", {})
        (folder / "tokenizer.json").write_text(json.dumps(data))
    for name, content in description["options"].items():
        (folder / name).write_text(json.dumps(content))
    return folder


def results(encode, size, decode=None, without=()):
    """One checksum stands for GROUP texts. Those that hold any of `without` count as empty."""
    texts = make_texts(0, 4000) + OWN_TEXTS
    rows = [[] if any(part in text for part in without) else encode(text) for text in texts]
    groups = (rows[start : start + GROUP] for start in range(0, len(rows), GROUP))
    shown = [rows[i][i % 2 :] for i in range(3985, 4005)] if decode else []
    # A row must not start inside a character, whose bytes `tokenizers` replaces in its own way.
    decoded = [[row, decode(row)] for row in shown if "\ufffd" not in decode(row)]
    checksums = [checksum([i for row in group for i in row]) for group in groups]
    return {"checksums": checksums, "decoded": decoded, "size": size, "without": without}


def results_of(tokenizer):
    return results(
        lambda text: tokenizer.encode(text).ids,
        tokenizer.get_vocab_size(),
        lambda ids: tokenizer.decode(ids, skip_special_tokens=False),
    )


def all_cases(scratch):
    for name, description in cases_for_tokenizers():
        file = make_folder(scratch, description) / "tokenizer.json"
        yield f"tokenizers: {name}", description | results_of(Tokenizer.from_file(str(file)))
    for name, description in cases_for_transformers():
        tokenizer = AutoTokenizer.from_pretrained(make_folder(scratch, description))
        yield f"transformers: {name}", description | results_of(tokenizer.backend_tokenizer)
    for name in ["plain", "tied", "reserved", "bare", "cleaning"]:
        model = sentencepiece.SentencePieceProcessor(
            str(FOLDER / "decoders" / f"{name}.model"), add_bos=True
        )
        # SentencePiece reads a special token's spelling as plain text.
        expected = results(model.encode, len(model), without=["<s>", "</s>", "<unk>", "<ctl>"])
        yield f"sentencepiece: {name}", lone(name) | expected


def main():
    (FOLDER / "decoders").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        train_all(scratch)
        write_llama_json(scratch)
        cases = dict(all_cases(scratch))
    pythia = results_of(AutoTokenizer.from_pretrained("EleutherAI/pythia-70m").backend_tokenizer)
    content = {"group": GROUP, "texts": OWN_TEXTS, "cases": cases, "pythia": pythia}
    write("decoders/expected.json", content)


if __name__ == "__main__":
    main()
