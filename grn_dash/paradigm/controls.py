"""The "controls" analysis: how many links the paper's G-test passes on scrambled data."""

import numpy as np

from grn_dash.core.context import Context
from grn_dash.core.options import Options
from grn_dash.core.result import Result, Run
from grn_dash.paradigm.declarations import MOST_CONTROL_SAMPLES, ParadigmOptions
from grn_dash.paradigm.learning import learn
from grn_dash.paradigm.links import G_TEST, KINDS, fitted_statistics, link_counts, passes_g_test
from grn_dash.paradigm.states import relabelled, shuffled
from grn_dash.paradigm.stored import view_of
from grn_dash.paradigm.tables import starting_parameters


def compute(options: Options, context: Context, *, run: Run) -> Result:
    """The run's table `counts`, with the G-test's filled in for both control cohorts."""
    view, rng = view_of(run), np.random.default_rng(options.seed)
    learning = ParadigmOptions(
        as_published=True,
        pseudo_count=run.parameters["pseudo_count"],
        **{name: run.summary[name] for name in ("model", "start", "chain_start", "rounds")},
    )
    start = starting_parameters(view.graph, learning.model, learning.start, learning.chain_start)
    if run.summary["applied"]:
        start = view.parameters
    counts, signs = run.tables["counts"].set_index(["count", "kind"]), view.graph.links["sign"]
    for number, scramble in enumerate((shuffled, relabelled)):
        part = context.part(number / 2, (number + 1) / 2, f"Learning on {scramble.__name__} data")
        drawn = rng.permutation(len(view.samples))[:MOST_CONTROL_SAMPLES]
        states = scramble(view.states.take(drawn, axis=2), rng)
        parameters = learn(view.engine, states, start, learning, part.part(0, 0.8)).parameters
        expected = view.engine.expect(parameters, states, part.part(0.8, 1), whole=True).counts
        fitted = fitted_statistics(link_counts(view.graph, expected), signs, len(view.samples))
        passed = signs[passes_g_test(fitted)].map(KINDS).value_counts()
        for kind in counts.loc[G_TEST].index:
            counts.loc[(G_TEST, kind), scramble.__name__] = passed.get(kind, 0)
    summary = {name: run.summary[name] for name in ("samples", "testable")}
    return Result(tables={"counts": counts.astype(int).reset_index()}, summary=summary)
