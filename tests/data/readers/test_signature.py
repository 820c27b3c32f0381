import numpy as np
import pandas as pd
import pytest
from scipy import stats

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data.study import Source, load_study

GENES = ["BAX", "EGFR", "MYC", "TP53"]
Z = np.array([2.5, -1.0, 0.3, -4.0])
P = 2 * stats.norm.sf(np.abs(Z))
TABLES = {
    "DESeq2": {"baseMean": 9, "log2FoldChange": Z / 2, "lfcSE": 0.5, "stat": Z, "pvalue": P},
    "DESeq2 LRT": {"baseMean": 9, "log2FoldChange": Z / 2, "stat": Z**2, "pvalue": P, "padj": P},
    "limma": {"logFC": Z / 2, "AveExpr": 5, "t": Z, "P.Value": P, "adj.P.Val": P, "B": 1},
    "edgeR": {"logFC": Z / 2, "logCPM": 5, "F": Z**2, "PValue": P, "FDR": P},
    "Seurat": {"p_val": P, "avg_log2FC": Z / 2, "pct.1": 0.5, "pct.2": 0.4, "p_val_adj": P},
}


def read(tmp_path, text, role=None, name="result.csv"):
    (tmp_path / name).write_text(text)
    study = load_study([Source(tmp_path / name, role)], Context())
    return study.parts[role or "signature"]


@pytest.mark.parametrize("tool", TABLES)
@pytest.mark.parametrize("corner", ["", False, "gene"], ids=["write.csv", "write.table", "named"])
def test_every_tools_table_gives_the_same_signed_statistic(tmp_path, tool, corner):
    signature = read(tmp_path, pd.DataFrame(TABLES[tool], GENES).to_csv(index_label=corner))
    np.testing.assert_allclose(signature.values["result"], Z)
    np.testing.assert_allclose(signature.tests[["log2_fold_change", "p"]].T, [Z / 2, P])


def test_symbols_fall_back_on_identifiers_and_a_repeat_is_settled_by_expression(tmp_path):
    text = """,baseMean,log2FoldChange,stat,symbol
ENSG00000000001.2,5,1,9,MYC
ENSG00000000002.1,50,1,2,MYC
ENSG00000000003.1,50,-1,-3,NA
ENSG00000000004.1,0,NA,NA,BAX
"""
    assert dict(read(tmp_path, text).values["result"]) == {"TSPAN6": -3, "MYC": 2}


def test_contrasts_come_from_a_column_from_a_matrix_or_from_several_files(tmp_path):
    wide = pd.DataFrame({"early": Z, "late": -Z}, pd.Index(GENES, name="gene"))
    long = wide.reset_index().melt("gene", var_name="contrast", value_name="logFC")
    for name in wide:
        wide[name].to_csv(tmp_path / f"{name}.rnk", sep="\t", header=False)
    files = [Source(tmp_path / f"{name}.rnk") for name in wide]
    for signature in (
        read(tmp_path, long.to_csv(index=False)),
        read(tmp_path, wide.to_csv(), "signature"),
        load_study(files, Context()).parts["signature"],
    ):
        pd.testing.assert_frame_equal(signature.values, wide, check_names=False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene,pvalue,padj\nMYC,0.1,0.2\nBAX,0.3,0.4", "no signed statistic"),
        ("gene,a,b\nMYC,1.5,2\nBAX,3,4", "No value of a, b is negative"),
        ("gene,logFC,PValue\nMYC,-1,0.2\nBAX,1,7", "Line 3.*between 0 and 1"),
        ("gene,logFC,t\nMYC,-1,2\nBAX,1,high", "Line 3.*not a number"),
        ("logFC,t,B\n-1,-2,0.5\n1,3,1.5", "No column names the genes"),
    ],
)
def test_what_is_no_signature_is_refused_with_the_reason(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, "signature")


@pytest.mark.parametrize("header", ["pathway,gene,weight,p.value", "source,target,weight,padj"])
def test_weighted_sets_keep_their_weights(tmp_path, header):
    text = f"{header}\np53,BAX,2.5,0.1\np53,MYC,-1,0.1\np53,EGFR,NA,0.1\n"
    members = read(tmp_path, text, "gene_sets").members
    assert members.to_numpy().tolist() == [["p53", "BAX", 2.5], ["p53", "MYC", -1]]
