"""Networks of Cytoscape and NDEx, in CX2 and the earlier CX."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.data.file_record import Reading
from grn_dash.data.readers.diagrams import LINK_COLUMNS, document_bytes, opening_text
from grn_dash.data.readers.edges import SCORE, SIGN
from grn_dash.data.readers.packing import Damaged
from grn_dash.data.readers.registry import Format
from grn_dash.data.readers.table import FrameTable, Table

_OPENING = re.compile(r'\[\s*\{[^{\[]*"(CXVersion|numberVerification|metaData)"')
_OF_LINKS = re.compile(f"{SIGN}|{SCORE}|mechanism")
_PART_OF = {"complex": "component>", "family": "member>", "proteinfamily": "member>"}

Attributes = dict[str, Any]


def _open(path: Path, reading: Reading) -> dict[str, Table]:
    try:
        aspects: dict[str, list] = defaultdict(list)
        for fragment in json.loads(document_bytes(path)):
            for name, elements in fragment.items():
                aspects[name] += elements if isinstance(elements, list) else []
        rows = _rows(aspects, reading)
        about = aspects["networkAttributes"]
        names = (a.get("v") if a.get("n") == "name" else a.get("name") for a in about)
        title = str(next(filter(None, names), ""))
    except (ValueError, RecursionError) as error:
        raise Damaged(f"The CX file is damaged or was cut short ({error}).") from None
    except (KeyError, TypeError, AttributeError) as error:
        raise Damaged(f"The CX file does not follow the format ({error!r}).") from None
    if not rows:
        raise InputError("The network has no edges.")
    table = FrameTable(pd.DataFrame(rows))
    table.title = title
    return {"": table}


def _rows(aspects: dict[str, list], reading: Reading) -> list[Attributes]:
    """A row for each edge, and for each gene that a complex or family lists as its member."""
    nodes = {
        key: (str(node.get("name") or ""), str(node.get("type") or "protein").lower(), node)
        for key, (_, node) in _elements(aspects, "nodes", "nodeAttributes").items()
    }
    rows = []
    for edge, attributes in _elements(aspects, "edges", "edgeAttributes").values():
        ends = (*nodes[edge["s"]][:2], *nodes[edge["t"]][:2])
        row = dict(zip(LINK_COLUMNS, (*ends, ""), strict=True))
        for name, value in attributes.items():
            if _OF_LINKS.fullmatch(name):
                row[name] = " ".join(map(str, value)) if isinstance(value, list) else value
        if row["interaction"] == "part of":
            row["interaction"] = _PART_OF.get(row["type_b"], "member>")
        rows.append(row)
    linked = {row[end] for row in rows for end in ("entity_a", "entity_b")}
    for name, kind, node in nodes.values():
        members = node.get("member") if name in linked and kind in _PART_OF else None
        for member in members if isinstance(members, list) else ():
            cells = (member.rpartition(":")[2], "protein", name, kind, _PART_OF[kind])
            rows.append(dict(zip(LINK_COLUMNS, cells, strict=True)))
    alone = {name for name, *_ in nodes.values()} - linked - {""}
    reading.count(alone, "node", "Left out {} without an edge")
    return rows


def _elements(
    aspects: dict[str, list], kind: str, apart: str
) -> dict[int, tuple[Attributes, Attributes]]:
    """Nodes or edges by id, each with its attributes under their full names in small letters.

    CX2 declares short names and defaults; CX lists the attributes in an aspect `apart`.
    """
    declared = {k: v for d in aspects["attributeDeclarations"] for k, v in d.get(kind, {}).items()}
    full = {"n": "name", "i": "interaction"} | {v["a"]: k for k, v in declared.items() if "a" in v}
    defaults = {name.lower(): how["v"] for name, how in declared.items() if "v" in how}
    found = {}
    for element in aspects[kind]:
        own = {full.get(k, k).lower(): v for k, v in element.get("v", element).items()}
        found[element.get("id", element.get("@id"))] = (element, defaults | own)
    for attribute in aspects[apart]:
        owners = attribute["po"]
        for owner in owners if isinstance(owners, list) else [owners]:
            found[owner][1][attribute["n"].lower()] = attribute["v"]
    return found


CX = Format(lambda _, start: bool(_OPENING.match(opening_text(start))), _open)
