"""The "extend" analysis: edges are suggested by some samples, and tested by others."""

from typing import Any, NamedTuple

import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Result, Run
from grn_dash.core.text import counted
from grn_dash.data.model import Pathway
from grn_dash.data.roles import ROLES
from grn_dash.validation.cohort import Cohort
from grn_dash.validation.declarations import ValidateOptions
from grn_dash.validation.extend.candidates import LINK, as_links, chosen_edges, with_links
from grn_dash.validation.extend.declarations import NEW, VERDICTS, ExtendOptions
from grn_dash.validation.extend.link_tests import tested_links
from grn_dash.validation.findings import claimed_edges
from grn_dash.validation.halves import halves_of
from grn_dash.validation.lineage import Lineage, stored_expression
from grn_dash.validation.overlap import shared_patients
from grn_dash.validation.repeating import Repeater

FEWEST_SAMPLES = 30


class _Design(NamedTuple):
    """`suggesting` is the run whose edges are tested in the `samples`."""

    suggesting: Run
    samples: pd.Index
    way: str


def compute(
    options: ExtendOptions, context: Context, *, run: Run, pathway: Pathway, **parts: Any
) -> Result:
    """Test a CCA or DBN run's edges as new links of a pathway, and add those that pass."""
    cohort = Cohort(parts, "expression")
    suggesting, samples, way = _design(run, cohort, options.seed, context.part(0, 0.4))
    if len(samples) < FEWEST_SAMPLES:
        raise InputError(
            f"Testing links needs {FEWEST_SAMPLES} samples that did not suggest them, and this "
            f"cohort can spare {len(samples)}."
        )
    edges = chosen_edges(claimed_edges(suggesting), options)
    lacking = as_links(edges, pathway, cohort.matrix.index)
    if lacking.empty:
        where = " in half of the cohort" * (way == "halves")
        raise InputError(
            f"There is no candidate: {run.analysis.upper()} finds "
            f"{counted(len(edges), 'such edge')}{where}, and none that the pathway lacks."
        )
    candidates = lacking[: options.top].reset_index(drop=True)
    testing = context.part(0.4, 1, "Testing the candidates")
    table = tested_links(candidates, pathway, cohort.of(samples).parts, run, options.seed, testing)
    table = table.sort_values("verdict", key=lambda v: v.map(VERDICTS.index), kind="stable")
    extended = with_links(pathway, table[table["verdict"] == NEW])
    tables = {
        "candidates": table[[*LINK, *table.columns.drop(LINK)]].reset_index(drop=True),
        "samples": pd.DataFrame({"sample": samples}),
        **vars(extended),
    }
    summary = {
        "of": run.analysis,
        "way": way,
        "samples": len(samples),
        "found": len(edges),
        "lacking": len(lacking),
        "verdicts": {name: int((table["verdict"] == name).sum()) for name in VERDICTS},
    }
    warnings = [
        "These edges were picked after seeing every sample, so their test is not wholly "
        "independent. A second cohort would make it so."
    ] * bool(options.edges and way == "halves")
    return Result(tables=tables, summary=summary, warnings=warnings)


def _design(run: Run, cohort: Cohort, seed: int, context: Context) -> _Design:
    def repeated(on: Cohort) -> Run:
        spelled, lineage = on.spelled_as(set(run.tables["genes"]["gene"])), Lineage([])
        return Repeater(run, spelled, lineage, ValidateOptions(halves=True)).repeat(run, context)

    first = stored_expression(run)
    spelled = cohort.spelled_as(set(first.index if first is not None else ())).matrix
    own = cohort.samples.difference(shared_patients(first, spelled, cohort.clinical)["sample"])
    if run.analysis == "dbn" and run.summary["priors"]:
        if "series" not in cohort.parts:
            raise InputError(
                "This DBN had priors, which may have come from the very samples that would test "
                "it. Give its --series, so that it can be repeated without them."
            )
        return _Design(repeated(Cohort(cohort.parts, "series")), own, "without priors")
    if run.analysis == "dbn" or len(own) >= len(cohort.samples) / 2:
        return _Design(run, own, "cohort")
    if lacking := [ROLES[x].label.lower() for x in run.summary["layers"] if x not in cohort.parts]:
        raise InputError(
            "These are the CCA run's own samples, so it is repeated on half of them. That needs "
            f"their {' and '.join(lacking)}."
        )
    one, other = halves_of(run, cohort, seed)
    return _Design(repeated(one), other.samples, "halves")
