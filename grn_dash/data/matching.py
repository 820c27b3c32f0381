"""Giving each sample and each gene one name across the parts of a study."""

from collections.abc import Mapping

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import counted, examples
from grn_dash.data.entities import GENE
from grn_dash.data.file_record import Reading
from grn_dash.data.genes import Aliases, match_genes
from grn_dash.data.model import (
    Clinical,
    GeneList,
    GeneSets,
    Network,
    Part,
    Pathway,
    Signature,
    TimeSeries,
)
from grn_dash.data.roles import CURATED, MEASURED, ROLES
from grn_dash.data.samples import match_samples


class Mismatch(InputError):
    """The part in `role` has nothing in common with the others. A file in `needs` may help."""

    def __init__(self, role: str, message: str, needs: str = "") -> None:
        super().__init__(message)
        self.role = role
        self.needs = needs


def genes_of(part: Part) -> list[str]:
    match part:
        case pd.DataFrame():
            return list(part.index)
        case TimeSeries():
            return list(part.values.columns)
        case Signature():
            return list(part.values.index)
        case Pathway():
            return list(part.entities["name"][part.entities["type"] == GENE])
        case Network():
            return sorted({*part.edges["regulator"], *part.edges["target"]})
        case GeneSets():
            return sorted(set(part.members["gene"]))
        case GeneList():
            return list(part.genes["gene"])
    return []


def with_common_samples(
    parts: Mapping[str, Part], readings: Mapping[str, Reading]
) -> dict[str, Part]:
    """The first layer's names stand; the other layers and the clinical table take them."""
    matched = dict(parts)
    samples: set[str] = set()
    for role in MEASURED:
        if not isinstance(layer := parts.get(role), pd.DataFrame):
            continue
        names = match_samples(layer.columns, samples)
        if samples:
            _report_samples(names, list(layer.columns), samples, role, readings[role])
        matched[role] = layer = _renamed(layer.T, names).T
        samples |= set(layer.columns)
    if samples and isinstance(clinical := parts.get("clinical"), Clinical):
        rows = clinical.rows_of(sorted(samples))
        names = {row: sample for sample, row in rows.items()}
        _report_samples(
            names, list(clinical.table.index), samples, "clinical", readings["clinical"]
        )
        matched["clinical"] = clinical = Clinical(clinical.for_samples(sorted(rows)))
        patients = clinical.table["patient"]
        what = "Survival analyses take one sample each from {} with several"
        readings["clinical"].count(set(patients[patients.duplicated()]), "patient", what)
    return matched


def with_common_genes(
    parts: Mapping[str, Part], aliases: Aliases, readings: Mapping[str, Reading], strict: set[str]
) -> dict[str, Part]:
    """The pathway's names stand, then the first layer's; the other parts take them.

    A layer that shares no gene with the rest is refused only if its role is in `strict`, since a
    study folder may well hold a layer of other genes.
    """
    matched = dict(parts)
    genes: set[str] = set()
    for role in dict.fromkeys(("pathway", *MEASURED, *CURATED)):
        if role not in parts:
            continue
        found = match_genes(genes_of(parts[role]), genes, aliases)
        names = {old: new for old, new in found.items() if old != new}
        changes = (f"{old} as {new}" for old, new in names.items())
        readings[role].count(changes, "gene", "Matched {} under another name")
        matched[role] = with_genes_renamed(parts[role], names) if names else parts[role]
        genes |= set(genes_of(matched[role]))
    own = {role: set(genes_of(matched[role])) for role in (*MEASURED, *CURATED) if role in parts}
    for role in reversed(own):
        rivals = [r for r in own if r != role and (role in MEASURED or r in MEASURED)]
        if rivals:
            others = set().union(*(own[rival] for rival in rivals))
            refuse = role in CURATED or role in strict
            _report_genes(own[role], others, role, rivals, refuse, readings[role])
    return matched


def _report_samples(
    names: Mapping[str, str], own: list[str], others: set[str], role: str, reading: Reading
) -> None:
    if not names:
        raise Mismatch(
            role,
            f"{ROLES[role].label} has no sample in common with the other files: it has "
            f"{examples(own, 3)}, and they have {examples(sorted(others), 3)}.",
        )
    respelled = sorted((old, new) for old, new in names.items() if old != new)
    how = ""
    if respelled:
        how = f"; {len(respelled):,} under another name, such as {' for '.join(respelled[0])}"
    reading.note(f"{len(names):,} of its {counted(len(own), 'sample')} match the other files{how}.")


def _report_genes(
    own: set[str], others: set[str], role: str, rivals: list[str], refuse: bool, reading: Reading
) -> None:
    where = " or ".join(ROLES[rival].label.lower() for rival in rivals)
    if shared := len(own & others):
        if role in CURATED:
            reading.note(f"{shared:,} of its {counted(len(own), 'gene')} are measured.")
        return
    message = (
        f"{ROLES[role].label} has no gene in common with {where}: it has "
        f"{examples(sorted(own), 3) or 'none'}, against {examples(sorted(others), 3)}."
    )
    if refuse:
        raise Mismatch(
            role,
            f"{message} If these are different kinds of name, add a table of gene aliases or a "
            "probe map.",
            "aliases",
        )
    reading.note(message)


def _renamed(table: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    if all(old == new for old, new in names.items()):
        return table
    return table.rename(index=names).sort_index()


def with_genes_renamed(part: Part, names: Mapping[str, str]) -> Part:
    def changed(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
        table = table.assign(**{c: table[c].map(names).fillna(table[c]) for c in columns})
        return table.sort_values(list(table.columns), ignore_index=True)

    match part:
        case pd.DataFrame():
            return _renamed(part, names)
        case TimeSeries():
            return TimeSeries(_renamed(part.values.T, names).T)
        case Signature():
            return Signature(_renamed(part.values, names), _renamed(part.tests, names))
        case Network():
            return Network(changed(part.edges, "regulator", "target"))
        case GeneSets():
            return GeneSets(changed(part.members, "gene"))
        case GeneList():
            return GeneList(changed(part.genes, "gene"))
    return part
