"""KGML, GPML, CX and OmniPath's tables, each small enough to translate by hand."""

import gzip
import json
import random

import pytest

from grn_dash.core.errors import InputError
from grn_dash.data import limits
from grn_dash.data.inspection import inspect
from tests.data.files import load, said, tsv, write
from tests.data.stand_in import OMNIPATH_HEADER, progeny_table

KGML = """<?xml version="1.0"?>
<!DOCTYPE pathway SYSTEM "KGML_v0.7.2_.dtd">
<pathway name="path:hsa00001" org="hsa" number="00001" title="Arrest">
  <entry id="1" name="hsa:7157" type="gene"><graphics name="TP53, P53"/></entry>
  <entry id="2" name="hsa:1026 hsa:1027" type="gene"><graphics name="CDKN1A..."/></entry>
  <entry id="3" name="hsa:1019" type="gene"/>
  <entry id="4" name="hsa:595 hsa:999999999" type="gene"/>
  <entry id="5" name="undefined" type="group"><component id="3"/><component id="4"/></entry>
  <entry id="6" name="hsa:472" type="gene"/>
  <entry id="7" name="cpd:C00076" type="compound"><graphics name="C00076"/></entry>
  <relation entry1="1" entry2="2" type="GErel"><subtype name="expression"/></relation>
  <relation entry1="2" entry2="5" type="PPrel">
    <subtype name="inhibition"/><subtype name="binding/association"/>
  </relation>
  <relation entry1="6" entry2="1" type="PPrel"><subtype name="phosphorylation"/></relation>
  <relation entry1="7" entry2="1" type="PCrel"><subtype name="activation"/></relation>
  <reaction id="9" name="rn:R00001" type="reversible"/>
</pathway>"""
GPML = """<?xml version="1.0" encoding="UTF-8"?>
<Pathway xmlns="http://pathvisio.org/GPML/2013a" Name="Damage">
  <DataNode TextLabel="guardian" GraphId="p" Type="GeneProduct">
    <Xref Database="Ensembl" ID="ENSG00000141510"/></DataNode>
  <DataNode TextLabel="HER2" GraphId="h" Type="Protein"><Xref Database="" ID=""/></DataNode>
  <DataNode TextLabel="ATM" GraphId="a" Type="GeneProduct"/>
  <DataNode TextLabel="BAX" GraphId="b" Type="GeneProduct"/>
  <DataNode TextLabel="MDM2" Type="GeneProduct" GroupRef="g"/>
  <DataNode TextLabel="MDM4" Type="GeneProduct" GroupRef="g"/>
  <DataNode TextLabel="Cell&#xA;death" GraphId="d" Type="Pathway"/>
  <State GraphRef="p" GraphId="s" TextLabel="P"/>
  <Interaction><Graphics><Point GraphRef="a"/><Point GraphRef="s" ArrowHead="Arrow"/>
    <Anchor GraphId="x"/></Graphics></Interaction>
  <Interaction><Graphics><Point GraphRef="h"/><Point GraphRef="x" ArrowHead="TBar"/>
    </Graphics></Interaction>
  <Interaction><Graphics><Point GraphRef="p" ArrowHead="mim-inhibition"/><Point GraphRef="m"/>
    </Graphics></Interaction>
  <Interaction><Graphics><Point GraphRef="p"/><Point/>
    <Point GraphRef="b" ArrowHead="mim-transcription-translation"/>
    <Anchor GraphId="y"/></Graphics></Interaction>
  <Interaction><Graphics><Point GraphRef="y"/><Point GraphRef="d" ArrowHead="Arrow"/>
    </Graphics></Interaction>
  <Interaction><Graphics><Point GraphRef="a"/><Point GraphRef="b" ArrowHead="mim-binding"/>
    </Graphics></Interaction>
  <Interaction><Graphics><Point GraphRef="a"/><Point ArrowHead="Arrow"/></Graphics></Interaction>
  <Group GroupId="g" GraphId="m" Style="Complex"/>
</Pathway>"""
GPML_2021 = """<Pathway xmlns="http://pathvisio.org/GPML/2021" title="Newer"><DataNodes>
  <DataNode elementId="p" textLabel="x" type="GeneProduct">
    <Xref identifier="7157" dataSource="Entrez Gene"/>
    <States><State elementId="s" textLabel="P"/></States></DataNode>
  <DataNode elementId="a" textLabel="MDM2" type="GeneProduct" groupRef="g"/>
  <DataNode elementId="b" textLabel="MDM4" type="GeneProduct" groupRef="g"/>
</DataNodes><Interactions><Interaction><Waypoints>
  <Point elementRef="g" arrowHead="Undirected"/><Point elementRef="s" arrowHead="Inhibition"/>
</Waypoints></Interaction></Interactions><Groups><Group elementId="g" type="Group"/></Groups>
</Pathway>"""
DECLARED = {
    "nodes": {"name": {"a": "n", "d": "string"}, "type": {"d": "string", "v": "protein"}},
    "edges": {"interaction": {"a": "k", "d": "string"}},
}
FAMILY = {"n": "RAS", "type": "proteinfamily", "member": ["hgnc.symbol:HRAS", "hgnc.symbol:KRAS"]}
CX2 = json.dumps(
    [
        {"CXVersion": "2.0", "hasFragments": True},
        {"attributeDeclarations": [DECLARED]},
        {"nodes": [{"id": 0, "v": FAMILY}, {"id": 1, "v": {"n": "RAF1"}}]},
        {"nodes": [{"id": 7, "v": {"n": "MYC"}}, {"id": 8, "v": {"n": "EGFR"}}]},
        {"edges": [{"id": 0, "s": 0, "t": 1, "v": {"k": "up-regulates activity"}}]},
        {"edges": [{"id": 1, "s": 7, "t": 1, "v": {"k": "down-regulates quantity by expression"}}]},
        {"edges": [{"id": 2, "s": 7, "t": 0, "v": {"k": "interacts with"}}]},
    ]
)
CX = json.dumps(
    [
        {"numberVerification": [{"longNumber": 281474976710655}]},
        {"nodes": [{"@id": 0, "n": "TP53"}, {"@id": 1, "n": "MDM2"}]},
        {"edges": [{"@id": 5, "s": 0, "t": 1, "i": "up-regulates"}]},
        {"edgeAttributes": [{"po": 5, "n": "MECHANISM", "v": "transcriptional regulation"}]},
    ]
)
P21, CYCLIN, MDM = "CDKN1A/CDKN1B (family)", "CCND1:CDK4 (complex)", "MDM2:MDM4 (complex)"
TRANSLATED = {
    KGML: {
        ("TP53", "CDKN1A", "-t>"),
        ("TP53", "CDKN1B", "-t>"),
        (P21, CYCLIN, "-a|"),
        ("C00076 (chemical)", "TP53", "-a>"),
        *((gene, P21, "member>") for gene in ("CDKN1A", "CDKN1B")),
        *((gene, CYCLIN, "component>") for gene in ("CCND1", "CDK4")),
    },
    GPML: {
        ("ATM", "TP53", "-a>"),
        ("ERBB2", "TP53", "-a|"),
        (MDM, "TP53", "-a|"),
        ("TP53", "BAX", "-t>"),
        ("TP53", "Cell death (abstract)", "-a>"),
        *((gene, MDM, "component>") for gene in ("MDM2", "MDM4")),
    },
    GPML_2021: {
        ("MDM2/MDM4 (family)", "TP53", "-a|"),
        *((gene, "MDM2/MDM4 (family)", "member>") for gene in ("MDM2", "MDM4")),
    },
    CX2: {
        ("RAS", "RAF1", "-a>"),
        ("MYC", "RAF1", "-t|"),
        *((gene, "RAS", "member>") for gene in ("HRAS", "KRAS")),
    },
    CX: {("TP53", "MDM2", "-t>")},
}
each_format = pytest.mark.parametrize("text", TRANSLATED, ids=["kgml", "gpml", "2021", "cx2", "cx"])


