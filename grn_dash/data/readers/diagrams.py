"""What the readers of drawn pathways share: safe XML, and nodes and links as a table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

import pandas as pd
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data import limits
from grn_dash.data.entities import GENE
from grn_dash.data.file_record import Reading
from grn_dash.data.readers.edges import ARROW
from grn_dash.data.readers.packing import Damaged, open_bytes
from grn_dash.data.readers.registry import Format
from grn_dash.data.readers.table import FrameTable, Table

LINK_COLUMNS = ["entity_a", "type_a", "entity_b", "type_b", "interaction"]


@dataclass(frozen=True, order=True)
class Node:
    name: str
    type: str = GENE
    parts: tuple[Node, ...] = ()

    def with_parts(self) -> set[Node]:
        return {self}.union(*(part.with_parts() for part in self.parts))

    def genes(self) -> set[Node]:
        return {node for node in self.with_parts() if node.type == GENE}


# The third item is an interaction such as -t>, or the file's own word for a link without a sign.
Link = tuple[Node, Node, str]


def whole(kind: str, parts: Iterable[Node | None]) -> Node | None:
    """A complex or family, named after its parts so that it is the same in every pathway."""
    distinct = sorted(set(filter(None, parts)))
    if len(distinct) < 2:
        return next(iter(distinct), None)
    names = (part.name.removesuffix(f" ({part.type})") for part in distinct)
    return Node(f"{(':' if kind == 'complex' else '/').join(names)} ({kind})", kind, (*distinct,))


def link_table(
    title: str, nodes: Iterable[Node | None], links: Sequence[Link], reading: Reading
) -> dict[str, Table]:
    """The links, with those that tie complexes and families to their parts."""
    rows = {
        (source, end, kind)
        for source, target, kind in links
        # Only genes are transcribed.
        for end in (kind.startswith("-t") and target.genes()) or {target}
    }
    linked = {part for *ends, kind in rows if ARROW.match(kind) for part in _with_parts(ends)}
    if not linked:
        kinds = examples(sorted({kind for *_, kind in rows})) or "none"
        raise InputError(f"No link in it activates or inhibits; its links are: {kinds}.")
    unlinked = {node.name for node in _with_parts(nodes) - linked if node.type == GENE}
    reading.count(unlinked, "gene", "Left out {} without a signed link")
    for node in linked:
        kind = "component>" if node.type == "complex" else "member>"
        rows |= {(part, node, kind) for part in node.parts}
    cells = sorted((a.name, a.type, b.name, b.type, kind) for a, b, kind in rows)
    table = FrameTable(pd.DataFrame(cells, columns=LINK_COLUMNS))
    table.title = title
    return {"": table}


def _with_parts(nodes: Iterable[Node | None]) -> set[Node]:
    return {part for node in nodes if node for part in node.with_parts()}


def opening_text(start: bytes) -> str:
    """The ASCII of a file's first bytes, which is the same in UTF-8 and UTF-16."""
    return start.replace(b"\0", b"").decode("ascii", "ignore").lstrip()


def is_xml(start: bytes, *marks: str) -> bool:
    text = opening_text(start)
    return text.startswith("<") and all(mark in text for mark in marks)


def document_bytes(path: Path) -> bytes:
    with open_bytes(path)[0] as stream:
        content = stream.read(limits.DOCUMENT_BYTES + 1)
    limits.require_within(len(content), limits.DOCUMENT_BYTES, "size of the XML or JSON file")
    return content


def read_xml(path: Path) -> Element:
    """The root element, with tags free of their namespaces."""
    try:
        root = fromstring(document_bytes(path).lstrip())
    except DefusedXmlException:
        raise InputError("The XML is refused, because it declares entities.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise Damaged(f"The XML is damaged or was cut short ({error}).") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _refuse_biopax(path: Path, reading: Reading) -> dict[str, Table]:
    raise InputError(
        "This is BioPAX, which describes reactions and not signed links. The SuperPathway has "
        "Reactome and NCI-PID already translated: get it under Public data, or give --pathway "
        "superpathway. Or load this pathway as GPML from WikiPathways, or as CX2 from NDEx."
    )


BIOPAX = Format(lambda _, start: is_xml(start, "biopax.org/release", "RDF"), _refuse_biopax)
