"""The state of a study while it is read, and what becomes of a file that fails."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data.entities import named_entities
from grn_dash.data.file_record import Reading
from grn_dash.data.known import Known
from grn_dash.data.matching import genes_of
from grn_dash.data.model import (
    Clinical,
    GeneSets,
    Mutations,
    Network,
    Part,
    Pathway,
    Signature,
    TimeSeries,
)
from grn_dash.data.mutations import NOT_SEQUENCED
from grn_dash.data.readers.registry import read_table
from grn_dash.data.readers.table import Table, distinct
from grn_dash.data.roles import ROLES
from grn_dash.data.sources import Item


class Assembly:
    """If `lenient`, a role that fails is left out, and its error stays on the file at fault."""

    def __init__(self, items: list[Item], context: Context, lenient: bool) -> None:
        self.items = items
        self.lenient = lenient
        self.known = Known()
        self.parts: dict[str, Part] = {}
        # What each role held as it was read, before anything was left out.
        self.counts: dict[str, dict[str, int]] = {}
        self.by_role: dict[str, list[Item]] = defaultdict(list)
        self.context = context
        self._bytes_read = 0
        for item in items:
            item.reading.known = self.known
            if item.error and not lenient:
                raise InputError(f"{item.reading.name}: {item.error}")
            if item.reading.role and not item.error:
                self.by_role[item.reading.role].append(item)
        self._bytes = 1 + sum(item.size for items in self.by_role.values() for item in items)

    @contextmanager
    def attempt(self, role: str) -> Iterator[None]:
        try:
            yield
        except InputError:
            if not self.lenient:
                raise
            self.give_up(role)

    def give_up(self, role: str) -> None:
        self.parts.pop(role, None)
        items = [item for item in self.by_role.pop(role, []) if item.reading.role == role]
        for item in items:
            if not item.error:
                item.reading.note("Not used until the problem with another file is settled.")

    def each(self, role: str, read: Callable[[Table, Reading], Any] | None = None) -> list[Any]:
        """Read each of a role's files, by the reader that fits unless another is given."""
        read = read or partial(read_table, role)
        values = []
        for item in self.by_role[role]:
            start, self._bytes_read = self._bytes_read, self._bytes_read + item.size
            start_share, end_share = (min(n / self._bytes, 1) for n in (start, self._bytes_read))
            stage = f"Reading {item.reading.name}"
            item.reading.context = self.context.part(start_share, end_share, stage)
            with item.blamed():
                values.append(read(item.table, item.reading) if item.table else item.ready)
            item.reading.counts = counts_of(values[-1])
        return values

    def keep(self, role: str, join: Callable[[Reading], Part]) -> None:
        """Make the role's part, with notes and errors going to its first file."""
        if items := self.by_role[role]:
            with items[0].blamed():
                self.parts[role] = part = join(items[0].reading)
            self.counts.setdefault(role, counts_of(part))
            self.known.genes |= {gene.upper() for gene in genes_of(part)}
            if isinstance(part, pd.DataFrame):
                self.known.measured |= set(part.columns)
            if role == "expression":
                self.known.expression = part

    def choose_one(self, role: str, doubt: str = "", preferred: Item | None = None) -> None:
        """Use one of a role's files: the one chosen, else the one preferred, else ask."""
        items = self.by_role[role]
        if len(items) < 2:
            return
        names = distinct([item.reading.name for item in items])
        asked = next((item for item in items if item.reading.answer("file")), preferred or items[0])
        with asked.blamed():
            usual = names[items.index(preferred)] if preferred else None
            name = asked.reading.choose("file", names, usual, doubt)
        chosen = items[names.index(name)]
        chosen.reading.choices["file"] = asked.reading.choices.pop("file")
        for item in items:
            if item is not chosen:
                item.skip(f"{name} is used as {ROLES[role].label.lower()} instead.")
        self.by_role[role] = [chosen]

    def notes(self) -> list[str]:
        """Every note under its file's name; a note that many files share is given once."""
        names = defaultdict(list)
        for item in self.items:
            for note in item.reading.notes:
                names[note].append(item.reading.name)
        return [f"{examples(files, 3)}: {note}" for note, files in names.items()]


def counts_of(part: Any) -> dict[str, int]:
    match part:
        case pd.DataFrame() if part.index.name == "gene":
            return {"n_features": len(part), "n_samples": part.shape[1]}
        case pd.DataFrame():
            return {"n_features" if "gene" in part else "n_samples": len(part)}
        case Clinical(table):
            events = int(table["os_event"].sum()) if "os_event" in table else 0
            return {"n_samples": len(table), "n_events": events}
        case Mutations(calls, sequenced):
            found = calls["gene"][calls["kind"] != NOT_SEQUENCED]
            sizes = found.nunique(), len(sequenced), len(found)
            return dict(zip(("n_features", "n_samples", "n_mutations"), sizes, strict=True))
        case TimeSeries(values):
            series = len(values.index.unique("series"))
            return {"n_features": values.shape[1], "n_series": series, "n_samples": len(values)}
        case Signature(values):
            return {"n_features": len(values), "n_contrasts": values.shape[1]}
        case Pathway():
            return {"n_entities": len(named_entities(part)), "n_edges": len(part.edges)}
        case Network(edges):
            return {"n_features": len(genes_of(part)), "n_edges": int((edges["score"] > 0).sum())}
        case GeneSets(members):
            return {"n_sets": members["gene_set"].nunique(), "n_features": len(genes_of(part))}
        case dict():
            return {"n_probes": len(part)}
    return {"n_features": len(genes)} if (genes := genes_of(part)) else {}