def links_of(study):
    return set(study.parts["pathway"].edges.itertuples(index=False, name=None))


@each_format
def test_a_pathway_is_translated_whatever_its_name_and_packing(tmp_path, text):
    saved = (
        text.encode(),
        text.replace("\n", "\r\n").encode("utf_8_sig"),
        text.replace("UTF-8", "UTF-16").encode("utf_16"),
        gzip.compress(b"\n" + text.encode()),
    )
    for content in saved:
        assert links_of(load(write(tmp_path / "download", content))) == TRANSLATED[text]


@pytest.mark.parametrize(
    ("text", "losses"),
    [
        (KGML, ["phosphorylation (1)", "link: ATM", "symbol: 999999999", "1 metabolic reaction"]),
        (GPML, ["binding (1)", "1 line not joined", "1 line ending on another", "4 plain arrows"]),
        (CX2, ["interacts with (1)", "without an edge: EGFR"]),
    ],
    ids=["kgml", "gpml", "cx2"],
)
def test_what_could_not_be_translated_is_said(tmp_path, text, losses):
    study = load(write(tmp_path / "pathway", text))
    assert [loss for loss in losses if not said(study, loss)] == []


def test_a_folder_of_formats_is_merged_under_their_titles(tmp_path):
    write(tmp_path / "a.xml", KGML)
    write(tmp_path / "b.gpml", GPML)
    write(tmp_path / "metabolic.xml", KGML.replace("subtype", "other"))
    write(tmp_path / "about.xml", "<notes/>")
    study = load(tmp_path, "pathway")
    assert links_of(study) == TRANSLATED[KGML] | TRANSLATED[GPML]
    assert set(study.parts["pathway"].members["pathway"]) == {"Arrest", "Damage"}
    types = study.parts["pathway"].entities.set_index("name")["type"]
    assert (types[P21], types[MDM], types["TP53"]) == ("family", "complex", "protein")
    assert said(study, "metabolic.xml: Skipped: no link in it activates or inhibits")


