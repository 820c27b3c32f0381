"""Several files for one layer."""

import itertools

import pytest
from pandas.testing import assert_frame_equal

from grn_dash.core.errors import InputError
from tests.data.files import load, matrix, tsv, write


def test_files_of_the_same_genes_and_other_samples_are_joined(tmp_path):
    write(tmp_path / "treated.tsv", matrix()[["s1", "s3"]])
    write(tmp_path / "control.tsv", matrix()[["s2", "s4"]])
    assert_frame_equal(load(tmp_path).parts["expression"], matrix())
    write(tmp_path / "control.tsv", 2 ** matrix()[["s2", "s4"]])
    with pytest.raises(InputError, match="only some hold logs"):
        load(tmp_path)


def test_a_file_of_segments_for_each_sample(tmp_path):
    header = "GDC_Aliquot | Chromosome | Start | End | Num_Probes | Segment_Mean"
    for sample, value in {"a": 0.3, "b": -0.5}.items():
        write(tmp_path / f"{sample}.seg.txt", tsv(header, f"{sample} | 1 | 1 | 9000 | 5 | {value}"))
    write(tmp_path / "genes.bed", tsv("chr1 | 10 | 3000 | TP53 | 0 | +"))
    assert load(tmp_path).parts["copy_number"].loc["TP53"].to_dict() == {"a": 0.3, "b": -0.5}


@pytest.mark.parametrize(
    ("role", "header", "row", "values"),
    [
        (
            "copy_number",
            "gene_id | gene_name | chromosome | start | end | copy_number | min_copy_number",
            "ENSG00000141510.3 | TP53 | chr1 | 1 | 900 | {} | 2",
            {4: 1, 2: 0},
        ),
        (
            "expression",
            "Gene ID | Gene Name | Reference | Strand | Start | End | Coverage | FPKM | TPM",
            "STRG.1 | TP53 | chr1 | + | 1 | 900 | 3.2 | 9.5 | {}",
            {63: 6, 127: 7},
        ),
        (
            "expression",
            "tracking_id | gene_short_name | locus | FPKM | FPKM_conf_lo | FPKM_status",
            "X1 | TP53 | chr1:1-2 | {} | 1.5 | OK",
            {63: 6, 127: 7},
        ),
    ],
    ids=["GDC", "StringTie", "Cufflinks"],
)
def test_a_file_of_genes_for_each_sample(tmp_path, role, header, row, values):
    for sample, value in zip("ab", values, strict=True):
        write(tmp_path / f"{sample}.tsv", tsv(header, row.format(value)))
    assert load(tmp_path).parts[role].loc["TP53"].tolist() == list(values.values())


def test_of_rivals_measurements_beat_calls_and_then_more_samples_win(tmp_path):
    wide = matrix(samples=[f"s{n}" for n in range(1, 8)])
    files = {
        "data_mrna_outliers.txt": wide.round() % 3 - 1,
        "data_mrna_agilent_microarray.txt": matrix(),
        "data_methylation_hm27.txt": matrix() / 12,
        "data_methylation_hm450.txt": wide / 12,
        "data_cna_gistic_results.txt": matrix().round() % 3 - 1,
        "data_cna.txt": wide / 12 - 0.5,
    }
    for name, table in files.items():
        write(tmp_path / name, table)
    assert load(tmp_path).sources == {
        "expression": ["data_mrna_agilent_microarray.txt"],
        "methylation": ["data_methylation_hm450.txt"],
        "copy_number": ["data_cna_gistic_results.txt"],
    }


@pytest.mark.parametrize("names", list(itertools.permutations(["a", "mrna", "zscores_mirna"])))
def test_rivals_are_ranked_by_what_they_hold_under_any_names(tmp_path, names):
    levels = matrix(samples=[f"s{n}" for n in range(12)])
    more = matrix(samples=[f"s{n}" for n in range(14)])
    scores = more.sub(more.mean(axis=1), axis=0).div(more.std(axis=1), axis=0)
    small_rnas = more.set_axis([f"hsa-mir-{n}" for n in range(len(more))])
    for name, table in zip(names, (levels, scores, small_rnas), strict=True):
        write(tmp_path / f"{name}.tsv", table)
    assert load(tmp_path).sources["expression"] == [f"{names[0]}.tsv"]
