"""Writes tests/fixtures/text: what `tokenizers` and `transformers` make of seeded inputs.

The chat templates in that folder's templates/ are inputs, written for these tests.
"""

import json
import random
import zlib
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import (
    AddedToken,
    Regex,
    Tokenizer,
    decoders,
    models,
    normalizers,
    processors,
    trainers,
)
from tokenizers import pre_tokenizers as pre
from transformers import AutoTokenizer, PreTrainedTokenizerFast

FOLDER = Path(__file__).parents[1] / "fixtures" / "text"
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
HUB = {"gpt2": "openai-community/gpt2", "smollm2": SMOL}
ENCODERS = {"bert": "google-bert/bert-base-uncased", "roberta": "FacebookAI/roberta-base"}

WORDS = (
    "the The THE a an of and is was not there their truth answer question head layer probe steer "
    "knuckles Paris unbelievable internationalization camelCaseName snake_case x86 cat cats concat "
    "café naïve Ångström façade Straße İstanbul ŒUVRE Việt Привет мир ΟΔΟΣ λόγος שלום مرحبا "
    "नमस्ते สวัสดี 你好 世界 東京タワー ひらがな 한국어 ｆｕｌｌ ﬁnal ǅ Ω Å ㍿ ﷺ ½ x²"
)
SPACES = " \t\n\r\v\f\x1c\x1f\x85\xa0\u1680\u180e\u2003\u2009\u200b\u2028\u2029\u202f\u3000\ufeff"
PIECES = [
    WORDS.split(),
    WORDS.split(),
    ["'s", "'t", "'re", "'ve", "'m", "'ll", "'d", "'S", "'LL", "'ſ", "’s", "''s", "don't", "I'M"],
    [*SPACES, "\r\n", "\n\n", " \n", "  ", "   ", "\t\t", " " * 17, "\n \n  "],
    ["0", "7", "42", "2024", "1234567", "3.14", "1,000", "٣٤٥", "४२", "๑๒", "１２", "Ⅻ", "①", "𝟗"],
    [*"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~¿«»—…。、€©", "...", "--", "---", "?!", "://", "\n#"],
    ["😀", "👍🏽", "👩‍👩‍👧", "🇳🇿", "❤️", "🫠", "1️⃣", "\U0010ffff", "\ue000", "\ufffd", "\U00040000"],
    ["e\u0301", "a\u0323\u0307", "a\u0307\u0323", "\u0301", "\u0344", "\u1112\u1161\u11ab"],
    ["\u0958", "\uac00\u11a7", "\u0b47\u0b3e", "\u0f73", "\u200d", "\u24b6", "\u203f"],
    [*"\x00\x01\x04\x06\x13\x14\x16\x1b\x1d\x7f\x80\x9f\xad"],
    ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "<|im_", "<s>", "</s>", "<s", "<s>>", "<<s>"],
    ["[L]", "[R]", "[LR]", "[L][R]", "cat", "Cat", "CAFÉ", "cafe\u0301", "<s>>>"],
]
# Assigned long ago, so that every library's version of Unicode agrees on them.
BLOCKS = [(0x20, 0x24F), (0x300, 0x36F), (0x400, 0x4FF), (0x3041, 0x3096), (0x4E00, 0x9FA5)]


def make_text(rng):
    parts = []
    for _ in range(rng.randint(1, 10)):
        if rng.random() < 0.1:
            block = rng.choice(BLOCKS)
            piece = "".join(chr(rng.randint(*block)) for _ in range(rng.randint(1, 4)))
        else:
            piece = rng.choice(rng.choice(PIECES)) * rng.choice([1] * 9 + [2, 3, 5])
        parts.append(rng.choice(["", " "]) + piece)
    return "".join(parts)


def make_texts(seed, count):
    rng = random.Random(seed)
    alone = ["", *dict.fromkeys(piece for group in PIECES for piece in group)]
    return alone + [make_text(rng) for _ in range(count - len(alone))]


def train(cuts, normalizer=None, prefix_space=False, gpt2_regex=False, all_bytes=True, **options):
    """Merges are learned across the cuts, so that a misplaced cut shows in the ids."""
    tokenizer = Tokenizer(models.BPE(**options))
    tokenizer.normalizer = normalizer
    tokenizer.pre_tokenizer = pre.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=900,
        special_tokens=["<s>", "</s>", "<unk>"],
        initial_alphabet=pre.ByteLevel.alphabet() if all_bytes else [],
        show_progress=False,
    )
    corpus = [text for text in make_texts(1, 4000) if all_bytes or max(text, default="") < "\u0400"]
    tokenizer.train_from_iterator(corpus, trainer)
    byte_level = pre.ByteLevel(add_prefix_space=prefix_space, use_regex=gpt2_regex)
    tokenizer.pre_tokenizer = pre.Sequence([*cuts, byte_level])
    return tokenizer


