"""WikiPathways' and PathVisio's diagrams, in GPML of 2013 and of 2021."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from grn_dash.core.text import counted
from grn_dash.data.file_record import Reading
from grn_dash.data.gene_names import current_symbols, known_genes, symbols_by
from grn_dash.data.readers.diagrams import Link, Node, is_xml, link_table, read_xml, whole
from grn_dash.data.readers.registry import Format
from grn_dash.data.readers.table import Table

# The attributes of 2021 under their earlier names.
_RENAMED = {
    "elementid": "graphid", "elementref": "graphref", "datasource": "database",
    "identifier": "id", "title": "name", "style": "type",
}  # fmt: skip
_GENE_TYPES = ("geneproduct", "protein", "rna", "dna")
_OTHER_TYPES = {"metabolite": "chemical", "complex": "complex"}
_IDENTIFIERS = {"Ensembl": ("ensembl", "mouse_ensembl"), "Entrez Gene": ("entrez", "mouse_entrez")}
_TRANSCRIPTION = "transcriptiontranslation"
_SIGNS = {"tbar": -1, "inhibition": -1} | dict.fromkeys(
    ("arrow", "directed", "stimulation", "necessarystimulation", "catalysis", _TRANSCRIPTION), 1
)
# Groups within groups, and lines that branch from lines, are followed this far.
_DEEPEST = 8


class _Line(NamedTuple):
    """The ids at a line's tail and head, and the kind of head; "" for none."""

    source: str
    target: str
    head: str


def _open(path: Path, reading: Reading) -> dict[str, Table]:
    root = read_xml(path)
    for element in root.iter():
        element.attrib = {_RENAMED.get(k.lower(), k.lower()): v for k, v in element.items()}
    nodes = _nodes(root, reading)
    drawn = {e: _line(e) for tag in ("Interaction", "Line") for e in root.iter(tag)}
    anchors = {
        a.get("graphid"): line for element, line in drawn.items() for a in element.iter("Anchor")
    }
    anchors.pop(None, None)
    followed = [(line, _followed(line, anchors)) for line in drawn.values()]
    whole_lines = [line for _, line in followed if line.source in nodes and line.target in nodes]
    if loose := len(followed) - len(whole_lines):
        reading.note(f"Left out {counted(loose, 'line')} not joined to a named node at both ends.")
    if onto := sum(line.target in anchors for line, _ in followed):
        reading.note(f"Took {counted(onto, 'line')} ending on another to act on that one's target.")
    step = "a"
    if plain := sum(line.head in _SIGNS and line.head != _TRANSCRIPTION for line in whole_lines):
        chosen = reading.choose("links", ("transcription", "activity"), "activity")
        reading.note(f"Took {counted(plain, 'plain arrow')} and bars to act on {chosen}.")
        step = chosen[0]
    links: list[Link] = [
        (nodes[line.source], nodes[line.target], _kind(line.head, step)) for line in whole_lines
    ]
    return link_table(root.get("name", ""), nodes.values(), links, reading)


def _kind(head: str, step: str) -> str:
    if head.removeprefix("no ") == _TRANSCRIPTION:
        return "-t>" if head == _TRANSCRIPTION else "-t|"
    return f"-{step}{'>' if _SIGNS[head] > 0 else '|'}" if head in _SIGNS else head or "plain line"


def _line(element: Element) -> _Line:
    points = list(element.iter("Point")) or [element]
    ends = [point.get("graphref", "") for point in (points[0], points[-1])]
    tail, head = (
        point.get("arrowhead", "").lower().removeprefix("mim").replace("-", "")
        for point in (points[0], points[-1])
    )
    tail, head = ("" if end in ("line", "undirected") else end for end in (tail, head))
    if tail and head:
        return _Line(ends[0], ends[1], "two heads")
    return _Line(ends[1], ends[0], tail) if tail else _Line(ends[0], ends[1], head)


def _followed(line: _Line, anchors: dict[str | None, _Line]) -> _Line:
    """A line from another line branches off it; one onto another joins, helps or hinders it."""
    source, target, head = line
    for _ in range(_DEEPEST):
        if source in anchors:
            source = anchors[source].source
        if target in anchors:
            _, target, other = anchors[target]
            head = _combined(head, other)
    return _Line(source, target, head)


def _combined(head: str, other: str) -> str:
    """The head of a line that ends on a line with the `other` head."""
    if not head or head not in _SIGNS:
        return head or other
    if other == "conversion":
        return head
    if _SIGNS[head] > 0 or other not in _SIGNS:
        return other
    return f"no {other}" if other == _TRANSCRIPTION else "tbar" if _SIGNS[other] > 0 else "arrow"


def _nodes(root: Element, reading: Reading) -> dict[str, Node]:
    """By id. A state, such as a phosphate, stands for its protein."""
    boxes = [e for tag in ("DataNode", "Label") for e in root.iter(tag) if _label(e)]
    symbols = _symbols([e for e in boxes if e.get("type", "").lower() in _GENE_TYPES], reading)
    named: dict[Element, Node | None] = {}
    for box in boxes:
        kind = _OTHER_TYPES.get(box.get("type", "").lower(), "abstract")
        named[box] = Node(symbols[box]) if box in symbols else Node(f"{_label(box)} ({kind})", kind)
    within = defaultdict(list)
    for element in (*root.iter("DataNode"), *root.iter("Group")):
        within[element.get("groupref")].append(element)
    for _ in range(_DEEPEST):
        named |= {
            group: whole(
                "complex" if group.get("type") == "Complex" else "family",
                map(named.get, within[group.get("groupid") or group.get("graphid", "")]),
            )
            for group in root.iter("Group")
        }
    nodes = {e.get("graphid", ""): node for e, node in named.items() if node}
    nodes.pop("", None)
    for box in root.iter("DataNode"):
        if node := nodes.get(box.get("aliasref", "")) or named.get(box):
            nodes |= {key: node for e in (box, *box.iter("State")) if (key := e.get("graphid"))}
    for state in root.findall("State"):
        if state.get("graphid") and (node := nodes.get(state.get("graphref", ""))):
            nodes[state.get("graphid", "")] = node
    return nodes


def _symbols(boxes: list[Element], reading: Reading) -> dict[Element, str]:
    """A gene's identifier outranks its label, which may be a nickname."""
    references = {box: reference for box in boxes for reference in box.findall("Xref")}
    identifiers = {reference.get("id", "").strip() for reference in references.values()}
    tables = {
        database: symbols_by(mouse, identifiers) | symbols_by(human, identifiers)
        for database, (human, mouse) in _IDENTIFIERS.items()
    }
    by_identifier = {
        box: tables.get(reference.get("database", ""), {}).get(reference.get("id", "").strip())
        for box, reference in references.items()
    }
    labels = {_label(box) for box in boxes if not by_identifier.get(box)}
    current = current_symbols(labels)
    reading.count(labels - known_genes(labels), "label", "Kept {} of no known gene as written")
    return {box: by_identifier.get(box) or current.get(_label(box), _label(box)) for box in boxes}


def _label(element: Element) -> str:
    return " ".join(element.get("textlabel", "").split())


GPML = Format(lambda _, start: is_xml(start, "Pathway", "/GPML/"), _open, "pathway")
