"""An inferred network: the edges that pass a threshold, and the next best where those are few."""

import functools
from typing import Literal

import numpy as np
import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import counted, p_text
from grn_dash.core.verdicts import ASSOCIATED, SPECIFIC
from grn_dash.figures import theme
from grn_dash.figures.diagrams.diagram import Diagram, Stroke
from grn_dash.networks.declarations import EXPLAINED_AWAY, SAME_SEGMENT

DEFAULT_THRESHOLDS = {"cca": 0.05, "dbn": 0.5}
DEFAULT_EDGES = 50
# Where fewer pass, the next best make up this number.
FEWEST_EDGES = 25
_PER_GENE = 3
_ENDS = ("regulator", "target")
_ARROW = " → "
_LINES: dict[str, Literal["solid", "dashed", "dotted"]] = {
    "known": "solid",
    "new": "dashed",
    "reversed": "dotted",
}
_SIGNS = {
    1: ("activates", theme.ACTIVATES),
    -1: ("inhibits", theme.INHIBITS),
    0: ("no sign", theme.NEUTRAL),
}
_FAINT = {1: theme.FAINTLY_ACTIVATES, -1: theme.FAINTLY_INHIBITS, 0: theme.NO_EVIDENCE}
_UNDER = "under the threshold"


def edge_ids(edges: pd.DataFrame) -> pd.Series:
    return edges["regulator"] + _ARROW + edges["target"]


def edge_ends(edge: str) -> tuple[str, str]:
    regulator, _, target = edge.partition(_ARROW)
    return regulator, target


def has_tests(run: Run) -> bool:
    """False for CCA on time points, which are not independent samples."""
    return run.analysis == "dbn" or bool(run.tables["edges"]["q"].notna().any())


def claim_of(run: Run) -> str:
    """The strongest verdict that a CCA run tested; "" if it was made before there were any."""
    if "verdicts" not in run.summary:
        return ""
    return SPECIFIC if run.summary["random_genes"] else ASSOCIATED


def claim_q(run: Run, edges: pd.DataFrame) -> pd.Series:
    """The lowest FDR at which each of a CCA run's edges passes."""
    tests = {SPECIFIC: ["support_q", "specificity_q"], ASSOCIATED: ["support_q"], "": ["q"]}
    return functools.reduce(np.maximum, (edges[name] for name in tests[claim_of(run)]))


def passing(run: Run, threshold: float) -> np.ndarray:
    """The rows of `edges`, best first, within an FDR (CCA) or at a probability (DBN)."""
    edges = run.tables["edges"]
    return np.flatnonzero(
        claim_q(run, edges) <= threshold if run.analysis == "cca" else edges["score"] >= threshold
    )


def best_edges(run: Run, threshold: float, most: int, fewest: int) -> pd.DataFrame:
    """Up to `most` edges that pass, made up to `fewest` by the next best; `passes` tells which."""
    every, rows = run.tables["edges"], passing(run, threshold)[:most]
    following = every[:fewest].drop(every.index[rows], errors="ignore")
    if "verdict" in following:
        following = following[~following["verdict"].isin([EXPLAINED_AWAY, SAME_SEGMENT])]
    edges = pd.concat([every.iloc[rows], following[: max(fewest - len(rows), 0)]])
    return edges.assign(edge=edge_ids(edges), passes=np.arange(len(edges)) < len(rows))


def shown_sign(edges: pd.DataFrame) -> pd.Series:
    """0 where a CCA edge's layers and its regulator's expression disagree about the sign."""
    return edges["sign"].mask(edges.get("specificity_z", 0) * edges["sign"] < 0, 0)


def threshold_text(run: Run, threshold: float) -> str:
    if run.analysis == "dbn":
        return f"a posterior probability of at least {threshold:g}"
    return f"a false discovery rate of {threshold * 100:g}%" if threshold < 1 else "any FDR"


def passing_text(run: Run, threshold: float) -> str:
    pairs = counted(run.summary["n_edges"], "pair")
    if not has_tests(run):
        return f"None of the {pairs} is tested, as time points are not independent samples."
    count = len(passing(run, threshold))
    passed = f"{count:,} of {pairs} {'passes' if count == 1 else 'pass'}"
    if run.analysis == "dbn":
        basis = f"{run.summary['n_transitions']:,} transitions"
    else:
        samples = max(facts["samples"] for facts in run.summary["layers"].values())
        basis = f"Benjamini–Hochberg; {samples:,} samples"
        passed += f" as {claim_of(run)}" * bool(claim_of(run))
    return f"{passed} at {threshold_text(run, threshold)} ({basis})."