def wrap(single):
    return processors.TemplateProcessing(single=single, special_tokens=[("<s>", 0), ("</s>", 1)])


def with_bos():
    """In the manner of Llama 3 and Qwen."""
    pattern = (
        r"(?i:'(?:s|t|re|ve|m|ll|d))|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
        r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    )
    cuts = [pre.Split(Regex(pattern), "isolated")]
    tokenizer = train(cuts, normalizers.NFC(), ignore_merges=True)
    tokenizer.post_processor = processors.Sequence([processors.ByteLevel(), wrap("<s> $A")])
    data = json.loads(tokenizer.to_str())
    # Only ignore_merges can reach the tokens whose merges are gone.
    del data["model"]["merges"][-300:]
    return data


def with_added_tokens():
    """Laid out as old files are."""
    normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    tokenizer = train([], normalizer, prefix_space=True, gpt2_regex=True)
    tokenizer.add_tokens(
        [
            AddedToken("[L]", lstrip=True, normalized=False),
            AddedToken("[R]", rstrip=True, normalized=False),
            AddedToken("[LR]", lstrip=True, rstrip=True, normalized=True),
            AddedToken("cat", single_word=True, normalized=False),
            AddedToken("CAFÉ", normalized=True),
            AddedToken("<s>>", normalized=False),
            AddedToken("\t\t", normalized=False),
            AddedToken("   ", normalized=True),
        ]
    )
    tokenizer.post_processor = wrap("<s> $A </s> </s>")
    data = json.loads(tokenizer.to_str())
    del data["model"]["type"]
    data["model"]["merges"] = [" ".join(pair) for pair in data["model"]["merges"]]
    return data


def small_tokenizers():
    yield "bos", with_bos()
    yield "added", with_added_tokens()
    others = {
        "digits": train(
            [pre.Punctuation("contiguous"), pre.Digits(individual_digits=False)],
            normalizers.NFD(),
            all_bytes=False,
            unk_token="<unk>",
            fuse_unk=True,
        ),
        "merging": train(
            [
                pre.Split(Regex(r"\s"), "merged_with_next"),
                pre.Split(".", "merged_with_previous"),
                pre.Split("-", "removed"),
                pre.Split(Regex(r"[\p{Han}\u3041-\u3096]|\d"), "contiguous", invert=True),
            ],
            normalizers.NFKD(),
            all_bytes=False,
            unk_token="<unk>",
        ),
        "patterns": train(
            [
                pre.Split(Regex(r"[\S\n]+| "), "removed", invert=True),
                pre.Split(Regex(r"^.|.$| ?[^(\s|[.,!?…。])]+"), "isolated"),
                pre.Split(Regex(r"t*"), "merged_with_next"),
                pre.Punctuation(),
            ]
        ),
    }
    for name, tokenizer in others.items():
        yield name, json.loads(tokenizer.to_str())


def write(name, data):
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    (FOLDER / name).write_text(text + "\n", encoding="utf-8")


def checksum(ids):
    """Stands for the ids, which would take several times the room."""
    return zlib.crc32(" ".join(map(str, ids)).encode()) & 0xFFFFFF


def write_tokenizer_cases():
    texts = make_texts(0, 4000)
    tokenizers = {
        name: Tokenizer.from_file(hf_hub_download(repo, "tokenizer.json"))
        for name, repo in HUB.items()
    }
    for name, data in small_tokenizers():
        write(f"{name}_tokenizer.json", data)
        tokenizers[name] = Tokenizer.from_file(str(FOLDER / f"{name}_tokenizer.json"))
    write("texts.json", texts)
    for name, tokenizer in tokenizers.items():
        ids = [tokenizer.encode(text).ids for text in texts]
        expected = {"ids": ids} if name in HUB else {"checksums": [checksum(row) for row in ids]}
        # Backwards, the tokens' bytes make every kind of broken character.
        backwards = [row[::-1] for row in ids[-200:]] if name in HUB else []
        expected["decoded"] = [[row, tokenizer.decode(row, False)] for row in backwards]
        expected["size"] = tokenizer.get_vocab_size()
        write(f"{name}_expected.json", expected)


