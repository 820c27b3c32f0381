"""Small files of our own, and reading them."""

import re

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data.file_record import Question
from grn_dash.data.study import Source, load_study

GENES = ["BRCA1", "ESR1", "FOXA1", "GATA3", "MDM2", "TP53"]
SAMPLES = ["s1", "s2", "s3", "s4"]


def matrix(genes=GENES, samples=SAMPLES, seed=0):
    values = np.random.default_rng(seed).uniform(2, 12, (len(genes), len(samples))).round(2)
    return pd.DataFrame(values, pd.Index(genes, name="gene"), samples)


def tsv(*rows):
    """Rows whose cells are separated by " | "."""
    return "".join(row.replace(" | ", "\t") + "\n" for row in rows)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(sep="\t", na_rep="NA")
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def load(path, role=None, **choices):
    return load_study([Source(path, role, choices)], Context())


def said(study, words):
    return any(words in note for note in study.notes)


def answered(read, truth, **contents):
    """The study after each question has had its true answer, and the keys that were asked."""
    choices = {}
    while True:
        try:
            return read(choices, **contents), list(choices)
        except InputError as error:
            if not isinstance(error.__cause__, Question):
                raise
            key = re.search(r"--choose \w+\.(\w+)=", str(error))[1]
            assert key not in choices, error
            choices[key] = truth[key]
