"""Edge lists in the wording of many databases, and known networks read from them."""

import re
import unicodedata

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import counted
from grn_dash.data.entities import PART_OF
from grn_dash.data.file_record import Reading
from grn_dash.data.model import Network
from grn_dash.data.readers.cells import find_column, is_number, mostly_numbers, number
from grn_dash.data.readers.columns import numbers_of
from grn_dash.data.readers.table import Table, trimmed

SOURCE = (
    "(source|tf|regulator)(gene)?(symbol|name)",
    "source|regulator|regulatorygene|tf|transcriptionfactor|parent|from|entitya"
    "|(gene|node|participant)[1a]",
)
TARGET = (
    "(target|tg)(gene)?(symbol|name)",
    "target(gene)?|tg|child|to|entityb|(gene|node|participant)[2b]",
)
SIGN = "sign|mor|mode(ofregulation)?|effect|regulation|interaction(type)?|relation|type|direction"
SCORE = "score|weight|confidence|probability|importance|edge|exists|label"
ARROW = re.compile(r"-(t|a|ap|r)[>|]|component>|member>")
_ACTIVATES = re.compile(r"\+1?|1|->|-(t|a|ap|r)>|(activat|stimulat|induc|positive|up).*")
_INHIBITS = re.compile(r"-1?|-\||-(t|a|ap|r)\||(inhibit|repress|suppress|negative|down).*")
# Such as a spreadsheet's (1) or 1- for a negative number.
_FIGURES = re.compile(r"\W*\d[\d\W]*")
_UNSIGNED = re.compile(
    r"unknown|\?|pp|pd|regulates|binds?.*|interacts.*|(de)?(phosphoryl|acetyl|methyl)ates"
    r"|controls-.*|in-complex-with|catalysis-precedes|form complex|\+-"
)


def sign_of(word: str) -> int:
    lower = unicodedata.normalize("NFKC", word).lower().replace("−", "-")
    if _ACTIVATES.fullmatch(lower):
        return 1
    if _INHIBITS.fullmatch(lower):
        return -1
    value = number(lower.replace(",", ".")) or 0
    return (value > 0) - (value < 0)


def is_relation(word: str) -> bool:
    lower = word.lower()
    is_figure = is_number(word) or _FIGURES.fullmatch(word)
    return bool(sign_of(word) or is_figure or _UNSIGNED.fullmatch(lower) or ARROW.match(word))


def edge_columns(table: Table) -> tuple[str, str] | None:
    source, target = find_column(table.header, *SOURCE), find_column(table.header, *TARGET)
    return (source, target) if source and target else None


def has_edge_header(table: Table) -> bool:
    return edge_columns(table) is not None


def relation_position(table: Table) -> int | None:
    """In a file without a header: 1 for SIF, 2 where the relation follows both genes."""
    rows = [row.cells for row in table.head[table.titles :]]
    for position in (1, 2):
        fits = [
            len(cells) > 2
            and is_relation(cells[position])
            and not is_number(cells[3 - position])
            and bool(cells[3 - position])
            for cells in rows
        ]
        if sum(fits) > 0.6 * len(fits):
            return position
    return None


def is_bare_edge_list(table: Table) -> bool:
    """Rows of two genes and a relation, which fits the first row too, so that it is no header."""
    position = relation_position(table)
    first = table.head[table.titles].cells
    if not position or not position < len(first) < 8:
        return False
    return is_relation(first[position])


def read_edges(table: Table, reading: Reading) -> pd.DataFrame:
    """Text columns `source`, `target` and `relation`, beside the file's own."""
    if has_edge_header(table):
        records = table.records(reading)
        source, target = (find_column(records, *patterns) for patterns in (SOURCE, TARGET))
        edges = records.assign(
            source=records[source], target=records[target], relation=_relations(records)
        )
    else:
        edges = _read_without_header(table, reading)
    are_numbers = mostly_numbers(edges["relation"][:200])
    for word in edges["relation"].unique():
        is_figure = _FIGURES.fullmatch(word) or (are_numbers and re.search(r"\d", word))
        if is_figure and not (is_number(word) or sign_of(word)):
            line = (edges["relation"] == word).idxmax()
            raise InputError(f"Line {line}: “{word}” is not a sign. Write 1 or -1.")
    incomplete = (edges["source"] == "") | (edges["target"] == "")
    lines = (f"line {line}" for line in edges.index[incomplete])
    reading.count(lines, "row", "Left out {} without both genes")
    if incomplete.all():
        raise InputError("No row has both a regulator and a target.")
    return edges[~incomplete]


