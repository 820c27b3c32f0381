"""Every link's tests and verdict, on the cohort and on its two scrambled controls."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from grn_dash.core.context import Context
from grn_dash.paradigm.adjustment import Adjusted
from grn_dash.paradigm.declarations import ParadigmOptions
from grn_dash.paradigm.engine.cohort import Engine
from grn_dash.paradigm.links import most_specific_first
from grn_dash.paradigm.significance import LinkTests, null_cohort
from grn_dash.paradigm.states import relabelled
from grn_dash.paradigm.stored import link_ids
from grn_dash.paradigm.twins import twin_leaders
from grn_dash.paradigm.verdicts import (
    likeliest_scores,
    untestable_reasons,
    verdicts,
    with_mixture_verdicts,
)


class Findings(NamedTuple):
    """The tables are in the graph's order of links; `order` lists them the most specific first."""

    links: pd.DataFrame
    controls: dict[str, pd.DataFrame]
    order: np.ndarray
    relabellings: int


def examine_links(
    engine: Engine,
    cohort: Adjusted,
    silent: pd.Index,
    members: pd.DataFrame,
    options: ParadigmOptions,
    context: Context,
) -> Findings:
    """Test every link for support and specificity, and again on shuffled and relabelled data.

    `members` has each `entity` with a measured `gene`.
    """
    rng, curated = np.random.default_rng(options.seed), engine.graph.links
    tests = LinkTests(
        engine,
        cohort.states,
        cohort.design,
        rng,
        context.part(0, 0.94, "Testing random genes"),
        spent=cohort.scores.shape[1],
        fewest_relabellings=options.relabellings,
    )
    names = pd.concat([pd.DataFrame({"link": link_ids(curated)}, dtype=object), curated], axis=1)

    def tested(messages: np.ndarray) -> pd.DataFrame:
        statistics = tests.run(messages)
        return pd.concat([names, verdicts(statistics, curated["sign"]), statistics], axis=1)

    links = tested(tests.observed).assign(reason=untestable_reasons(tests, silent))
    if cohort.scores.empty:
        links["unadjusted_correlation"] = links["message_correlation"]
    else:
        before = tests.messages(
            cohort.unadjusted_states, context.part(0.94, 0.96, "Testing without adjustment")
        )
        likeliest = pd.Series(likeliest_scores(before, cohort.scores), tests.links)
        links = with_mixture_verdicts(links, tests.run(before), likeliest.reindex(links.index))
    order = most_specific_first(links)
    twin_of = twin_leaders(links.iloc[order], members)

    scrambled = {
        "shuffled": null_cohort(cohort.states, cohort.design, rng),
        "relabelled": relabelled(cohort.states, rng),
    }
    repeating = context.part(0.96, 1, "Repeating on scrambled data")
    controls = {
        name: tested(tests.messages(states, repeating.part(n / 2, (n + 1) / 2))).assign(
            twin_of=twin_of
        )
        for n, (name, states) in enumerate(scrambled.items())
    }
    return Findings(links.assign(twin_of=twin_of), controls, order, tests.reference.relabellings)
