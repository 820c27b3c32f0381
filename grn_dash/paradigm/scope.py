"""The part of the pathway and the samples that a run covers."""

from collections.abc import Sequence

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data.covariates import checked_column
from grn_dash.data.entities import PART_OF, has_both_signs, with_parts
from grn_dash.data.model import Clinical, Pathway
from grn_dash.data.samples import is_normal
from grn_dash.paradigm.declarations import ParadigmOptions


def chosen_pathway(pathway: Pathway, options: ParadigmOptions) -> Pathway:
    """The pathway cut to the named pathways, neighbourhood and edges that the options ask for."""
    if options.only_pathways:
        pathway = named_part(pathway, options.only_pathways)
    if options.around:
        pathway = neighbourhood(pathway, options.around, options.steps)
    entities, edges = pathway.entities, pathway.edges
    if options.as_published:
        # The paper's vote settles a tie for "down".
        edges = edges[~(has_both_signs(edges) & edges["interaction"].str.endswith(">"))]
    if not options.complex_regulation:
        wholes = entities["name"][entities["type"].isin(["complex", "family"])]
        edges = edges[edges["interaction"].isin(PART_OF) | ~edges["child"].isin(wholes)]
    return Pathway(entities, edges.reset_index(drop=True))


def learned_part(learned: Pathway, given: Pathway) -> Pathway:
    """The pathway that a learned model belongs to, which may be a part of the given one."""
    both = learned.edges.merge(given.edges, "left", indicator=True)
    lacking = both[both["_merge"] == "left_only"]
    if len(lacking):
        names = lacking["parent"] + " " + lacking["interaction"] + " " + lacking["child"]
        raise InputError(
            f"The model was learned on edges that this pathway lacks: {examples(names, 3)}. "
            "Give the pathway that it was learned on, uncut."
        )
    return learned


def neighbourhood(pathway: Pathway, names: Sequence[str], steps: int) -> Pathway:
    """The sub-pathway within `steps` edges up- or downstream of the named entities.

    A complex or family keeps all its parts.
    """
    entities, edges = pathway.entities, pathway.edges
    if unknown := sorted(set(names) - set(entities["name"])):
        raise InputError(f"The pathway has no entity named {examples(unknown)}.")
    reached = set(names)
    for near, far in (("parent", "child"), ("child", "parent")):
        found = set(names)
        for _ in range(steps):
            found |= set(edges[far][edges[near].isin(found)])
        reached |= found
    parts = with_parts(pathway)
    return _restricted(pathway, set().union(*(parts[name] for name in reached)))


def named_part(pathway: Pathway, names: Sequence[str]) -> Pathway:
    """The entities of these named pathways, and every edge among them."""
    members = pathway.members
    if unknown := sorted(set(names) - set(members["pathway"])):
        raise InputError(
            f"There is no pathway named {examples(unknown)}. This one was merged from "
            f"{examples(members['pathway'].unique(), 3) or 'no named pathways'}."
        )
    return _restricted(pathway, set(members["entity"][members["pathway"].isin(names)]))


def _restricted(pathway: Pathway, kept: set[str]) -> Pathway:
    entities, edges = pathway.entities, pathway.edges
    return Pathway(
        entities[entities["name"].isin(kept)].reset_index(drop=True),
        edges[edges["parent"].isin(kept) & edges["child"].isin(kept)].reset_index(drop=True),
    )


def chosen_samples(
    available: pd.Index, clinical: Clinical | None, options: ParadigmOptions
) -> tuple[pd.Index, pd.Index]:
    """The samples to analyse and the controls, each sorted by name."""

    def picked(names: Sequence[str], levels: Sequence[str]) -> pd.Index:
        if unknown := sorted(set(names) - set(available)):
            dropped = " Normal tissue is read only with the choice expression.normals=keep."
            raise InputError(
                f"The expression data has no sample named {examples(unknown)}. Its samples are "
                f"named like {examples(available, 3)}." + dropped * any(map(is_normal, unknown))
            )
        is_picked = available.isin(names)
        if levels and options.column:
            labels = checked_column(clinical, options.column).labels(options.column, available)
            if unknown := sorted(set(levels) - set(labels)):
                raise InputError(
                    f"No sample has {examples(unknown)} in the column {options.column!r}. Its "
                    f"values are {examples(sorted(labels.dropna().unique()), 12)}."
                )
            is_picked |= labels.isin(levels).to_numpy()
        return available[is_picked]

    controls = picked(options.control_samples, options.control_levels)
    is_limited = options.only_samples or options.only_levels
    wanted = picked(options.only_samples, options.only_levels) if is_limited else available
    samples = wanted.difference(controls)
    if samples.empty:
        raise InputError("No sample is left to analyse once the controls are set aside.")
    if "entity" in samples:
        raise InputError("No sample can be named 'entity', which heads the table of activities.")
    if len(controls) == 1:
        raise InputError("One control cannot show how much a gene varies. Give at least two.")
    return samples.sort_values(), controls.sort_values()