def read_network(table: Table, reading: Reading) -> Network:
    edges = read_edges(table, reading)
    if parts := int((is_part := edges["relation"].isin(PART_OF)).sum()):
        reading.note(f"Left out {counted(parts, 'link')} from a part to its complex or family.")
        edges = edges[~is_part]
    signs = {word: sign_of(word) for word in edges["relation"].unique()}
    sign, score = edges["relation"].map(signs), pd.Series(1.0, edges.index)
    column = find_column(edges, SCORE)
    if column and any(map(is_number, edges[column][:200])):
        weights = numbers_of(edges[column], table, reading).fillna(1.0)
        score = weights.abs()
        if (weights < 0).any() and not sign.any():
            sign = (weights > 0).astype(int) - (weights < 0)
    network = pd.DataFrame(
        {"regulator": edges["source"], "target": edges["target"], "sign": sign, "score": score}
    )
    if sign.any() and (unsigned := int((sign == 0).sum())):
        reading.note(f"Rows whose sign is unknown: {unsigned:,}.")
    if absent := int((score == 0).sum()):
        reading.note(f"Pairs marked 0 are known to be absent: {absent:,}.")
    return merged_network(network, reading)


def merged_network(edges: pd.DataFrame, reading: Reading) -> Network:
    """One row for each pair, with its best score, and its sign if the rows agree."""
    pairs = edges.groupby(["regulator", "target"], as_index=False).agg(
        low=("sign", "min"), high=("sign", "max"), score=("score", "max")
    )
    if len(pairs) < len(edges):
        reading.note(f"Repeats of a pair were merged: {len(edges) - len(pairs):,}.")
    both = pairs[pairs["low"] * pairs["high"] < 0]
    names = both["regulator"] + "→" + both["target"]
    reading.count(names, "pair", "The sign is unknown for {} listed with both signs")
    pairs["sign"] = (pairs["low"] + pairs["high"]).clip(-1, 1).astype(int)
    return Network(pairs[["regulator", "target", "sign", "score"]])


def _read_without_header(table: Table, reading: Reading) -> pd.DataFrame:
    position = relation_position(table)
    width = max(len(trimmed(row.cells)) for row in table.head[table.titles :])
    if position is None and width != 2:
        raise InputError(
            "This is not an edge list. It needs columns headed source and target, or rows of "
            f"regulator, target and sign; it begins “{' '.join(table.head[0].cells)[:80]}”."
        )
    names = ["source", "relation", "target"] if position == 1 else ["source", "target", "relation"]
    edges = table.records(reading, names)
    if position and not is_relation(edges["relation"].iloc[0]) and len(edges) > 1:
        first = edges.iloc[0]
        if (edges["relation"] == first["relation"]).sum() == 1:
            reading.note(f"The first row, “{' '.join(first)}”, was taken as the header.")
            edges = edges.iloc[1:]
    if position == 1:
        return _with_further_targets(edges, table, reading)
    if position == 2 and mostly_numbers(edges["relation"][:200]):
        # DREAM's third column says whether an edge exists; only negative numbers make it a sign.
        is_signed = edges["relation"].str.startswith(("-", "+", "−")).any()
        if not is_signed:
            return edges.assign(score=edges["relation"], relation="")
    return edges


def _with_further_targets(edges: pd.DataFrame, table: Table, reading: Reading) -> pd.DataFrame:
    """SIF allows several targets on a line. Evidence, or a column that all lines have, is none."""
    rows = [trimmed(row.cells) for row in table.rows()]
    further = [(*cells[:2], name) for cells in rows for name in cells[3:]]
    are_genes = all(re.fullmatch(r"[A-Z][A-Z\d-]*(orf\d+)?", name) for *_, name in further)
    if not further or not are_genes or len(set(map(len, rows))) == 1:
        return edges
    reading.note(f"Lines with several targets gave {counted(len(further), 'further link')}.")
    return pd.concat([edges, pd.DataFrame(further, columns=edges.columns)], ignore_index=True)


def _relations(records: pd.DataFrame) -> pd.Series:
    for prefix in ("consensus", "is"):
        up, down = (find_column(records, prefix + word) for word in ("stimulation", "inhibition"))
        if up and down:
            true = records[[up, down]].map(lambda cell: cell.lower() in ("1", "true", "1.0"))
            return (true[up].astype(int) - true[down]).astype(str)
    columns = [records[column] for column in records if find_column([column], SIGN)]
    for says in (sign_of, is_relation):
        for cells in columns:
            if any(map(says, cells.unique()[:200])):
                return cells
    weight = find_column(records, "weight")
    if weight and records[weight].str.startswith(("-", "−")).any():
        return records[weight]
    return pd.Series("", records.index, object)
