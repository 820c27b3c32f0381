"""Choosing the question: groups, a number, a time course, a table of results, or only scores."""

from typing import Any

from grn_dash.data.model import Clinical
from grn_dash.regulators.comparison import (
    GROUPS,
    SCORES,
    SIGNATURE,
    TIME,
    TRAIT,
    likely_pairs,
    testable_groupings,
    testable_levels,
    testable_traits,
    with_mixture,
)
from grn_dash.regulators.declarations import RegulatorOptions
from grn_dash.ui.components.controls import Select, Toggle
from grn_dash.ui.components.forms import RunForm, Setup
from grn_dash.ui.components.layout import toolbar
from grn_dash.ui.view import Missing, View

_QUESTIONS = {
    GROUPS: "Groups",
    TRAIT: "A number",
    TIME: "Time course",
    SIGNATURE: "Table of results",
    SCORES: "Scores only",
}
_CURATED = ["gold", "gene_sets", "pathway"]
_DESCRIBED: dict[tuple, Clinical | None] = {}


def _clinical(view: View) -> Clinical | None:
    """With the cell-mixture scores, which are worked out once for each state of a dataset."""
    key = tuple(view.dataset.hashes.get(role) for role in ("clinical", "expression"))
    if (described := _DESCRIBED.get(key)) is None and view.clinical:
        _DESCRIBED.clear()
        _DESCRIBED[key] = described = with_mixture(view.clinical, view.part("expression"))
    return described


def require_regulons(view: View) -> None:
    if not view.dataset.hashes.keys() & set(_CURATED):
        shelf = {"page": "data", "data.from": "public", "data.shelf": "pathways"}
        raise Missing(
            "This needs regulons, such as CollecTRI, or gene sets.", "Get regulons", shelf
        )


def _question(view: View) -> Select:
    roles = view.dataset.hashes
    clinical = _clinical(view) if "expression" in roles else None
    possible = {
        GROUPS: clinical and testable_groupings(clinical),
        TRAIT: clinical and testable_traits(clinical),
        TIME: "series" in roles,
        SIGNATURE: "signature" in roles,
        SCORES: "expression" in roles,
    }
    if not any(possible.values()):
        needs = "This needs expression, a time series or a table of differential expression."
        raise Missing(needs, "Add data", {"page": "data"})
    require_regulons(view)
    options = {key: text for key, text in _QUESTIONS.items() if possible[key]}
    return Select(view, "regulators.question", "Compare", options)


def _groups(view: View, clinical: Clinical, column: str) -> list[Select]:
    sizes = clinical.labels(column).value_counts()
    names = {name: f"{name} ({sizes[name]:,})" for name in testable_levels(clinical, column)}
    first = Select(view, "regulators.first", "Group", names)
    others = {name: text for name, text in names.items() if name != first.value}
    rest = {"": "The rest"} if len(sizes) > 2 else {}
    return [first, Select(view, "regulators.second", "Against", rest | others)]


def combining(view: View, key: str, default: bool) -> Toggle:
    help = (
        "Add the activities of the run on the Pathway links page to the scores. On known answers "
        "in tumours that is somewhat more accurate. Choose before you look at either result."
    )
    return Toggle(view, key, "With PARADIGM", default, help=help)


def _setup(view: View) -> Setup:
    question = _question(view)
    fixed: dict[str, Any] = {"column": None, "groups": (), "paradigm": None}
    defaults, choices, extra = {}, {}, [question.buttons()]
    if question.value != TIME:
        fixed["shapes"] = RegulatorOptions.shapes
    if question.value in (GROUPS, TRAIT) and (clinical := _clinical(view)):
        offered = (testable_groupings if question.value == GROUPS else testable_traits)(clinical)
        column = Select(view, f"regulators.{question.value}-by", "By", offered)
        groups = _groups(view, clinical, column.value) if question.value == GROUPS else []
        fixed |= {"column": column.value, "groups": [g.value for g in groups if g.value]}
        extra += [control.field() for control in (column, *groups)]
        others = clinical.table.drop(columns=column.value)
        sizes, known = others.nunique(), others.count()
        choices["pairs"] = list(others.columns[(sizes > 1) & (sizes < known)])
        is_number = others.dtypes == "float64"
        choices["covariates"] = list(others.columns[(sizes > 1) & ((sizes < known) | is_number)])
        defaults["pairs"] = likely_pairs(clinical, column.value)
    else:
        fixed |= {"pairs": None, "covariates": ()}
    if question.value in (TIME, SIGNATURE):
        fixed["use"] = [*_CURATED, "series" if question.value == TIME else "signature"]
    else:
        fixed["use"] = [*_CURATED, "expression", "copy_number"]
        if paradigm := view.run("paradigm"):
            combine = combining(view, "regulators.combine", True)
            fixed["paradigm"] = [paradigm.id] if combine.value else None
            extra.append(combine.field())
    return Setup(defaults, fixed, choices, toolbar(*extra))


form = RunForm("regulators", _setup)
