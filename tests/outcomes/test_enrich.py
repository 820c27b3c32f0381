import pandas as pd
import pytest
from scipy.stats import fisher_exact

from grn_dash.core.errors import InputError
from grn_dash.core.result import Result
from grn_dash.data.model import GeneSets
from grn_dash.outcomes.declarations import EnrichOptions
from grn_dash.outcomes.enrich import LINKS, PAIRS, enrich_links
from grn_dash.outcomes.over_representation import enrichment


def genes(*numbers):
    return [f"G{number:02}" for number in numbers]


MEMBERS = {
    "first": genes(0, 1, 2, 20, 21, 22, 30, 99),
    "last": genes(*range(40, 60)),
    "tiny": genes(0, 1, 98),
}
SETS = GeneSets(pd.Series(MEMBERS, name="gene").rename_axis("gene_set").explode().reset_index())


def test_p_is_fishers_and_genes_outside_the_background_do_not_count():
    table = enrichment(genes(0, 1, 2, 5, 99), genes(*range(60)), SETS).set_index("gene_set")
    assert list(table.index) == ["first", "last"]
    p = fisher_exact([[3, 1], [4, 52]], alternative="greater").pvalue
    assert table.loc["first", ["size", "overlap", "genes"]].tolist() == [7, 3, "G00, G01, G02"]
    assert table.loc["first", ["p", "q"]].tolist() == pytest.approx([p, 2 * p])
    assert table.loc["last", ["p", "fold"]].tolist() == [1, 0]


def test_an_empty_selection_is_enriched_in_nothing():
    assert set(enrichment([], genes(*range(60)), SETS)["q"]) == {1}


def test_sets_that_use_other_names_are_refused():
    with pytest.raises(InputError, match=r"G00.*ENSG1"):
        enrichment(["ENSG1"], ["ENSG1", "ENSG2"], SETS)


def test_the_best_links_stand_beside_as_many_genes_of_correlated_pairs(planted):
    result = enrich_links(planted[0], SETS, EnrichOptions(top=3))
    chosen = result.tables["genes"].groupby("source")["gene"].agg(list)
    assert chosen[LINKS] == genes(0, 1, 2, 20, 21, 22)
    assert chosen[PAIRS] == genes(40, 41, 42, 50, 51, 52)
    significant = result.tables["enrichment"].query("q < 0.05")
    assert significant[["source", "gene_set"]].to_numpy().tolist() == [
        [LINKS, "first"],
        [PAIRS, "last"],
    ]


def test_a_complex_that_brings_most_of_the_genes_is_named(planted):
    run = planted[0]
    family = pd.DataFrame({"entity": "G00", "gene": genes(*range(40, 55))})
    tables = {**run.tables, "entity_genes": pd.concat([run.tables["entity_genes"], family])}
    result = enrich_links(Result(tables=tables), SETS, EnrichOptions(top=3))
    assert "G00 alone brings 16 of the 21 genes" in result.warnings[0]
    assert not enrich_links(run, SETS, EnrichOptions(top=3)).warnings


def test_a_link_that_moves_less_than_random_genes_is_not_among_the_most_specific(planted):
    links = planted[0].tables["links"].copy()
    links.loc[19, "specificity_p"] = 1e-6
    run = Result(tables={**planted[0].tables, "links": links})
    chosen = enrich_links(run, SETS, EnrichOptions(top=2)).tables["links"]
    assert list(chosen["link"]) == ["id0", "id1"]


def test_links_can_be_ranked_by_g_or_named(planted):
    by_g = enrich_links(planted[0], SETS, EnrichOptions(top=1, rank_by="g"))
    named = enrich_links(planted[0], SETS, EnrichOptions(link=("id19", "G19 -t> G39")))
    assert list(by_g.tables["links"]["link"]) == list(named.tables["links"]["link"]) == ["id19"]
