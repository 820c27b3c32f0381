"""Priors from CCA, PARADIGM and curated networks, as matrices B of regulators × targets."""

from collections.abc import Mapping, Sequence

import numpy as np

from grn_dash.core.errors import InputError
from grn_dash.core.result import Result, Run
from grn_dash.core.text import examples
from grn_dash.core.verdicts import SPECIFIC
from grn_dash.data.model import Network, Pathway
from grn_dash.networks.curated import edge_matrix, transcription_edges
from grn_dash.networks.dbn.posterior import NODES
from grn_dash.networks.declarations import DbnOptions, PriorSetting, prior_label
from grn_dash.networks.pairs import Pairs, mean_of
from grn_dash.paradigm.stored import view_of


def layer_priors(
    scores: Mapping[str, np.ndarray], setting: PriorSetting, *, centred: bool
) -> dict[str, np.ndarray]:
    """The paper's settings, from each layer's CCA scores (NaN where they say nothing).

    CCA scores mostly lie below the 0.5 that says nothing. Unless they are `centred` on it, a pair
    without a score is favoured over most that have one.
    """
    if centred:
        scores = {name: _centred(matrix) for name, matrix in scores.items()}
    if setting == "none":
        return {}
    if setting == "each" or (setting == "mean" and len(scores) == 1):
        return dict(scores)
    if setting == "mean":
        return {"mean": mean_of(list(scores.values()))}
    if setting not in scores:
        raise InputError(f"The CCA run has no {setting} scores, only {examples(scores)}.")
    return {setting: scores[setting]}


def cca_scores(run: Result, pairs: Pairs) -> dict[str, np.ndarray]:
    """Each layer's scores; copy number says nothing of genes in one segment."""
    edges = run.tables["edges"]
    return {
        layer: edge_matrix(
            edges[~edges["same_segment"]] if layer == "copy_number" else edges,
            f"score_{layer}",
            pairs.regulators,
            pairs.targets,
        )
        for layer in run.summary["layers"]
    }


def network_prior(network: Network, pairs: Pairs) -> np.ndarray:
    """Listed pairs take their score, which is 1 in a plain edge list; the rest say nothing."""
    scores = network.edges["score"]
    if not scores.dropna().between(0, 1).all():
        raise InputError(
            f"A prior's scores must lie between 0 and 1, but these run from {scores.min():g} to "
            f"{scores.max():g}."
        )
    return edge_matrix(network.edges, "score", pairs.regulators, pairs.targets)


def is_paradigm_run(prior: Result | Network) -> bool:
    """Whether a prior is a PARADIGM run, and not a CCA run or an edge list."""
    return isinstance(prior, Run) and prior.analysis == "paradigm"


def specific_links(run: Run) -> Network:
    """A PARADIGM run's specific transcription links, with complexes opened into their genes."""
    stored = view_of(run)
    links = stored.links[stored.links["verdict"] == SPECIFIC]
    edges = transcription_edges(stored.pathway, links)
    if edges.empty:
        raise InputError(
            "The PARADIGM run has no specific transcription link, so it cannot be a prior."
        )
    return Network(edges)


def _centred(scores: np.ndarray) -> np.ndarray:
    return scores if np.isnan(scores).all() else np.clip(scores - np.nanmean(scores) + 0.5, 0, 1)


def gather_priors(
    options: DbnOptions, given: Sequence[Run | Network], pathway: Pathway | None, pairs: Pairs
) -> dict[str, np.ndarray]:
    """B for each prior that the options ask for, by name."""
    found = []
    for item in given:
        if isinstance(item, Network):
            found.append(("network", network_prior(item, pairs)))
        elif is_paradigm_run(item):
            found.append(("paradigm", network_prior(specific_links(item), pairs)))
        else:
            centred = options.sparsity == "learned"
            scores = cca_scores(item, pairs)
            found += layer_priors(scores, options.prior_setting, centred=centred).items()
    if options.pathway_prior:
        if pathway is None:
            raise InputError("The pathway cannot be a prior, as none was given.")
        found.append(("pathway", network_prior(Network(transcription_edges(pathway)), pairs)))
    if len(found) > max(NODES):
        raise InputError(
            f"At most {max(NODES)} priors can each have a β, not {len(found)}. Use the mean of "
            "a CCA run's layers, or fewer priors."
        )
    priors: dict[str, np.ndarray] = {}
    for name, matrix in found:
        if np.isnan(matrix[pairs.distinct()]).all():
            raise InputError(
                f"The {prior_label(name)} prior scores no pair of the time series' genes "
                f"({examples(pairs.genes)}). Make it for these genes, or leave it out."
            )
        priors[f"{name} {len(priors) + 1}" if name in priors else name] = matrix
    return priors
