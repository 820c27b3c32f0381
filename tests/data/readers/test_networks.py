# ruff: noqa: E501  (each file of the tables stays on one line)
"""Pathways, known networks, gene sets and gene lists."""

import pytest

from grn_dash.core.errors import InputError
from tests.data.files import answered, load, said, tsv, write


@pytest.mark.parametrize(
    ("content", "step"),
    [
        (tsv("A | B | -t>", "B | C | -t|"), "t"),
        ('"source","target","weight"\n"A","B",1\n"B","C",-1\n', "t"),
        (tsv("A | B | Activation | 12", "B | C | Repression | 3;4", "A | C | Unknown | 5"), "t"),
        (tsv("A | upregulates-expression | B", "B | downregulates-expression | C", "A | phosphorylates | C"), "t"),
        ("A activates B\nB inhibits C\n", "a"),
        (tsv("source | interaction | target", "A | 1 | B", "B | −1 | C"), "a"),
        (tsv("source | target | source_genesymbol | target_genesymbol | is_stimulation | is_inhibition", "P1 | P2 | A | B | True | False", "P2 | P3 | B | C | 0 | 1", "P1 | P3 | A | C | 1 | 1"), "a"),
        ("ENTITYA;TYPEA;ENTITYB;TYPEB;EFFECT;MECHANISM\nA;protein;B;protein;up-regulates quantity;transcriptional regulation\nB;protein;C;protein;down-regulates quantity by repression;\n", "t"),
    ],
)  # fmt: skip
def test_signed_lists_become_pathways(read, content, step):
    study, asked = answered(read, {"links": "activity"}, pathway=content)
    pathway = study.parts["pathway"]
    assert not asked or step == "a"
    assert pathway.edges.to_numpy().tolist() == [["A", "B", f"-{step}>"], ["B", "C", f"-{step}|"]]
    assert set(pathway.entities["type"]) == {"protein"}


def test_what_links_act_on_can_be_chosen(read):
    study = read({"links": "transcription"}, pathway=tsv("source | target | sign", "A | B | +"))
    assert study.parts["pathway"].edges["interaction"].tolist() == ["-t>"]


def test_a_sif_line_may_have_several_targets(read):
    study = read({"links": "activity"}, pathway="A activates B C\nB inhibits C\n")
    edges = study.parts["pathway"].edges
    assert (edges["parent"] + edges["child"]).tolist() == ["AB", "AC", "BC"]


def test_a_pathway_needs_signs(read):
    with pytest.raises(InputError, match="activates or inhibits"):
        read(pathway=tsv("source | target", "A | B"))


def test_a_pathway_with_swapped_columns_is_not_read_backwards(read):
    with pytest.raises(InputError, match="swapped"):
        read(pathway=tsv("A | protein", "B | protein", "B | A | -t>"))


def test_a_folder_of_pathways_is_merged_and_keeps_their_names(tmp_path):
    write(tmp_path / "PID1/graph", tsv("protein | A", "protein | B", "A | B | -t>"))
    write(tmp_path / "PID1/INFO", "ID: 1\nDESC: Direct p53\n  effectors\nSOURCE: NCI\n")
    write(tmp_path / "second.tab", tsv("A | B | -t>", "B | C | -a|"))
    write(tmp_path / "index.tsv", tsv("file | name", "second.tab | Wnt signalling"))
    pathway = load(tmp_path, "pathway").parts["pathway"]
    assert len(pathway.edges) == 2
    assert pathway.members.groupby("pathway")["entity"].sum().to_dict() == {
        "Direct p53 effectors": "AB",
        "Wnt signalling": "ABC",
    }


@pytest.mark.parametrize(
    ("content", "edges"),
    [
        (tsv("G1 | G2 | 1", "G2 | G1 | 0"), [["G1", "G2", 0, 1], ["G2", "G1", 0, 0]]),
        (tsv("TP53 | MDM2", "MYC | TERT"), [["MYC", "TERT", 0, 1], ["TP53", "MDM2", 0, 1]]),
        (tsv("target | TF | sign", "B | A | -"), [["A", "B", -1, 1]]),
        (tsv("regulator | target | score", "A | B | 0.25"), [["A", "B", 0, 0.25]]),
        (tsv("regulatoryGene | targetGene | weight", "A | B | 0.25"), [["A", "B", 0, 0.25]]),
        (tsv("A | B | Activation", "A | B | Unknown"), [["A", "B", 1, 1]]),
        (tsv("A | B | Activation", "A | B | Repression"), [["A", "B", 0, 1]]),
        ("Pair,,Value\nsource,target,weight\nA,B,-1\nA,C,1\n", [["A", "B", -1, 1], ["A", "C", 1, 1]]),
    ],
)  # fmt: skip
def test_known_networks_are_recognised(tmp_path, content, edges):
    assert load(write(tmp_path / "x.txt", content)).parts["gold"].edges.to_numpy().tolist() == edges


@pytest.mark.parametrize(
    "content",
    [
        tsv("one | about it | TP53 | MDM2 | BAX | ATM", "two |  | MYC | MAX | MXD1"),
        tsv("Gene | Set", *(f"{g} | one" for g in ("TP53", "MDM2", "BAX", "ATM")), *(f"{g} | two" for g in ("MYC", "MAX", "MXD1"))),
    ],
)  # fmt: skip
def test_gene_sets_are_recognised(tmp_path, content):
    members = load(write(tmp_path / "x.txt", content)).parts["gene_sets"].members
    assert members.groupby("gene_set")["gene"].agg(list).to_dict() == {
        "one": ["ATM", "BAX", "MDM2", "TP53"],
        "two": ["MAX", "MXD1", "MYC"],
    }


@pytest.mark.parametrize(
    "content",
    ["TP53\nNA\nMYC\n", "Gene\nTP53\nNA\nMYC\nMYC", "TP53, NA, MYC", "TP53 NA\nMYC\n1-Mar"],
)
def test_gene_lists(read, content):
    study = read(genes=content)
    assert study.parts["genes"].genes["gene"].tolist() == ["MYC", "NA", "TP53"]
    assert said(study, "1-Mar") == ("1-Mar" in content)
