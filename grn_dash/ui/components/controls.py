"""Controls bound to one key of the view.

Declare a control once, in a function of the view. Place `.field()` wherever it belongs, and read
`.value` in the panels that it changes: only those are redrawn.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from dash import MATCH, Dash, Input, Output, State, dcc, html

from grn_dash.ui.panels import Content, sets
from grn_dash.ui.view import Setting, View, number_or


@dataclass
class Control(ABC):
    """`help` is one line that explains the control; it shows on hover and on focus."""

    view: View
    key: str
    label: str
    _: KW_ONLY
    help: str = ""

    @property
    def value(self) -> Any:
        value = self._parsed(raw := self.view.raw(self.key))
        if raw or self._is_telling(value):
            self.view.settings[self.key] = self._setting(value)
        return value

    def _is_telling(self, value: Any) -> bool:
        """Whether a default must be recorded, since other stored runs may have decided it."""
        return False

    def _setting(self, value: Any) -> Setting:
        return Setting(
            [str(value)], self.label, f"{value:g}" if isinstance(value, float) else str(value)
        )

    def field(self) -> Content:
        shown = self._parsed(self.view.peek(self.key))
        component_id = {"type": "control", "key": self.key, "panel": self.view.panel}
        binding = {"id": component_id, "default": self._parsed([]), **self._binding()}
        return html.Label(
            [self._caption(), self._component(component_id, shown)],
            className=f"field {type(self).__name__.lower()}",
            **{"data-control": json.dumps(binding), "data-key": self.key},
        )

    def _caption(self) -> Content:
        return html.Span([self.label, hint(self.help)], className="caption")

    def _binding(self) -> dict[str, Any]:
        return {}

    @abstractmethod
    def _parsed(self, raw: list[str]) -> Any: ...

    @abstractmethod
    def _component(self, component_id: dict[str, str], value: Any) -> Content: ...


@dataclass
class Select(Control):
    """One of `options`, which are values or map values to labels; the first unless `default`."""

    options: Mapping[str, str] | Sequence[str]
    default: str | None = None

    def buttons(self, style: Literal["segments", "tabs"] = "segments") -> Content:
        """The options side by side. The panel that holds them is redrawn on a change."""
        chosen = self.value
        buttons = [
            html.Button(text, **sets({self.key: value}), **{"aria-pressed": flag(value == chosen)})
            for value, text in _labelled(self.options).items()
        ]
        group = html.Div(buttons, className=style, role="group", **{"aria-label": self.label})
        return group if style == "tabs" else html.Div([self._caption(), group], className="field")

    def _is_telling(self, value: str) -> bool:
        return value != next(iter(self.options), "")

    def _setting(self, value: str) -> Setting:
        return Setting([value], self.label, _labelled(self.options).get(value, ""))

    def _parsed(self, raw: list[str]) -> str:
        known = _labelled(self.options)
        return next((value for value in (*raw, self.default, *known) if value in known), "") or ""

    def _component(self, component_id: dict[str, str], value: Any) -> Content:
        searchable = len(self.options) > 8
        return _dropdown(component_id, self.options, value, clearable=False, searchable=searchable)


@dataclass
class MultiSelect(Control):
    """Any of `options`, in the order chosen."""

    options: Mapping[str, str] | Sequence[str]
    default: Sequence[str] = ()
    placeholder: str = "None"

    def _is_telling(self, value: list[str]) -> bool:
        return bool(value)

    def _setting(self, value: list[str]) -> Setting:
        return Setting(
            value or [""], self.label, ", ".join(_labelled(self.options)[v] for v in value)
        )

    def _parsed(self, raw: list[str]) -> list[str]:
        known = _labelled(self.options)
        chosen = [value for value in raw if value in known]
        return chosen if chosen or raw == [""] else [v for v in self.default if v in known]

    def _component(self, component_id: dict[str, str], value: Any) -> Content:
        extras = {"placeholder": self.placeholder, "searchable": len(self.options) > 8}
        return _dropdown(component_id, self.options, value, multi=True, **extras)


@dataclass
class Slider(Control):
    minimum: float
    maximum: float
    step: float
    default: float

    def _parsed(self, raw: list[str]) -> float:
        return min(max(number_or("".join(raw[:1]), self.default), self.minimum), self.maximum)

    def _component(self, component_id: dict[str, str], value: Any) -> Content:
        return dcc.Slider(self.minimum, self.maximum, self.step, None, value, id=component_id)


@dataclass
class Toggle(Control):
    default: bool = False

    def field(self) -> Content:
        on = self.value
        state = {"aria-checked": flag(on), **sets({self.key: "0" if on else "1"})}
        return html.Div([self._component({}, state), hint(self.help)], className="field toggle")

    def _setting(self, value: bool) -> Setting:
        return Setting([str(int(value))], self.label, "yes" if value else "no")

    def _parsed(self, raw: list[str]) -> bool:
        return raw == ["1"] if raw else self.default

    def _component(self, component_id: dict[str, str], value: Any) -> Content:
        return html.Button(self.label, role="switch", **value)


@dataclass
class Text(Control):
    """Typed text; with `lines`, a box to paste into. Typing adds one step to the history."""

    default: str = ""
    placeholder: str = ""
    lines: int = 1

    def _parsed(self, raw: list[str]) -> str:
        return raw[0] if raw else self.default

    def _binding(self) -> dict[str, Any]:
        return {"typed": True}

    def _component(self, component_id: dict[str, str], value: Any) -> Content:
        shared = {"id": component_id, "value": value, "placeholder": self.placeholder}
        if self.lines > 1:
            return dcc.Textarea(rows=self.lines, spellCheck=False, **shared)
        return dcc.Input(type="text", spellCheck=False, autoComplete="off", **shared)


def hint(text: str) -> Content:
    """A small mark that explains something in a line."""
    if not text:
        return None
    labels = {"data-tip": text, "aria-label": text}
    return html.Span(className="hint", role="note", tabIndex=0, **labels)


def flag(on: bool) -> str:
    return "true" if on else "false"


def register(app: Dash) -> None:
    control = {"type": "control", "key": MATCH, "panel": MATCH}
    app.clientside_callback(
        "(value, id) => { grn.controlChanged(id, value); return grn.unchanged(); }",
        Output(control, "className"),
        Input(control, "value"),
        State(control, "id"),
    )


def _labelled(options: Mapping[str, str] | Iterable[str]) -> Mapping[str, str]:
    return options if isinstance(options, Mapping) else {value: value for value in options}


def _dropdown(component_id: dict[str, str], options: Any, value: Any, **extras: Any) -> Content:
    listed = [{"label": text, "value": key} for key, text in _labelled(options).items()]
    return dcc.Dropdown(listed, value, id=component_id, maxHeight=340, **extras)
