"""Reading a study: every source, in the order in which each helps to read the next."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data import layers
from grn_dash.data.genes import Aliases
from grn_dash.data.matching import genes_of, with_common_genes, with_common_samples
from grn_dash.data.model import (
    Clinical,
    GeneList,
    GeneSets,
    Network,
    Part,
    Pathway,
    Study,
    TimeSeries,
)
from grn_dash.data.readers import annotations, clinical, edges, lists, pathway, series
from grn_dash.data.readers.matrix import Known, name_genes
from grn_dash.data.readers.segments import is_segments
from grn_dash.data.readers.table import Table
from grn_dash.data.readers.units import to_standard_units
from grn_dash.data.reading import Reading
from grn_dash.data.roles import LAYERS, ROLES
from grn_dash.data.sources import Item, Source, opened

__all__ = ["Source", "load_study"]

Value = TypeVar("Value")

READY_ROLES = {
    Clinical: "clinical",
    TimeSeries: "series",
    Pathway: "pathway",
    Network: "gold",
    GeneSets: "gene_sets",
    GeneList: "genes",
}


def load_study(sources: Sequence[Source], context: Context) -> Study:
    with opened(sources) as items:
        return Assembly(items, context).study()


class Assembly:
    """Reads items into a study, and leaves on each item how it was read."""

    def __init__(self, items: list[Item], context: Context) -> None:
        self.items = items
        self.context = context
        self.known = Known()
        self.parts: dict[str, Part] = {}
        self.by_role: dict[str, list[Item]] = defaultdict(list)
        self.sizes = {id(item): item.path.stat().st_size if item.path else 1 for item in items}
        self.bytes_read = 0

    def study(self) -> Study:
        self._sort_items()
        self._read_companions()
        self._read_curated()
        self._peek_at_samples()
        for role in LAYERS:
            self._read_layer(role)
        self._read_series()
        self._read_clinical()
        if not self.parts:
            raise InputError(self._why_empty())
        readings = {role: self.by_role[role][0].reading for role in self.parts}
        strict = {role for role in self.parts if self.by_role[role][0].role_is_given}
        parts = with_common_samples(self.parts, readings)
        parts = with_common_genes(parts, self.known.aliases, readings, strict)
        used = {role: items for role, items in self.by_role.items() if items}
        return Study(
            {role: parts[role] for role in ROLES if role in parts},
            notes_of(self.items),
            {role: [item.reading.name for item in items] for role, items in used.items()},
            any(item.is_simulated for items in used.values() for item in items),
        )

    def _sort_items(self) -> None:
        for item in self.items:
            with item.blamed():
                if item.error:
                    raise item.error
                if item.ready is not None:
                    role = READY_ROLES.get(type(item.ready))
                    if role is None or item.reading.role not in (None, role):
                        raise InputError(f"A {type(item.ready).__name__} cannot play this role.")
                    item.reading.role = role
            if item.reading.role:
                self.by_role[item.reading.role].append(item)

    def _each(self, role: str, read: Callable[[Table, Reading], Value]) -> list[Value]:
        values = []
        for item in self.by_role[role]:
            self.step = self._begin(item)
            with item.blamed():
                values.append(read(item.table, item.reading) if item.table else item.ready)
        return values

    def _begin(self, item: Item) -> Context:
        total = 1 + sum(self.sizes[id(i)] for items in self.by_role.values() for i in items)
        start, self.bytes_read = self.bytes_read, self.bytes_read + self.sizes[id(item)]
        stage = f"Reading {item.reading.name}"
        return self.context.part(min(start / total, 1), min(self.bytes_read / total, 1), stage)

    def _keep(self, role: str, join: Callable[[Reading], Part]) -> None:
        if items := self.by_role[role]:
            with items[0].blamed():
                self.parts[role] = join(items[0].reading)
            self.known.genes |= {gene.upper() for gene in genes_of(self.parts[role])}

    def _read_companions(self) -> None:
        known = self.known
        for aliases in self._each("aliases", annotations.read_aliases):
            known.aliases = Aliases(
                {**aliases.identifiers, **known.aliases.identifiers},
                {**aliases.symbols, **known.aliases.symbols},
            )
        known.genes |= known.aliases.symbols.keys()
        for probes in self._each("probe_map", annotations.read_probe_map):
            known.probes |= probes
        self._choose_one("gene_coordinates", "Which file has the genes' coordinates?")
        for known.coordinates in self._each("gene_coordinates", annotations.read_coordinates):
            known.genes |= set(known.coordinates["gene"].str.upper())

    def _read_curated(self) -> None:
        pieces = self._each("pathway", pathway.read_pathway)
        self._keep("pathway", lambda reading: pathway.tidy_pathway(pieces, reading))
        if not all(item.role_is_given for item in self.by_role["gold"]):
            self._choose_one("gold", "There are several known networks. Which is to be used?")
        networks = [network.edges for network in self._each("gold", edges.read_network)]
        self._keep("gold", lambda reading: edges.merged_network(pd.concat(networks), reading))
        sets = [found.members for found in self._each("gene_sets", lists.read_gene_sets)]
        self._keep("gene_sets", lambda _: lists.merged_sets(pd.concat(sets)))
        genes = [
            gene for part in self._each("genes", lists.read_gene_list) for gene in genes_of(part)
        ]
        self._keep("genes", lambda reading: lists.gene_list(genes, reading))

    def _peek_at_samples(self) -> None:
        """The names in clinical tables and sample sheets tell which way up a matrix is."""
        for item in self.by_role["clinical"] + self.by_role["samples"]:
            if item.table is None:
                self.known.samples |= {name.upper() for name in item.ready.table.index}
            else:
                key = clinical.headed_column(item.table.header)
                column = item.table.column(item.table.header.index(key))
                self.known.samples |= {name.upper() for name in column}

    def _read_matrix(self, table: Table, reading: Reading) -> pd.DataFrame:
        expression: Any = self.parts.get("expression")
        return layers.read_layer_file(table, self.known, expression, reading, self.step)

    def _read_layer(self, role: str) -> None:
        items = self.by_role[role]
        if len(items) > 1 and not all(map(layers.holds_one_sample, items)):
            self._choose_one(role, preferred=min(items, key=_preference))
        matrices = self._each(role, self._read_matrix)

        def finished(reading: Reading) -> pd.DataFrame:
            matrix = matrices[0]
            if len(matrices) > 1:
                matrix = layers.gather_samples(matrices, self.by_role[role], reading)
            reading.shape = matrix.shape
            matrix = layers.without_normals(matrix, reading)
            matrix = layers.without_uninformative(matrix, role, reading)
            self.known.samples |= {name.upper() for name in matrix}
            return to_standard_units(matrix, role, reading)

        self._keep(role, finished)

    def _read_series(self) -> None:
        expression = self.parts.get("expression")
        if not self.by_role["series"]:
            if self.by_role["samples"] and isinstance(expression, pd.DataFrame):
                self.by_role["series"] = self.by_role["expression"][:1]
                design = self._sample_sheet(expression)
                self._keep(
                    "series", lambda reading: series.series_from(expression, design, reading)
                )
                self.by_role["series"][0].reading.note(
                    "With the sample sheet, it is a time series too."
                )
            return
        found = dict(zip(self.by_role["series"], self._each("series", self._series), strict=True))
        genes = [set(part.values.columns) for part in found.values()]
        if 2 * len(set.intersection(*genes)) < len(set.union(*genes)):
            self._choose_one(
                "series", "The time series are of different genes. Which is to be used?"
            )
        named = {
            layers.file_stem(item.reading.name): found[item] for item in self.by_role["series"]
        }
        if len(named) < len(self.by_role["series"]):
            named = {str(n): found[item] for n, item in enumerate(self.by_role["series"], 1)}

        def finished(reading: Reading) -> TimeSeries:
            first, *others = named.values()
            matrix = (series.join_series(named, reading) if others else first).values.T
            reading.shape = matrix.shape
            matrix = layers.without_uninformative(matrix, "series", reading)
            return TimeSeries(to_standard_units(matrix, "series", reading).T)

        self._keep("series", finished)

    def _series(self, table: Table, reading: Reading) -> TimeSeries:
        if series.time_column(table) or reading.answer("time_column"):
            matrix, design = series.read_rows_in_time(table, reading)
            return series.series_from(name_genes(matrix, self.known, reading), design, reading)
        matrix = self._read_matrix(table, reading)
        if self.by_role["samples"]:
            return series.series_from(matrix, self._sample_sheet(matrix), reading)
        return series.series_from(matrix, series.implied_design(matrix, table, reading), reading)

    def _sample_sheet(self, matrix: pd.DataFrame) -> pd.DataFrame:
        sheets = self._each(
            "samples",
            lambda table, reading: series.read_sample_sheet(
                table.records(reading), set(matrix.columns), reading
            ),
        )
        design = pd.concat(sheets)
        return design[~design.index.duplicated()]

    def _read_clinical(self) -> None:
        measured = [part for part in self.parts.values() if isinstance(part, pd.DataFrame)]
        samples = {name for layer in measured for name in layer}
        tables = self._each(
            "clinical", lambda table, reading: clinical.read_clinical(table, samples, reading)
        )
        for item in [] if tables else self.by_role["expression"][:1]:
            if item.table and not item.role_is_given:
                with item.blamed():
                    tables = clinical.described_in(item.table, samples, item.reading)
                self.by_role["clinical"] = [item] if tables else []
        self._keep("clinical", lambda reading: clinical.join_clinical(tables, reading))

    def _choose_one(self, role: str, doubt: str = "", preferred: Item | None = None) -> None:
        items = self.by_role[role]
        if len(items) < 2:
            return
        names = [item.reading.name for item in items]
        asked = next((item for item in items if item.reading.answer("file")), preferred or items[0])
        with asked.blamed():
            name = asked.reading.choose("file", names, preferred and preferred.reading.name, doubt)
        chosen = items[names.index(name)]
        chosen.reading.choices["file"] = asked.reading.choices.pop("file")
        for item in items:
            if item is not chosen:
                item.skip(f"{name} is used as {ROLES[role].label.lower()} instead.")
        self.by_role[role] = [chosen]

    def _why_empty(self) -> str:
        helpers = [ROLES[role].label.lower() for role, items in self.by_role.items() if items]
        if helpers:
            return f"These files only help to read others ({', '.join(helpers)}); add the data too."
        return " ".join(["No file could be used.", *notes_of(self.items)[:3]])


def notes_of(items: Sequence[Item]) -> list[str]:
    """Every note under its file's name; a note that many files share is given once."""
    names = defaultdict(list)
    for item in items:
        for note in item.reading.notes:
            names[note].append(item.reading.name)
    return [f"{examples(files, 3)}: {note}" for note, files in names.items()]


def _preference(item: Item) -> tuple:
    """Of several files for one layer: no z-scores, genes before segments, calls before ratios."""
    name = item.reading.name.lower()
    return (
        not item.role_is_given,
        bool(re.search("z.?score|mirna|normals", name)),
        item.table is not None and is_segments(item.table),
        not re.search("expr|rna|count|cna|copy|gistic|thresholded|meth|rppa|protein", name),
        item.reading.role == "copy_number" and bool(re.search("log2|linear|all_data", name)),
        len(name),
        name,
    )
