"""Pathways: PARADIGM's own format, and signed edge lists turned into it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import counted
from grn_dash.data.entities import PART_OF, has_both_signs, named_entities
from grn_dash.data.file_record import Reading
from grn_dash.data.files import file_stem
from grn_dash.data.model import Pathway
from grn_dash.data.readers.cells import find_column
from grn_dash.data.readers.edges import (
    ARROW,
    edge_columns,
    has_edge_header,
    is_bare_edge_list,
    read_edges,
    read_network,
    relation_position,
    sign_of,
)
from grn_dash.data.readers.packing import damage_reported
from grn_dash.data.readers.registry import Reader, open_tables
from grn_dash.data.readers.table import Table, trimmed

# Where one name is declared with two types, the earlier of these wins.
TYPES = ("protein", "complex", "family", "miRNA", "rna", "chemical", "abstract")
EDGE_COLUMNS = ["parent", "child", "interaction"]
_TYPE_NAMES = {kind.lower(): kind for kind in TYPES} | {
    "gene": "protein",
    "geneproduct": "protein",
    "proteinfamily": "family",
    "smallmolecule": "chemical",
    "phenotype": "abstract",
    "stimulus": "abstract",
}
_ON_TRANSCRIPTION = re.compile(r"expression|transcription|repression", re.I)
_ON_ACTIVITY = re.compile(r"activity|gtpase|stabiliz|binding|phosphoryl|post.?transl", re.I)


def is_paradigm_format(table: Table) -> bool:
    rows = [trimmed(row.cells) for row in table.head]
    fits = sum(
        (len(cells) == 2 and cells[0].lower() in _TYPE_NAMES)
        or (len(cells) == 3 and bool(ARROW.fullmatch(cells[2])))
        for cells in rows
    )
    return 2 * fits > len(rows) and not has_edge_header(table)


def read_pathway(table: Table, reading: Reading) -> Pathway:
    """As written; `tidy_pathway` applies the rules once all of a pathway's files are read."""
    rows = (trimmed(row.cells) for row in table.head)
    if sum(len(cells) == 2 and cells[1] in TYPES for cells in rows) > 1:
        raise InputError(
            "The first two columns seem swapped, which would reverse every link. An entity is "
            "“type, name”, and a link “parent, child, interaction”."
        )
    return (
        _read_lines(table, reading) if is_paradigm_format(table) else _read_signed(table, reading)
    )


def tidy_pathway(pieces: Sequence[Pathway], reading: Reading) -> Pathway:
    entities = pd.concat([piece.entities for piece in pieces]).drop_duplicates()
    edges = pd.concat([piece.edges for piece in pieces])
    members = pd.concat([piece.members for piece in pieces])
    if len(pieces) > 1:
        reading.note(f"{len(pieces):,} pathways were merged, and each can be found by its name.")
    if repeats := int(edges.duplicated().sum()):
        reading.note(f"Repeated links were merged: {repeats:,}.")
    edges = edges.drop_duplicates()
    entities = _one_type_each(entities, edges, reading)
    loops = edges["parent"] == edges["child"]
    reading.count(edges["parent"][loops], "self-loop", "Left out {}")
    edges = edges[~loops]
    opposed = has_both_signs(edges).to_numpy()
    pairs = set(edges["parent"][opposed] + "→" + edges["child"][opposed])
    reading.count(pairs, "pair", "Left the sign to the data for {} listed with both signs")
    if edges.empty:
        raise InputError("The pathway has no link that can be used.")
    return Pathway(
        entities.sort_values("name", ignore_index=True),
        edges.sort_values(EDGE_COLUMNS, ignore_index=True),
        members.drop_duplicates().sort_values(["pathway", "entity"], ignore_index=True),
    )


def with_names(
    pieces: Sequence[Pathway], files: Sequence[tuple[str, Path | None, str]]
) -> list[Pathway]:
    """Name each piece by its title, an INFO file or an index beside it, or its file's name."""
    indexes = cache(_index_in)
    named = []
    for piece, (file, path, title) in zip(pieces, files, strict=True):
        name = title or file_stem(file.removesuffix("/graph"))
        if path is not None and not title:
            name = _name_in_info(path.with_name("INFO")) or indexes(path.parent).get(
                path.name, name
            )
        entities = sorted(named_entities(piece))
        members = pd.DataFrame({"pathway": name, "entity": entities}, dtype=object)
        named.append(replace(piece, members=members) if piece.members.empty else piece)
    return named


