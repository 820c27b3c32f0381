from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from grn_dash.data.model import TimeSeries
from grn_dash.regulators.linear_model import t_as_z
from tests.regulators.small import analysed, clinical, network

REFERENCE = Path(__file__).with_name("reference")
EXPRESSION, SAMPLES, LIMMA = (
    pd.read_table(REFERENCE / f"{name}.tsv", index_col=0)
    for name in ("expression", "samples", "limma")
)
REGULONS = network({"R": EXPRESSION.index[:10]})


@pytest.mark.parametrize(
    ("design", "options"),
    [
        ("groups", {"column": "group"}),
        ("paired", {"column": "group", "pairs": "line", "covariates": ["dose"]}),
        ("trait", {"column": "dose", "covariates": ["group"]}),
    ],
)
def test_the_gene_table_is_limmas(design, options):
    described = clinical(SAMPLES.index, **SAMPLES)
    result = analysed(options, expression=EXPRESSION, clinical=described, gold=REGULONS)
    expected = LIMMA.loc[design].set_index("gene").rename(columns={"statistic": "t"})
    genes = result.tables["genes"].set_index("gene").loc[expected.index, expected.columns]
    np.testing.assert_allclose(genes, expected, rtol=1e-6)


def test_a_time_course_has_limmas_f():
    points = pd.MultiIndex.from_frame(SAMPLES[["series", "hour"]], names=["series", "time"])
    result = analysed(series=TimeSeries(EXPRESSION.T.set_axis(points)), gold=REGULONS)
    whole = EXPRESSION.dropna().index
    genes = result.tables["genes"].set_index("gene").loc[whole, ["f", "p"]]
    expected = LIMMA.loc["time"].set_index("gene").loc[whole, ["statistic", "p"]]
    np.testing.assert_allclose(genes, expected, rtol=1e-6)


def test_z_keeps_the_tail_of_t_and_goes_on_where_that_underflows():
    t, df = np.array([-3.0, 0.5, 12]), np.array([4.0, 30, 700])
    np.testing.assert_allclose(stats.norm.sf(t_as_z(t, df)), stats.t.sf(t, df))
    far = t_as_z(np.arange(20.0, 200), np.full(180, 2000.0))
    assert (np.diff(far) > 0).all() and np.diff(far).max() < 1