def support_text(run: Run) -> str:
    """What a time series can say of its best edges, from their probabilities."""
    best = run.tables["edges"]["score"][:FEWEST_EDGES]
    facts = run.summary
    text = (
        f"With {counted(facts['n_transitions'], 'transition')} for "
        f"{counted(facts['n_regulators'], 'possible regulator')}, the model expects about "
        f"{best.sum():.0f} of the best {len(best)} edges to be real."
    )
    if best.mean() < DEFAULT_THRESHOLDS["dbn"]:
        text += " More series, fewer regulators or a prior would tell them apart."
    return text


@functools.lru_cache(maxsize=16)
def inferred_diagram(run: Run, threshold: float, most: int, also: tuple[str, ...] = ()) -> Diagram:
    """`also` names edges, and genes whose best edges, are drawn whatever their rank."""
    edges = best_edges(run, threshold, most, min(FEWEST_EDGES, most))
    caption = _caption(run, edges, threshold)
    if len(asked := _asked_edges(run, threshold, edges, also)):
        edges = pd.concat([edges, asked])
        caption += f" Added on request: {counted(len(asked), 'edge')} of lower rank."
    edges["sign"] = shown_sign(edges)
    strength = "CCA score" if run.analysis == "cca" else "Probability"
    hover = edges["score"].map(lambda score: f"{strength} {score:.2f}").astype(object)
    if "verdict" in edges:
        hover += ", " + edges["verdict"]
    elif "q" in edges:
        hover += edges["q"].map(lambda q: f", {p_text(q, 'q')}").astype(object)
    statuses = edges["status"] if "status" in edges else [""] * len(edges)
    looks = list(zip(statuses, edges["sign"], edges["passes"], strict=True))
    legend = sorted(set(looks), key=lambda look: (not look[2], look[0], -look[1]))
    strokes = {_kind(*look): _stroke(*look) for look in legend}
    drawn = edges.rename(columns={"regulator": "source"}).assign(
        strength=edges["score"], kind=[_kind(*look) for look in looks], hover=hover
    )
    title = "CCA network" if run.analysis == "cca" else "DBN network"
    return Diagram(title, caption, drawn, _genes(run), strokes, strength, scope=run.id)


@functools.lru_cache(maxsize=4)
def _genes(run: Run) -> pd.DataFrame:
    regulators, targets = (pd.Index(run.tables["edges"][end].unique()) for end in _ENDS)
    return pd.DataFrame(index=regulators.union(targets))


def _asked_edges(
    run: Run, threshold: float, drawn: pd.DataFrame, names: tuple[str, ...]
) -> pd.DataFrame:
    every, rows = run.tables["edges"], []
    for name in sorted(set(names) - {*drawn["edge"], *drawn["regulator"], *drawn["target"]}):
        regulator, target = edge_ends(name)
        is_out, is_in = every["regulator"] == regulator, every["target"] == (target or name)
        rows += list(np.flatnonzero(is_out & is_in if target else is_out | is_in)[:_PER_GENE])
    edges = every.iloc[rows := sorted(set(rows))]
    passes = np.isin(rows, passing(run, threshold)) if rows else np.zeros(0, bool)
    return edges.assign(edge=edge_ids(edges), passes=passes).drop(drawn.index, errors="ignore")


def _kind(status: str, sign: int, passes: bool) -> str:
    return ", ".join(filter(None, [status, _SIGNS[sign][0], "" if passes else _UNDER]))


def _stroke(status: str, sign: int, passes: bool) -> Stroke:
    return Stroke(_SIGNS[sign][1] if passes else _FAINT[sign], _LINES.get(status, "solid"))


def _caption(run: Run, edges: pd.DataFrame, threshold: float) -> str:
    faint = int((~edges["passes"]).sum())
    sentences = [passing_text(run, threshold)]
    if len(passing(run, threshold)) > len(edges):
        sentences.append(f"The best {len(edges):,} are offered.")
    if faint:
        rank = "next best" if faint < len(edges) else "best"
        sentences.append(f"The {rank} {faint} are drawn faint, as leads and no findings.")
        sentences += [support_text(run)] if run.analysis == "dbn" else []
    if "status" in edges:
        sentences.append(
            "Solid edges are in the known network, dotted ones are known only in reverse, and "
            "dashed ones are new."
        )
    sentences.append("An edge is a statistical association, and no proof of regulation.")
    return " ".join(sentences)