def _name_in_info(info: Path) -> str:
    if not info.is_file():
        return ""
    with info.open(encoding="utf_8", errors="replace") as file:
        match = re.search(r"^DESC:(.*(\n[ \t].*)*)", file.read(100_000), re.M)
    return " ".join(match[1].split()) if match else ""


def _index_in(folder: Path) -> dict[str, str]:
    """The columns `file` and `name` of a folder's index table."""
    for path in folder.glob("index.*"):
        with suppress(InputError, KeyError), damage_reported():
            records = next(iter(open_tables(path, Reading("")).values())).records(Reading(""))
            return dict(zip(records["file"], records["name"], strict=True))
    return {}


def _one_type_each(entities: pd.DataFrame, edges: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    rank = entities["type"].map({kind: index for index, kind in enumerate(TYPES)})
    entities = entities.assign(rank=rank).sort_values(["rank", "type"]).drop(columns="rank")
    repeated = entities["name"].duplicated()
    what = "Of two types, the first of protein, complex, family and the rest was kept for {}"
    reading.count(set(entities["name"][repeated]), "name", what)
    undeclared = sorted({*edges["parent"], *edges["child"]} - set(entities["name"]))
    reading.count(undeclared, "undeclared name", "Took {} as genes, unless they have parts")
    parts = edges[edges["interaction"].isin(PART_OF)].sort_values("interaction")
    wholes = parts.drop_duplicates("child").set_index("child")["interaction"]
    types = wholes.map({"component>": "complex", "member>": "family"}).reindex(undeclared)
    added = pd.DataFrame(
        {"name": undeclared, "type": [t if t in TYPES else "protein" for t in types]}
    )
    return pd.concat([entities[~repeated], added]) if undeclared else entities[~repeated]


def _read_lines(table: Table, reading: Reading) -> Pathway:
    entities, edges, strange, remarks = [], [], set(), []
    for line, cells in table.rows():
        cells = trimmed(cells)
        kind = cells[0].lower()
        if len(cells) > 2 and ARROW.fullmatch(cells[2].lower()) and all(cells[:2]):
            edges.append((cells[0], cells[1], cells[2].lower().replace("-ap", "-a")))
        elif len(cells) > 1 and cells[1] and (kind in _TYPE_NAMES or _is_own_type(cells)):
            entities.append((cells[1], _TYPE_NAMES.get(kind, kind)))
        elif len(cells) == 3 and all(cells):
            strange.add((cells[2], line))
        elif len(cells) == 1:
            remarks.append(f"line {line}")
        else:
            raise InputError(
                f"Line {line} is neither an entity (type, name) nor a link (parent, child, "
                f"interaction): “{' '.join(cells)[:80]}”."
            )
    unknown = [f"{word} on line {line}" for word, line in strange]
    reading.count(unknown, "link", "Left out {} of an unknown kind")
    reading.count(remarks, "line", "Skipped {} with a remark")
    reading.count({name for name, _ in entities if '"' in name}, "name", "Kept the quotes in {}")
    return Pathway(
        pd.DataFrame(entities, columns=["name", "type"], dtype=object),
        pd.DataFrame(edges, columns=EDGE_COLUMNS, dtype=object),
    )


def _is_own_type(cells: list[str]) -> bool:
    """A word in small letters is a type; a gene there is a link that has lost its kind."""
    return len(cells) == 2 and cells[0].replace(" ", "").isalpha() and cells[0].islower()


def _read_signed(table: Table, reading: Reading) -> Pathway:
    edges = read_edges(table, reading)
    if (weight := find_column(edges, "weight")) and not edges["relation"].any():
        edges["relation"] = edges[weight]
    signs = edges["relation"].map({word: sign_of(word) for word in edges["relation"].unique()})
    is_arrow = edges["relation"].str.fullmatch(ARROW)
    unsigned = edges["relation"][(signs == 0) & ~is_arrow].replace("", "blank").value_counts()
    if unsigned.sum() == len(edges):
        raise InputError(
            "No link says whether it activates or inhibits, which a pathway needs. Add a column "
            "named sign, or load the file as a known network."
        )
    if len(unsigned):
        kinds = ", ".join(f"{word} ({count:,})" for word, count in unsigned[:8].items())
        reading.note(f"Left out {counted(unsigned.sum(), 'link')} without a sign: {kinds}.")
    edges, signs = edges[(signs != 0) | is_arrow], signs[(signs != 0) | is_arrow]
    arrows = "-" + _steps(edges, table, reading) + signs.map({1: ">", -1: "|", 0: ""})
    interaction = edges["relation"].str.replace("-ap", "-a").where(is_arrow, arrows)
    links = pd.DataFrame(
        {"parent": edges["source"], "child": edges["target"], "interaction": interaction}
    )
    return Pathway(_typed_entities(edges), links)


def _steps(edges: pd.DataFrame, table: Table, reading: Reading) -> pd.Series:
    """Whether each link acts on transcription (t) or activity (a)."""
    words = edges["relation"]
    if mechanism := find_column(edges.columns.drop("relation"), "mechanism", "type"):
        words = words + " " + edges[mechanism].str.replace("post.?transcription", "", regex=True)
    on_transcription = words.str.contains(_ON_TRANSCRIPTION)
    is_relay = _passes_signals_on(edges)
    # TRRUST writes "Activation" beside "Repression", and means transcription by both.
    is_regulon = bool(
        (words.str.lower() == "repression").any()
        or find_column(table.header, "tf.*|regulator.*|transcriptionfactor|mor")
        or (find_column(table.header, "weight") and not is_relay)
    )
    on_activity = words.str.contains(_ON_ACTIVITY)
    is_stated = on_transcription | on_activity | words.str.match(ARROW)
    is_stated &= words.str.lower() != "repression"
    steps = on_transcription.map({True: "t", False: "a"})
    if not is_stated.all():
        is_signalling = on_activity.any() or is_relay
        inferred = "transcription" if is_regulon else "activity" if is_signalling else None
        unstated = counted(int((~is_stated).sum()), "link")
        doubt = (
            f"The file does not say what {unstated} act on. Do they change the target's "
            "transcription, as transcription factors do, or its protein's activity, as kinases do?"
        )
        step = reading.choose("links", ("transcription", "activity"), inferred, doubt)
        reading.note(f"{unstated} do not say what they act on, and were taken to act on {step}.")
        steps = steps.where(is_stated, step[0])
    return steps


def _passes_signals_on(edges: pd.DataFrame) -> bool:
    """About 60% of OmniPath's and SIGNOR's targets have targets too; in regulons, under 20%."""
    return (
        len(edges) >= 100 and edges["target"].drop_duplicates().isin(edges["source"]).mean() > 0.5
    )


def _typed_entities(edges: pd.DataFrame) -> pd.DataFrame:
    """SIGNOR gives each end a type; elsewhere a name is a gene unless it has parts."""
    ends = []
    for end, pattern in (("source", "typea"), ("target", "typeb")):
        column = find_column(edges, pattern)
        kinds = edges[column].map(_type_of) if column else "protein"
        ends.append(pd.DataFrame({"name": edges[end], "type": kinds}))
    entities = pd.concat(ends)
    wholes = edges["target"][edges["relation"].isin(PART_OF)]
    return entities[~entities["name"].isin(wholes) | (entities["type"] != "protein")]


def _type_of(word: str) -> str:
    return _TYPE_NAMES.get(word.lower(), "abstract")


def _edge_role(table: Table) -> str:
    """Signalling databases are pathways; regulator → target lists are known networks."""
    is_signalling = find_column(table.header, "entitya|isstimulation|interaction|effect")
    is_sif = not has_edge_header(table) and relation_position(table) == 1
    named = edge_columns(table) or ()
    others = [i for i, name in enumerate(table.header[:12]) if i and name not in named]
    cells = [cell for row in table.head for i, cell in enumerate(row.cells[:12]) if i in others]
    # A SIF file is sorted by relation, so its signed ones may all lie further down.
    signed = any(map(sign_of, cells)) or (is_sif and any(c.endswith("ates") for c in cells))
    return "pathway" if (is_signalling or is_sif) and signed else "gold"


_READS = {"pathway": read_pathway, "gold": read_network}
PARADIGM_LINES = Reader(lambda table: "pathway" if is_paradigm_format(table) else None, _READS)
HEADED_LINKS = Reader(lambda table: _edge_role(table) if has_edge_header(table) else None, _READS)
BARE_LINKS = Reader(lambda table: _edge_role(table) if is_bare_edge_list(table) else None, _READS)
