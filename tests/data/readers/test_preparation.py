"""Methylation probes and copy-number segments, turned into genes."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from grn_dash.core.errors import InputError
from grn_dash.data.readers import text
from tests.data.files import GENES, load, matrix, tsv, write

SAMPLES = [f"s{n:02}" for n in range(20)]
EXPRESSION = matrix(samples=SAMPLES)
PROBES = matrix([f"cg{n:08}" for n in range(40)], SAMPLES, seed=1).rename_axis("probe") / 12
PROBES = PROBES.mask(np.random.default_rng(2).random(PROBES.shape) < 0.1)
GENE_OF = dict(zip(PROBES.index, [*GENES, "UNMEASURED", "."] * 5, strict=True))
PROBE_MAP = tsv("#id | gene", *(f"{probe} | {gene}" for probe, gene in GENE_OF.items()))


def best_by_pandas():
    rows = {}
    for gene in [*GENES, "UNMEASURED"]:
        own = PROBES.loc[[probe for probe in GENE_OF if GENE_OF[probe] == gene]]
        merit = own.var(axis=1, ddof=0)
        if gene in GENES:
            merit = own.corrwith(EXPRESSION.loc[gene], axis=1).abs()
        rows[gene] = own.loc[merit.idxmax()]
    return pd.DataFrame(rows).T.rename_axis("gene")


@pytest.mark.parametrize("probes", [PROBES, PROBES.iloc[::-1, ::-1], PROBES.T])
def test_each_gene_keeps_the_probe_most_correlated_with_its_expression(read, monkeypatch, probes):
    monkeypatch.setattr(text, "BATCH_CHARACTERS", 1000)
    study = read(expression=EXPRESSION, methylation=probes, probe_map=PROBE_MAP)
    assert_frame_equal(study.parts["methylation"], best_by_pandas())


def test_cbioportal_names_each_probes_gene_beside_it(read):
    probes = PROBES.rename_axis("ENTITY_STABLE_ID")
    probes.insert(0, "NAME", probes.index.map(GENE_OF))
    study = read(expression=EXPRESSION, methylation=probes)
    assert_frame_equal(study.parts["methylation"], best_by_pandas())


def test_files_of_one_sample_all_give_the_same_probe(tmp_path):
    for sample in SAMPLES:
        content = PROBES[sample].to_csv(sep="\t", header=False, na_rep="NA")
        write(tmp_path / f"{sample}.level3betas.txt", content)
    write(tmp_path / "expression.tsv", EXPRESSION)
    write(tmp_path / "map.tsv", PROBE_MAP)
    assert_frame_equal(load(tmp_path).parts["methylation"], best_by_pandas())


def test_a_probe_of_two_genes_serves_both(read):
    study = read(methylation=PROBES[:1], probe_map=tsv("probe | gene", "cg00000000 | A,B"))
    assert list(study.parts["methylation"].index) == ["A", "B"]


def test_probes_without_a_map_are_refused(read):
    with pytest.raises(InputError, match="--probe-map"):
        read(methylation=PROBES)


SEGMENTS = tsv(
    "ID | chrom | loc.start | loc.end | num.mark | seg.mean",
    "a | 1 | 1 | 100 | 9 | 0.3",
    "a | 1 | 101 | 500 | 9 | -0.9",
    "a | 23 | 1 | 500 | 9 | 0.1",
    "b | 1E+00 | 1 | 500 | 9 | 0.7",
)
COORDINATES = tsv(
    "gene | chrom | start | end",
    "INSIDE | chr1 | 10 | 30",
    "ACROSS | chr1 | 71 | 110",
    "BEYOND | chr1 | 600 | 700",
    "ON_X | chrX | 5 | 6",
)


def test_a_gene_takes_its_segments_value_or_their_mean_by_length(read):
    copies = read(copy_number=SEGMENTS, gene_coordinates=COORDINATES).parts["copy_number"]
    assert list(copies.index) == ["ACROSS", "INSIDE", "ON_X"]
    np.testing.assert_allclose(copies, [[0, 0.7], [0.3, 0.7], [0.1, np.nan]], atol=1e-12)
    assert copies.loc["INSIDE", "a"] == 0.3


def test_segments_without_coordinates_are_refused(read):
    with pytest.raises(InputError, match="--gene-coordinates"):
        read(copy_number=SEGMENTS)
