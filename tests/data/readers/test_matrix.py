# ruff: noqa: E501  (each file of the tables stays on one line)
import gzip
import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from grn_dash.core.errors import InputError
from grn_dash.data.readers import text
from tests.data.files import GENES, SAMPLES, load, matrix, said, tsv, write

CLEAN = matrix()
TSV = CLEAN.to_csv(sep="\t")
HEADER, *ROWS = TSV.splitlines(keepends=True)
BODY = "".join(ROWS)


def annotated(**columns):
    return pd.concat([pd.DataFrame(columns, CLEAN.index), CLEAN], axis=1)


def workbook(**sheets):
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="xlsxwriter") as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, startrow=2, startcol=1)
    return content.getvalue()


FORMS = {
    "csv": CLEAN.to_csv(),
    "semicolons and decimal commas": CLEAN.to_csv(sep=";", decimal=","),
    "quoted decimal commas": CLEAN.to_csv(decimal=","),
    "spaces, as R's write.table": CLEAN.to_csv(sep=" ", quoting=2, index_label=False),
    "R's short header": HEADER.removeprefix("gene\t") + BODY,
    "empty corner": HEADER.removeprefix("gene") + BODY,
    "numbered rows": CLEAN.reset_index().to_csv(),
    "gzip": gzip.compress(TSV.encode()),
    "utf-16": TSV.encode("utf-16"),
    "byte-order mark and CRLF": TSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "cp1252 title": ("Données d'expression, série 2\n\n" + TSV).encode("cp1252"),
    "trailing tabs": TSV.replace("\n", "\t\t\n"),
    "footnote and totals": TSV + "Total\t1\t2\t3\t4\n\nValues are log2 RSEM\n",
    "commented header": "# made by a script\n#" + TSV,
    "xlsx after a cover sheet": workbook(about=pd.DataFrame({"a": ["Table S1 of a paper"]}), data=CLEAN),
    "parquet": CLEAN.to_parquet(),
    "transposed": CLEAN.T.to_csv(),
    "xena": TSV.replace("gene", "sample", 1),
    "firehose": "Hybridization REF" + HEADER[4:] + "Composite Element REF" + "\tsignal" * 4 + "\n" + BODY,
    "annotated": annotated(**{"Locus ID": range(6), "Band": "1p36"}).to_csv(sep="\t"),
    "width last": CLEAN.assign(width=1234).to_csv(),
    "ids beside symbols": annotated(symbol=GENES).set_axis([f"ENSG{n:011}" for n in range(6)]).to_csv(),
    "gct 1.2": "#1.2\n6\t4\n" + annotated(Description="na").to_csv(sep="\t", index_label="NAME"),
    "gct 1.3": "#1.3\n6\t4\t1\t1\nid\tscore" + HEADER[4:] + "dose\t-666\t1\t1\t2\t2\n"
    + annotated(score=0.5).to_csv(sep="\t", header=False),
    "geo": '!Series_title\t"A "study"\n!series_matrix_table_begin\n'
    + CLEAN.to_csv(sep="\t", quoting=2, index_label="ID_REF") + "!series_matrix_table_end\n",
    "long": CLEAN.reset_index().melt("gene", var_name="sample").to_csv(index=False),
}  # fmt: skip


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_recognised_and_gives_the_same_matrix(tmp_path, form):
    assert_frame_equal(load(write(tmp_path / "file", FORMS[form])).parts["expression"], CLEAN)


@pytest.mark.parametrize("frame", [CLEAN, CLEAN.T, CLEAN.reset_index()[::-1], CLEAN.astype(str)])
def test_a_dataframe_is_read_as_its_file_would_be(frame):
    before = frame.copy()
    assert_frame_equal(load(frame, "expression").parts["expression"], CLEAN)
    assert_frame_equal(frame, before)


def test_batches_do_not_change_what_is_read(read, monkeypatch):
    monkeypatch.setattr(text, "BATCH_CHARACTERS", 30)
    assert_frame_equal(read(expression=FORMS["footnote and totals"]).parts["expression"], CLEAN)
    with pytest.raises(InputError, match="Line 8, column “s2”"):
        read(expression=TSV + tsv("MYC | 1 | high | 3 | 4"))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "empty"),
        (HEADER, "no rows"),
        (BODY, "Add a header"),
        (TSV + "MYC\t1\t2", "Line 8 has 3 cells where the header has 5.*cut short"),
        (TSV + "MYC\t1\t2\t3\t4\t5\n", "Line 8 has 6 cells"),
        (CLEAN.to_csv(index=False), "first column holds measurements"),
        (gzip.compress(TSV.encode())[:-20], "cut short"),
        (bytes(range(256)) * 4, "not a text file"),
    ],
)
def test_a_broken_matrix_is_refused_with_the_reason(read, content, reason):
    with pytest.raises(InputError, match=f"expression.tsv: .*{reason}"):
        read(expression=content)


@pytest.mark.parametrize("mark", [",", ".", " "])
def test_thousands_are_told_from_decimals(read, mark):
    rows = ["TP53 | 1,234 | 567 | 12,000", "MDM2 | 89 | 2,500 | 410"]
    study = read(expression=tsv("gene | a | b | c", *rows).replace(",", mark))
    np.testing.assert_allclose(2 ** study.parts["expression"].loc["TP53"] - 1, [1234, 567, 12000])


