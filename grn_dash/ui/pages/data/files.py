"""Each file of the dataset: what it was taken for, why, and the controls that correct it."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from dash import html

from grn_dash.core.text import counted, shortened
from grn_dash.data.file_record import CENSORED, EVENT, IGNORE, UNKNOWN, Choice, FileReport
from grn_dash.data.roles import ROLES, SKIP
from grn_dash.ui.components.controls import flag
from grn_dash.ui.components.layout import button, card, folded, link, note, toolbar
from grn_dash.ui.pages.data.current import open_dataset, queue_edit
from grn_dash.ui.panels import Content, Reply, action, panel
from grn_dash.ui.view import View
from grn_dash.workspace.datasets import Dataset
from grn_dash.workspace.edits import Correct, ReadAgain, Remove
from grn_dash.workspace.files import digest

MOST_LISTED = 25
# More files of one role than this, from one folder, are shown as one.
MOST_APART = 5
_NOUNS = {
    "n_features": ("gene", ""),
    "n_samples": ("sample", ""),
    "n_series": ("series", "series"),
    "n_contrasts": ("contrast", "contrasts"),
    "n_events": ("event", ""),
    "n_entities": ("entity", "entities"),
    "n_edges": ("link", ""),
    "n_sets": ("set", ""),
    "n_mutations": ("mutation", ""),
    "n_probes": ("probe", ""),
}
_OPTION_NAMES = {
    "units": {
        "log": "log scale",
        "linear": "linear scale",
        "counts": "raw counts",
        "log counts": "logged raw counts",
        "unnormalised": "linear scale of unequal depth",
        "calls": "calls (−2 to 2)",
        "log2": "log2 ratios",
        "copies": "numbers of copies",
        "ratios": "linear ratios",
        "beta": "beta values",
        "percent": "percentages",
        "other": "M values or other",
    },
    **{
        key: {"drop": "left out", "keep": "kept"}
        for key in ("normals", "odd_columns", "long_times", "filtered", "other_effects")
    },
    "traits": {"recurrent": "the recurrent", "rare": "rarer ones too"},
    "serves": {"one": "this role only", "both": "pathway and known network"},
    "levels": {"keep": "as given", "align": "aligned"},
    "non_numbers": {"missing": "missing", "limit": "<0.3 is 0.3", "text": "labels"},
    "event_value": {IGNORE: "do not use this column"},
}
_TREATMENTS = {"linear": ", logged"} | dict.fromkeys(
    ("counts", "log counts", "unnormalised"), ", normalised"
)
_ROLE_NAMES = {role: declared.label for role, declared in ROLES.items()} | {SKIP: "Not used"}


@panel("data-files")
def file_list(view: View) -> Content:
    dataset = open_dataset(view)
    if dataset is None or not (dataset.origin.files or dataset.origin.derived):
        return None
    groups = _grouped(dataset.reports)
    used = [group for group in groups if group[0].role or group[0].problem]
    skipped = [group for group in groups if group not in used]
    chosen, paths = view.get("data.file"), [file.path for file in dataset.origin.files]
    unused = folded(
        f"{counted(sum(map(len, skipped)), 'file')} not used",
        *(_file(dataset, group, chosen) for group in skipped[:MOST_LISTED]),
        open=not used
        or any(_key(paths[first.source], first.name) == chosen for first, *_ in skipped),
    )
    origin = folded("How it was made", html.Ul([html.Li(text) for text in dataset.study.notes]))
    return card(
        "Files",
        html.Div([_file(dataset, group, chosen) for group in used[: 4 * MOST_LISTED]]),
        unused if skipped else None,
        origin if dataset.origin.derived else None,
        help="Open a file to see its first rows and all that was inferred, merged or left out.",
    )


def _grouped(reports: Sequence[FileReport]) -> list[list[FileReport]]:
    """Problems first, then by role."""
    alike = defaultdict(list)
    for report in reports:
        reason = report.role or "".join(report.notes[-1:])
        alike[report.source, reason, bool(report.problem)].append(report)
    groups = []
    for same in alike.values():
        groups += [same] if len(same) > MOST_APART else [[report] for report in same]
    order = list(_ROLE_NAMES)
    return sorted(groups, key=lambda g: (not g[0].problem, order.index(g[0].role or SKIP)))


def _key(path: str, name: str) -> str:
    return digest([path, name])[:8]


def _file(dataset: Dataset, group: list[FileReport], chosen: str) -> Content:
    first, many = group[0], len(group) > 1
    file = dataset.origin.files[first.source]
    key, whole = _key(file.path, first.name), file.name
    is_open = key == chosen or bool(first.problem)
    target = {"path": file.path, "names": [report.name for report in group]}
    name = f"{whole}: {counted(len(group), 'file')}" if many else first.name
    toggle = link("Hide" if is_open else "Details", {"data.file": None if is_open else key})
    line = [
        html.Strong(name, className="name"),
        _menu("Role of " + name, "role", first.role or SKIP, _ROLE_NAMES, target),
        note("" if many and first.role else _summary(first)),
        None if first.problem else toggle,
    ]
    details = _details(group, target, whole) if is_open else None
    return html.Div([html.Div(line, className="line"), details], className="file")


def _summary(report: FileReport) -> str:
    if report.role is None:
        return shortened(report.notes[-1].removeprefix("Skipped: "), 70) if report.notes else ""
    # A clinical table's rows may be patients.
    nouns = _NOUNS | ({"n_samples": ("row", "")} if report.role == "clinical" else {})
    counts = [counted(n, *nouns[key]) for key, n in report.counts.items() if key in nouns and n]
    chosen = {choice.key: choice.value for choice in report.choices}
    units = chosen.get("units") or ""
    timed = (c for c in report.choices if c.key == "time_unit" and c.value)
    facts = [
        _OPTION_NAMES["units"].get(units, "") + _TREATMENTS.get(units, ""),
        *(f"{choice.column or 'time'} taken as {choice.value}" for choice in timed),
        "levels aligned" if chosen.get("levels") == "align" else None,
        "zeros missing" if chosen.get("zeros") == "missing" else None,
        "transposed" if chosen.get("orientation") == "columns" else None,
        "some left out" if any("Left out" in text for text in report.notes) else None,
    ]
    return " · ".join([*counts, *filter(None, facts)])


def _details(group: list[FileReport], target: dict[str, Any], whole: str) -> Content:
    first = group[0]
    notes = list(dict.fromkeys(text for report in group for text in report.notes))
    shelf = {"data.from": "public", "data.shelf": "names"}
    fixes = [link("Get it from public data", shelf, "primary")] if first.needs else []
    question = f"Take “{whole}” out of this dataset? The original is not deleted."
    removal = "Remove this file" if whole == first.name else f"Remove everything from {whole}"
    rows = [html.Tr([html.Td(cell) for cell in cells]) for cells in first.preview]
    content = [
        html.P(first.problem, className="problem", role="alert") if first.problem else None,
        toolbar(*fixes, *(_choice(c, target) for c in first.choices if c.value is None)),
        toolbar(*(_choice(c, target) for c in first.choices if c.value is not None)),
        html.Div(html.Table(html.Tbody(rows)), className="table preview") if rows else None,
        html.Ul([html.Li(text) for text in notes[:MOST_LISTED]]),
        toolbar(
            button("Read again", read_again, style="quiet"),
            button(removal, remove, style="quiet", confirm=question, path=target["path"]),
        ),
    ]
    return html.Div(content, className="stack details")


def _choice(choice: Choice, target: dict[str, Any]) -> Content:
    label = choice.label
    names = _OPTION_NAMES.get(choice.kind, {})
    options = {option: names.get(option, option or "(first column)") for option in choice.options}
    for option, outcome in choice.outcomes.items():
        options[option] += f" ({outcome})"
    if choice.meanings is not None:
        return _statuses(choice, choice.meanings, options, target)
    if len(options) > 4:
        control = _menu(label, choice.key, choice.value, options, target)
    else:
        buttons = [
            button(name, correct, key=choice.key, value=option, **target)
            for option, name in options.items()
        ]
        for option, one in zip(choice.options, buttons, strict=True):
            setattr(one, "aria-pressed", flag(option == choice.value))
        control = html.Div(buttons, className="segments", role="group", **{"aria-label": label})
    return html.Div([html.Span(label, className="caption"), control], className="field")


def _statuses(
    choice: Choice, meanings: Mapping[str, str], names: Mapping[str, str], target: dict[str, Any]
) -> Content:
    """A menu for each status, applied together, so that no half-made answer is ever read."""
    menus = []
    for status in choice.outcomes:
        listed = dict.fromkeys([meanings.get(status, ""), EVENT, CENSORED, UNKNOWN])
        options = [html.Option(meaning or "Choose…", value=meaning) for meaning in listed]
        caption = html.Span(names[status], className="caption")
        menu = html.Select(options, name=status, required=True)
        menus.append(html.Label([caption, menu], className="field"))
    apply = html.Button("Apply", type="submit", className="primary" * (choice.value is None))
    ignore = button(names[IGNORE].capitalize(), correct, key=choice.key, value=IGNORE, **target)
    ignore.type = "button"
    state = " is not used" if choice.value == IGNORE else ": what each status means"
    legend = html.Legend(f"“{choice.column}”{state}")
    request = json.dumps({"name": correct.name, "payload": {"key": choice.key, **target}})
    return html.Form(
        html.Fieldset([legend, toolbar(*menus, apply, None if choice.value == IGNORE else ignore)]),
        key=f"{target['path']} {target['names'][0]} {choice.column} {choice.value}",
        **{"data-statuses": request},
    )


def _menu(
    label: str, key: str, value: str | None, options: Mapping[str, str], target: dict[str, Any]
) -> Content:
    """A menu that corrects a file at once. It shows the present value, which is listed first."""
    present = options.get(value, "Choose…") if value is not None else "Choose…"
    listed = [
        html.Option(text, value=option) for option, text in options.items() if option != value
    ]
    request = json.dumps({"name": correct.name, "payload": {"key": key, **target}})
    return html.Select(
        [html.Option(present), *listed],
        key=f"{target['path']} {target['names'][0]} {key} {value}",
        **{"data-correct": request, "aria-label": label},
    )


@action("correct-file")
def correct(view: View, path: str, names: list[str], key: str, value: str) -> Reply:
    # The details stay open after an answer, to show what it gave.
    shown = {} if key == "role" else {"data.file": _key(path, names[0])}
    return queue_edit(view, Correct(path, names, key, value), shown)


@action("read-again")
def read_again(view: View) -> Reply:
    return queue_edit(view, ReadAgain())


@action("remove-file")
def remove(view: View, path: str) -> Reply:
    return queue_edit(view, Remove(path))
