"""Tables that set several methods against one known network, on the same pairs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from grn_dash.core.result import Result
from grn_dash.core.text import counted
from grn_dash.data.model import Network
from grn_dash.networks.evaluate.metrics import Clusters, Ranking
from grn_dash.networks.pairs import Pairs

ALL_PAIRS, KNOWN_REGULATORS = "all pairs", "known regulators"
BASELINES = ("correlation", "shuffled")
FEW_KNOWN = 10
QUANTILES = {"p5": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "p95": 0.95}


class Method(NamedTuple):
    """`setting` is the layer for CCA, the prior for the DBN, or one of `BASELINES`."""

    method: str
    setting: str

    @property
    def column(self) -> str:
        return f"{self.method.lower()}_{self.setting.replace(' ', '_')}"


def methods_of(run: Result) -> list[Method]:
    """The methods that a run compared, without the baselines."""
    listed = run.tables["accuracy"][["method", "setting"]].drop_duplicates().to_numpy()
    return [Method(*row) for row in listed if row[1] not in BASELINES]


class Comparison:
    """Methods over the pairs that all of them scored.

    Scope `KNOWN_REGULATORS` keeps the pairs whose regulator has a known target among them, so that
    merely recognising transcription factors earns nothing.
    """

    def __init__(self, pairs: Pairs, scores: Mapping[Method, np.ndarray], gold: Network) -> None:
        self.pairs, self.scores = pairs, scores
        self.scored = pairs.distinct()
        for matrix in scores.values():
            self.scored &= ~np.isnan(matrix)
        self.known = pairs.known(gold) & self.scored
        self.one_way = self.known & ~pairs.known_in_reverse(gold)
        scopes = {
            ALL_PAIRS: self.scored,
            KNOWN_REGULATORS: self.scored & self.known.any(axis=1, keepdims=True),
        }
        self.scopes = {
            name: mask for name, mask in scopes.items() if 0 < self.known.sum() < mask.sum()
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        rows, curves, spreads = [], [], []
        directions = {method: self._direction(method) for method in self.scores}
        for scope in self.scopes:
            clusters = self._clusters(scope)
            for method in self.scores:
                ranking = self._ranking(method, scope)
                margin = clusters.margin(ranking.influence())
                labels = {"scope": scope, **method._asdict()}
                curves.append(pd.DataFrame(labels | ranking.curve()))
                spreads += [labels | spread for spread in self._spreads(method, scope)]
                rows.append(
                    labels
                    | {
                        "auc": ranking.auc,
                        "auc_low": max(ranking.auc - margin, 0),
                        "auc_high": min(ranking.auc + margin, 1),
                        "aupr": ranking.aupr,
                        "aupr_by_chance": ranking.n_known / len(ranking.known),
                        "rank_sum_p": ranking.rank_sum_p(),
                        "pairs": len(ranking.known),
                        "known": int(ranking.n_known),
                    }
                    | directions[method]
                )
        return {
            "accuracy": pd.DataFrame(rows),
            "curves": pd.concat(curves, ignore_index=True),
            "distributions": pd.DataFrame(spreads),
        }

    def gain(self, better: Method, than: Method, scope: str) -> dict[str, float]:
        """The paired difference in AUC, with its 95% interval and two-sided p."""
        first, second = self._ranking(better, scope), self._ranking(than, scope)
        gain, influence = first.auc - second.auc, first.influence() - second.influence()
        clusters = self._clusters(scope)
        margin = clusters.margin(influence)
        p = clusters.p_value(gain, influence)
        return {"gain": gain, "gain_low": gain - margin, "gain_high": gain + margin, "p": p}

    def warnings(self) -> list[str]:
        known = int(self.known.sum())
        if not self.scopes:
            held = "every one" if known else "none"
            return [f"The known network holds {held} of the scored pairs, so nothing is evaluated."]
        if known < FEW_KNOWN:
            return [f"The evaluation rests on only {counted(known, 'known edge')}."]
        return []

    def _ranking(self, method: Method, scope: str) -> Ranking:
        return Ranking(self.scores[method][self.scopes[scope]], self.known[self.scopes[scope]])

    def _clusters(self, scope: str) -> Clusters:
        regulator, target = np.nonzero(self.scopes[scope])
        return Clusters(regulator, target, self.known[regulator, target])

    def _spreads(self, method: Method, scope: str) -> list[dict[str, Any]]:
        """Quantiles of the scores of known and of other pairs, for the paper's Figure 2."""
        spreads = []
        for group, among in (("known", self.known), ("other", self.scopes[scope] & ~self.known)):
            scores = self.scores[method][among]
            values = np.quantile(scores, list(QUANTILES.values()))
            spreads.append(
                {"group": group, "pairs": len(scores), **dict(zip(QUANTILES, values, strict=True))}
            )
        return spreads

    def _direction(self, method: Method) -> dict[str, Any]:
        """Forward minus reverse score of the edges known one way only, and a test of its sign."""
        matrix = self.scores[method]
        difference = (matrix - self.pairs.reverse(matrix)).round(12)
        regulator, target = np.nonzero(self.one_way & ~np.isnan(difference))
        signs = np.sign(difference[regulator, target])
        counts = {"forward_higher": (signs > 0).sum(), "reverse_higher": (signs < 0).sum()}
        if not len(signs):
            return counts | {"forward_minus_reverse": np.nan, "direction_p": np.nan}
        clusters = Clusters(regulator, target, np.ones(len(signs), bool))
        # Unanimous signs have no spread, so the error is at least that of the plain sign test.
        p = clusters.p_value(signs.mean(), (signs - signs.mean()) / len(signs), len(signs) ** -0.5)
        mean = difference[regulator, target].mean()
        return counts | {"forward_minus_reverse": mean, "direction_p": p}


def evaluated(
    result: Result, pairs: Pairs, scores: Mapping[Method, np.ndarray], gold: Network
) -> Result:
    """The result with its accuracy; the first of `scores` is its own."""
    comparison = Comparison(pairs, scores, gold)
    result = replace(result, warnings=[*result.warnings, *comparison.warnings()])
    if not comparison.scopes:
        return result
    tables = comparison.tables()
    own = tables["accuracy"].iloc[0]
    headline = {"auc": own["auc"], "aupr": own["aupr"], "n_known": int(own["known"])}
    return replace(
        result, tables={**result.tables, **tables}, summary={**result.summary, **headline}
    )