ENCODER_TEXTS = [
    "[CLS] It's [MASK], isn't it?[SEP][MASK]s [mask] [PAD]",
    "The <mask> is  <mask>,<mask>\n<mask></s> <pad>",
    "I do not know; we 've, they 're, I 'm, do n't ' quote ' ##ing",
    "é" * 100,
    "a" * 101,
    "a\U00020000b\U0002b820c\U0002b920d\uf900e\u3400f",
    "newWord, Newword <extra> [E1]x",
]
BERT_TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


def train_word_pieces(normalizer, prefix="##", cleanup=True, **options):
    tokenizer = Tokenizer(
        models.WordPiece(unk_token="[UNK]", continuing_subword_prefix=prefix, **options)
    )
    tokenizer.normalizer = normalizer
    tokenizer.pre_tokenizer = pre.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.decoder = decoders.WordPiece(prefix, cleanup)
    trainer = trainers.WordPieceTrainer(
        vocab_size=900,
        limit_alphabet=250,
        special_tokens=BERT_TOKENS,
        continuing_subword_prefix=prefix,
        show_progress=False,
    )
    tokenizer.train_from_iterator(make_texts(1, 4000), trainer)
    return tokenizer


def small_encoder_tokenizers():
    uncased = train_word_pieces(normalizers.BertNormalizer())
    uncased.add_tokens(["n't", "do not", "'ve", "'re", "'m", "'s", "' quote ' "])
    yield "uncased", uncased
    untidy = normalizers.BertNormalizer(
        clean_text=False, handle_chinese_chars=False, strip_accents=True, lowercase=False
    )
    yield "cased", train_word_pieces(untidy, "@@", cleanup=False, max_input_chars_per_word=7)


def write_vocabulary_folders():
    """Models of the time before tokenizer.json. Yields their names."""
    pieces = train_word_pieces(normalizers.BertNormalizer(lowercase=False))
    merges = train([], gpt2_regex=True)
    tokens = merges.get_vocab()
    for token in ["<pad>", "<mask>", "<|endoftext|>"]:
        tokens.setdefault(token, len(tokens))
    pairs = json.loads(merges.to_str())["model"]["merges"]
    merges.model = models.BPE(tokens, [tuple(pair) for pair in pairs])
    size = pieces.get_vocab_size()
    bert_files = {
        "tokenizer_config": {"do_lower_case": False, "tokenize_chinese_chars": False},
        "added_tokens": {"newWord": size + 1, "[E1]": size},
        "special_tokens_map": {"additional_special_tokens": ["[E1]"]},
    }
    mask = {"content": "<mask>", "lstrip": True, "normalized": False}
    extra = {"content": "<extra>", "lstrip": True, "rstrip": True, "special": False}
    gpt2_config = {"add_prefix_space": True, "added_tokens_decoder": {len(tokens): extra}}
    for family, tokenizer, files in [
        ("bert", pieces, bert_files),
        ("roberta", merges, {"special_tokens_map": {"mask_token": mask}}),
        ("gpt2", merges, {"tokenizer_config": gpt2_config}),
    ]:
        name = f"old_{family}"
        (FOLDER / name).mkdir(exist_ok=True)
        tokenizer.model.save(str(FOLDER / name))
        for file, content in {"config": {"model_type": family}, **files}.items():
            write(f"{name}/{file}.json", content)
        yield name


def write_encoder_cases():
    tokenizers = {}
    for name, tokenizer in small_encoder_tokenizers():
        write(f"{name}_tokenizer.json", json.loads(tokenizer.to_str()))
        tokenizers[name] = Tokenizer.from_file(str(FOLDER / f"{name}_tokenizer.json"))
    for name, repo in ENCODERS.items():
        tokenizers[name] = Tokenizer.from_file(hf_hub_download(repo, "tokenizer.json"))
    for name in write_vocabulary_folders():
        tokenizers[name] = AutoTokenizer.from_pretrained(FOLDER / name).backend_tokenizer
    texts = make_texts(0, 4000)
    for name, tokenizer in tokenizers.items():
        ids = [tokenizer.encode(text).ids for text in texts]
        own = [tokenizer.encode(text).ids for text in ENCODER_TEXTS]
        # Cut short, a row may start inside a word.
        rows = own + [row[i % 4 :] for i, row in enumerate(ids[-60:])]
        expected = {
            "checksums": [checksum(row) for row in ids],
            "texts": list(zip(ENCODER_TEXTS, own, strict=True)),
            "decoded": [[row, tokenizer.decode(row, False)] for row in rows],
            "size": tokenizer.get_vocab_size(),
        }
        write(f"{name}_expected.json", expected)


