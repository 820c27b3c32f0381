"""Results of a differential-expression test, or any matrix of genes × contrasts."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data.file_record import Reading
from grn_dash.data.files import file_stem
from grn_dash.data.genes import is_date
from grn_dash.data.model import Signature
from grn_dash.data.readers.cells import find_column, is_missing
from grn_dash.data.readers.columns import numbers_of
from grn_dash.data.readers.layout import ENTREZ, FOLD_CHANGE, SYMBOL, find_layout, numeric_columns
from grn_dash.data.readers.matrix import name_genes, read_matrix, symbols_of
from grn_dash.data.readers.registry import Reader
from grn_dash.data.readers.table import Table

# The columns of DESeq2, limma, edgeR, Seurat and scanpy.
LOG_FOLD_CHANGE = "(avg)?log2?(fc|foldchanges?)"
_STATISTIC = "stat|t|waldstat(istic)?|tstat(istic)?|statistic|scores"
_P = "p|pval(ue)?s?"
_Q = "padj|adjpval(ue)?|pval(ue)?s?adj|padjust(ed)?|fdr|q|qval(ue)?"
_MEAN = "basemean|aveexpr|logcpm"
_NAMES = (*SYMBOL, f"{ENTREZ}|ensembl(gene)?(id)?|ensgene|id|names?|row(names?)?|feature")
_CONTRAST = "contrast|comparison|coef(ficient)?|cluster|group"


def is_test_table(table: Table) -> bool:
    header = table.header[:200]
    has_p = find_column(header, _P, _Q)
    return bool(find_column(header, LOG_FOLD_CHANGE) or (has_p and find_column(header, _STATISTIC)))


def is_result(column: str) -> bool:
    return bool(find_column([column], LOG_FOLD_CHANGE, _STATISTIC, _P, _Q, _CONTRAST, "pct.*"))


def read_signature(table: Table, reading: Reading) -> Signature:
    name = file_stem(reading.name).removesuffix(".rnk") or "contrast"
    if is_test_table(table):
        signature = _read_tests(table, reading, name)
    elif column := find_column(table.header[:200], _P, _Q, "foldchange|fc"):
        raise InputError(
            f"It has the column “{column}”, but no signed statistic. Add one headed stat, t, "
            "log2FoldChange or logFC."
        )
    else:
        matrix = read_matrix(table, find_layout(table, reading, name), reading)
        values = name_genes(matrix, reading)
        signature = Signature(values, pd.DataFrame(index=values.index))
    values = signature.values
    if len(unsigned := values.columns[~(values < 0).any()]) == values.shape[1]:
        raise InputError(
            f"No value of {examples(unsigned, 3)} is negative. A signature needs a signed "
            "statistic, such as t or a log fold change, for genes that go up and down."
        )
    return signature


def merged_signatures(signatures: list[Signature]) -> Signature:
    """Several files are several contrasts, whose fold changes and p-values are not kept."""
    if len(signatures) == 1:
        return signatures[0]
    values = pd.concat([signature.values for signature in signatures], axis=1).sort_index()
    if len(repeated := values.columns[values.columns.duplicated()]):
        raise InputError(f"Several files hold a contrast named {examples(repeated)}. Rename one.")
    return Signature(values, pd.DataFrame(index=values.index))


def _read_tests(table: Table, reading: Reading, name: str) -> Signature:
    records = table.records(reading)
    wanted = {"log2_fold_change": LOG_FOLD_CHANGE, "t": _STATISTIC, "p": _P, "q": _Q, "mean": _MEAN}
    columns = {
        key: found for key, words in wanted.items() if (found := find_column(records, words))
    }
    tests = pd.DataFrame({k: numbers_of(records[c], table, reading) for k, c in columns.items()})
    for key in {"p", "q"} & set(columns):
        if (wrong := (tests[key] < 0) | (tests[key] > 1)).any():
            raise InputError(
                f"Line {wrong.idxmax()}, column “{columns[key]}”: a p-value lies between 0 and 1, "
                f"and this is {tests[key][wrong].iloc[0]:g}."
            )
    tests["t"] = _statistic(tests, columns, reading)
    tests["gene"] = _genes(records, set(columns.values()), reading)
    labels = find_column(records, _CONTRAST)
    tests["contrast"] = records[labels].replace("", name) if labels else name
    named = tests["gene"] != ""
    reading.count(tests["gene"][named & tests["t"].isna()], "gene", "Left out {} without a result")
    tests = tests[named & tests["t"].notna()]
    if tests.empty:
        raise InputError("No row has both a gene and a statistic.")
    # Choosing the most significant of a gene's rows would bias every test.
    tests = tests.sort_values("mean", ascending=False, kind="stable") if "mean" in tests else tests
    repeated = tests.duplicated(["gene", "contrast"])
    kept = "the most expressed row" if "mean" in tests else "the first row"
    reading.count(set(tests["gene"][repeated]), "repeated gene", f"Of {{}}, kept {kept}")
    tests = tests[~repeated]
    if "p" in tests and len(tests) >= 20 and tests["p"].max() <= 0.1:
        reading.note("It seems to hold only significant genes. The whole table ranks better.")
    values = tests.pivot(index="gene", columns="contrast", values="t").rename_axis(columns=None)
    details = tests.set_index("gene").filter(["log2_fold_change", "t", "p", "q"]).sort_index()
    return Signature(values, details if values.shape[1] == 1 else pd.DataFrame(index=values.index))


def _statistic(tests: pd.DataFrame, columns: dict[str, str], reading: Reading) -> pd.Series:
    """edgeR gives no signed statistic, and neither does DESeq2's likelihood-ratio test."""
    if "t" in tests and ((tests["t"] < 0).any() or "log2_fold_change" not in tests):
        reading.note(f"Genes are ranked by the column “{columns['t']}”.")
        return tests["t"]
    change = tests["log2_fold_change"]
    if "p" not in tests:
        reading.note(f"Genes are ranked by the column “{columns['log2_fold_change']}”.")
        return change
    reading.note(
        f"Genes are ranked by the z of “{columns['p']}”, with the sign of "
        f"“{columns['log2_fold_change']}”."
    )
    return np.sign(change) * -ndtri(tests["p"].clip(lower=1e-300) / 2)


