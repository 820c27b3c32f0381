"""A table's role and meaning come from what it holds."""

import numpy as np
import pandas as pd
import pytest

from grn_dash.core.errors import InputError
from grn_dash.data.inspection import inspect
from tests.data.files import load, matrix, tsv, write

LINKS = tsv("source | interaction | target", "TP53 | 1 | MDM2", "MYC | -1 | CDKN1A")


@pytest.mark.parametrize("name", ["edges.tsv", "grn_edges.tsv", "known_pathway.tsv", "gold.tsv"])
def test_a_files_name_does_not_decide_what_its_links_are(tmp_path, name):
    path = write(tmp_path / name, LINKS)
    with pytest.raises(InputError, match="what 2 links act on"):
        load(path)
    edges = load(path, links="transcription").parts["pathway"].edges
    assert set(edges["interaction"]) == {"-t>", "-t|"}


def test_links_that_pass_signals_on_act_on_activity(tmp_path):
    chain = (f"K{n} | 1 | K{n + 1}" for n in range(120))
    path = write(tmp_path / "regulons.tsv", tsv("source | interaction | target", *chain))
    assert set(load(path).parts["pathway"].edges["interaction"]) == {"-a>"}


def test_one_file_serves_as_pathway_and_as_known_network(tmp_path):
    path = write(tmp_path / "links.tsv", tsv("tf | target | mor", "TP53 | MDM2 | 1"))
    assert list(load(path).parts) == ["gold"]
    parts = load(path, serves="both").parts
    assert parts["pathway"].edges.to_numpy().tolist() == [["TP53", "MDM2", "-t>"]]
    assert parts["gold"].edges["target"].tolist() == ["MDM2"]


@pytest.mark.parametrize(
    ("columns", "role"),
    [
        (["purity", "ploidy", "stromal_score"], "clinical"),
        (["NPM1", "XBP1", "Scube2"], "expression"),
        (["G1", "G2", "G3"], "expression"),
    ],
)
def test_numbers_by_sample_are_traits_unless_they_are_of_genes(tmp_path, columns, role):
    table = matrix([f"TCGA-AA-000{n}-01" for n in range(8)], columns).rename_axis("sample")
    assert inspect(write(tmp_path / "table.tsv", table))["role"] == role


def test_geos_annotation_is_a_probe_map_whatever_numbers_it_has(tmp_path):
    rows = [
        "ID | Gene symbol | Gene ID | GI",
        "1_at | TP53 | 7157 | 912",
        "2_at | MYC | 4609 | 515",
    ]
    path = write(tmp_path / "GPL1.annot", "^Annotation\n!platform_table_begin\n" + tsv(*rows))
    assert inspect(path)["n_probes"] == 2


@pytest.mark.parametrize(
    "content",
    [
        tsv("human_symbol | mouse_symbol | support_n", "MYC | Mouse1 | 12", "TP53 | Mouse2 | 9"),
        tsv("Gene name | Human gene name", "Mouse1 | MYC", "Mouse2 | TP53"),
    ],
)
def test_a_table_of_orthologs_is_a_table_of_aliases(tmp_path, content):
    write(tmp_path / "a.tsv", content)
    write(tmp_path / "b.tsv", matrix(["Mouse1", "Mouse2"]))
    write(tmp_path / "c.tsv", tsv("TP53 | MYC | -t|"))
    assert list(load(tmp_path).parts["expression"].index) == ["MYC", "TP53"]


def test_ratios_around_one_are_copy_number(tmp_path):
    ratios = 2 ** np.random.default_rng(0).normal(0, 0.2, (12, 30))
    table = pd.DataFrame(ratios, columns=[f"ZNF{n} ({n})" for n in range(100, 130)])
    parts = load(write(tmp_path / "table.csv", table.rename("ACH-{:06}".format).to_csv())).parts
    np.testing.assert_allclose(parts["copy_number"], np.log2(ratios.T))


def test_cbioportals_outlier_calls_are_no_expression(tmp_path):
    write(tmp_path / "data_mrna_outliers.txt", matrix().round() % 3 - 1)
    write(tmp_path / "data_cna.txt", matrix().round() % 3 - 1)
    meta = "genetic_alteration_type: MRNA_EXPRESSION\ndatatype: DISCRETE\n"
    write(tmp_path / "meta_mrna_outliers.txt", meta + "data_filename: data_mrna_outliers.txt\n")
    assert list(load(tmp_path).parts) == ["copy_number"]


@pytest.mark.parametrize(
    ("name", "shift", "role", "is_noted"),
    [
        ("copy_number", -7, "copy_number", True),
        ("protein_expression", 0, "protein", True),
        ("TGF-beta", -7, "expression", False),
    ],
)
def test_a_name_settles_only_what_the_values_leave_open(tmp_path, name, shift, role, is_noted):
    found = inspect(write(tmp_path / f"{name}.tsv", matrix() + shift))
    assert found["role"] == role
    assert any("its name" in note for note in found["notes"]) == is_noted


@pytest.mark.parametrize("layer", ["copy_number", "methylation"])
def test_a_name_that_the_values_do_not_fit_is_asked_about(tmp_path, layer):
    path = write(tmp_path / f"{layer}.tsv", matrix())
    with pytest.raises(InputError, match=r"values look like expression.*expression\.layer="):
        load(tmp_path)
    for answer in (layer, "expression"):
        assert list(load(path, **{"expression.layer": answer}).parts) == [answer]
