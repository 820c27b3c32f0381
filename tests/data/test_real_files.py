# ruff: noqa: E501  (each file of the tables stays on one line)
"""Real files, against counts taken from them with nothing but the standard library."""

import csv
import gzip

import pytest

from grn_dash.data.inspection import inspect
from tests.data.files import load
from tests.real_data import REAL_DATA, needs_real_data

pytestmark = needs_real_data
ES = "formats/cbioportal/study_es_0"


def rows(name, delimiter="\t"):
    path = REAL_DATA / name
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        lines = [line for line in file if line.strip() and line[0] not in "#!"]
    return list(csv.reader(lines, delimiter=delimiter))


# The file, its header rows, its columns that are no samples, the column of genes, rows that are none.
@pytest.mark.parametrize(
    ("name", "headers", "annotations", "gene", "others"),
    [
        (f"{ES}/data_cna_log2.txt", 1, 2, 0, 0),
        (f"{ES}/data_expression_median.txt", 1, 2, 0, 0),
        (f"{ES}/data_expression_median_Zscores.txt", 1, 2, 0, 0),
        (f"{ES}/data_methylation_hm27.txt", 1, 2, 0, 0),
        ("formats/firehose/BRCA.medianexp.txt", 2, 1, 0, 0),
        ("formats/gct/testSet_rand1200.gct", 1, 2, 0, 2),
        ("formats/gdc/test_set_1.final.tsv.gz", 5, 8, 1, 0),
        ("formats/gdc/unc.edu.98937e70.rsem.genes.normalized_results", 1, 1, 0, 0),
        ("formats/geo/GSE20333_series_matrix.txt", 1, 1, 0, 0),
        ("formats/gistic/BRCA/all_thresholded.by_genes.txt", 1, 3, 0, 0),
        ("formats/paradigm/AgilentG4502A_07.mRNA.shared.tab", 1, 1, 0, 0),
        ("formats/r/SRP029880.raw_counts.tsv", 1, 2, 0, 0),
        ("formats/xena/KIRC_miRNA_HiSeq_gene.gz", 1, 1, 0, 0),
        ("cohorts/tcga_brca_chr17/methylation_probes.tsv.gz", 1, 1, 0, 0),
        ("timeseries/hpv_p53/mrna.tsv", 1, 1, 0, 0),
        ("timeseries/hpv_p53/copy_number.tsv", 1, 1, 0, 0),
    ],
)
def test_matrices(name, headers, annotations, gene, others):
    body, found = rows(name)[headers:], inspect(REAL_DATA / name)
    assert found["kind"] == "matrix"
    assert found["n_features"] == len({row[gene] for row in body}) - others
    assert found["n_samples"] == len(body[-1]) - annotations


@pytest.mark.parametrize(
    ("name", "status", "dead", "time"),
    [
        (f"{ES}/data_clinical_patients.txt", "OS_STATUS", "1:DECEASED", "OS_MONTHS"),
        (f"{ES}/data_clinical_samples.txt", "OS_STATUS", "1:DECEASED", "OS_MONTHS"),
        ("formats/cbioportal/lusc_tcga_pan_can_atlas_2018/data_clinical_patient.txt", "OS_STATUS", "1:DECEASED", "OS_MONTHS"),
        ("formats/xena/TCGA-BRCA.survival.tsv.gz", "_OS_IND", "1", "_OS"),
        ("formats/xena/TCGA-BRCA.GDC_phenotype.tsv.gz", "vital_status.diagnoses", "dead", "days_to_death.diagnoses"),
    ],
)  # fmt: skip
def test_clinical_tables(name, status, dead, time):
    header, *body = rows(name)
    records = [dict(zip(header, row, strict=False)) for row in body]
    events = sum(row.get(status) == dead and row[time][:1].isdigit() for row in records)
    found = inspect(REAL_DATA / name)
    assert (found["kind"], found["n_samples"], found["n_events"]) == ("clinical", len(body), events)


