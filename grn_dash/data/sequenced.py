"""Which of a study's samples were sequenced, and their mutations as clinical columns."""

from collections.abc import Mapping, Sequence

import pandas as pd

from grn_dash.core.text import counted, examples
from grn_dash.data.file_record import Reading
from grn_dash.data.matching import Mismatch
from grn_dash.data.model import Clinical, Mutations, Part
from grn_dash.data.mutations import (
    FEWEST_MUTANTS,
    MUTANT,
    NOT_SEQUENCED,
    WILD_TYPE,
    as_traits,
    mutated_genes,
    mutations_from,
    of_samples,
    recurrent_genes,
)
from grn_dash.data.readers.cells import find_column
from grn_dash.data.roles import LAYERS
from grn_dash.data.samples import barcode, is_normal, match_samples
from grn_dash.data.traits import with_columns

# The least share of the sequenced samples that are mutant, and the most genes.
RECURRENCE = {"recurrent": (0.02, 100), "rare": (0, 1000)}
_YES = ("yes", "y", "true", "1")


def with_mutation_traits(parts: Mapping[str, Part], reading: Reading) -> dict[str, Part]:
    """The mutations take the study's names of samples, and the clinical table their traits."""
    mutations, clinical = parts["mutations"], parts.get("clinical")
    assert isinstance(mutations, Mutations) and isinstance(clinical, Clinical | None)
    layers = [part for role in LAYERS if isinstance(part := parts.get(role), pd.DataFrame)]
    measured = sorted({name for layer in layers for name in layer})
    samples = measured or (list(clinical.table.index) if clinical else [])
    listed = list(mutations.sequenced["sample"])
    own_name = _own_names(samples, listed, clinical)
    if not measured:
        # They may be for an earlier run, whose samples are not known here.
        own_name |= {name: name for name in set(listed) - set(own_name.values())}
    mutations = _with_wild_types(of_samples(mutations, own_name), samples, clinical, reading)
    found = {key: recurrent_genes(mutations, *limits) for key, limits in RECURRENCE.items()}
    sizes = {key: counted(len(genes), "gene") for key, genes in found.items()}
    genes = found[reading.choose("traits", RECURRENCE, "recurrent", outcomes=sizes)]
    traits = as_traits(mutations, genes)
    counts = (f"{name} ({(values == MUTANT).sum():,})" for name, values in traits.items())
    reading.note(
        f"{counted(len(genes), 'gene')} became clinical columns: {examples(counts, 3)}."
        if genes
        else f"No gene is mutated in {FEWEST_MUTANTS} samples, so none became a clinical column."
    )
    changed: dict[str, Part] = {"mutations": mutations}
    if genes:
        changed["clinical"] = with_columns(_making_room(clinical, traits, reading), traits)
    return {**parts, **changed}


def _own_names(
    samples: Sequence[str], listed: Sequence[str], clinical: Clinical | None
) -> dict[str, str]:
    """What the mutation table calls each sample: by its own name, or else by its patient's."""
    names = match_samples(samples, listed, share_patients=True)
    if clinical and "patient" in clinical.table:
        rest = [name for name in samples if name not in names and not is_normal(name)]
        patients = clinical.for_samples(rest)["patient"]
        found = match_samples(patients, set(listed) - set(names.values()))
        names |= {
            name: found[p] for name, p in patients.items() if p in found and not barcode(name)
        }
    if samples and not names:
        raise Mismatch(
            "mutations",
            f"The mutations have no sample in common with the other files: they are of "
            f"{examples(listed, 3) or 'none'}, and the others have {examples(samples, 3)}.",
        )
    return names


def _with_wild_types(
    mutations: Mutations, samples: Sequence[str], clinical: Clinical | None, reading: Reading
) -> Mutations:
    """A table of variants lacks both the samples with none and those that were not sequenced."""
    sequenced = set(mutations.sequenced["sample"])
    if clinical and (column := find_column(clinical.table, "(is|was)?sequenced")):
        flags = clinical.labels(column, samples).dropna().astype(str).str.lower()
        sequenced |= set(flags.index[flags.isin(_YES)])
        reading.note(f"The clinical column “{column}” says which samples were sequenced.")
    if absent := set(samples) - sequenced:
        counts = mutations.calls["sample"].value_counts().reindex(list(sequenced), fill_value=0)
        # Where many samples have one mutation, others have none, and a table that lacks those
        # may simply have no row for them.
        may_lack_them = counts.min() > 0 and (counts == 1).mean() > 0.25
        doubt = (
            f"{counted(len(absent), 'sample')} of {len(samples):,} have no row, and many others "
            "have only one. Were they not sequenced, or are they wild type?"
        )
        outcomes = {
            NOT_SEQUENCED: f"{len(sequenced):,} sequenced",
            WILD_TYPE: f"{len(sequenced | absent):,} sequenced",
        }
        inferred = None if may_lack_them else NOT_SEQUENCED
        if reading.choose("absent", outcomes, inferred, doubt, outcomes) == WILD_TYPE:
            sequenced |= absent
    if samples:
        unknown = len(set(samples) - sequenced)
        reading.note(
            f"{len(samples) - unknown:,} of the study's {counted(len(samples), 'sample')} were "
            f"sequenced{f'; the other {unknown:,} are unknown, not wild type' * bool(unknown)}."
        )
    return mutations_from(mutations.calls, sequenced)


def _making_room(
    clinical: Clinical | None, traits: pd.DataFrame, reading: Reading
) -> Clinical | None:
    """Earlier traits give way. Any other column with a trait's name is kept under another."""
    if clinical is None:
        return None
    earlier = traits.columns.intersection(mutated_genes(clinical)["column"])
    reading.count(earlier, "clinical column", "It replaces {}")
    names = {name: f"{name} (clinical table)" for name in traits}
    return Clinical(clinical.table.drop(columns=earlier).rename(columns=names))
