"""Methylation by probe, reduced to one probe for each gene as the file is read."""

import re

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data import limits
from grn_dash.data.correlation import centred, correlations
from grn_dash.data.file_record import NeedsCompanion, Reading
from grn_dash.data.known import Known
from grn_dash.data.readers.cells import is_missing
from grn_dash.data.readers.layout import Layout, Rows, read_rows
from grn_dash.data.readers.table import Table
from grn_dash.data.roles import scale_of
from grn_dash.data.samples import is_normal, match_samples

_PROBE = re.compile(r"cg\d{8}.*|ch\.\w+\.\d+[FR]?|rs\d+")


def are_probes(names: list[str], known: Known) -> bool:
    found = sum(bool(_PROBE.fullmatch(name)) or name in known.probes for name in names)
    return 2 * found > len(names)


def are_methylation_probes(names: list[str], reading: Reading) -> bool:
    return scale_of(reading.role) == "fraction" and are_probes(names, reading.known)


class BestProbes:
    """Keeps, for each gene, the probe most correlated with its expression, in either direction.

    A gene without expression keeps its most variable probe. A probe that is missing in most
    samples ranks below both.
    """

    def __init__(self, samples: list[str], known: Known) -> None:
        self.known = known
        self.samples = samples
        self.expression = pd.DataFrame() if known.expression is None else known.expression
        matches = match_samples(samples, self.expression.columns)
        # Normal tissue differs from tumours in both layers, which would decide the correlation.
        paired = sorted(n for n in matches if not is_normal(n)) or sorted(matches)
        self.columns = [samples.index(name) for name in paired]
        self.levels = self.expression[[matches[name] for name in paired]].to_numpy()
        self.row_of = {known.aliases.key(g): i for i, g in enumerate(self.expression.index)}
        self.row_of |= {gene: index for index, gene in enumerate(self.expression.index)}
        self.best: dict[str, tuple[float, str, np.ndarray]] = {}
        self.probes = self.unmapped = 0

    def add(self, rows: Rows) -> None:
        pairs = [
            (index, gene)
            for index, (probe, symbol) in enumerate(
                zip(rows.identifiers, rows.symbols, strict=True)
            )
            for gene in self.known.probes.get(probe) or re.split("[;,]", symbol)
            if not is_missing(gene)
        ]
        self.probes += len(rows.values)
        self.unmapped += len(rows.values) - len({index for index, _ in pairs})
        step = 2_000_000 // len(self.samples) + 1
        for start in range(0, len(pairs), step):
            some = pairs[start : start + step]
            merits = self._merits(rows.values[[i for i, _ in some]], [gene for _, gene in some])
            for (index, gene), merit in zip(some, merits, strict=True):
                entry = (float(merit), rows.identifiers[index])
                if gene not in self.best or entry > self.best[gene][:2]:
                    self.best[gene] = (*entry, rows.values[index].copy())

    def matrix(self, probes: list[str], reading: Reading) -> pd.DataFrame:
        """`probes` are examples for the message, should none of them have a gene."""
        if not self.best:
            raise InputError(
                "The probe map gives a gene to none of the probes: it has "
                f"{examples(self.known.probes, 3)}, and the matrix has {examples(probes[:3])}."
            )
        genes = sorted(self.best)
        correlated = sum(self.best[gene][0] >= 1 for gene in genes)
        reading.note(
            f"{self.probes:,} probes were reduced to {len(genes):,} genes: {correlated:,} by the "
            f"strongest correlation with their own expression, {len(genes) - correlated:,} by the "
            f"largest variance. Probes of no gene: {self.unmapped:,}."
        )
        return pd.DataFrame(np.array([self.best[g][2] for g in genes]), genes, self.samples)

    def _merits(self, values: np.ndarray, genes: list[str]) -> np.ndarray:
        """1 + |r|; or a variance mapped into [0, 1); or, if mostly missing, below 0."""
        present = ~np.isnan(values)
        variance = (centred(values, present) ** 2).sum(axis=1) / np.maximum(present.sum(axis=1), 1)
        merits = variance / (1 + variance)
        key = self.known.aliases.key
        rows = np.array([self.row_of.get(g, self.row_of.get(key(g), -1)) for g in genes])
        measured = np.flatnonzero(rows >= 0)
        r = correlations(values[measured][:, self.columns], self.levels[rows[measured]])
        merits[measured] = np.where(np.isnan(r), merits[measured], 1 + np.abs(r))
        share = present.mean(axis=1)
        # Rounding lets the probe's name, not the order of the samples, settle a tie.
        return np.where(share < 0.5, share - 1, merits).round(10)


def read_probes(table: Table, layout: Layout, reading: Reading) -> pd.DataFrame:
    names = table.column(layout.identifier)
    if layout.symbol is None:
        require_probe_map(names, reading.known)
    best = BestProbes(layout.names, reading.known)
    for rows in read_rows(table, layout, reading, limits.PROBE_VALUES):
        best.add(rows)
        reading.context.report(rows.done)
    return best.matrix(names, reading)


def one_probe_each(matrix: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """For probes that are already in memory; any other matrix is left as it is."""
    probes = list(matrix.index)
    if not are_methylation_probes(probes, reading):
        return matrix
    require_probe_map(probes, reading.known)
    best = BestProbes(list(matrix.columns), reading.known)
    best.add(Rows(np.array(probes, object), np.full(len(probes), ""), matrix.to_numpy(), 1.0))
    return best.matrix(probes, reading)


def require_probe_map(probes: list[str], known: Known) -> None:
    if not known.probes:
        need = f"It has probes ({examples(probes[:3])}), so it needs a table of each one's gene."
        raise NeedsCompanion(need, "probe_map")
