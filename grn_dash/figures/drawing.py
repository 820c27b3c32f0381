"""A figure together with what a paper needs beside it."""

from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go


@dataclass(frozen=True)
class Drawing:
    """`data` holds every plotted number; `caption` states n, the test and the correction.

    The figure sets no title, size, template or font size, since the page, the report and the
    export each choose their own. `aspect` is its natural height over its width. With `selects`,
    a click on a point sets that key of the dashboard's view to the point's `customdata[0]`, and a
    lasso sets the key's plural ("link", "links").
    """

    title: str
    figure: go.Figure
    data: pd.DataFrame
    caption: str
    aspect: float = 0.7
    selects: str | None = None