def test_long_and_segmented_copy_number():
    body, found = (
        rows(f"{ES}/data_cna_discrete.txt")[1:],
        inspect(REAL_DATA / ES / "data_cna_discrete.txt"),
    )
    assert [found["n_features"], found["n_samples"]] == [len({r[i] for r in body}) for i in (0, 2)]
    for name in (f"{ES}/data_cna_hg19.seg", "formats/cbioportal/acc_tcga/data_cna_hg19.seg"):
        body, found = rows(name)[1:], inspect(REAL_DATA / name)
        assert (found["n_segments"], found["n_samples"]) == (len(body), len({r[0] for r in body}))


def test_annotations():
    name = "formats/xena/illuminaMethyl27_hg38_GDC"
    assert inspect(REAL_DATA / name)["n_probes"] == len(rows(name))
    assert inspect(REAL_DATA / "timeseries/hpv_p53/cn_probes.tsv")["kind"] == "probe_map"
    assert inspect(REAL_DATA / "timeseries/hpv_p53/samples.tsv")["n_series"] == 4
    members = load(REAL_DATA / "formats/xlsx/ncomms3612-s2.xlsx").parts["gene_sets"].members
    assert members["gene_set"].value_counts().to_dict() == {
        "Immune141_UP": 141,
        "Stromal141_UP": 141,
    }


@pytest.mark.parametrize("pattern", ["superpathway.tab", "global_v2*", "nci_pid/PID*"])
def test_paradigm_pathways(pattern):
    paths = sorted((REAL_DATA / "pathways").glob(pattern))
    lines = [row for path in paths for row in rows(path)]
    steps = {(*r[:2], r[2].replace("-ap", "-a")) for r in lines if len(r) == 3 and r[0] != r[1]}
    pathway = load(paths[0] if len(paths) == 1 else paths[0].parent).parts["pathway"]
    assert set(pathway.entities["name"]) == {row[1] for row in lines if len(row) == 2}
    assert len(pathway.edges) == len(steps)


def test_signed_pathways():
    def pairs(name):
        edges = load(REAL_DATA / "pathways" / name).parts["pathway"].edges
        return set(zip(edges["parent"], edges["child"], strict=True))

    for name, signed in [
        ("SignedPC-v12.sif.gz", ("-expression", "-gtpase")),
        ("omnipath_carnival.tsv", "1"),
    ]:
        body = rows(f"pathways/{name}")
        assert pairs(name) == {(r[0], r[2]) for r in body if r[1].endswith(signed) and r[0] != r[2]}
    body = rows("pathways/signor_sample.csv", ";")
    assert pairs("signor_sample.csv") == {
        (r[0], r[4]) for r in body if "regulates" in r[8] and r[0] != r[4]
    }


def test_known_networks_and_gene_lists():
    for path in [*(REAL_DATA / "gold").rglob("*.*"), *(REAL_DATA / "timeseries").rglob("*gold*")]:
        body, found = rows(path, "," if path.suffix == ".csv" else "\t"), inspect(path)
        if path.suffix == ".txt":
            assert (found["kind"], found["n_features"]) == ("genes", len(body))
        else:
            present = [r for r in body if r[0] not in ("source", "regulator") and r[2:] != ["0"]]
            assert (found["kind"], found["n_edges"]) == (
                "network",
                len({(*r[:2],) for r in present}),
            )


def test_time_series():
    folder = REAL_DATA / "timeseries"
    for path in [
        *folder.glob("dream4/*timeseries*"),
        *folder.glob("irma_s*"),
        folder / "tcell_34.tsv",
    ]:
        (header, *body), found = rows(path), inspect(path)
        by = header.index("replicate") if "replicate" in header else None
        assert found["n_samples"] == len(body)
        assert found["n_features"] == len(header) - (1 if by is None else 2)
        assert found["n_series"] == (1 if by is None else len({row[by] for row in body}))
    values = load(folder / "a549_dexamethasone").parts["series"].values
    assert values.shape == (48, 2768)
    assert list(values.loc["rep2"].index) == [0, 0.5, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12]
