# ruff: noqa: E501  (each file of the tables stays on one line)
"""Damaged files give a sound study or a plain refusal, and nothing else."""

import gzip
import random
import re

import numpy as np
import pandas as pd
import pytest

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data.inspection import review
from grn_dash.data.model import Clinical, TimeSeries
from grn_dash.data.overview import overview_of
from grn_dash.data.roles import ROLES
from grn_dash.data.study import Source
from grn_dash.workspace.parts import write_part
from tests.data.files import matrix, tsv, write

MATRIX = matrix().to_csv(sep="\t")
SEEDS = [
    ("expression", MATRIX),
    ("expression", (2 ** matrix()).round().T.to_csv()),
    ("expression", "#1.3\n2\t2\t1\t1\n" + tsv("id | about | s1 | s2", "dose | na | 1 | 2", "TP53 | x | 1 | 2", "MYC | y | 4 | 3")),
    ("expression", tsv("!Sample_title | 0h | 1h | 2h", "!Sample_geo_accession | s1 | s2 | s3", "!Sample_characteristics_ch1 | time: 0 | time: 1 | time: 2", "ID_REF | s1 | s2 | s3", "TP53 | 1 | 2 | 3")),
    ("expression", tsv("TP53 | 12", "MYC | 40", "__no_feature | 3")),
    ("copy_number", tsv("Hugo_Symbol | Entrez_Gene_Id | Sample_Id | Value", "TP53 | 7157 | s1 | 1", "TP53 | 7157 | s2 | -2")),
    ("copy_number", tsv("ID | chrom | loc.start | loc.end | seg.mean", "s1 | 1 | 1 | 90 | 0.3", "s2 | 1 | 1 | 90 | -1")),
    ("methylation", tsv("probe | s1 | s2 | s3", "cg00000001 | 0.1 | 0.2 | 0.9", "cg00000002 | 0.5 | NA | 0.4")),
    ("probe_map", tsv("#id | gene", "cg00000001 | TP53,MDM2", "cg00000002 | .")),
    ("gene_coordinates", tsv("gene | chrom | start | end", "TP53 | chr1 | 5 | 50", "MYC | chr1 | 60 | 70")),
    ("aliases", tsv("symbol | prev_symbol | entrez_id", "TP53 | P53 | 7157", "MYC |  | 4609")),
    ("clinical", tsv("sample | patient | os_months | os_status | grade", "s1 | p | 3.5 | 1:DECEASED | 2", "s2 | q | 7 | 0:LIVING | x")),
    ("clinical", tsv("id | vital_status | days_to_death | days_to_last_followup", "s1 | Dead | 9 | ", "s3 | Alive |  | 20")),
    ("series", tsv("series | time | TP53 | MYC", "a | 0 | 1 | 2", "a | 1 | 3 | 1", "b | 0 | 2 | 2", "b | 2h | 5 | 4")),
    ("series", tsv("gene | t0_a | t1_a | t2_a", "TP53 | 1 | 2 | 3", "MYC | 4 | 2 | 1")),
    ("samples", tsv("sample | replicate | time", "s1 | 1 | 0", "s2 | 1 | 1", "s3 | 2 | 0", "s4 | 2 | 1")),
    ("pathway", tsv("protein | TP53", "complex | X", "TP53 | MDM2 | -t>", "MDM2 | X | component>")),
    ("pathway", "ENTITYA;TYPEA;ENTITYB;TYPEB;EFFECT\nTP53;protein;MDM2;protein;up-regulates\n"),
    ("gold", "source,target,weight\nTP53,MDM2,1\nESR1,GATA3,-1\n"),
    ("gold", tsv("TP53 | MDM2 | 1", "MDM2 | TP53 | 0")),
    ("gene_sets", tsv("one | x | TP53 | MDM2 | BAX | ATM", "two | y | MYC | MAX | ESR1")),
    ("genes", "TP53\nMDM2\n"),
]  # fmt: skip
SCRAPS = [
    "",
    "",
    "\t",
    "\n",
    ",",
    ";",
    " ",
    '"',
    "#",
    "NA",
    "0",
    "-1",
    "1e999",
    "1,5",
    "²",
    "{x}",
    "|",
]
SCRAPS += [
    "time",
    "gene",
    "sample",
    "patient",
    "value",
    "os_event",
    "s1",
    "TP53",
    "TCGA-AA-0001-11",
]


def damaged(text, random):
    for _ in range(random.randint(0, 3)):
        pieces = re.split(random.choice([r"([\t\n,;])", r"(?<=\n)"]), text)
        here, there = random.randrange(len(pieces)), random.randrange(len(pieces))
        pieces[here] = random.choice([random.choice(SCRAPS), pieces[there], pieces[here] * 2, ""])
        text = "".join(pieces)
    content = text.encode()
    if random.random() < 0.1:
        content = gzip.compress(content, mtime=0)
    return content[: random.randrange(len(content) + 1)] if random.random() < 0.1 else content


def read_damaged(seed, folder):
    chance = random.Random(seed)
    sources = []
    for index, (role, text) in enumerate(chance.sample(SEEDS, 4)):
        given = chance.choice([role, role, None, None, chance.choice(list(ROLES))])
        sources.append(Source(write(folder / f"{index}.txt", damaged(text, chance)), given))
    study, _ = review(sources, Context())
    overview_of(study)
    for role, part in study.parts.items():
        write_part(part, folder / role)
        if isinstance(part, TimeSeries):
            part = part.values
        if isinstance(part, pd.DataFrame):
            assert part.index.is_unique and part.columns.is_unique and part.size
            assert not np.isinf(part.to_numpy()).any()
        elif isinstance(part, Clinical):
            assert part.table.index.is_unique and part.table.columns.is_unique
            for name in part.endpoints:
                assert set(part.table[f"{name}_event"].dropna()) <= {0, 1}


@pytest.mark.parametrize(
    ("role", "content", "reason"),
    [
        ("copy_number", tsv("gene | sample | value", "TP53 | s1 | NA"), "Every value is missing"),
        ("copy_number", tsv("gene | sample | value", "TP53 |  | 1"), "No row is named"),
        ("series", tsv("series | time | TP53", "a |  | 1", "a | NA | 2"), "holds no times"),
    ],
)
def test_what_fuzzing_found(read, role, content, reason):
    with pytest.raises(InputError, match=reason):
        read(**{role: content})


@pytest.mark.parametrize("seed", range(20))
def test_damaged_files(tmp_path, seed):
    read_damaged(seed, tmp_path)
