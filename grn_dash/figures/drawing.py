"""A figure together with what a paper needs beside it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson
import pandas as pd


def to_json(content: Any) -> str:
    return orjson.dumps(content, lambda array: array.tolist(), orjson.OPT_SERIALIZE_NUMPY).decode()


class Figure(NamedTuple):
    """Traces and a layout as plotly.js takes them; arrays may be NumPy's or pandas'.

    Plotly's own classes would spend longer checking them than the browser spends drawing.
    """

    traces: list[dict[str, Any]]
    layout: dict[str, Any]

    def to_json(self) -> str:
        return to_json({"data": self.traces, "layout": self.layout})

    def to_dict(self) -> dict[str, Any]:
        """A copy that holds only what JSON can."""
        return orjson.loads(self.to_json())


@dataclass(frozen=True)
class Drawing:
    """`data` holds every plotted number; `caption` states n, the test and the correction.

    The figure sets no title, size, template or font size, since the page, the report and the
    export each choose their own. `aspect` is its natural height over its width. With `selects`,
    a click on a point sets that key of the dashboard's view to the point's `customdata[0]`, and a
    lasso sets the key's plural ("link", "links").

    A drawing of a result that is no stored run has that result's `methods` and `warnings`. One that
    is arranged for its size has a `recipe`, as `export/refitting.py` takes it.
    """

    title: str
    figure: Figure
    data: pd.DataFrame
    caption: str
    aspect: float = 0.7
    selects: str | None = None
    methods: str = ""
    warnings: Sequence[str] = ()
    recipe: Callable[[], dict[str, Any]] | None = None
