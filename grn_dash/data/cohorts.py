"""New studies from old: some of the samples, or several cohorts together."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.statistics import normal_scores
from grn_dash.core.text import counted, examples
from grn_dash.data import mutations
from grn_dash.data.genes import Aliases, match_genes
from grn_dash.data.model import Clinical, Mutations, Part, Study
from grn_dash.data.roles import CURATED, LAYERS, ROLES

COHORT_COLUMN = "cohort"
# The log2 ratio beyond which a gene counts as gained or lost.
CALL_THRESHOLD = 0.3


def layers_of(study: Study) -> dict[str, pd.DataFrame]:
    found = {role: study.parts[role] for role in LAYERS if role in study.parts}
    return {role: part for role, part in found.items() if isinstance(part, pd.DataFrame)}


def with_levels(clinical: Clinical, column: str, levels: Collection[str]) -> pd.Index:
    labels = clinical.labels(column)
    return labels.index[labels.isin(levels)]


def within_range(clinical: Clinical, column: str, low: float, high: float) -> pd.Index:
    return clinical.table.index[clinical.table[column].between(low, high)]


def filter_samples(study: Study, samples: Sequence[str], rule: str) -> Study:
    """Only these samples. `rule` says how they were picked, for the notes."""
    if not len(samples):
        raise InputError(f"No sample has {rule}.")
    parts = dict(study.parts)
    notes = [*study.notes, f"Kept the {counted(len(samples), 'sample')} with {rule}."]
    for role, layer in layers_of(study).items():
        parts[role] = kept = layer.loc[:, layer.columns.isin(samples)]
        if kept.empty:
            del parts[role]
            notes.append(f"{ROLES[role].label} was left out, because it has none of them.")
    if isinstance(clinical := parts.get("clinical"), Clinical):
        parts["clinical"] = Clinical(clinical.table[clinical.table.index.isin(samples)])
    if isinstance(found := parts.get("mutations"), Mutations):
        parts["mutations"] = mutations.of_samples(found, {name: name for name in samples})
    return replace(study, parts=parts, notes=notes)


def combine(studies: Mapping[str, Study], *, same_platform: bool) -> Study:
    """The cohorts' samples side by side, with their names in the clinical column "cohort".

    Across platforms a gene's values cannot be compared, so each becomes its normal score within
    its own cohort. Tertiles of the whole are then each cohort's own tertiles.
    """
    if len(studies) < 2:
        raise InputError("Choose at least two datasets to combine.")
    layers = {name: layers_of(study) for name, study in studies.items()}
    if lacking := [name for name in layers if "expression" not in layers[name]]:
        raise InputError(f"Every cohort needs expression; {examples(lacking)} has none.")
    samples = {n: sorted({s for x in layers[n].values() for s in x.columns}) for n in layers}
    clash = pd.Index([name for names in samples.values() for name in names]).has_duplicates
    prefixes = {name: f"{name} " if clash else "" for name in studies}
    notes = [f"Combined {examples(f'{n} ({len(samples[n]):,} samples)' for n in studies)}."]
    if clash:
        notes.append("Some sample names occur in several cohorts, so each begins with its cohort.")
    parts: dict[str, Part] = {}
    for role in LAYERS:
        if all(role in found for found in layers.values()):
            named = [layers[name][role].add_prefix(prefixes[name]) for name in studies]
            parts[role] = _joined_layer(named, role, same_platform, notes)
        elif any(role in found for found in layers.values()):
            notes.append(f"{ROLES[role].label} was left out, because not every cohort has it.")
    tables = [_clinical(studies[n], n, samples[n], prefixes[n]) for n in studies]
    parts["clinical"] = _joined_clinical(tables)
    sequenced = [
        mutations.of_samples(found, {prefixes[name] + own: own for own in samples[name]})
        for name, study in studies.items()
        if isinstance(found := study.parts.get("mutations"), Mutations)
    ]
    if sequenced:
        parts["mutations"] = mutations.joined(sequenced)
    patients = pd.concat([table["patient"].drop_duplicates() for table in tables])
    if repeated := sorted(set(patients[patients.duplicated()])):
        notes.append(
            f"Several cohorts name the same {counted(len(repeated), 'patient')}, so survival "
            f"analyses take one sample of each: {examples(repeated)}."
        )
    for role in CURATED:
        if owner := next((name for name in studies if role in studies[name].parts), None):
            parts[role] = studies[owner].parts[role]
            notes.append(f"{ROLES[role].label} is that of {owner}.")
    sources = {role: list(studies) for role in parts}
    return Study(parts, notes, sources, any(study.simulated for study in studies.values()))


def _joined_layer(
    layers: list[pd.DataFrame], role: str, same_platform: bool, notes: list[str]
) -> pd.DataFrame:
    label, genes = ROLES[role].label, layers[0].index
    layers = [x.rename(index=match_genes(x.index, genes, Aliases())) for x in layers]
    shared = sorted(set(genes).intersection(*(layer.index for layer in layers)))
    if not shared:
        shown = "; ".join(examples(layer.index, 3) for layer in layers)
        raise InputError(f"The cohorts have no gene of {label.lower()} in common: {shown}.")
    layers = [layer.loc[shared] for layer in layers]
    notes.append(f"{label}: kept the {counted(len(shared), 'gene')} that every cohort has.")
    if LAYERS[role].scale == "copies":
        are_calls = [not np.nan_to_num(layer.to_numpy() % 1).any() for layer in layers]
        if any(are_calls) and not all(are_calls):
            layers = [np.sign(x * (x.abs() > CALL_THRESHOLD)) + 0.0 for x in layers]
            notes.append(f"{label}: all became gain or loss, ratios beyond ±{CALL_THRESHOLD}.")
    elif not same_platform:
        layers = [pd.DataFrame(normal_scores(x.to_numpy()), x.index, x.columns) for x in layers]
        notes.append(
            f"{label}: each gene was ranked within its own cohort, so tertiles are not pooled "
            "and differences in level between the cohorts are gone."
        )
    return pd.concat(layers, axis=1).sort_index(axis=1)


def _clinical(study: Study, name: str, samples: list[str], prefix: str) -> pd.DataFrame:
    clinical = study.parts.get("clinical")
    if not isinstance(clinical, Clinical):
        clinical = Clinical(pd.DataFrame({"patient": samples}, pd.Index(samples, name="sample")))
    table = clinical.for_samples(samples).rename(columns={COHORT_COLUMN: "earlier cohort"})
    table = table.assign(patient=prefix + table["patient"]).add_prefix(prefix, axis=0)
    table.insert(1, COHORT_COLUMN, name)
    return table.dropna(axis=1, how="all")


def _joined_clinical(tables: list[pd.DataFrame]) -> Clinical:
    joined = Clinical(pd.concat(tables).sort_index())
    # A column of numbers in one cohort and text in another becomes text.
    texts = {name: joined.labels(name) for name in joined.table.select_dtypes(object)}
    return Clinical(joined.table.assign(**texts))
