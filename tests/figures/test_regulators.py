import numpy as np
import pandas as pd
import pytest

import grn_dash
from grn_dash.api.provenance import methods_of
from grn_dash.figures.overviews import overview_of
from grn_dash.figures.regulators.genes import volcano
from grn_dash.figures.regulators.heat_map import member_heat_map
from grn_dash.figures.regulators.ranking import ranking_plot
from grn_dash.figures.regulators.samples import activity_plot
from grn_dash.regulators.stored import REGULATORS
from tests.figures.checked import checked
from tests.real_data import SAMPLE_DATA
from tests.regulators.small import cohort, experiment_run

MARKUP = "<b>x</b>"


def signature_run():
    genes = experiment_run().tables["genes"]
    return grn_dash.run_regulators(
        signature=genes, regulons=grn_dash.SAMPLE_EXPERIMENT / "regulons.tsv"
    )


RUNS = {
    "pairs": experiment_run,
    "signature": signature_run,
    "rest": lambda: grn_dash.run_regulators(study=SAMPLE_DATA, column="subtype", groups="Basal"),
    "trait": lambda: grn_dash.run_regulators(study=SAMPLE_DATA, column="age"),
    "time": lambda: grn_dash.run_regulators(study=SAMPLE_DATA, min_targets=2),
}


@pytest.mark.parametrize("question", RUNS)
def test_every_question_has_valid_figures_and_a_methods_text(question):
    run = RUNS[question]()
    drawings = overview_of(run)
    assert len(drawings) >= 3 and "Benjamini" in methods_of(run)
    for drawing in drawings:
        assert checked(drawing).data and len(drawing.data) and "nan" not in drawing.caption


def test_the_figures_draw_the_tables_numbers():
    run = experiment_run()
    table, genes = run.tables["regulators"], run.tables["genes"]
    first = ranking_plot(run, REGULATORS).figure.traces[0]
    assert first["x"][0] == table["effect"][0] and first["customdata"][0, 0] == "TF07"
    assert first["x"][0] + first["error_x"]["array"][0] == pytest.approx(table["high"][0])
    up = volcano(run).figure.traces[2]
    assert up["name"] == f"Up ({len(genes.query('q < 0.05 and log2_fold_change > 0'))})"
    plotted = activity_plot(run, REGULATORS, "TF07").data.groupby("group")["activity score"].mean()
    assert plotted["drug"] - plotted["control"] == pytest.approx(table["effect"][0], rel=1e-5)
    heat_map = member_heat_map(run, REGULATORS, "TF07").figure
    assert heat_map.layout["xaxis"]["ticktext"][1].startswith("drug")
    assert (np.sign(heat_map.traces[0]["z"][0]) == np.repeat([-1, 1], 4)).all()


def test_users_text_stays_text():
    expression, regulons, _ = cohort(8)
    run = grn_dash.run_regulators(
        expression=expression.rename(index=lambda gene: gene + MARKUP).rename_axis("gene"),
        regulons=regulons.edges[["regulator", "target"]] + MARKUP,
        clinical=pd.DataFrame({"sample": expression.columns, "side": [MARKUP, "b"] * 4}),
        column="side",
    )
    for drawing in overview_of(run):
        figure = drawing.figure.to_dict()
        for trace in figure["data"]:
            trace.pop("customdata", None)
        assert "<b>x" not in str(figure), drawing.title
