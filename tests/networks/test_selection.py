import pandas as pd
import pytest

from grn_dash.core.errors import InputError
from grn_dash.data.model import GeneList, Network, Pathway
from grn_dash.networks.declarations import GeneOptions
from grn_dash.networks.selection import TABLE_1, Sources, choose_genes, transcription_factors

GENES = [f"G{i:02}" for i in range(40)]
VARIANCE = pd.Series(range(41), [*GENES, "ESR1"])
PATHWAY = Pathway(
    pd.DataFrame({"name": [*GENES[:4], "dimer"], "type": ["protein"] * 4 + ["complex"]}),
    pd.DataFrame(
        [("G00", "dimer", "component>"), ("dimer", "G01", "-t>"), ("G00", "G02", "-a>")],
        columns=["parent", "child", "interaction"],
    ),
)
GOLD = Network(
    pd.DataFrame({"regulator": ["G05", "G00"], "target": ["G00", "G06"], "score": [1, 0]})
)
SOURCES = Sources(GeneList(pd.DataFrame({"gene": ["G08", "G09"]})), GOLD, PATHWAY)


def choose(sources=SOURCES, limit=100, preferences=None, variance=VARIANCE, **options):
    return choose_genes(
        GeneOptions(**options), variance, sources, limit=limit, preferences=preferences or {}
    )


@pytest.mark.parametrize(
    ("options", "genes"),
    [
        ({}, ["G08", "G09"]),
        ({"gene_names": ["g01, G02;ABSENT"]}, ["ABSENT", "G01", "G02"]),
        ({"gene_choice": "pathway"}, GENES[:4]),
        ({"gene_choice": "variance", "most_genes": 2}, ["ESR1", "G39"]),
        ({"around": ["G00"]}, ["G00", "G01", "G05"]),
        ({"regulators": ["G01"]}, ["G01", "G08", "G09"]),
    ],
)
def test_each_way_of_choosing(options, genes):
    assert choose(**options).genes == genes


def test_table_1_has_the_papers_gene_counts():
    variance = pd.Series(1, ["ESR1", "FOXA1"])
    assert {name: len(choose(variance=variance, gene_choice=name).genes) for name in TABLE_1} == {
        "GATA3": 25,
        "BRCA": 22,
        "FOXA1": 20,
    }


def test_genes_are_narrowed_only_when_there_are_too_many_and_that_is_said():
    preferences = {"rare": GENES[:3], "in the series": GENES[:20]}
    everything = choose(Sources(), 41, preferences)
    assert len(everything.genes) == 41 and not everything.warnings
    narrowed = choose(Sources(), 12, preferences)
    assert narrowed.genes == GENES[8:20]
    assert "12 most variable of those measured (in the series)" in narrowed.warnings[0]


def test_the_reason_names_a_side_that_was_limited():
    assert choose(Sources(), regulators=["G01"]).reason == (
        "the named regulators and, as targets, those measured"
    )
    assert choose(targets=["G01"]).reason == (
        "the named targets and, as regulators, those of the gene list"
    )


def test_factors_are_the_regulators_unless_genes_are_named():
    def chosen(**options):
        how = {"limit": 10, "preferences": {}, "target_limit": 30, "factors": GENES[:12]}
        return choose_genes(GeneOptions(**options), VARIANCE, Sources(), **how)

    assert (chosen().regulators, len(chosen().targets)) == (GENES[2:12], 30)
    assert chosen().is_listed and not chosen(gene_choice="variance").is_listed
    assert chosen(gene_names=GENES[10:15]).regulators == GENES[10:15]
    assert len(chosen(gene_choice="GATA3").regulators) == 25


def test_a_small_panels_own_answer_does_not_choose_its_regulators():
    def factors(listed, measured):
        names = pd.Index([f"G{i:03}" for i in range(300)])
        gold = Network(pd.DataFrame({"regulator": names[:listed], "target": "G000", "score": 1}))
        return len(transcription_factors(Sources(gold=gold), names[:measured]))

    assert [factors(20, 100), factors(20, 300), factors(300, 100)] == [0, 20, 100]


def test_named_genes_are_never_narrowed():
    assert choose(limit=5, gene_names=GENES).genes == GENES


def test_refusals_name_the_cause():
    with pytest.raises(InputError, match="None of the chosen genes"):
        choose(gene_names=["NOPE"])
    with pytest.raises(InputError, match="needs a known network or a pathway"):
        choose(Sources(), around=["G00"])
    with pytest.raises(InputError, match="more than the limit"):
        choose(Sources(), variance=pd.Series(1.0, map(str, range(6000))), most_genes=6000)