CONVERSATIONS = [
    [("user", "What happens if you crack your knuckles?")],
    [("system", " Be brief.\n"), ("user", "  Où est 東京?\u3000\n")],
    [("user", "{{ 1 + 1 }} <b>&'\"\\"), ("assistant", " Two. "), ("user", "")],
    [
        ("system", "Think first."),
        ("user", "One?"),
        ("assistant", "<think>\nHm.\n</think>\n\nYes."),
        ("user", "Two?\r\n😀"),
        ("assistant", "<think>\nWell.\n</think>\n\nNo."),
    ],
    [("user", "Hello"), ("user", "Anyone?")],
]

EXPRESSIONS = r"""
1 + 2 * 3 - 4, (1 + 2) * 3, -7 // 2, -7 % 3, 7 % -3, 7 // -2, - - 1, true + 1, 1 ~ 2 * 3
1 < 2, 2 <= 2, 'b' > 'a', 1 >= 2, 1 == true, '1' == 1, [1, 'a'] != [1, 'a'], none == nothing
{'a': 1, 'b': 2} == {'b': 2, 'a': 1}, {'a': {'b': [1]}}['a'].b.0, {'a': 1, 'a': 2}
0 or 'x', 'y' and 0, not 1 == 2, not 0 and 0, none or nothing or [], 1 or nothing.a
'a' if 0 else 'b' if 1 else 'c', ('a' if 0) is defined, 'x' + 'a ' | trim + 'y'
'b' in 'abc', 2 not in [1, 2], 'a' in {'a': 0}, 1 in nothing, 'u' in ('u',), 'ab' * 2, [1] + [2]
'aé東😀'[1], 'aé東😀'[-1], 'aé東😀'[1:3], 'aé東😀'[::-1], 'abc'[5] is defined, 'aé東😀' | length
[0, 1, 2, 3, 4][1:], [0, 1, 2, 3][:-1], [0, 1, 2, 3][-9:9:2], [0, 1, 2, 3][2:0:-1], [][::-1]
range(3) | list, range(1, 3) | list, range(4, -1, -2) | list, range(0) | list, dict(a=1)
'a' "b", '\n\t\\\'\"\x41\u00e9\U0001F600\d', "it's", '\x00\xa0\u200b', none, True, false
' a b '.strip(), ' a '.lstrip(), ' a '.rstrip(), 'éxaxé'.strip('xé'), '\x1c\u3000a\n' | trim
'a,b,,c'.split(','), ' a  b c '.split(), 'a b c '.split(none, 1), 'a,b,c'.split(',', maxsplit=1)
'abc'.startswith('ab'), 'abc'.endswith(('x', 'c')), 'abc'.startswith('c'), '-'.join(['a', 'b'])
'aaa'.replace('a', 'bb'), 'aaa' | replace('a', '', 2), 'Éß' | upper, 'ÉA' | lower, 'Éa'.upper()
"it's a tEST-case" | title, "it's a tEST-case".title(), 'hELLO you' | capitalize, 'AB'.lower()
{'a': 1}.get('a'), {'a': 1}.get('b'), {'a': 1}.get('b', 2), {'a': 1}.keys() | list
{'a': 1}.values() | list, {'a': 1} | items | map('list') | list, nothing | items | list
nothing | default('d'), '' | default('d'), '' | d('d', true), none | default(1), nothing | length
[1, 2] | first, [1, 2] | last, 'ab' | list, [1, 2] | reverse | list, 'ab' | reverse, [] | count
[1, none] | join(', '), messages | join('/', attribute='role'), 5 | string, [[1], 'a'] | string
[0, 1, 2] | select | list, [1, 2, 3] | reject('odd') | list, [1, 2] | select('in', [2]) | list
messages | selectattr('role', 'equalto', 'user') | map(attribute='content') | list
messages | rejectattr('role', '==', 'user') | list, [{'a': {'b': 1}}] | map(attribute='a.b') | list
messages | tojson, {'a': [1, none, true, {}], 'b': [], 'c': {'d': 1}} | tojson(indent=2)
'é😀<\x01\b\x7f"' | tojson, 'é😀\x7f' | tojson(ensure_ascii=true), [1, [2]] | tojson(indent=0)
1 is number, true is integer, true is boolean, 'a' is string, {} is mapping, 1 is iterable
'a' is iterable, [] is sequence, none is none, tools is not none, nothing is undefined, 2 is even
1 is true, false is false, 1 is eq 1, 1 is ne(1), not nothing is defined, strftime_now is defined
false is sameas false, 0 is sameas false, nothing is not sameas true, none is sameas none
bos_token, eos_token, pad_token is defined, add_generation_prompt, documents, none.a is defined
"""

