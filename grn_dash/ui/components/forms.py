"""The form of an analysis, derived from its declaration, and the choice among its runs."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dash import html

from grn_dash.api import tasks
from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.provenance import run_labels
from grn_dash.api.readiness import shortfalls
from grn_dash.api.runner import is_stored
from grn_dash.core.analysis import Analysis, Input
from grn_dash.core.options import Parameter
from grn_dash.core.result import Run
from grn_dash.core.text import in_prose
from grn_dash.data.model import Clinical
from grn_dash.data.roles import ROLES
from grn_dash.ui.components.controls import Control, MultiSelect, Select, Text, Toggle, flag
from grn_dash.ui.components.layout import button, folded, toolbar
from grn_dash.ui.components.offers import offer_more, offer_needed
from grn_dash.ui.components.outdated import run_notices
from grn_dash.ui.panels import Content, Reply, action, empty, panel, sets
from grn_dash.ui.view import View


@dataclass(frozen=True)
class Setup:
    """How a page adapts a form. Each mapping is by the name of a parameter or of a run input.

    `fixed` values are not shown; a run input's value is a list of run ids. `choices` turns a text
    parameter into a list to pick from. `extra` is placed before the form's own fields, and
    `task` replaces arguments of `tasks.analyse`.
    """

    defaults: Mapping[str, Any] = field(default_factory=dict)
    fixed: Mapping[str, Any] = field(default_factory=dict)
    choices: Mapping[str, Mapping[str, str] | Sequence[str]] = field(default_factory=dict)
    extra: Content = None
    task: Mapping[str, Any] = field(default_factory=dict)


class RunForm:
    """Declared once per page and analysis; calling it with the view places it.

    Until there is a run it shows the form. Afterwards it shows which run is on display, with its
    warnings, and the form on request. Typed values are the view's keys `<name>.<parameter>`.
    `parent` chooses the run to build on, where several analyses can give one.
    """

    def __init__(
        self,
        analysis: str,
        setup: Callable[[View], Setup] = lambda view: Setup(),
        *,
        name: str = "",
        verb: str = "Run",
        parent: Callable[[View], Run] | None = None,
    ) -> None:
        self.name = name or analysis
        self._analysis_name = analysis
        self._setup = setup
        self._verb = verb
        self._chosen_parent = parent
        self._panel = panel(f"{self.name}-form")(self._draw)
        self.submit = action(f"{self.name}-run")(self._submit)

    def __call__(self, view: View) -> Content:
        return self._panel(view)

    @property
    def analysis(self) -> Analysis:
        return ANALYSES[self._analysis_name]

    def _draw(self, view: View) -> Content:
        parent = self._parent(view)
        runs, shown = view.runs(self.analysis.name, parent), view.run(self.analysis.name, parent)
        if shown is None:
            title = [html.H2(self.analysis.title), html.P(self.analysis.help, className="note")]
            return html.Section([*title, self._form(view)], className="card run")
        is_open = view.get(f"{self.name}.open") == "1"
        labels = run_labels(runs, view.dataset)
        chooser = Select(
            view, self.analysis.name, self.analysis.title, labels, help=self.analysis.help
        )
        changes = sets({f"{self.name}.open": None if is_open else "1"})
        opener = html.Button("New run…", **changes, **{"aria-expanded": flag(is_open)})
        content = [
            html.Div([chooser.field(), opener], className="toolbar chooser"),
            self._form(view) if is_open else None,
            run_notices(view, shown),
        ]
        return html.Section(content, className="card run")

    def _form(self, view: View) -> Content:
        if (offer := offer_needed(view, self.analysis)) is not None:
            return offer
        for wanted in self.analysis.inputs:
            if wanted.required and not wanted.runs:
                view.require_part(wanted.name)
        setup = self._setup(view)
        if lacking := list(shortfalls(view.dataset, self.analysis.name)):
            return empty(f"This needs {in_prose(lacking)}.", "Add data", {"page": "data"})
        controls = self._controls(view, setup)
        declared: list[Input | Parameter] = [*self.analysis.inputs, *self.analysis.parameters]
        advanced = {item.name for item in declared if item.advanced}
        main = [control.field() for name, control in controls.items() if name not in advanced]
        more = [control.field() for name, control in controls.items() if name in advanced]
        submit = button(self._verb, self.submit, style="primary")
        content = [toolbar(setup.extra, *main, submit), folded("More settings", toolbar(*more))]
        content.append(offer_more(view, self.analysis))
        return html.Div(content, className="form", **{"data-form": self.name})

    def _submit(self, view: View) -> Reply:
        setup = self._setup(view)
        values = {name: control.value for name, control in self._controls(view, setup).items()}
        values |= setup.fixed
        options = self.analysis.options(
            **{p.name: _entered(p, values[p.name]) for p in self.analysis.parameters}
        )
        parent = self._parent(view)
        earlier = {
            wanted.name: [parent.id]
            if parent and wanted.name == "run"
            else _ids(values.get(wanted.name))
            for wanted in self.analysis.inputs
            if wanted.runs
        }
        offered = self._optional_roles(view)
        without = [role for role in offered if role not in values.get("use", offered)]
        call: dict[str, Any] = {
            "dataset_id": view.dataset.id,
            "analysis": self.analysis.name,
            "options": options,
            "earlier": earlier,
            "without": without,
            **setup.task,
        }
        closed = {f"{self.name}.open": None}
        request = tasks.dataset_request(view.workspace, **call)
        if is_stored(request, view.workspace.run_folder(request.id)):
            view.dataset.attach(request.id)
            return Reply(
                closed | {self.analysis.name: request.id}, "Showing the stored, identical run."
            )
        return Reply(
            closed, job=view.workspace.jobs.submit(self.analysis.title, tasks.analyse, **call)
        )

    def _parent(self, view: View) -> Run | None:
        if self._chosen_parent:
            return self._chosen_parent(view)
        parents = [wanted.runs[0] for wanted in self.analysis.inputs if wanted.name == "run"]
        return view.require_run(parents[0]) if parents else None

    def _optional_roles(self, view: View) -> dict[str, str]:
        optional = [i.name for i in self.analysis.inputs if not (i.runs or i.required)]
        present = [role for role in optional if role in view.dataset.hashes and role != "clinical"]
        return {role: ROLES[role].label for role in present}

    def _controls(self, view: View, setup: Setup) -> dict[str, Control]:
        controls: dict[str, Control] = {}
        if (roles := self._optional_roles(view)) and "use" not in setup.fixed:
            default = setup.defaults.get("use", list(roles))
            help = "The optional parts of the dataset that this run uses."
            controls["use"] = MultiSelect(
                view, f"{self.name}.use", "Data to include", roles, default, help=help
            )
        for wanted in self.analysis.inputs:
            shown = wanted.runs and wanted.name not in ("run", *setup.fixed)
            if shown and (
                control := _run_control(view, f"{self.name}.{wanted.name}", wanted, setup)
            ):
                controls[wanted.name] = control
        clinical = view.described(self._parent(view))
        for parameter in self.analysis.parameters:
            if parameter.name not in setup.fixed:
                key = f"{self.name}.{parameter.name}"
                choices = _choices(clinical, parameter, setup, controls)
                default = setup.defaults.get(parameter.name, parameter.default)
                controls[parameter.name] = _control(view, key, parameter, default, choices)
        return controls


def _run_control(view: View, key: str, wanted: Input, setup: Setup) -> Control | None:
    view.watch("runs")
    own = view.dataset
    offered: dict[str, str] = {}
    for dataset in sorted(view.workspace.datasets(), key=lambda dataset: dataset.id != own.id):
        prefix = "" if dataset.id == own.id else f"{dataset.name}: "
        runs = [run for run in view.workspace.runs(dataset) if run.analysis in wanted.runs]
        labels = run_labels(runs, dataset)
        for run in runs:
            offered.setdefault(run.id, f"{prefix}{ANALYSES[run.analysis].title}, {labels[run.id]}")
    if wanted.or_role and wanted.or_role in own.hashes:
        offered[wanted.or_role] = ROLES[wanted.or_role].label
    label = wanted.label or wanted.name.replace("_", " ").capitalize()
    default = _ids(setup.defaults.get(wanted.name))
    options = setup.choices.get(wanted.name, offered)
    if not options:
        return None
    if wanted.many:
        return MultiSelect(view, key, label, options, default, help=wanted.help)
    return Select(view, key, label, _or_none(options), "".join(default[:1]), help=wanted.help)


def _choices(
    clinical: Clinical | None, parameter: Parameter, setup: Setup, earlier: Mapping[str, Control]
) -> Mapping[str, str] | Sequence[str] | None:
    if parameter.name in setup.choices:
        return setup.choices[parameter.name]
    if parameter.choices:
        return {choice: choice.replace("_", " ").capitalize() for choice in parameter.choices}
    if parameter.suggest in (None, "pasted"):
        return None
    if clinical is None:
        return []
    if parameter.suggest == "endpoints":
        return {name: name.upper() for name in clinical.endpoints}
    if parameter.suggest == "columns":
        return (
            [c for c in clinical.table if c != "patient"] if parameter.many else clinical.groupings
        )
    column = earlier["column"].value if "column" in earlier else setup.fixed.get("column", "")
    counts = clinical.labels(column).value_counts().sort_index() if column in clinical.table else {}
    return {level: f"{level} ({count:,})" for level, count in counts.items()}


def _control(view: View, key: str, parameter: Parameter, default: Any, choices: Any) -> Control:
    label, help = parameter.label, parameter.help
    if parameter.kind is bool:
        return Toggle(view, key, label, default, help=help)
    if choices is not None and parameter.many:
        return MultiSelect(view, key, label, choices, default or (), help=help)
    if choices is not None:
        may_be_empty = default in (None, "") or not choices
        return Select(
            view, key, label, _or_none(choices) if may_be_empty else choices, default, help=help
        )
    if parameter.many:
        lines = 2 if parameter.suggest == "pasted" else 1
        return Text(view, key, label, ", ".join(map(str, default or ())), lines=lines, help=help)
    placeholder = "Automatic" if parameter.optional and parameter.kind is not str else ""
    return Text(view, key, label, "" if default is None else str(default), placeholder, help=help)


def _entered(parameter: Parameter, value: Any) -> Any:
    """What a field's content means: a blank is no value, and text may be a list."""
    if not isinstance(value, str):
        return value
    if parameter.many:
        # Spaces separate only where nothing else does, since a name may hold them.
        separator = r"[,;\t\n]" if re.search(r"[,;\t\n]", value.strip()) else r"\s"
        return [item.strip() for item in re.split(separator, value) if item.strip()]
    if value.strip():
        return value.strip()
    return None if parameter.optional else parameter.default


def _or_none(options: Mapping[str, str] | Sequence[str]) -> dict[str, str]:
    return {"": "None"} | (
        dict(options) if isinstance(options, Mapping) else {o: o for o in options}
    )


def _ids(value: str | Sequence[str] | None) -> list[str]:
    return [value] if value and isinstance(value, str) else list(value or ())
