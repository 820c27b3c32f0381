import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.real_data import PROJECT, SAMPLE_DATA

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]


def examples(page, language):
    text = (PROJECT / "docs" / page).read_text(encoding="utf-8")
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for bash")
def test_the_commands_run_as_written(tmp_path):
    shutil.copytree(SAMPLE_DATA, tmp_path / "sample_data")
    shutil.copytree(PROJECT / "sample_experiment", tmp_path / "sample_experiment")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    # The methods pages go on from the runs that command.md makes.
    pages = ["command.md", *sorted((PROJECT / "docs" / "methods").glob("*.md"))]
    script = "\n".join(examples(page, "sh") for page in pages)
    subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True
    )
    assert (tmp_path / "edges.tsv").read_text().startswith("regulator\ttarget")
    assert (tmp_path / "cox_run" / "run.json").exists()


def test_the_python_examples_run_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(examples("api.md", "python"), {})
    assert (tmp_path / "cca.html").exists()


def test_an_analysis_a_reader_and_a_page_each_take_one_file_and_one_line(tmp_path):
    shutil.copytree(PROJECT / "grn_dash", tmp_path / "grn_dash")
    files = re.split(r"^# (grn_dash/\S+)$", examples("architecture.md", "python"), flags=re.M)
    for name, code in zip(files[1::2], files[2::2], strict=True):
        (tmp_path / name).write_text(code)
    for name, opening, line in [
        ("api/catalogue.py", "_DECLARED_IN = (", '"networks.hubs",'),
        ("data/readers/registry.py", "_DECLARED_AS = (", '"gmx:GMX",'),
        ("ui/shell.py", "_RAIL = (", '"hubs",'),
    ]:
        listing = tmp_path / "grn_dash" / name
        listing.write_text(listing.read_text().replace(opening, opening + line))
    (tmp_path / "sets.gmx").write_text("Cycle\tLuminal\n\t\nCDK1\tESR1\nPLK1\tGATA3\nCENPA\t\n")
    script = f"""
from pathlib import Path
import grn_dash, grn_dash.cli
from grn_dash.api.importing import import_run
from grn_dash.ui.application import build_app
from grn_dash.ui.shell import current_page
from grn_dash.workspace.store import Workspace

grn_dash.cli.main(["hubs", "--pathway", {str(SAMPLE_DATA / "pathway.tab")!r}, "--out", "run"])
grn_dash.write_report("run", "report.html")
grn_dash.cli.main(["inspect", "sets.gmx"])
workspace = Workspace(Path("workspace"))
import_run(workspace, grn_dash.open_run("run"))
with build_app(workspace).server.test_request_context():
    print(current_page.render("page=hubs"))
"""
    page = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert "Outgoing edges of each entity." in page and "FOXM1" in page
    assert "n_sets: 2" in page and "n_features: 5" in page
    assert "ranked by their number" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(PROJECT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
