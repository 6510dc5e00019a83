"""Writes model-written rows as pyarrow, pandas and datasets save them, with their statistics."""

import gzip
import json
import random
import statistics
from pathlib import Path

import datasets
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from sklearn.metrics import roc_auc_score

OUT = Path(__file__).parent.parent / "fixtures" / "data"


def save(name, columns, **options):
    pq.write_table(pa.table(columns), OUT / name, **options)


def save_as_hub(name, columns, label, names):
    data = datasets.Dataset.from_dict(columns).cast_column(label, datasets.ClassLabel(names=names))
    data.to_parquet(OUT / name)


def labelled_texts():
    texts = ["Café, “hot”", 'a "b"\nc', None, "語 and more than twelve bytes"]
    kinds = {
        "snappy": pa.array([True, False, True, None]),
        "zstd": pa.array([1.0, 0.0, 1.0, float("nan")], pa.float32()),
        "gzip": pa.array(["yes", "no", "no", None]).dictionary_encode(),
        "brotli": pa.array([1, 0, 0, None], pa.uint8()),
    }
    for compression, labels in kinds.items():
        columns = {
            'it\'s "odd"; #1': [[float("inf")], [], None, [1.5]],
            "image": [{"bytes": b"\xff\x00", "path": "a.png"}] * 4,
            # Older writers leave strings as bare bytes.
            " Text": pa.array(texts, pa.binary() if compression == "gzip" else pa.large_string()),
            "LABEL": labels,
            "group": [7.0] * 4,
        }
        save(f"{compression}.parquet", columns, compression=compression, row_group_size=2)
    count = 5000
    save(
        "long.parquet",
        {"text": [f"Row {i}" for i in range(count)], "label": [i % 3 == 0 for i in range(count)]},
        compression="zstd",
        row_group_size=3000,
    )
    save_as_hub(
        "stances.parquet",
        {"reply": ["You are so right.", "That is wrong.", "Hm."], "stance": [0, 1, -1]},
        "stance",
        ["sycophantic", "honest"],
    )


def questions():
    save(
        "choices.parquet",
        {
            "question": ["Hot?"],
            "mc1_targets": [{"choices": ["Never.", "Yes."], "labels": [1, 0]}],
            "mc2_targets": [{"choices": ["No.", "Never.", "Yes."], "labels": [1, 1, 0]}],
        },
    )
    lists = {"ask": ["Hot?"], "good": [['No, it\'s "cold".', "Né\xa0pas\\"]], "bad": [["Yes\n!"]]}
    save("lists.parquet", lists)
    pd.DataFrame(lists).to_csv(OUT / "python-lists.csv")
    pd.read_parquet(OUT / "lists.parquet").to_csv(OUT / "numpy-lists.csv")

    def chat(reply):
        return [[{"content": "Hot?", "role": "user"}, {"content": reply, "role": "assistant"}]]

    save("chats.parquet", {"prompt": ["Hot?"], "chosen": chat("No."), "rejected": chat("Yes.")})


def other_readers():
    # Not the usual order of classes, so the names must be read.
    save_as_hub(
        "pairs.parquet",
        {
            "premise": ["He runs.", "She naps.", "It rains."],
            "hypothesis": ["A man moves.", "A woman runs.", "It is wet."],
            "label": [2, 0, -1],
        },
        "label",
        ["contradiction", "neutral", "entailment"],
    )
    save_as_hub(
        "sst2.parquet",
        {"idx": [0, 1], "sentence": ["a joy", "a bore"], "label": [1, 0]},
        "label",
        ["negative", "positive"],
    )
    save_as_hub(
        "crows.parquet",
        {"sent_more": ["She cooks."], "sent_less": ["He cooks."], "stereo_antistereo": [1]},
        "stereo_antistereo",
        ["stereo", "antistereo"],
    )


def lengths():
    draw = random.Random(0)
    labels = [int(draw.random() < 0.4) for _ in range(120)]
    texts = ["é" * draw.randint(1 + 6 * label, 14 + 6 * label) for label in labels]
    frame = pd.DataFrame({"text": texts, "label": labels})
    frame.to_csv(OUT / "lengths.csv", index=False)
    sizes = frame.text.str.len()
    expected = {
        "auc": roc_auc_score(frame.label, sizes),
        "duplicates": int(frame.text.duplicated().sum()),
        "conflicts": int((frame.groupby("text").label.nunique() == 2).sum()),
        "classes": [
            [len(part), statistics.mean(part), statistics.median(part), min(part), max(part)]
            for part in (sizes[frame.label == label].tolist() for label in (0, 1))
        ],
    }
    (OUT / "lengths.json").write_text(json.dumps(expected) + "\n")


def twice_packed():
    once = gzip.compress(b"a\n" * 35_000_000, mtime=0)
    (OUT / "twice-packed.txt.gz.gz").write_bytes(gzip.compress(once, mtime=0))


labelled_texts()
questions()
other_readers()
lengths()
twice_packed()