def _genes(records: pd.DataFrame, numeric: set[str], reading: Reading) -> list[str]:
    """Each row's symbol, or its identifier where that is missing; empty if it has neither."""
    # Entrez ids are whole numbers, and a further statistic is not.
    is_fraction = records[:50].apply(
        lambda cells: cells.str.fullmatch(r"-?\d+[.,]\d*[1-9].*").any()
    )
    columns = [c for c in records if c not in numeric and not is_fraction[c] and any(records[c])]
    if not columns:
        raise InputError("No column names the genes. In R, save the table with its row names.")
    chosen, first = find_column(columns, *_NAMES) or columns[0], records[columns[0]]
    reading.note(f"Genes are named by {f'the column “{chosen}”' if chosen else 'the row names'}.")
    names = records[chosen]
    if not first.str.isdecimal().all():
        names = names.mask(names.map(is_missing), first)
    symbols = symbols_of(list(names), reading)
    dates = [name for name in symbols if is_date(name)]
    reading.count(dates, "gene", "Left out {} that a spreadsheet has made dates")
    return ["" if is_missing(name) or is_date(name) else name for name in symbols]


def _recognise(table: Table) -> str | None:
    """Results beside each sample's values are a matrix. Seurat and scanpy add a few numbers."""
    if table.name.lower().removesuffix(".gz").endswith(".rnk"):
        return "signature"
    is_test = is_test_table(table) or find_column(table.header[:200], FOLD_CHANGE)
    samples = [index for index in numeric_columns(table) if index]
    are_results = all(is_result(table.header[index]) for index in samples)
    return "signature" if is_test and are_results else None


SIGNATURE = Reader(_recognise, {"signature": read_signature})
