"""The built-in table of identifiers, against facts that any gene database shows."""

from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data import gene_names
from grn_dash.data.study import Source, load_study
from grn_dash.ui.components.search import best_matches
from tests.data.files import matrix, said, tsv
from tests.real_data import REAL_DATA, needs_real_data

PATHWAY = tsv("CDK1 | ERBB2 | -a>", "TP53 | CDK1 | -t|")


@pytest.mark.parametrize(
    "names",
    [
        ["ENSG00000170312.11", "ENSG00000141736", "ENSG00000141510"],
        ["983", "2064", "7157"],
        ["CDC2", "HER2", "p53"],
        ["Cdk1", "Erbb2", "Trp53"],
        ["12534", "13866", "22059"],
        ["ENSMUSG00000019942.2", "ENSMUSG00000062312", "ENSMUSG00000059552"],
    ],
)
def test_genes_are_matched_without_a_table(read, names):
    study = read(expression=matrix(names), pathway=PATHWAY)
    assert_frame_equal(study.parts["expression"], matrix(["CDK1", "ERBB2", "TP53"]))


def test_what_has_no_symbol_is_kept_and_listed(read):
    study = read(expression=matrix(["ENSMUSG00000059552", "ENSMUSG99999999999"]))
    assert list(study.parts["expression"].index) == ["ENSMUSG99999999999", "TP53"]
    assert said(study, "1 of 2 mouse genes") and said(study, "as written: ENSMUSG99999999999")


def test_a_users_table_overrides_the_built_in_one(read):
    aliases = tsv("symbol | alias | entrez_id", "CDK1 | HER2 | 7157")
    for name in ("HER2", "7157"):
        study = read(expression=matrix([name]), pathway=PATHWAY, aliases=aliases)
        assert list(study.parts["expression"].index) == ["CDK1"]


def test_the_built_in_table_names_what_a_users_table_leaves_out(read):
    identifiers = [f"ENSG000009{n:05}" for n in range(20)]
    aliases = tsv("symbol | ensembl_gene_id", *(f"G{n} | {i}" for n, i in enumerate(identifiers)))
    study = read(expression=matrix([*identifiers, "ENSG00000141510"]), aliases=aliases)
    assert "TP53" in study.parts["expression"].index


def test_numbered_probes_are_no_entrez_ids(read):
    with pytest.raises(InputError, match="no gene in common"):
        read(expression=matrix([str(n) for n in range(1, 2100)]), pathway=PATHWAY)


def test_the_name_of_a_family_is_not_matched_to_one_gene(read):
    pathway = PATHWAY + tsv("PKC | TP53 | -a>", "E1A | TP53 | -a|")
    study = read(expression=matrix(["DHTKD1", "PRRT2", "TP53"]), pathway=pathway)
    assert list(study.parts["expression"].index) == ["DHTKD1", "PRRT2", "TP53"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("her2", ["ERBB2", "ERBB2/ERBB3"]),
        ("KMT2A", ["MLL"]),
        ("a(", []),
        ("erbb3 HER2", ["ERBB2/ERBB3"]),
    ],
)
def test_a_search_finds_a_gene_by_its_other_symbols(text, found):
    names = pd.Index(["ERBB2/ERBB3", "ERBB2IP", "ERBB2", "MLL", "MLLT3"])
    assert list(names[best_matches(names, text)]) == found


def test_the_table_stays_small():
    assert Path(gene_names.__file__).with_suffix(".parquet").stat().st_size < 2_000_000


@needs_real_data
@pytest.mark.parametrize(
    ("name", "column", "group", "gene"),
    [("airway", "dex", "treated", "FKBP5"), ("mouse_ifng", "condition", "IFNg", "IRF1")],
)
def test_raw_experiments_show_their_known_response(name, column, group, gene):
    parts = load_study([Source(REAL_DATA / "experiments" / name)], Context()).parts
    is_treated = parts["clinical"].labels(column) == group
    values = parts["expression"].loc[gene]
    assert values[is_treated].min() > values[~is_treated].max() + 1