def test_as_a_known_network_the_parts_of_complexes_regulate_nothing(tmp_path):
    edges = load(write(tmp_path / "a.gpml", GPML), "gold").parts["gold"].edges
    assert "MDM2" not in set(edges["regulator"]) and MDM in set(edges["regulator"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<rdf:RDF xmlns:bp="http://www.biopax.org/release/biopax-level3.owl#"/>', "superpathway"),
        (KGML.replace('org="hsa"', 'org="ko"'), "Download the human one, hsa00001"),
        (KGML[:700], "cut short"),
        (CX2[:300], "cut short"),
        (CX2.replace('"s": 7', '"s": 70'), "does not follow the format"),
        (KGML.replace('SYSTEM "KGML_v0.7.2_.dtd"', '[<!ENTITY a "aa">]'), "declares entities"),
    ],
    ids=["biopax", "orthologs", "half xml", "half json", "lost node", "entities"],
)
def test_a_refusal_names_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(write(tmp_path / "pathway.xml", text))


def test_a_document_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 500)
    with pytest.raises(InputError, match="above the limit"):
        load(write(tmp_path / "pathway.xml.gz", gzip.compress(KGML.encode())))


@each_format
def test_a_file_with_a_word_out_of_place_is_read_or_refused(tmp_path, text):
    rng, pieces, outcomes = random.Random(0), text.split('"'), set()
    for _ in range(12):
        changed = list(pieces)
        changed[rng.randrange(1, len(pieces), 2)] = rng.choice(["", *pieces[1::2]])
        try:
            outcomes.add(inspect(write(tmp_path / "pathway", '"'.join(changed)))["kind"])
        except InputError:
            outcomes.add("refused")
    assert "pathway" in outcomes and outcomes <= {"pathway", "network", "refused"}


@pytest.mark.parametrize("sign", ["(1)", "1-", "–1"])
@pytest.mark.parametrize("header", [["source | target | sign"], []])
def test_a_sign_that_is_no_plain_number_is_refused(tmp_path, sign, header):
    path = write(tmp_path / "links.tsv", tsv(*header, "TP53 | MDM2 | 1", f"MDM2 | TP53 | {sign}"))
    with pytest.raises(InputError, match=f"Line {2 + len(header)}: .* is not a sign"):
        load(path, "pathway")


def test_omnipaths_complexes_get_their_components(tmp_path):
    rows = (
        "COMPLEX:P1_P2 | P3 | CCND1_CDK4 | RB1 | 1 | 1 | 1 | 1 | 0 | 1 | post_translational",
        "P4 | P5 | TP53 | MDM2 | 1 | 1 | 0 | 1 | 1 | 0 | transcriptional",
        "P4 | P6 | TP53 | EP300 | 1 | 0 | 0 | 1 | 0 | 0 | post_translational",
    )
    study = load(write(tmp_path / "interactions", tsv(OMNIPATH_HEADER, *rows)))
    assert links_of(study) == {
        ("CCND1_CDK4", "RB1", "-a|"),
        ("TP53", "MDM2", "-t>"),
        *((gene, "CCND1_CDK4", "component>") for gene in ("CCND1", "CDK4")),
    }


def test_progeny_keeps_each_pathways_most_significant_genes(tmp_path):
    members = [("p53", f"G{n}", n - 300, 1 / (n + 1)) for n in range(600)]
    text = progeny_table([*members, ("WNT", "AXIN2", 2.5, 0.5)])
    sets = load(write(tmp_path / "annotations", text)).parts["gene_sets"].members
    found = dict(zip(sets["gene_set"] + " " + sets["gene"], sets["weight"], strict=True))
    assert found == {f"p53 G{n}": n - 300 for n in range(100, 600)} | {"WNT AXIN2": 2.5}
