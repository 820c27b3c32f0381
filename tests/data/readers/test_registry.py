"""A copy of the package gains a layer and three readers, each in one place."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import grn_dash
from tests.data.files import matrix, tsv, write

TOY_READERS = """
import json

import pandas as pd

from grn_dash.data.readers.registry import Format, Reader
from grn_dash.data.readers.table import FrameTable


def _open(path, reading):
    return {"": FrameTable(pd.DataFrame(json.loads(path.read_text())))}


def _read(table, reading):
    hits = table.records(reading)
    return pd.crosstab(hits["hit"].rename("gene"), hits["in"]).astype(float)


LISTS = Format(lambda path, start: start.startswith(b'{"tf"'), _open)
HITS = Reader(lambda table: "hits" if table.header == ["hit", "in"] else None, {"hits": _read})
"""
TOY_ROLES = """
    "chromatin": Layer("Chromatin", "Openness.", scale="abundance", words="atac"),
    "hits": Role("Hits", "Genes that were hit.", genes="measured"),"""


def add_after(path, anchor, lines):
    text = path.read_text(encoding="utf-8")
    assert text.count(anchor) == 1
    path.write_text(text.replace(anchor, anchor + lines), encoding="utf-8")


def test_a_layer_is_one_declaration_and_a_reader_one_file_and_one_line(tmp_path):
    package = shutil.copytree(Path(grn_dash.__file__).parent, tmp_path / "grn_dash")
    write(package / "data/readers/toy.py", TOY_READERS)
    add_after(package / "data/readers/registry.py", "_DECLARED_AS = (", '"toy:LISTS", "toy:HITS",')
    add_after(package / "data/roles.py", "ROLES: dict[str, Role] = {", TOY_ROLES)
    write(tmp_path / "study/expression.tsv", matrix())
    write(tmp_path / "study/atac.tsv", matrix(seed=1).iloc[:5])
    write(tmp_path / "study/a.toy", json.dumps({"tf": ["TP53"], "target": ["MDM2"]}))
    write(tmp_path / "study/b.tsv", tsv("hit | in", "TP53 | S1", "ESR1 | S2"))

    program = "from grn_dash.cli import main; main(['inspect', 'study', '--json'])"
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True
    )

    found = json.loads(done.stdout)
    assert found["parts"] == {
        "chromatin": {"n_features": 5, "n_samples": 4},
        "hits": {"n_features": 2, "n_samples": 2},
        "expression": {"n_features": 6, "n_samples": 4},
        "gold": {"n_features": 2, "n_edges": 1},
    }
    assert any("match the other files; 2 under another name" in note for note in found["notes"])
