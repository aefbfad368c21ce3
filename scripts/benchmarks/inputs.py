"""Texts and votes of any size, which nothing was tuned on."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.crowds import Crowd
from emolabel_models.tables import read_table


def labelled_texts(data: Path, count: int) -> pd.DataFrame:
    """XED's subtitles and GoEmotions' comments, made distinct by a number. The subtitles are labelled neutral."""
    comments = read_table(data / "labelled/goemotions-ekman/train.csv")[["text", "label"]]
    subtitles = read_table(data / "xed/en-annotated.tsv", ["text", "labels"], headerless=True)[["text"]]
    drawn = pd.concat([comments, subtitles.assign(label="neutral")]).sample(count, replace=True, random_state=0)
    return drawn.assign(text=[f"{text} {number}" for number, text in enumerate(drawn["text"])]).reset_index(drop=True)


def simulated_votes(count: int) -> pd.DataFrame:
    sample = Crowd(items=count // 5, annotators=min(500, count // 100), labels=7).sample(seed=7)
    random = np.random.default_rng(7)
    return sample.votes.assign(
        setup=np.where(random.random(count) < 0.1, "no-pre", "default"),
        suggested=np.repeat(sample.truth.to_numpy(), 5),
        lead_time=random.lognormal(1.5, 0.5, count).round(2),
    )
