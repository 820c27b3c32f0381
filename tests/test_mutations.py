"""The sample study's planted mutations, from its files to what they change."""

import functools

import pytest

import grn_dash
from grn_dash.core.context import Context
from grn_dash.data.mutations import oncoprint_cells
from grn_dash.data.study import Source, load_study
from grn_dash.figures.outcomes.oncoprint import oncoprint
from tests.figures.checked import checked
from tests.real_data import SAMPLE_DATA
from tests.sample_runs import paradigm_run, sample_table

FILES = {"clinical": SAMPLE_DATA / "clinical.tsv", "mutations": SAMPLE_DATA / "mutations.maf"}


@functools.cache
def mutants_of(gene):
    maf = sample_table("mutations.maf").query("Variant_Classification != 'Silent'")
    return set(maf["Tumor_Sample_Barcode"][maf["Hugo_Symbol"] == gene])


@pytest.mark.parametrize(("gene", "changed"), [("TP53", {"TP53": -1}), ("PIK3CA", {})])
def test_within_subtypes_a_mutation_changes_only_the_regulator_that_was_planted(gene, changed):
    run = grn_dash.run_regulators(
        expression=SAMPLE_DATA / "expression.tsv",
        regulons=SAMPLE_DATA / "known_network.tsv",
        column=f"{gene} mutation",
        covariates=["subtype"],
        **FILES,
    )
    assert run.summary["group_sizes"] == [len(mutants_of(gene)), 280 - len(mutants_of(gene))]
    found = run.tables["regulators"].query("q < 0.01").set_index("regulator")["z"]
    assert (found / found.abs()).to_dict() == changed


def test_the_planted_link_is_rewired_by_its_mutation():
    run = grn_dash.run_compare(
        paradigm_run(), column="KMT2C mutation", balance="subtype", permutations=100, **FILES
    )
    rewired = run.tables["links"].query("rewiring_q < 0.01")
    assert rewired[["child", "coupled_most_in"]].to_numpy().tolist() == [["TFF1", "wild type"]]


def test_mutations_need_no_clinical_table_to_be_tracks_and_the_oncoprint_draws_each():
    run = grn_dash.run_cluster(paradigm_run(), mutations=FILES["mutations"], clusters=4)
    assert set(run.tables["associations"].query("q < 0.01")["column"]) == {
        f"{gene} mutation" for gene in ("TP53", "PIK3CA", "MAP3K1")
    }
    parts = load_study([Source(FILES["mutations"])], Context()).parts
    samples = list(run.tables["samples"]["sample"])
    drawing = oncoprint(
        run, oncoprint_cells(parts["mutations"], parts["clinical"], ["TP53"], samples)
    )
    assert drawing.data["cluster"].is_monotonic_increasing and "280 of 300" in drawing.caption
    drawn = {
        drawing.data["sample"].iat[round(start + 0.5) + offset]
        for bars in checked(drawing).data
        if bars.name in ("Missense", "Truncating", "In-frame")
        for start, length in zip(bars.base, bars.x, strict=True)
        for offset in range(length)
    }
    assert drawn == mutants_of("TP53")
