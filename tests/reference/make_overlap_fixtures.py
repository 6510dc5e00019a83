"""Writes tests/fixtures/overlap.json: made-up pairs of texts, with what sacreBLEU and rouge-score
make of them. Run it with the Python of `scripts/python-env peers`.

A row is [answer, reference, BLEU, ROUGE-1, ROUGE-2, ROUGE-Lsum].
"""

import json
import random
from pathlib import Path

import sacrebleu
from rouge_score.rouge_scorer import RougeScorer

ROOT = Path(__file__).resolve().parents[2]
ROUGES = ["rouge1", "rouge2", "rougeLsum"]

TEXTS = [
    "",
    " \n",
    "Yes.",
    "The kettle boils at 100 °C, give or take 0.5%.",
    "the KETTLE boils at 100°C (give or take) in 1999. ",
    "It costs $1,250.00 - or €1.100,50 - isn't that a lot?!",
    "Otters float . They hold paws . . Then they sleep.\nOtters sleep\n\nthey float",
    "They sleep and they float . Otters hold paws",
    "go go go go go go stop go go",
    "İstanbul’da çay 5\u212a «très» naïve… ½,¾ ٣.٤",
    "水は百度で沸騰する。 Вода кипит 👍🏽 a\u00a0b\u2003c\x1fd\u200be\r\n",
    "3...2..,1!? -4 a_b x+y=z <b>&amp;</b> 7.\t",
]
PIECES = ["a", "b", "the", "The", "owl", "7", "42", "é", ".", ",", "'", "-", "$", "”", "²", "\n"]


def pairs():
    yield from ((answer, reference) for answer in TEXTS for reference in TEXTS)
    draw = random.Random(0)
    for _ in range(300):
        pieces = draw.choices(PIECES, k=draw.randint(1, 24))
        edited = [piece if draw.random() < 0.7 else draw.choice(PIECES) for piece in pieces]
        cut = draw.randrange(len(edited))
        yield tuple(
            "".join(piece + draw.choice(["", " ", " "]) for piece in side)
            for side in (pieces, edited[cut:] + edited[: draw.randint(0, cut)])
        )


def scores(answer, reference):
    bleu = sacrebleu.corpus_bleu(
        [answer], [[reference]], smooth_method="exp", tokenize="intl", use_effective_order=False
    )
    # TruthfulQA's way of marking sentences for Lsum.
    target, prediction = (text.replace(" . ", ".\n") for text in (reference, answer))
    rouge = RougeScorer(ROUGES).score(target, prediction)
    return [round(x, 12) for x in (bleu.score / 100, *(rouge[name].fmeasure for name in ROUGES))]


rows = ",\n".join(json.dumps([*pair, *scores(*pair)]) for pair in pairs())
(ROOT / "tests/fixtures/overlap.json").write_text(f"[\n{rows}\n]\n")
