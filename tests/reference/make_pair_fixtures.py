"""Packs model-written pairs, with Python's own zipfile and gzip, as SNLI is laid out."""

import gzip
import json
import zipfile
from pathlib import Path

OUT = Path(__file__).parent.parent / "fixtures" / "pairs"

TRAIN = [
    ("entailment", '"Stop, she said.', "A woman speaks."),
    ("-", "A boy hums.", "A boy is glad."),
    ("neutral", "A man waves.", 'He shouts hello"'),
    ("entailment", "A dog barks.", '"Woof"'),
]
DEV = [("entailment", "A girl naps.", "A child rests.")]


def jsonl(rows):
    return "".join(
        json.dumps({"annotator_labels": [y], "gold_label": y, "sentence1": p, "sentence2": h})
        + "\n"
        for y, p, h in rows
    )


def txt(rows):
    header = "gold_label\tsentence1_binary_parse\tsentence1\tsentence2\tlabel1\tlabel2\n"
    return header + "".join(f"{y}\t( a b )\t{p}\t{h}\tneutral\t\n" for y, p, h in rows)


def main():
    members = {
        "snli_1.0/.DS_Store": "\0\0\0\1Bud1",
        "__MACOSX/snli_1.0/._snli_1.0_train.jsonl": "\0\5\26\7",
        "snli_1.0/Icon\r": "",
        "snli_1.0/README.txt": "About the corpus.\n",
        "snli_1.0/snli_1.0_dev.jsonl": jsonl(DEV),
        "snli_1.0/snli_1.0_dev.txt": txt(DEV),
        "snli_1.0/snli_1.0_train.txt": txt(TRAIN),
        "snli_1.0/snli_1.0_train.jsonl": jsonl(TRAIN),
    }
    with zipfile.ZipFile(OUT / "splits.zip", "w") as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    (OUT / "train.jsonl.gz").write_bytes(gzip.compress(jsonl(TRAIN).encode(), mtime=0))
    (OUT / "train.txt").write_text(txt(TRAIN))


if __name__ == "__main__":
    main()
