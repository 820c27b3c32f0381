"""A run as one HTML file that opens anywhere, without the application or a network."""

from pathlib import Path
from typing import Any

import jinja2
import plotly.offline
from markupsafe import Markup

from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.record import Record
from grn_dash.api.script import checked
from grn_dash.core.result import Run
from grn_dash.figures import theme
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.findings import Finding
from grn_dash.figures.overviews import overview_of
from grn_dash.workspace.datasets import Dataset
from grn_dash.workspace.files import staged
from grn_dash.workspace.runs import open_run

ROWS_SHOWN, COLUMNS_SHOWN = 50, 24


def write_report(run: Run | str | Path, path: str | Path) -> None:
    """Write a run's figures, methods, settings and the head of each table to an HTML file."""
    content = report_html(run if isinstance(run, Run) else open_run(run))
    with staged(Path(path).expanduser()) as temporary:
        temporary.write_bytes(content)


def report_html(run: Run, dataset: Dataset | None = None) -> bytes:
    analysis = ANALYSES[run.analysis]
    return _page(
        analysis.title,
        overview_of(run),
        Record([run], dataset),
        run=run,
        analysis=analysis,
        tables=[(name, table.shape, _head(run, name)) for name, table in run.tables.items()],
    )


def figure_html(drawing: Drawing, record: Record) -> bytes:
    return _page(drawing.title, [drawing], record)


def findings_html(title: str, findings: list[Finding], record: Record) -> bytes:
    return _page(title, [finding.drawing for finding in findings], record, findings=findings)


def _page(title: str, drawings: list[Drawing], record: Record, **more: Any) -> bytes:
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True).render(
        title=title,
        record=record,
        command=checked(record.commands),
        figures=[(drawing, _themed(drawing)) for drawing in drawings],
        config=theme.GRAPH_CONFIG,
        plotly=Markup(plotly.offline.get_plotlyjs()),
        **more,
    )
    return page.encode()


def _themed(drawing: Drawing) -> dict[str, Any]:
    figure = drawing.figure.to_dict()
    figure["layout"]["template"] = theme.template()
    return figure


def _head(run: Run, name: str) -> Markup:
    head = run.tables[name].iloc[:ROWS_SHOWN, :COLUMNS_SHOWN]
    return Markup(head.to_html(index=False, border=0, na_rep="–", float_format="{:.4g}".format))
