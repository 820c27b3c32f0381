"""KEGG's pathway maps, in KGML."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from grn_dash.core.errors import InputError
from grn_dash.core.text import counted
from grn_dash.data.file_record import Reading
from grn_dash.data.gene_names import symbols_by
from grn_dash.data.readers.diagrams import Link, Node, is_xml, link_table, read_xml, whole
from grn_dash.data.readers.registry import Format
from grn_dash.data.readers.table import Table

# For these organisms, KEGG's gene ids are Entrez ids.
_IDENTIFIERS = {"hsa": "entrez", "mmu": "mouse_entrez"}
_HEADS = {"activation": ">", "expression": ">", "inhibition": "|", "repression": "|"}


def _open(path: Path, reading: Reading) -> dict[str, Table]:
    root = read_xml(path)
    nodes = _nodes(root, reading)
    relations = root.findall("relation")
    ends = [[nodes.get(r.get(end, "")) for end in ("entry1", "entry2")] for r in relations]
    links: list[Link] = [
        (source, target, kind)
        for relation, (source, target) in zip(relations, ends, strict=True)
        if source and target
        for kind in _kinds(relation)
    ]
    if lost := sum(None in pair for pair in ends):
        reading.note(f"Left out {counted(lost, 'link')} with an end that could not be named.")
    if reactions := len(root.findall("reaction")):
        reading.note(f"Left out {counted(reactions, 'metabolic reaction')}.")
    return link_table(root.get("title", ""), nodes.values(), links, reading)


def _nodes(root: Element, reading: Reading) -> dict[str, Node | None]:
    """A box of several genes is a family, and a group of boxes a complex."""
    entries = {entry.get("id", ""): entry for entry in root.findall("entry")}
    genes = {
        key: [name.rpartition(":")[2] for name in entry.get("name", "").split()]
        for key, entry in entries.items()
        if entry.get("type") == "gene"
    }
    if (organism := root.get("org", "")) not in _IDENTIFIERS:
        raise InputError(
            f"This KEGG map is for “{organism}”, whose genes cannot be named here. Download the "
            f"human one, hsa{root.get('number', '')}."
        )
    listed = {identifier for box in genes.values() for identifier in box if identifier}
    symbols = symbols_by(_IDENTIFIERS[organism], listed)
    reading.count(listed - symbols.keys(), "gene", "Left out {} without a human symbol")
    nodes: dict[str, Node | None] = {}
    for key, entry in entries.items():
        if key in genes:
            nodes[key] = whole("family", (Node(symbols[i]) for i in genes[key] if i in symbols))
        elif entry.find("component") is None:
            kind = "chemical" if entry.get("type") == "compound" else "abstract"
            nodes[key] = Node(f"{_label(entry)} ({kind})", kind)
    for key, entry in entries.items():
        if components := entry.findall("component"):
            nodes[key] = whole("complex", [nodes.get(c.get("id", "")) for c in components])
    return nodes


def _label(entry: Element) -> str:
    labels = (graphics.get("name") for graphics in entry.findall("graphics"))
    return next(filter(None, labels), entry.get("name", "")).removeprefix("TITLE:")


def _kinds(relation: Element) -> Iterator[str]:
    words = {subtype.get("name", "") for subtype in relation.findall("subtype")}
    is_transcription = relation.get("type") == "GErel" or words & {"expression", "repression"}
    # "Expression" beside "inhibition" only says what is inhibited.
    signed = (words - {"expression"}) & _HEADS.keys() or words & _HEADS.keys()
    yield from (f"-{'t' if is_transcription else 'a'}{_HEADS[word]}" for word in signed)
    if not signed:
        yield " and ".join(sorted(words)) or "unspecified"


KGML = Format(lambda _, start: is_xml(start, "<pathway"), _open, "pathway")
