"""The cases that have hurt users of similar tools."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from grn_dash.core.errors import InputError
from tests.data.files import GENES, matrix, said, tsv

PATHWAY = tsv("protein | TP53", "protein | MDM2", "protein | CDK1", "TP53 | MDM2 | -t>")
ALIASES = tsv(
    "symbol | alias_symbol | prev_symbol | entrez_id | ensembl_gene_id",
    "TP53 | p53 |  | 7157 | ENSG00000141510",
    "MDM2 | HDM2|SHARED |  | 4193 | ENSG00000135679",
    "CDK1 | SHARED|MDM2 | CDC2 | 983 | ENSG00000170312",
)


def test_a_transposed_matrix_is_settled_by_known_genes(read):
    values = matrix(["alpha", "beta", "gamma"], ["a", "b", "c", "d"])
    study = read(expression=values.T, pathway=tsv("alpha | beta | -t>"))
    assert_frame_equal(study.parts["expression"], values)
    assert said(study, "transposed")


def test_a_transposed_matrix_is_settled_by_known_samples(read):
    values = matrix(["alpha", "beta", "gamma"], ["a", "b", "c", "d"])
    study = read(expression=values.T, clinical=tsv("sample | group", "a | x", "b | y"))
    assert_frame_equal(study.parts["expression"], values)


def test_the_user_has_the_last_word_on_orientation(read):
    study = read({"expression.orientation": "columns"}, expression=matrix())
    assert list(study.parts["expression"].columns) == GENES


def test_of_duplicate_symbols_the_most_complete_and_then_the_highest_is_kept(read):
    study = read(
        expression=tsv(
            "gene | a | b | c", "TP53 | 9 | 9.5 | NA", "TP53 | 1 | 2 | 3", "TP53 | 4 | 5 | 6"
        )
    )
    assert study.parts["expression"].loc["TP53"].tolist() == [4, 5, 6]
    assert said(study, "highest mean: TP53")


@pytest.mark.parametrize(
    "names",
    [
        ["CDK1|983", "MDM2|4193", "TP53|7157"],
        ["ENSG00000170312.11", "ENSG00000135679.2", "ENSG00000141510"],
        ["983", "4193", "7157"],
        ["CDC2", "HDM2", "p53"],
        ["Cdk1", "Mdm2", "tp53"],
    ],
)
def test_other_names_for_genes_are_matched(read, names):
    study = read(expression=matrix(names), pathway=PATHWAY, aliases=ALIASES)
    assert_frame_equal(study.parts["expression"], matrix(["CDK1", "MDM2", "TP53"]))
    assert said(study, "3 of its 3 genes are measured")


def test_an_alias_of_two_genes_or_that_is_a_symbol_itself_is_not_used(read):
    study = read(expression=matrix(["MDM2", "SHARED", "TP53"]), pathway=PATHWAY, aliases=ALIASES)
    assert list(study.parts["expression"].index) == ["MDM2", "SHARED", "TP53"]


@pytest.mark.parametrize("date", ["2-Sep", "Mar-01", "2021-09-02", "02.09.2021", "9/2/2021"])
def test_a_gene_turned_into_a_date_is_reported_and_never_guessed(read, date):
    study = read(expression=matrix([date, "SEPT9", "TP53"]))
    assert list(study.parts["expression"].index) == ["SEPT9", "TP53"]
    assert any(date in note and "dates" in note for note in study.notes)


def test_the_two_entrez_ids_among_the_serial_dates_are_kept(read):
    study = read(expression=matrix(["43847", "43849", "43710", "7157"]))
    assert list(study.parts["expression"].index) == ["43847", "43849", "7157"]


def test_gc_is_a_gene_among_genes_and_annotation_among_samples(read):
    values = matrix(["GC", *GENES[3:]])
    transposed = read(expression=values.T.rename_axis("sample")).parts["expression"]
    assert set(transposed.index) == set(values.index)
    assert_frame_equal(read(expression=matrix().assign(GC=0.4)).parts["expression"], matrix())


def test_the_gene_na_and_the_sample_007_stay_as_written(read):
    values = matrix(["NA", "TP53"], ["007", "07", "7"])
    study = read(expression=values, clinical=tsv("sample | group", "007 | x", "7 | y"))
    assert_frame_equal(study.parts["expression"], values)
    assert study.parts["clinical"].labels("group").to_dict() == {"007": "x", "7": "y"}


def test_no_samples_in_common_is_refused_with_names_from_both_sides(read):
    with pytest.raises(InputError, match=r"no sample in common.*x1.*s1"):
        read(expression=matrix(), copy_number=matrix(samples=["x1", "x2"]))


def test_no_genes_in_common_is_refused_with_names_from_both_sides(read):
    with pytest.raises(InputError, match=r"no gene in common.*CDK1.*ENSDARG00000035559.*aliases"):
        read(expression=matrix(["ENSDARG00000035559"]), pathway=PATHWAY)


def test_barcodes_match_at_any_length_and_normal_tissue_is_never_the_tumour(read):
    names = ["TCGA-AA-0001-01A-11R", "TCGA-AA-0002-01A-11R", "TCGA-AA-0003-01A-11R"]
    copies = matrix(samples=["TCGA.AA.0001.01", "TCGA.AA.0002.01", "TCGA.AA.0003.11"]) / 20
    study = read(
        {"copy_number.normals": "keep"},
        expression=matrix(samples=names),
        copy_number=copies,
        clinical=tsv(
            "patient | os_days | os_event", "tcga-aa-0001 | 10 | 1", "TCGA-AA-0003 | 30 | 0"
        ),
    )
    assert list(study.parts["copy_number"].columns) == [*names[:2], "TCGA.AA.0003.11"]
    days = study.parts["clinical"].for_samples([*names, "TCGA.AA.0003.11"])["os_days"]
    np.testing.assert_array_equal(days, [10, np.nan, 30, np.nan])


def test_normal_tissue_is_left_out_unless_asked_for(read):
    values = matrix(samples=[f"TCGA-AA-000{n}-01" for n in range(3)] + ["TCGA-AA-0001-11"])
    study = read(expression=values)
    assert study.parts["expression"].shape[1] == 3
    assert said(study, "normal tissue: TCGA-AA-0001-11")
    assert read({"normals": "keep"}, expression=values).parts["expression"].shape[1] == 4


def test_a_patients_barcode_stands_for_the_primary_tumour(read):
    names = ["TCGA-AA-0001-06", "TCGA-AA-0001-01", "TCGA-AA-0002-01"]
    study = read(expression=matrix(samples=names), protein=matrix(samples=["TCGA-AA-0001"]))
    assert list(study.parts["protein"].columns) == ["TCGA-AA-0001-01"]


def test_several_samples_of_one_patient_share_that_patient(read):
    names = ["TCGA-AA-0001-01", "TCGA-AA-0001-06", "TCGA-AA-0002-01"]
    clinical = tsv("id | os_days | os_event", "TCGA-AA-0001 | 10 | 1", "TCGA-AA-0002 | 20 | 0")
    study = read(expression=matrix(samples=names), clinical=clinical)
    assert study.parts["clinical"].table["patient"].tolist() == [name[:12] for name in names]
    assert said(study, "one sample each from 1 patient with several: TCGA-AA-0001")


def test_constant_empty_and_mostly_missing_genes_are_left_out_and_counted(read):
    values = matrix()
    values.loc["BRCA1"], values.loc["ESR1"] = 0, 5
    values.loc["FOXA1"] = [1, np.nan, np.nan, np.nan]
    values.loc["GATA3"] = [0, 0, 0, 1]
    study = read(expression=values)
    assert list(study.parts["expression"].index) == ["GATA3", "MDM2", "TP53"]
    assert said(study, "2 genes with one value in all samples: BRCA1, ESR1")
    assert said(study, "1 gene missing in most samples: FOXA1")


def test_raw_counts_are_recognised_and_their_depth_removed(read):
    levels = np.random.default_rng(0).integers(1, 2000, 80)
    counts = pd.DataFrame(
        np.outer(levels, [1, 2, 4]), [f"ZNF{n}" for n in range(100, 180)], list("abc")
    )
    counts.loc["ZNF100"] = [100, 800, 400]
    study = read(expression=counts)
    normalised = study.parts["expression"]
    np.testing.assert_allclose(normalised.loc["ZNF100"], np.log2([201, 801, 201]))
    np.testing.assert_allclose(normalised["c"][1:], np.log2(2 * levels[1:] + 1))
    assert said(study, "Raw counts")


def test_the_meaning_of_censored_is_asked_and_then_counted(read):
    table = tsv("sample | days | censored", "a | 500 | 1", "b | 600 | 1", "c | 700 | 0")
    with pytest.raises(InputError, match=r"1 × 0, 2 × 1.*--choose clinical.event_value=VALUE"):
        read(clinical=table)
    study = read({"clinical.event_value": "0"}, clinical=table)
    assert study.parts["clinical"].table["os_event"].tolist() == [0, 0, 1]
    assert said(study, "1 event in 3 rows")


def test_missing_and_negative_survival_times_are_left_out_and_counted(read):
    rows = ["a | -3 | 1", "b | [Not Available] | 1", "c | 0 | 0", "d | 90 | 1"]
    study = read(clinical=tsv("sample | os_days | os_event", *rows))
    assert study.parts["clinical"].table["os_event"].dropna().to_dict() == {"c": 0, "d": 1}
    assert said(study, "left out 1 with no time or status and 1 with a negative time")


def test_each_oddity_of_a_pathway_has_one_rule(read):
    study = read(
        pathway=tsv(
            "abstract | A",
            "protein | A",
            'complex | "open dimer',
            'complex | 5" cap',
            "A | A | -a>",
            "A | B | -t>",
            "A | B | -t|",
            "A | B | -ap>",
            'A | "open dimer | component>',
            "B | whole | member>",
        )
    )
    pathway = study.parts["pathway"]
    assert dict(pathway.entities.to_numpy()) == {
        '"open dimer': "complex",
        '5" cap': "complex",
        "A": "protein",
        "B": "protein",
        "whole": "family",
    }
    assert pathway.edges.to_numpy().tolist() == [
        ["A", '"open dimer', "component>"],
        ["A", "B", "-a>"],
        ["A", "B", "-t>"],
        ["A", "B", "-t|"],
        ["B", "whole", "member>"],
    ]
    for words in (
        "1 self-loop",
        "1 pair listed with both",
        "two types",
        "2 undeclared",
        "quotes in 2",
    ):
        assert said(study, words)


@pytest.mark.parametrize("seed", range(3))
def test_reordered_rows_and_columns_give_the_same_matrix(read, seed):
    values = matrix([*GENES, "TP53", "TP53"])
    values.iloc[-2:] = [[20, 21, 22, 23], [23, 22, 21, 20]]
    shuffled = values.sample(frac=1, random_state=seed).sample(frac=1, random_state=seed, axis=1)
    expected = read(expression=values).parts["expression"]
    assert_frame_equal(read(expression=shuffled).parts["expression"], expected)
