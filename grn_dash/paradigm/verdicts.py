"""From the tests of each link to its verdict, and the reasons behind it."""

import numpy as np
import pandas as pd

from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.data.covariates import residuals
from grn_dash.data.mixture import LEVEL
from grn_dash.data.programmes import z_scores
from grn_dash.paradigm import stored
from grn_dash.paradigm.declarations import LEAST_SPECIFIC_CORRELATION
from grn_dash.paradigm.significance import SMALLEST_DEVIATION, LinkTests

# A q-value within this factor of the threshold may fall on its other side with another seed.
BORDERLINE_FACTOR = 2


def verdicts(tests: pd.DataFrame, curated_sign: pd.Series) -> pd.DataFrame:
    """Each link's `verdict`, `direction` and `borderline`, from its two tests' z, q and r."""
    verdict = _verdict(tests, SIGNIFICANCE)
    agreement = np.sign(tests["support_z"] * curated_sign)
    direction = agreement.map({1: stored.AS_CURATED, -1: stored.OPPOSITE, 0: stored.AMBIGUOUS})
    strict, lenient = (_verdict(tests, SIGNIFICANCE * BORDERLINE_FACTOR**n) for n in (-1, 1))
    columns = {
        "verdict": verdict,
        "direction": np.where(np.isin(verdict, stored.SUPPORTED), direction, ""),
        "borderline": strict != lenient,
    }
    return pd.DataFrame(columns)


def _verdict(tests: pd.DataFrame, threshold: float) -> np.ndarray:
    is_supported, side = tests["support_q"] < threshold, np.sign(tests["support_z"])
    # A link that moves less than random genes do is unusual too, but that is not specificity.
    stands_out = (tests["specificity_q"] < threshold) & (tests["specificity_z"] * side > 0)
    stands_out &= tests["message_correlation"] * side >= LEAST_SPECIFIC_CORRELATION
    return np.select(
        [is_supported & stands_out, is_supported, tests["support_q"].notna()],
        [stored.SPECIFIC, stored.ASSOCIATED, stored.NO_EVIDENCE],
        stored.UNTESTABLE,
    )


def with_mixture_verdicts(
    links: pd.DataFrame, unadjusted: pd.DataFrame, likeliest: pd.Series
) -> pd.DataFrame:
    """Mark the supported links that adjustment leaves unsupported, or with under half their z.

    A link that is specific even so stays specific. `likeliest` names a score for each link.
    """
    before, after = unadjusted["support_z"], links["support_z"]
    is_halved = (links["verdict"] == stored.ASSOCIATED) & (after / before < 0.5)
    is_lost = links["verdict"] == stored.NO_EVIDENCE
    is_explained = (unadjusted["support_q"] < SIGNIFICANCE) & (is_halved | is_lost)
    verdict = np.where(likeliest == LEVEL, stored.SAMPLE_LEVEL, stored.CELL_MIXTURE)
    return links.assign(
        verdict=links["verdict"].mask(is_explained, verdict),
        direction=links["direction"].mask(is_explained, ""),
        borderline=links["borderline"].mask(is_explained, is_lost & links["borderline"]),
        reason=links["reason"].mask(is_explained, likeliest),
        unadjusted_correlation=unadjusted["message_correlation"],
    )


def likeliest_scores(messages: np.ndarray, scores: pd.DataFrame) -> pd.Index:
    """For 2 × links × samples, the score that alone would explain most of each correlation."""
    if LEVEL in scores:
        # Normal cells move the level too, and they are then the cause.
        cells = np.column_stack([np.ones(len(scores)), scores.drop(columns=LEVEL)])
        scores = scores.assign(**{LEVEL: residuals(scores[[LEVEL]].to_numpy().T, cells)[0]})
    parent, node = map(z_scores, messages)
    traits = z_scores(scores.to_numpy().T).T
    explained = (parent @ traits) * (node @ traits) * np.sign(np.vecdot(parent, node))[:, None]
    return scores.columns[explained.argmax(axis=1)]


def untestable_reasons(tests: LinkTests, silent: pd.Index) -> np.ndarray:
    """Why each link of the graph is untestable; "" if it is not."""
    links, is_informed = tests.engine.graph.links, tests.engine.informed_links
    is_parent_flat, is_node_flat = tests.deviations < SMALLEST_DEVIATION
    reasons = {
        "": ~(is_parent_flat | is_node_flat),
        stored.FEW_SAMPLES: np.full(len(links), not tests.has_samples),
        stored.SILENT_CHILD: is_node_flat & links["child"].isin(silent),
        stored.NO_READOUT: ~is_informed,
        stored.SILENT_PARENT: is_parent_flat & links["parent"].isin(silent),
        stored.UNSEEN_PARENT: is_parent_flat,
    }
    return np.select(list(reasons.values()), list(reasons), stored.FAINT_READOUT)
