"""Tables from OmniPath's web service: its interactions, and PROGENy among its annotations."""

from dataclasses import replace

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import counted
from grn_dash.data.entities import GENE, named_entities
from grn_dash.data.file_record import Reading
from grn_dash.data.model import GeneSets, Pathway
from grn_dash.data.readers.cells import slug
from grn_dash.data.readers.columns import numbers_of
from grn_dash.data.readers.lists import merged_sets
from grn_dash.data.readers.pathway import EDGE_COLUMNS, read_pathway
from grn_dash.data.readers.registry import Reader
from grn_dash.data.readers.table import Table

# The model weights every gene for every pathway. decoupleR's default is to keep this many.
PROGENY_GENES = 500
_ENDS = {"source": "source_genesymbol", "target": "target_genesymbol"}
_OF_INTERACTIONS = {*_ENDS, *_ENDS.values(), "is_stimulation", "is_inhibition"}
_OF_ANNOTATIONS = {"genesymbol", "source", "label", "value", "record_id"}


def _headings(table: Table) -> list[str]:
    return [slug(name) for name in table.header[:100]]


def _read_interactions(table: Table, reading: Reading) -> Pathway:
    """A complex has an id that begins COMPLEX:, and its genes' symbols joined by underscores."""
    pathway, records = read_pathway(table, reading), table.records(Reading("")).rename(columns=slug)
    complexes = named_entities(pathway) & {
        name
        for end, symbols in _ENDS.items()
        for name in records[symbols][records[end].str.startswith("COMPLEX:")]
        if "_" in name
    }
    rows = [(gene, name, "component>") for name in complexes for gene in name.split("_")]
    parts = pd.DataFrame(rows, columns=EDGE_COLUMNS, dtype=object)
    names = pd.concat([pathway.entities["name"], parts["parent"]])
    types = names.isin(complexes).map({True: "complex", False: GENE})
    entities = pd.DataFrame({"name": names, "type": types})
    return replace(pathway, entities=entities, edges=pd.concat([pathway.edges, parts]))


def _is_progeny(table: Table) -> bool:
    header = _headings(table)
    return set(header) >= _OF_ANNOTATIONS and "PROGENy" in table.column(header.index("source"))


def _read_progeny(table: Table, reading: Reading) -> GeneSets:
    """A record's pathway, weight and p-value stand on a row each."""
    records = table.records(reading).rename(columns=slug)
    is_other = (records["source"] != "PROGENy") | records["genesymbol"].str.contains("COMPLEX:")
    records = records[~is_other]
    keys = ["record_id", "genesymbol"]
    fields = {}
    for label in ("pathway", "weight", "p_value"):
        rows = records[records["label"] == label].drop_duplicates(keys)
        cells = rows["value"] if label == "pathway" else numbers_of(rows["value"], table, reading)
        fields[label] = cells.set_axis(pd.MultiIndex.from_frame(rows[keys]))
    members = pd.DataFrame(fields)
    incomplete = members.index[members.isna().any(axis=1)].get_level_values("genesymbol")
    reading.count(incomplete, "record", "Left out {} without a pathway, weight or p-value")
    members = members.dropna().reset_index()
    if members.empty:
        raise InputError("No record of PROGENy has a pathway, a weight and a p_value.")
    members = members.rename(columns={"pathway": "gene_set", "genesymbol": "gene"})
    members = members.sort_values(["p_value", "gene"]).drop_duplicates(["gene_set", "gene"])
    pathways = counted(members["gene_set"].nunique(), "pathway")
    reading.note(f"Each of {pathways} keeps its {PROGENY_GENES} most significant genes, weighted.")
    best = members.groupby("gene_set").head(PROGENY_GENES)
    return merged_sets(best[["gene_set", "gene", "weight"]])


INTERACTIONS = Reader(
    lambda table: "pathway" if set(_headings(table)) >= _OF_INTERACTIONS else None,
    {"pathway": _read_interactions},
)
PROGENY = Reader(
    lambda table: "gene_sets" if _is_progeny(table) else None, {"gene_sets": _read_progeny}
)
