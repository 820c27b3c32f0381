"""Simulated files, laid out as common tools and portals write them."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from grn_dash.core.errors import InputError
from tests.data.files import GENES, SAMPLES, load, matrix, said, tsv, write

CLEAN = matrix()
GROUPS = tsv("sample | group", "s1 | a", "s2 | a", "s3 | b", "s4 | b")
LEVELS = pd.Series(
    np.arange(1, 81) ** 2, pd.Index([f"ZNF{n}" for n in range(100, 180)], name="gene")
)
COUNTS = pd.DataFrame(dict(zip(SAMPLES, [LEVELS, 2 * LEVELS, 4 * LEVELS, 2 * LEVELS], strict=True)))
NORMALISED = pd.DataFrame({sample: np.log2(2 * LEVELS + 1) for sample in SAMPLES})


def expression(path):
    return load(path).parts["expression"]


@pytest.mark.parametrize(
    "form",
    ["/data/bams/{}.sorted.bam", "star/{}/Aligned.sortedByCoord.out.bam", "{}Aligned.out.bam"],
)
def test_featurecounts(tmp_path, form):
    places = {"Chr": "chr1;chr1", "Start": "11;40", "End": "30;90", "Strand": "+;+", "Length": 71}
    table = pd.DataFrame(places, COUNTS.index).join(COUNTS.rename(columns=form.format))
    program = '# Program:featureCounts v2.0.1; Command:"featureCounts" "-a" "genes.gtf"\n'
    write(tmp_path / "fc.txt", program + table.to_csv(sep="\t", index_label="Geneid"))
    write(tmp_path / "fc.txt.summary", tsv("Status | a | b", "Assigned | 5 | 6"))
    write(tmp_path / "groups.tsv", GROUPS)
    parts = load(tmp_path).parts
    np.testing.assert_allclose(parts["expression"], NORMALISED)
    assert parts["clinical"].labels("group")[form.format("s3")] == "b"


@pytest.mark.parametrize("header", ["TXNAME,GENEID\n", ""])
def test_salmons_transcripts_are_summed(tmp_path, header):
    for sample, (first, second, third) in {"s1": (60.5, 2.5, 7), "s2": (100, 27, 15)}.items():
        rows = (
            f"ENST{i:011}.3 | 900 | 750.5 | 1.5 | {n}" for i, n in enumerate((first, second, third))
        )
        write(
            tmp_path / sample / "quant.sf",
            tsv("Name | Length | EffectiveLength | TPM | NumReads", *rows),
        )
        write(
            tmp_path / sample / "aux_info/ambig_info.tsv", tsv("UniqueCount | AmbigCount", "1 | 2")
        )
    assert said(load(tmp_path), "Rows are transcripts")
    genes = "".join(f"ENST{i:011},{gene}\n" for i, gene in enumerate(["TP53", "TP53", "MYC"]))
    write(tmp_path / "tx2gene.csv", header + genes)
    assert expression(tmp_path).to_dict() == {
        "s1": {"MYC": 3, "TP53": 6},
        "s2": {"MYC": 4, "TP53": 7},
    }


def test_rsems_genes_are_preferred_to_its_isoforms(tmp_path):
    columns = "length | effective_length | expected_count | TPM | FPKM"
    for sample, count in {"s1": 63, "s2": 127}.items():
        gene, transcript, values = "TP53", "ENST00000269305", f"9 | 8 | {count}.00 | 1.5 | 2.5"
        write(
            tmp_path / f"{sample}.genes.results",
            tsv(f"gene_id | transcript_id(s) | {columns}", f"{gene} | {transcript} | {values}"),
        )
        write(
            tmp_path / f"{sample}.isoforms.results",
            tsv(f"transcript_id | gene_id | {columns}", f"{transcript} | {gene} | {values}"),
        )
    assert expression(tmp_path).to_dict() == {"s1": {"TP53": 6}, "s2": {"TP53": 7}}


def test_fractional_counts_lose_their_depth_whatever_the_file_is_called(tmp_path):
    for name in ("salmon.merged.gene_counts.tsv", "Merged_quants.txt", "normalized_counts.tsv"):
        found = expression(write(tmp_path / name, COUNTS * 1.013))
        np.testing.assert_allclose(found, np.log2((2**NORMALISED - 1) * 1.013 + 1))
    as_given = load(tmp_path / name, units="linear").parts["expression"]
    np.testing.assert_allclose(as_given, np.log2(COUNTS * 1.013 + 1))


def test_xenas_logged_counts_lose_their_depth(read):
    counts = pd.DataFrame(
        np.random.default_rng(0).poisson([5, 10, 20, 40], (80, 4)), LEVELS.index, SAMPLES
    )
    logged = read(expression=np.log2(counts + 1).round(4)).parts["expression"]
    assert_frame_equal(logged, read(expression=counts).parts["expression"], atol=1e-3)
    assert np.ptp(logged.median()) < 0.3


def test_a_few_values_below_zero_do_not_make_linear_values_logs(read):
    linear = 2**CLEAN - 1
    linear.iloc[0, 0] = -0.7
    assert read(expression=linear).parts["expression"].iloc[0].tolist() == pytest.approx(
        [0, *CLEAN.iloc[0, 1:]]
    )


def test_counts_are_taken_from_beside_fpkm(read):
    table = (COUNTS / 7).add_suffix("_fpkm").join(COUNTS.add_suffix("_count"))
    parts = read(expression=table, clinical=GROUPS).parts
    np.testing.assert_allclose(parts["expression"], NORMALISED)
    assert parts["clinical"].labels("group")["s3_count"] == "b"


@pytest.mark.parametrize(
    "columns",
    [
        "baseMean log2FoldChange lfcSE stat pvalue padj",
        "logFC AveExpr t P.Value adj.P.Val B",
        "logFC logCPM F PValue FDR",
    ],
)
def test_statistics_of_deseq2_limma_and_edger_are_no_samples(tmp_path, columns):
    statistics = matrix(samples=columns.split())
    path = write(tmp_path / "results.csv", statistics.rename_axis(None).to_csv())
    with pytest.raises(InputError, match="differential-expression"):
        load(path, "expression")
    assert_frame_equal(expression(write(path, statistics.join(CLEAN))), CLEAN)


def test_a_spreadsheets_summary_columns_and_failed_look_ups_are_left_out(read):
    table = CLEAN.assign(Mean=CLEAN.mean(axis=1), SD=1.5, Total=30)
    table.loc["#N/A"] = table.loc["44621"] = range(7)
    study = read(expression=table)
    assert_frame_equal(study.parts["expression"], CLEAN)
    assert said(study, "Mean, SD, Total") and said(study, "without a name") and said(study, "44621")


def test_patients_numbered_with_a_hash_are_no_comments(read):
    clinical = read(clinical=tsv("id | group", "#1 | a", "# a remark", "#2 | b")).parts["clinical"]
    assert clinical.labels("group").to_dict() == {"#1": "a", "#2": "b"}


@pytest.mark.parametrize(
    "name", ["TGF-beta.tsv", "wgcna_input.tsv", "whole_genome.tsv", "methylation_study_mRNA.tsv"]
)
def test_a_files_name_does_not_outweigh_its_values(tmp_path, name):
    assert list(load(write(tmp_path / name, CLEAN)).parts) == ["expression"]


def test_calls_stay_calls_above_a_row_of_totals(tmp_path):
    calls = (CLEAN.round() % 5 - 2).to_csv(sep="\t") + tsv("Total | 7 | -4 | 3 | 5")
    assert list(load(write(tmp_path / "table.tsv", calls)).parts) == ["copy_number"]


@pytest.mark.parametrize("columns", [("futime", "fustat"), ("time", "event"), ("OS.time", "OS")])
def test_survival_beside_the_genes_is_a_clinical_table(tmp_path, columns):
    outcomes = pd.DataFrame(
        dict(zip(columns, ([1900, 40, 70, 5], [1, 0, 0, 1]), strict=True)), SAMPLES
    )
    parts = load(write(tmp_path / "table.tsv", outcomes.join(CLEAN.T).rename_axis("id"))).parts
    assert_frame_equal(parts["expression"], CLEAN)
    assert parts["clinical"].table["os_days"].tolist() == [1900, 40, 70, 5]


def test_a_row_of_groups_under_the_header_is_a_clinical_table(read):
    header, body = CLEAN.to_csv(sep="\t").split("\n", 1)
    parts = read(expression=tsv(header, "Group | a | a | b | b") + body).parts
    assert_frame_equal(parts["expression"], CLEAN)
    assert parts["clinical"].labels("Group").tolist() == list("aabb")


def test_a_workbook_holds_a_whole_study(tmp_path):
    with pd.ExcelWriter(tmp_path / "study.xlsx", engine="xlsxwriter") as writer:
        pd.DataFrame({"sample": SAMPLES, "group": list("aabb")}).to_excel(writer, sheet_name="S1")
        CLEAN.to_excel(writer, sheet_name="RNA")
        (CLEAN / 10 - 1).to_excel(writer, sheet_name="CNV")
    parts = load(tmp_path / "study.xlsx").parts
    assert_frame_equal(parts["expression"], CLEAN)
    assert_frame_equal(parts["copy_number"], CLEAN / 10 - 1)
    assert parts["clinical"].labels("group").tolist() == list("aabb")


def test_geos_sequencing_series_has_its_values_in_other_files(tmp_path):
    series = tsv(
        '!Sample_title | "liver 1" | "liver 2"',
        '!Sample_geo_accession | "GSM11" | "GSM12"',
        '!Sample_characteristics_ch1 | "stage: I" | "stage: II"',
        "!series_matrix_table_begin",
        '"ID_REF" | "GSM11" | "GSM12"',
        "!series_matrix_table_end",
    )
    write(tmp_path / "GSE1_series_matrix.txt", series)
    write(tmp_path / "GSM11_a_counts.txt", tsv("TP53 | 63", "MYC | 7"))
    write(tmp_path / "GSM12_b_counts.txt", tsv("TP53 | 127", "MYC | 15"))
    stages = load(tmp_path).parts["clinical"].labels("stage")
    assert stages.to_dict() == {"GSM11_a_counts": "I", "GSM12_b_counts": "II"}


def test_the_gdcs_clinical_table(read):
    table = tsv(
        "cases.case_id | cases.submitter_id | demographic.days_to_death | demographic.vital_status"
        " | diagnoses.days_to_last_follow_up | treatments.treatment_type",
        "u1 | TARGET-30-PAAAAA | 300 | Dead | '-- | Radiation",
        "u1 | TARGET-30-PAAAAA | 300 | Dead | '-- | Surgery",
        "u2 | TARGET-30-PAAAAB | '-- | Alive | 812.0 | Surgery",
    )
    names = ["TARGET-30-PAAAAA-01A", "TARGET-30-PAAAAB-01A"]
    clinical = read(expression=matrix(samples=names), clinical=table).parts["clinical"]
    assert clinical.table[["os_days", "os_event"]].to_numpy().tolist() == [[300, 1], [812, 0]]


@pytest.mark.parametrize("free", ["Recurrence-free", "No recurrence", "relapse free"])
def test_freedom_from_recurrence_is_no_recurrence(read, free):
    table = tsv("id | rfs_days | rfs_status", "a | 9 | Recurrence", f"b | 20 | {free}")
    assert read(clinical=table).parts["clinical"].table["rfs_event"].tolist() == [1, 0]


def test_positions_may_have_thousands_marks(read):
    study = read(
        copy_number=tsv("ID | chrom | start | end | seg.mean", "a | 1 | 1,000 | 9,000 | 0.3"),
        gene_coordinates=tsv("gene | chrom | start | end", "TP53 | 1 | 2000 | 3000"),
    )
    assert study.parts["copy_number"].to_dict() == {"a": {"TP53": 0.3}}


def test_a_weight_that_is_no_number_is_not_taken_as_unsigned(read):
    with pytest.raises(InputError, match=r"Line 3.*\(1\)"):
        read(gold="source,target,weight\nA,B,1\nA,C,(1)\n")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        (
            "data_cna.txt",
            "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n",
            "LFS",
        ),
        ("a.txt", tsv("Hugo_Symbol | Variant_Classification", f"{GENES[0]} | Silent"), "mutations"),
        ("mutation_matrix.tsv", CLEAN, "mutations"),
        ("meta_study.txt", "type_of_cancer: x\ncancer_study_identifier: y\n", "cBioPortal"),
        (
            "notes.txt",
            "we took the tumours from two wards\nask me first\na b c d e\n",
            "recognised",
        ),
    ],
)
def test_other_familiar_files_are_refused_with_the_true_reason(tmp_path, name, content, reason):
    with pytest.raises(InputError, match=reason):
        load(write(tmp_path / name, content))


def test_firehoses_methylation_names_its_own_genes(read):
    content = tsv(
        "Hybridization REF" + " | a" * 3 + " | b" * 3,
        "Composite Element REF" + " | Beta_value | Gene_Symbol | Chromosome" * 2,
        "cg00000001 | 0.1 | TP53 | 17 | 0.3 | TP53 | 17",
        "cg00000002 | 0.5 | MYC | 8 | 0.9 | MYC | 8",
    )
    assert read(methylation=content).parts["methylation"]["b"].to_dict() == {
        "MYC": 0.9,
        "TP53": 0.3,
    }


@pytest.mark.parametrize("form", ["MSTRG.12|{}", "{}_ENSG00000141510.4"])
def test_symbols_are_cut_from_a_pipelines_names(read, form):
    assert_frame_equal(read(expression=CLEAN.rename(form.format)).parts["expression"], CLEAN)
