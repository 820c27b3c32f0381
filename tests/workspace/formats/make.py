"""Store a small simulated workspace in today's format: python -m tests.workspace.formats.make

Run it once when the format version rises. The archives of earlier formats never change.
"""

import json
import shutil
import tempfile
from pathlib import Path

import pandas as pd

from grn_dash.api import tasks
from grn_dash.api.board import Board
from grn_dash.api.catalogue import ANALYSES
from grn_dash.core.context import Context
from grn_dash.ui.application import build_app
from grn_dash.ui.snapshots import snapshot_of
from grn_dash.ui.view import View
from grn_dash.workspace.edits import Add
from grn_dash.workspace.files import FORMAT_VERSION
from grn_dash.workspace.originals import File
from grn_dash.workspace.store import Workspace
from tests.real_data import SAMPLE_DATA
from tests.workspace.formats.contents import contents_of

GENES = ["FOXM1", "CENPA", "CCNB1", "PLK1", "ESR1", "FOXA1", "GATA3", "MYC", "MAX", "E2F1", "TP53"]
SETTINGS = {
    "paradigm": {},
    "compare": {"column": "subtype", "groups": ("Basal", "LumA"), "permutations": 200},
    "landscape": {},
    "enrich": {},
    "cluster": {"clusters": 2},
    "survival": {"column": ("subtype",)},
    "cox": {"repeats": 1, "permutations": 39},
    "cca": {},
    "dbn": {},
    "evaluate": {},
}


def small_study(folder):
    shutil.copytree(SAMPLE_DATA, folder, ignore=shutil.ignore_patterns("truth", "*.md"))

    def cut(name, keep):
        mark = (folder / name).read_text().splitlines()[0]
        table = keep(pd.read_table(folder / name, comment="#"))
        (folder / name).write_text(f"{mark}\n" + table.to_csv(sep="\t", index=False))

    for layer in ("expression", "copy_number", "methylation"):
        cut(f"{layer}.tsv", lambda table: table[table.iloc[:, 0].isin(GENES)].iloc[:, :81])
    cut("clinical.tsv", lambda table: table[:80])
    cut("series.tsv", lambda table: table.filter([*table.columns[:2], *GENES]))
    lines = (folder / "pathway.tab").read_text().splitlines()
    kept = [line for line in lines if len(set(line.split("\t")) - set(GENES)) == 1]
    (folder / "pathway.tab").write_text("\n".join(kept) + "\n")


def main():
    root = Path(tempfile.mkdtemp())
    small_study(root / "study")
    workspace, made = Workspace(root / "workspace"), {}
    dataset = workspace.create_dataset("Small (simulated)", id="small")
    dataset.edit(Add([File(str(root / "study"))]), Context())
    for name, settings in SETTINGS.items():
        analysis = ANALYSES[name]
        is_child = any(wanted.name == "run" for wanted in analysis.inputs)
        made |= tasks.analyse(
            workspace,
            Context(),
            dataset_id="small",
            analysis=name,
            options=analysis.options(**settings),
            earlier={"run": [made["paradigm"]]} if is_child else {},
        )
    with build_app(workspace).server.test_request_context():
        Board(workspace).add(snapshot_of(View("page=links&dataset=small"), "links-wall", {}))
    workspace.save_document("layouts", "dragged", {"FOXM1": [1.5, -2.0]})
    (workspace.root / "contents.json").write_text(json.dumps(contents_of(workspace)))
    shutil.rmtree(workspace.root / "cache", ignore_errors=True)
    shutil.make_archive(Path(__file__).with_name(str(FORMAT_VERSION)), "xztar", workspace.root)
    shutil.rmtree(root)


if __name__ == "__main__":
    main()