def test_numbers_that_fit_both_marks_are_asked_about(read):
    content = tsv("gene | a | b", "TP53 | 1,234 | 5,678")
    with pytest.raises(InputError, match=r"1,234.*expression.decimal"):
        read(expression=content)
    assert read({"decimal": "comma"}, expression=content).parts["expression"].iloc[0, 0] == 1.234


def test_accents_survive_in_names(read):
    names = ["Zoë", "Åsa", "José", "样本"]
    assert set(read(expression=matrix(samples=names)).parts["expression"]) == set(names)


def test_firehose_counts_are_taken_from_their_own_columns(read):
    study = read(
        expression=tsv(
            "Hybridization REF | a | a | a | b | b | b",
            "gene_id" + " | raw_count | scaled_estimate | transcript_id" * 2,
            "?|100 | 63 | 1e-6 | uc1 | 127 | 2e-6 | uc1",
            "TP53|7157 | 255 | 1e-5 | uc2 | 511 | 2e-5 | uc2",
        )
    )
    assert study.parts["expression"].T.to_dict("list") == {"100": [6, 7], "TP53": [8, 9]}


def test_an_entrez_id_stands_in_for_a_missing_symbol(read):
    rows = ["TP53 | 7157 | 1 | 2", " | 4193 | 3 | 4", "1-Mar | 55016 | 5 | 6"]
    study = read(expression=tsv("Hugo_Symbol | Entrez_Gene_Id | a | b", *rows))
    assert list(study.parts["expression"].index) == ["MARCHF1", "MDM2", "TP53"]
    assert said(study, "1-Mar")


def test_linear_values_are_logged_unless_the_user_objects(read):
    np.testing.assert_allclose(read(expression=2**CLEAN - 1).parts["expression"], CLEAN)
    kept = read({"units": "log"}, expression=2**CLEAN).parts["expression"]
    np.testing.assert_allclose(kept, 2**CLEAN)


def test_numbers_of_copies_become_log2_ratios(read):
    study = read(copy_number=tsv("gene | a | b | c", "TP53 | 2 | 1 | 0", "MYC | 2 | 4 | 2"))
    assert study.parts["copy_number"].T.to_dict("list") == {"MYC": [0, 1, 0], "TP53": [0, -1, -3]}


@pytest.mark.parametrize(
    ("values", "role"),
    [(CLEAN.round() % 5 - 2, "copy_number"), (CLEAN / 12, "methylation"), (CLEAN, "expression")],
)
def test_a_layer_is_recognised_by_its_values(tmp_path, values, role):
    assert list(load(write(tmp_path / "table.tsv", values)).parts) == [role]


def test_array_probes_become_genes_through_geos_annotation(read):
    annotation = "^Annotation\n#ID = probe\n!platform_table_begin\n" + tsv(
        "ID | Gene title | Gene symbol", "1_at | x | TP53", "2_at | x | TP53", "3_at | x | A///B"
    )
    values = tsv("ID_REF | a | b", "1_at | 1 | 2", "2_at | 3 | 4", "3_at | 5 | 6")
    study = read(expression=values, probe_map=annotation)
    assert study.parts["expression"].T.to_dict("list") == {"TP53": [3, 4]}


def test_antibodies_name_their_gene_unless_they_are_for_a_phosphorylated_form(read):
    study = read(protein=matrix(["AKT1|Akt_pS473", "AKT1|Akt", "TP53|p53"]))
    assert list(study.parts["protein"].index) == ["AKT1", "AKT1|Akt_pS473", "TP53"]


def test_a_gdc_folder_is_joined_and_named_by_its_sample_sheet(tmp_path):
    sheet = ["File ID | File Name | Case ID | Sample ID | Sample Type"]
    for n, (first, second) in enumerate([(63, 127), (255, 7), (511, 15)]):
        counts = tsv(
            "# gene-model: GENCODE v36",
            "gene_id | gene_name | gene_type | unstranded | tpm_unstranded",
            "N_unmapped |  |  | 99 | ",
            f"ENSG00000002586.20 | CD99 | protein_coding | {first} | 1.5",
            f"ENSG00000002586.20_PAR_Y | CD99 | protein_coding | {second} | 2.5",
        )
        write(tmp_path / f"id{n}" / f"f{n}.star_gene_counts.tsv", counts)
        sheet.append(f"id{n} | f{n}.star_gene_counts.tsv | P{n} | P{n}-01A | Primary Tumor")
    assert list(load(tmp_path).parts["expression"]) == ["f0", "f1", "f2"]
    write(tmp_path / "gdc_sample_sheet.tsv", tsv(*sheet))
    expression = load(tmp_path).parts["expression"]
    assert expression.loc["CD99"].to_dict() == {"P0-01A": 6, "P1-01A": 8, "P2-01A": 9}


def test_htseq_files_have_no_header(tmp_path):
    for sample in SAMPLES:
        counts = (2 ** CLEAN[sample]).round().astype(int)
        write(
            tmp_path / f"{sample}.htseq.counts",
            counts.to_csv(sep="\t", header=False) + "__no_feature\t7\n",
        )
    expected = np.log2((2**CLEAN).round() + 1)
    assert_frame_equal(load(tmp_path).parts["expression"], expected)
