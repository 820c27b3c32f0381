"""Scoring new patients with a run's frozen lasso model."""

import numpy as np
import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.result import Result, Run
from grn_dash.outcomes import parent
from grn_dash.outcomes.cox.analysis import RISK_GROUPS
from grn_dash.validation.features import Features, require_measured


def scored_risks(run: Run, features: Features) -> Result:
    """The tables `samples` and `features`, and the share `measured` of the model.

    The risk is Σ coefficient × (feature − its mean in the new cohort) / its deviation in the first.
    It is high above the first cohort's median.
    """
    model, patients = run.tables["coefficients"], run.tables["patients"]["sample"]
    if model.empty:
        raise InputError("This model kept no feature, so there is nothing to apply.")
    kinds = {"activity": parent.activity, "link": parent.link_score}
    first = np.array(
        [kinds[x.kind](features.source, x.link or x.feature)[patients] for x in model.itertuples()],
        float,
    )
    second = features.values.loc[model["feature"]].to_numpy(float)
    shares = features.shares[model["feature"]].to_numpy()
    measured = require_measured(shares, model["coefficient"].abs())
    slopes = model["coefficient"].to_numpy() / np.std(first, axis=1)
    known, risk = (slopes @ x - slopes @ np.mean(x, axis=1) for x in (first, second))
    samples = pd.DataFrame({"sample": features.values.columns, "risk": risk})
    samples["group"] = np.array(RISK_GROUPS)[(risk > np.median(known) + 1e-6).astype(int)]
    listed = model[["feature", "kind", "coefficient", "link"]].assign(measured=shares)
    return Result(tables={"samples": samples, "features": listed}, summary={"measured": measured})
