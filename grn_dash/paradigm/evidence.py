"""A study's layers as the evidence of a run."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data.detection import barely_expressed
from grn_dash.paradigm.states import (
    COPY_NUMBER,
    EXPRESSION,
    LAYERS,
    MISSING,
    against_controls,
    beyond,
    tertiles,
)

_GENES_AT_ONCE = 512


@dataclass(frozen=True, eq=False)
class Evidence:
    """`states` is layers × genes × samples, and each of `values` genes × samples.

    `silent` are the genes whose expression and copy number were not used.
    """

    genes: pd.Index
    samples: pd.Index
    states: np.ndarray
    values: Mapping[str, np.ndarray]
    rules: Mapping[str, str]
    silent: pd.Index

    @property
    def abundances(self) -> dict[str, np.ndarray]:
        """The values of the expression and protein layers, unless they were given as calls."""
        return {
            layer: values
            for layer, values in self.values.items()
            if self.rules[layer] in ("tertiles", "controls")
        }


def discretise(
    layers: Mapping[str, pd.DataFrame],
    pathway_genes: pd.Index,
    samples: pd.Index,
    controls: pd.Index,
    copy_number_threshold: float,
    typical_expression: float = 0,
) -> Evidence:
    """Each layer's values as down, normal or up: by calls, a threshold, controls or tertiles.

    A gene or sample that a layer lacks is unobserved. Given the level of a typical gene, so is one
    that is barely expressed.
    """
    if pathway_genes.intersection(layers["expression"].index).empty:
        raise InputError(
            f"The pathway and the expression data share no gene. The pathway has "
            f"{examples(pathway_genes, 3) or 'no genes'}; the data has "
            f"{examples(layers['expression'].index, 3)}."
        )
    genes = pathway_genes[np.any([pathway_genes.isin(x.index) for x in layers.values()], axis=0)]
    states = np.full((len(LAYERS), len(genes), len(samples)), MISSING, np.int8)
    values, rules = {}, {}
    for name, layer in layers.items():
        values[name] = numbers = _aligned(layer, genes, samples)
        target = states[LAYERS.index(name)]
        if _holds_only(numbers, (-2, -1, 0, 1, 2) if name == "copy_number" else (-1, 0, 1)):
            rules[name], target[:] = "calls", beyond(numbers, 0)
        elif name == "copy_number":
            rules[name], target[:] = "threshold", beyond(numbers, copy_number_threshold)
        elif len(controls):
            rules[name] = "controls"
            target[:] = against_controls(numbers, _aligned(layer, genes, controls))
        elif len(samples) < 3:
            raise InputError(
                "Tertiles need at least three samples. Name control samples to analyse fewer."
            )
        else:
            rules[name], target[:] = "tertiles", tertiles(numbers)
    is_silent = barely_expressed(values["expression"], typical_expression)
    # Against controls, a gene that is off in every sample may have been switched off.
    is_silent &= rules["expression"] == "tertiles" and typical_expression > 0
    states[[[COPY_NUMBER], [EXPRESSION]], is_silent] = MISSING
    if (states[EXPRESSION] == MISSING).all():
        raise InputError(
            "No gene of the pathway has usable expression: each is constant or missing in the "
            f"{'controls' if len(controls) else 'analysed samples'}."
        )
    return Evidence(genes, samples, states, values, rules, genes[is_silent])


def _aligned(layer: pd.DataFrame, genes: pd.Index, samples: pd.Index) -> np.ndarray:
    numbers = np.empty((len(genes), len(samples)), np.float32)
    for start in range(0, len(genes), _GENES_AT_ONCE):
        rows = slice(start, start + _GENES_AT_ONCE)
        numbers[rows] = layer.reindex(index=genes[rows], columns=samples)
    return numbers


def _holds_only(numbers: np.ndarray, allowed: tuple[int, ...]) -> bool:
    return bool((np.isin(numbers, np.array(allowed, np.float32)) | np.isnan(numbers)).all())
