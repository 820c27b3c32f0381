"""Reading a study: every role, in the order in which each helps to read the next."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data import joining, layers, mutations
from grn_dash.data.assembly import Assembly, counts_of
from grn_dash.data.file_record import Reading
from grn_dash.data.files import file_stem
from grn_dash.data.genes import Aliases
from grn_dash.data.matching import Mismatch, genes_of, with_common_genes, with_common_samples
from grn_dash.data.model import Part, Study, TimeSeries
from grn_dash.data.readers import clinical, edges, lists, pathway, series, signature
from grn_dash.data.readers.matrix import name_genes
from grn_dash.data.readers.mutations import case_list_in
from grn_dash.data.readers.registry import read_table
from grn_dash.data.readers.table import Table
from grn_dash.data.readers.units import to_standard_units
from grn_dash.data.roles import LAYERS, ROLES
from grn_dash.data.screening import screened
from grn_dash.data.sequenced import with_mutation_traits
from grn_dash.data.sources import Source, opened

__all__ = ["Source", "assemble", "load_study"]


def load_study(sources: Sequence[Source], context: Context) -> Study:
    with opened(sources) as items:
        assembly = Assembly(items, context, lenient=False)
        study = assemble(assembly)
    if not study.parts:
        helpers = [ROLES[role].label.lower() for role in study.sources]
        raise InputError(
            f"A {' or '.join(helpers)} file only helps to read others; add the data itself."
            if helpers
            else " ".join(["No file could be used.", *study.notes[:3]])
        )
    return study


def assemble(assembly: Assembly) -> Study:
    steps: dict[str, Callable[[Assembly], None]] = {
        "aliases": _read_aliases,
        "probe_map": _read_probe_maps,
        "gene_coordinates": _read_coordinates,
        "pathway": _read_pathway,
        "gold": _read_gold,
        "gene_sets": _read_gene_sets,
        "genes": _read_genes,
        **{role: partial(_read_layer, role=role) for role in LAYERS},
        "series": _read_series,
        "signature": _read_signature,
        "mutations": _read_mutations,
    }
    others = [role for role in ROLES if role not in (*steps, "clinical", "samples")]
    steps |= {role: partial(_read_one_file, role=role) for role in others}
    # Its column of samples is found by the names that all the rest have.
    steps["clinical"] = _read_clinical
    _peek_at_samples(assembly)
    for role, step in steps.items():
        with assembly.attempt(role):
            step(assembly)
    parts = _with_mutation_traits(assembly, _matched(assembly))
    used = {role: items for role, items in assembly.by_role.items() if items}
    return Study(
        {role: parts[role] for role in ROLES if role in parts},
        assembly.notes(),
        {role: [item.reading.name for item in items] for role, items in used.items()},
        any(item.is_simulated for items in used.values() for item in items),
    )


def _matched(assembly: Assembly) -> dict[str, Part]:
    first = {role: assembly.by_role[role][0] for role in assembly.parts}
    readings = {role: item.reading for role, item in first.items()}
    strict = {role for role, item in first.items() if item.role_is_given and item.table}
    try:
        parts = with_common_samples(assembly.parts, readings)
        return with_common_genes(parts, assembly.known.aliases, readings, strict)
    except Mismatch as mismatch:
        with assembly.attempt(mismatch.role), first[mismatch.role].blamed():
            raise
    return _matched(assembly)


def _with_mutation_traits(assembly: Assembly, parts: dict[str, Part]) -> dict[str, Part]:
    """Mutations that came with an earlier study have their traits already."""
    files = [item for item in assembly.by_role["mutations"] if item.table]
    if not files or "mutations" not in parts:
        return parts
    with assembly.attempt("mutations"), files[0].blamed():
        try:
            return with_mutation_traits(parts, files[0].reading)
        except Mismatch as mismatch:
            if files[0].role_is_given:
                raise
            for item in assembly.by_role.pop("mutations"):
                item.skip(f"t{str(mismatch)[1:]}")
    return {role: part for role, part in parts.items() if role != "mutations"}


def _peek_at_samples(assembly: Assembly) -> None:
    """The names in clinical tables and sample sheets tell which way up a matrix is."""
    for item in assembly.by_role["clinical"] + assembly.by_role["samples"]:
        if table := item.table:
            names = table.column(table.header.index(clinical.headed_column(table.header)))
            with assembly.attempt(item.reading.role or ""), item.blamed():
                assembly.known.sample_of_file |= clinical.samples_by_file(table)
                assembly.known.tissues += clinical.tissue_labels(table, item.reading)
        else:
            names = item.ready.table.index
        assembly.known.samples |= {name.upper() for name in names}


def _read_one_file(assembly: Assembly, role: str) -> None:
    """For a role with no rule of its own for joining files."""
    assembly.choose_one(role, f"Which file is to be used as {ROLES[role].label.lower()}?")
    found = assembly.each(role)
    assembly.keep(role, lambda _: found[0])


def _read_aliases(assembly: Assembly) -> None:
    known = assembly.known
    for aliases in assembly.each("aliases"):
        known.aliases = Aliases(
            {**aliases.identifiers, **known.aliases.identifiers},
            {**aliases.symbols, **known.aliases.symbols},
        )
    known.genes |= known.aliases.symbols.keys()


def _read_probe_maps(assembly: Assembly) -> None:
    for probes in assembly.each("probe_map"):
        assembly.known.probes |= probes


def _read_coordinates(assembly: Assembly) -> None:
    assembly.choose_one("gene_coordinates", "Which file has the genes' coordinates?")
    for coordinates in assembly.each("gene_coordinates"):
        assembly.known.coordinates = coordinates


def _read_pathway(assembly: Assembly) -> None:
    pieces = assembly.each("pathway")
    if len(pieces) > 1:
        files = [
            (item.reading.name, item.path, item.table.title if item.table else "")
            for item in assembly.by_role["pathway"]
        ]
        pieces = pathway.with_names(pieces, files)
    assembly.keep("pathway", lambda reading: pathway.tidy_pathway(pieces, reading))


def _read_gold(assembly: Assembly) -> None:
    if not all(item.role_is_given for item in assembly.by_role["gold"]):
        assembly.choose_one("gold", "There are several known networks. Which is to be used?")
    networks = [network.edges for network in assembly.each("gold")]
    assembly.keep("gold", lambda reading: edges.merged_network(pd.concat(networks), reading))


def _read_gene_sets(assembly: Assembly) -> None:
    sets = [found.members for found in assembly.each("gene_sets")]
    assembly.keep("gene_sets", lambda _: lists.merged_sets(pd.concat(sets)))


def _read_genes(assembly: Assembly) -> None:
    genes = [gene for part in assembly.each("genes") for gene in genes_of(part)]
    assembly.keep("genes", lambda reading: lists.gene_list(genes, reading))


def _read_layer(assembly: Assembly, role: str) -> None:
    items = assembly.by_role[role]
    if is_by_sample := len(items) > 1 and all(map(joining.holds_one_sample, items)):
        items = assembly.by_role[role] = joining.of_one_kind(items)
    if len(items) > 1 and is_by_sample:
        found: list[Any] = assembly.each(role, joining.read_one_sample)
    else:
        if len(items) > 1 and not joining.are_batches(items):
            assembly.choose_one(role, preferred=min(items, key=joining.preference))
        items = assembly.by_role[role]
        found = assembly.each(role)

    def finished(reading: Reading) -> pd.DataFrame:
        matrix = found[0]
        if len(items) > 1 and not is_by_sample:
            matrix = joining.join_batches(found, reading)
        elif len(items) > 1:
            files = [item.reading.name for item in items]
            matrix = joining.gather_samples(found, files, reading)
        if items[0].table:
            matrix = screened(matrix, role, reading)
        assembly.counts[role] = counts_of(matrix)
        if len(items) == 1:
            reading.counts = counts_of(matrix)
        assembly.known.samples |= {name.upper() for name in matrix}
        if items[0].table is None:
            return matrix
        return layers.prepared(matrix, role, reading)

    assembly.keep(role, finished)


def _read_series(assembly: Assembly) -> None:
    by_role = assembly.by_role
    if not by_role["series"]:
        _expression_as_series(assembly)
        return
    found = assembly.each("series", partial(_read_series_file, assembly))
    of_item = dict(zip(by_role["series"], found, strict=True))
    genes = [set(part.values.columns) for part in found]
    if 2 * len(set.intersection(*genes)) < len(set.union(*genes)):
        assembly.choose_one(
            "series", "The time series are of different genes. Which is to be used?"
        )
    named = [(file_stem(item.reading.name), of_item[item]) for item in by_role["series"]]

    def finished(reading: Reading) -> TimeSeries:
        joined = series.join_series(named, reading) if len(named) > 1 else named[0][1]
        assembly.counts["series"] = counts_of(joined)
        if by_role["series"][0].table is None:
            return joined
        matrix = layers.without_uninformative(joined.values.T, "series", reading)
        return TimeSeries(to_standard_units(matrix, "series", reading).T)

    assembly.keep("series", finished)


def _expression_as_series(assembly: Assembly) -> None:
    expression = assembly.parts.get("expression")
    if assembly.by_role["samples"] and isinstance(expression, pd.DataFrame):
        design = _sample_sheet(assembly, expression)
        assembly.by_role["series"] = assembly.by_role["expression"][:1]
        sheet = assembly.by_role["samples"][0]
        with sheet.blamed():
            part = series.series_from(expression, design, sheet.reading)
        assembly.keep("series", lambda _: part)
        sheet.reading.note("With this sheet, the expression matrix is a time series too.")


def _read_series_file(assembly: Assembly, table: Table, reading: Reading) -> TimeSeries:
    if series.time_column(table) or reading.answer("time_column"):
        matrix, design = series.read_rows_in_time(table, reading)
        return series.series_from(name_genes(matrix, reading), design, reading)
    matrix = read_table("expression", table, reading)
    if assembly.by_role["samples"]:
        return series.series_from(matrix, _sample_sheet(assembly, matrix), reading)
    return series.series_from(matrix, series.implied_design(matrix, table, reading), reading)


def _sample_sheet(assembly: Assembly, matrix: pd.DataFrame) -> pd.DataFrame:
    def read(table: Table, reading: Reading) -> pd.DataFrame:
        return series.read_sample_sheet(table.records(reading), set(matrix.columns), reading)

    design = pd.concat(assembly.each("samples", read))
    return design[~design.index.duplicated()]


def _read_signature(assembly: Assembly) -> None:
    found = assembly.each("signature")
    assembly.keep("signature", lambda _: signature.merged_signatures(found))


def _read_mutations(assembly: Assembly) -> None:
    """Files are joined, and take the place of mutations that came with an earlier study."""
    items = assembly.by_role["mutations"]
    items[:] = [item for item in items if item.table] or items
    found = assembly.each("mutations")
    folders = {item.path.parent for item in items if item.path}
    listed = [name for folder in folders for name in case_list_in(folder)]
    assembly.keep("mutations", lambda _: mutations.joined(found, listed))


def _read_clinical(assembly: Assembly) -> None:
    samples, tables = assembly.known.measured, assembly.each("clinical")
    answers = [item.reading.answer("shared_columns") for item in assembly.by_role["clinical"]]
    updates = [table for table, answer in zip(tables, answers, strict=True) if answer == "update"]
    tables = reduce(clinical.with_update, updates, [t for t in tables if t not in updates])
    for item in [] if tables else assembly.by_role["expression"][:1]:
        with item.blamed():
            tables = clinical.described_in(item.table, samples, item.reading) if item.table else []
        if tables:
            assembly.by_role["clinical"] = [item]
    assembly.keep("clinical", lambda reading: clinical.join_clinical(tables, reading))
