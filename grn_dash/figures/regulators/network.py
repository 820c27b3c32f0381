"""A regulator with the targets that carry its call, and the other regulators of those."""

import functools

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.figures import theme
from grn_dash.figures.diagrams.diagram import Diagram, Scale, Stroke
from grn_dash.figures.regulators import wording
from grn_dash.regulators.stored import REGULATORS, members_of, ranking, sharers_of, statistics_of

SHARERS, OPENING_TARGETS, OPENING_SHARERS = 10, 20, 1
_SIGNS = {1: "activates", -1: "inhibits", 0: "no sign"}
_OTHER = "another regulator: "
_STROKES = {
    "activates": Stroke(theme.ACTIVATES),
    "inhibits": Stroke(theme.INHIBITS),
    "no sign": Stroke(theme.NEUTRAL),
} | {_OTHER + kind: Stroke(theme.NO_EVIDENCE, "dashed") for kind in _SIGNS.values()}


@functools.lru_cache(maxsize=16)
def target_network(run: Run, name: str, contrast: str = "") -> Diagram:
    contrast = ranking(run, REGULATORS, contrast).at[name, "contrast"]
    targets = members_of(run, REGULATORS, name, contrast)
    targets = targets.sort_values("share", key=np.abs, ascending=False, kind="stable")
    own = pd.DataFrame({"source": name, "target": targets["gene"], "sign": targets["sign"]})
    own = own.assign(kind=own["sign"].map(_SIGNS), strength=100 * targets["share"].abs())
    sharers = list(sharers_of(run, REGULATORS, name, contrast)["name"][:SHARERS])
    links = run.tables["targets"].rename(columns={"regulator": "source"})
    shared = links[links["source"].isin(sharers) & links["target"].isin(targets["gene"])]
    shared = shared.assign(kind=[_OTHER + _SIGNS[sign] for sign in shared["sign"]], strength=0.0)
    edges = pd.concat([own, shared[own.columns]]) if len(shared) else own
    first = list(targets["gene"][:OPENING_TARGETS])
    linked = set(shared["source"][shared["target"].isin(first)])
    opening = [name, *first, *[other for other in sharers if other in linked][:OPENING_SHARERS]]
    names = pd.Index(dict.fromkeys([*opening, *targets["gene"], *sharers]))
    values, statistic = statistics_of(run, contrast).reindex(names), wording.statistic_name(run)
    hover = values.map(lambda t: f"mRNA: {statistic} = {wording.signed(t)}", na_action="ignore")
    caption = (
        f"The curated targets of {name} that weigh most in its call, and other regulators that "
        f"share them. Every node, a regulator too, is coloured by its own mRNA ({contrast}), and "
        f"an edge is as wide as its target's share of the call. {wording.design(run)}"
    )
    return Diagram(
        f"Network of {name}",
        caption.strip(),
        edges.reset_index(drop=True),
        pd.DataFrame({"value": values, "hover": hover}),
        _STROKES,
        strength="Share (%)",
        widest=float(f"{own['strength'].max() or 1:.1g}"),
        scale=Scale(f"mRNA, {statistic}", float(f"{values[first].abs().median() * 1.5 or 1:.2g}")),
        opening=list(dict.fromkeys(opening)),
        scope=f"{run.id} {name} {contrast}",
    )
