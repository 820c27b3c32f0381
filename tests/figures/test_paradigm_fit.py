import pytest

import grn_dash
from grn_dash.figures.paradigm import controls, learning
from grn_dash.figures.paradigm.overview import OVERVIEWS
from tests.figures.checked import checked
from tests.real_data import SAMPLE_DATA
from tests.sample_runs import paradigm_run, sample_table


def test_the_bars_are_the_runs_counts():
    run = paradigm_run()
    links = run.tables["links"]
    bars = {bar.name: bar for bar in checked(controls.counts_beside_controls(run)).data}
    specific = links["sign"][links["verdict"] == "specific"]
    for name, sign in (("Real activators", 1), ("Real inhibitors", -1)):
        assert dict(zip(bars[name].y, bars[name].x, strict=True))["Specific"] == sum(
            specific == sign
        )


def test_sign_agreement_is_that_of_the_gene_pairs():
    run = paradigm_run()
    pairs = run.tables["gene_pairs"].query("direct and sign == 1 and q < 0.05")
    activators = checked(controls.sign_agreement(run, "gene to gene")).data[0]
    assert activators.x[0] == pytest.approx(100 * (pairs["correlation"] > 0).mean())


def test_every_sample_and_round_is_drawn():
    run = paradigm_run()
    assert sum(len(trace.x) for trace in checked(learning.convergence(run)).data) == 300
    assert [len(c.x) for c in checked(learning.coregulator_failures(run)).data] == [13] * 4


def test_a_run_that_learned_and_tested_nothing_can_be_drawn():
    expression = sample_table("expression.tsv")
    expression = expression.set_index(expression.columns[0]).iloc[:, :4]
    run = grn_dash.run_paradigm(pathway=SAMPLE_DATA / "pathway.tab", expression=expression)
    captions = " ".join(drawing.caption for drawing in OVERVIEWS["paradigm"](run))
    assert "learned nothing" in captions and "nan" not in captions.split()