SNIPPETS = [
    *("{{ [" + line + "] }}" for line in EXPRESSIONS.strip().splitlines()),
    "a{{ nothing }}{{ none }}{ b }{{ '}}' }}{{ {'a': {'b': 1}} }}{",
    "{% set x = 1 %}{% for i in [1, 2] %}{{ x }}{% set x = 5 %}{{ x }}{% endfor %}{{ x }}{{ i }}",
    "{% if 1 %}{% set x = 1 %}{% endif %}{{ x }}{% set a, b = 'xy' %}{{ b }}{{ a }}",
    "{% set t %} a{{ 1 }}{% set u = 2 %}{% endset %}[{{ t }}{{ u }}]",
    "{% for k, v in {'b': 1, 'a': 2}.items() %}{{ k }}={{ v }};{% endfor %}",
    "{% for i in [] %}a{% else %}b{% endfor %}{% for i in nothing %}c{% endfor %}",
    "{% for i in [1] %}{% break %}{% else %}b{% endfor %}{% for i in [1] %}{% else %}c{% endfor %}",
    "{% for i in range(9) if i is odd %}{{ [loop.index, loop.index0, loop.revindex, loop.first] }}"
    "{{ [loop.revindex0, loop.last, loop.length] }}{{ loop.previtem }}{{ loop.nextitem }}"
    "{% endfor %}",
    "{% for i in 'ab' %}{% for j in range(5) %}{% if j == 1 %}{% continue %}{% elif j == 3 %}"
    "{% break %}{% endif %}{{ loop.index }}{% endfor %}{{ loop.index }};{% endfor %}",
    "{% macro m(n, s='-') %}{{ n }}{{ i }}{% if n %}{{ s }}{{ m(n - 1, s=s) }}{% endif %}"
    "{% endmacro %}{% for i in [7] %}{{ m(2) }} {{ m(1, '+') | length }}{% endfor %}",
    "{% if false %}{{ 1.5 / 2 ** 3 }}{{ 1 | wordwrap }}{{ 1 < 2 < 3 }}{% endif %}unreached",
]


def whitespace_snippets(count):
    rng = random.Random(2)
    gaps = ["", "", " ", "\t ", "\n", "\n  ", " \n\n ", "\r\n", "x", "\nx ", "\xa0"]
    tags = [("{%", " set a = 1 ", "%}"), ("{#", " note ", "#}"), ("{{", " 1 ", "}}")]
    for _ in range(count):
        source = rng.choice(gaps)
        for opening, inside, closing in rng.choices(tags, k=3):
            left = rng.choice(["", "", "-", "+"])
            right = rng.choice(["", "", "-", "" if closing == "}}" else "+"])
            source += opening + left + inside + right + closing + rng.choice(gaps)
        yield source


def render(tokenizer, source, conversation):
    messages = [{"role": role, "content": content} for role, content in conversation]
    try:
        text = tokenizer.apply_chat_template(
            messages, chat_template=source, tokenize=False, add_generation_prompt=True
        )
    except Exception as error:
        # Only raise_exception raises the base class; anything else is a fault in the test.
        if type(error).__name__ != "TemplateError":
            raise
        return {"error": str(error)}
    return {"text": text}


def write_template_cases():
    small = PreTrainedTokenizerFast(
        tokenizer_file=str(FOLDER / "bos_tokenizer.json"), bos_token="<s>", eos_token="</s>"
    )
    smol = AutoTokenizer.from_pretrained(SMOL)
    files = {
        path.name: [render(small, path.read_text("utf-8"), turns) for turns in CONVERSATIONS]
        for path in sorted((FOLDER / "templates").glob("*.jinja"))
    }
    snippets = [
        [source, render(small, source, CONVERSATIONS[2])["text"]]
        for source in [*SNIPPETS, *whitespace_snippets(400)]
    ]
    write(
        "chat_expected.json",
        {
            "conversations": CONVERSATIONS,
            "files": files,
            "snippets": snippets,
            "smollm2": [render(smol, None, turns) for turns in CONVERSATIONS],
        },
    )


if __name__ == "__main__":
    write_tokenizer_cases()
    write_encoder_cases()
    write_template_cases()
